/* All that the harness needs of the machine under it. Each file in ../platform/ supplies this. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stddef.h>
#include <stdint.h>

/* The line to the host. When it breaks, these end the program. */
void platform_read(uint8_t *bytes, size_t length);
void platform_write(const uint8_t *bytes, size_t length);
void platform_flush(void);

/* Memory that is never given back, aligned as cpbench.h promises. NULL when there is no room. */
void *platform_memory(size_t bytes);

/* Serves a request that not every platform has. Returns 0 if this one does not have it either. */
int platform_request(uint8_t request);

/* The platform calls this once. It returns 0 after QUIT, and 1 after an unknown request. */
int harness_serve(void);

/* For platform_request to pass requests on to, where the target has these parts. */
int stack_request(uint8_t request);
int long_call_request(uint8_t request);
int workload_request(uint8_t request);
int clock_request(uint8_t request);

/* The workloads need two more: how much the C library's allocator has handed out, */
uint32_t platform_heap_bytes(void);

struct turn {
    void (*start)(void);            /* untimed: a new key and IV, and the lead-in */
    void (*refill)(uint32_t calls); /* untimed, before each sample */
    void (*work)(uint32_t calls);
    uint32_t calls, samples, samples_a_key;
    uint32_t gate;     /* the throughput probe's longest time, in 65536ths of the latency probe's */
    uint32_t patience; /* the turn ends after so many failed probes in a row; gate 0 fails none */
};

/* and to take a turn's samples and write them to the host. */
void platform_take_turn(const struct turn *turn);

#endif

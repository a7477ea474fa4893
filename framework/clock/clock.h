/*
 * The parts of a host's clock. The target file picks one timer and one pair of probes for each
 * architecture; docs/measuring.md says how their readings become cycles.
 */
#ifndef CLOCK_H
#define CLOCK_H

#include <stdint.h>

/* A timer that ticks at a fixed rate, whatever the core's clock does. */
extern const char timer_name[];
uint64_t timer_read(void);

/* The core's own count of user-mode cycles. cycle_counter_open returns 0 or an errno. */
int cycle_counter_open(uint32_t pmu);
uint64_t cycle_counter_read(void);

/* A dependent chain of PROBE_CYCLES cycles a loop: its duration gives the core's clock rate. */
#define PROBE_CYCLES 300
void probe_latency(uint32_t loops);

/* PROBE_SLOTS issue slots a loop: it slows down when another thread shares the core. */
#define PROBE_SLOTS 120
void probe_throughput(uint32_t loops);

/* 0 where the two probes are empty, because nobody has written them for the architecture. */
extern const int probes_exist;

#endif

/*
 * Takes a turn of samples on a Linux host. The probes run between every two samples, and the next
 * starts only when they find the core unshared. The host converts the readings and judges them
 * (scripts/cpbench/measure/), where that can be tested on recordings.
 */
#define _GNU_SOURCE
#include <stdlib.h>
#include <time.h>

#include "clock.h"
#include "platform.h"
#include "wire.h"

enum {
    /* results: timer name (text); timer kHz, timer step, probes exist, PROBE_CYCLES, PROBE_SLOTS */
    REQUEST_DESCRIBE = 'D',
    /* arguments: use the counter, its PMU, latency loops, throughput loops; result: its errno */
    REQUEST_CLOCK = 'C',
};

enum { GATE_ONE = 1 << 16 };

static int use_counter;
static uint32_t latency_loops = 1, throughput_loops = 1;

struct span {
    uint64_t count; /* cycles with the counter, else the same as ticks */
    uint64_t ticks;
};

/* One copy for the work, the probes and the empty span, so that all have the same overhead. */
__attribute__((noinline)) static struct span measure(void (*work)(uint32_t), uint32_t calls)
{
    const uint64_t first_cycle = use_counter ? cycle_counter_read() : 0;
    const uint64_t start = timer_read();
    work(calls);
    const uint64_t ticks = timer_read() - start;

    if (!use_counter)
        return (struct span){ticks, ticks};
    const uint64_t last_cycle = cycle_counter_read();
    return (struct span){last_cycle > first_cycle ? last_cycle - first_cycle : 0, ticks};
}

static void nothing(uint32_t calls)
{
    __asm__ volatile("" : : "r"(calls));
}

struct probes {
    uint64_t throughput, latency;
};

static struct probes probe(void)
{
    const uint64_t throughput = measure(probe_throughput, throughput_loops).count;
    return (struct probes){throughput, measure(probe_latency, latency_loops).count};
}

/* The latency probe is the yardstick, so the test holds at any clock rate and in either unit. */
static int is_shared(struct probes probes, uint32_t gate)
{
    return gate && probes.throughput * GATE_ONE > probes.latency * gate;
}

/* Probes until the core is unshared. Returns 0 if it stays shared for `patience` probes. */
static int await_quiet(struct probes *probes, const struct turn *turn)
{
    for (uint32_t tries = 0; is_shared(*probes, turn->gate); tries++) {
        if (tries == turn->patience)
            return 0;
        *probes = probe();
    }
    return 1;
}

/* In the host's own byte order. Samples that were not taken are sent as zeros. */
struct reading {
    uint64_t latency_before, throughput_before, work, throughput_after, latency_after;
    uint64_t empty, work_ticks, empty_ticks;
};

void platform_take_turn(const struct turn *turn)
{
    uint32_t taken = 0;
    struct probes before = probe();

    for (; taken < turn->samples && await_quiet(&before, turn); taken++) {
        if (taken % turn->samples_a_key == 0) {
            turn->start();
            before = probe();
        }
        turn->refill(turn->calls);
        const struct span work = measure(turn->work, turn->calls);
        const struct probes after = probe();
        const struct span empty = measure(nothing, 0);
        const struct reading reading = {before.latency,   before.throughput, work.count,
                                        after.throughput, after.latency,     empty.count,
                                        work.ticks,       empty.ticks};
        platform_write((const uint8_t *)&reading, sizeof reading);
        before = after;
    }
    for (; taken < turn->samples; taken++)
        platform_write((const uint8_t *)&(struct reading){0}, sizeof(struct reading));
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* The median of five rates, in case the process loses the CPU between two paired readings. */
static uint32_t timer_khz(void)
{
    uint64_t rates[5];
    for (int i = 0; i < 5; i++) {
        const double start = seconds();
        const uint64_t first = timer_read();
        double elapsed;
        while ((elapsed = seconds() - start) < 0.004)
            continue;
        rates[i] = (uint64_t)((double)(timer_read() - first) / elapsed / 1000 + 0.5);
    }
    qsort(rates, 5, sizeof rates[0], compare);
    return (uint32_t)rates[2];
}

static void delay(uint32_t turns)
{
    for (; turns > 0; turns--)
        __asm__ volatile("");
}

/*
 * Some timers advance many ticks at once. Time delays of every length up to a microsecond or so:
 * the widest gap between neighbouring readings is the step.
 */
static uint32_t timer_step(void)
{
    enum { DELAYS = 4096 };
    static uint64_t ticks[DELAYS];
    uint64_t step = 1;

    for (uint32_t i = 0; i < DELAYS; i++)
        ticks[i] = measure(delay, i * 5 % DELAYS).ticks;
    qsort(ticks, DELAYS, sizeof ticks[0], compare);
    for (int i = DELAYS / 8; i < DELAYS / 2; i++)
        if (ticks[i + 1] - ticks[i] > step)
            step = ticks[i + 1] - ticks[i];
    return (uint32_t)step;
}

int clock_request(uint8_t request)
{
    if (request == REQUEST_DESCRIBE) {
        wire_put_text(timer_name);
        wire_put(timer_khz());
        wire_put(timer_step());
        wire_put((uint32_t)probes_exist);
        wire_put(PROBE_CYCLES);
        wire_put(PROBE_SLOTS);
    } else if (request == REQUEST_CLOCK) {
        use_counter = wire_get() != 0; /* even if it fails: ticks must never pass for its cycles */
        const uint32_t pmu = wire_get();
        const int error = use_counter ? cycle_counter_open(pmu) : 0;
        latency_loops = wire_get();
        throughput_loops = wire_get();
        wire_put((uint32_t)error);
    } else {
        return 0;
    }
    return 1;
}

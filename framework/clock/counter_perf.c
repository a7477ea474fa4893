/*
 * Core cycles from perf_event_open. Reading takes a system call, which works alike on every
 * architecture; the kernel's share of it is not counted, and the rest is subtracted as overhead.
 *
 * A CPU with several kinds of core has a PMU for each, and a counter stands still on the other
 * kinds. The PMU's number goes into the top half of `config`: see Linux's intel-hybrid.txt.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"

static int counter = -1;

int cycle_counter_open(uint32_t pmu)
{
    struct perf_event_attr event = {
        .size = sizeof event,
        .type = PERF_TYPE_HARDWARE,
        .config = (uint64_t)pmu << 32 | PERF_COUNT_HW_CPU_CYCLES,
        .pinned = 1, /* always counting or in error, never shared out and estimated */
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };

    if (counter < 0)
        counter = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    if (counter < 0)
        return errno;
    const uint64_t first = cycle_counter_read();
    return cycle_counter_read() > first ? 0 : EBUSY;
}

/* A counter that was taken away reads 0 from then on, and the host drops spans of no cycles. */
uint64_t cycle_counter_read(void)
{
    uint64_t cycles;
    return read(counter, &cycles, sizeof cycles) == sizeof cycles ? cycles : 0;
}

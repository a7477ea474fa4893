/*
 * Stands in for the kernel's cycle counter, through the linker's --wrap. It plays a core of width
 * 4 that runs the known chain. FAKE_COUNTER_READS is how many reads succeed before the counter is
 * taken away; without it, the counter cannot be opened. It runs only if it is asked of PMU
 * FAKE_COUNTER_PMU.
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DESCRIPTOR = 999, OVERHEAD = 250, TURN_SAMPLES = 32 };

/* A turn begins with two pairs of probes. Then each sample is its work, a pair, and nothing. */
static const uint64_t probes[] = {6000, 9000}, sample[] = {32768, 6000, 9000, 0};
static uint64_t cycles = UINT32_MAX - 20000; /* soon past 32 bits */
static long reads, allowed, runs;

long __wrap_syscall(long number, const struct perf_event_attr *event)
{
    const char *setting = getenv("FAKE_COUNTER_READS");
    if (number != SYS_perf_event_open || event->type != PERF_TYPE_HARDWARE ||
        (uint32_t)event->config != PERF_COUNT_HW_CPU_CYCLES || !event->exclude_kernel ||
        !event->pinned)
        abort();
    if (!setting) {
        errno = EACCES;
        return -1;
    }
    allowed = strtol(setting, NULL, 10);
    setting = getenv("FAKE_COUNTER_PMU");
    runs = event->config >> 32 == (setting ? strtoul(setting, NULL, 10) : 0);
    return DESCRIPTOR;
}

static uint64_t span(long number)
{
    const long place = number % (4 + 4 * TURN_SAMPLES);
    return place < 4 ? probes[place % 2] : sample[place % 4];
}

ssize_t __real_read(int descriptor, void *buffer, size_t length);

/* Reads come in pairs: cycle_counter_open's, and then one around each span. */
ssize_t __wrap_read(int descriptor, void *buffer, size_t length)
{
    if (descriptor != DESCRIPTOR)
        return __real_read(descriptor, buffer, length);
    if (reads == allowed)
        return 0;
    if (runs)
        cycles += reads > 1 && reads % 2 == 1 ? span(reads / 2 - 1) + OVERHEAD : 77;
    reads++;
    *(uint64_t *)buffer = cycles;
    return sizeof cycles;
}

/*
 * Lets a C++ compiler build the CUDA form of the kernels for mock_cuda.c, and watches their
 * lookups in shared memory. Threads run one after another: all up to the barrier, and then all
 * again from the start, which needs kernels with one barrier and a prologue that may be repeated.
 */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "mock_launch.h"

#define __global__
#define __device__
#define __constant__
#define __shared__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(threads, groups)
#define __ldg(address) (*(address))
#define SHARED_WORD(base, byte) watched((const char *)(base) + (byte))

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

static struct {
    unsigned x;
} threadIdx, blockIdx, gridDim;

enum { MOST_WORDS = 1 << 16, UNTOUCHED = 0xa5 };

extern "C" {
unsigned shared[MOST_WORDS];
}

static struct mock_launch *launch;
static unsigned char seen[MOST_WORDS];
static jmp_buf barrier;
static int stops_at_barrier;

static void __syncthreads()
{
    if (stops_at_barrier)
        _longjmp(barrier, 1);
}

static __forceinline__ unsigned __byte_perm(unsigned a, unsigned b, unsigned choice)
{
    const unsigned long long both = (unsigned long long)b << 32 | a;
#define PICKED(i) (unsigned)(both >> 8 * (choice >> 4 * i & 7) & 0xff) << 8 * i
    return PICKED(0) | PICKED(1) | PICKED(2) | PICKED(3);
}

static __attribute__((noinline)) unsigned watched(const char *address)
{
    const size_t byte = address - (const char *)shared, word = byte / 4;
    if (byte % 4 || byte >= launch->shared_bytes)
        abort();
    launch->lookups++;
    launch->outside_own_bank += word % 32 != threadIdx.x % 32;
    launch->words += !seen[word];
    seen[word] = 1;
    return shared[word];
}

typedef void kernel(void *, void *, void *, void *, unsigned, unsigned, unsigned);

extern "C" void run_grid(struct mock_launch *given)
{
    launch = given;
    gridDim.x = launch->groups;
    memset(seen, 0, launch->shared_bytes / 4);
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) {
        memset(shared, UNTOUCHED, launch->shared_bytes + 4);
        for (stops_at_barrier = 1; stops_at_barrier >= 0; stops_at_barrier--)
            for (threadIdx.x = 0; threadIdx.x < launch->threads; threadIdx.x++)
                if (!_setjmp(barrier))
                    ((kernel *)launch->function)(launch->buffers[0], launch->buffers[1],
                                                 launch->buffers[2], launch->buffers[3],
                                                 launch->numbers[0], launch->numbers[1],
                                                 launch->numbers[2]);
        if (shared[launch->shared_bytes / 4] != UNTOUCHED * 0x01010101u)
            abort();
    }
}

/* With linux.c, the requests of a target whose code is measured on the host itself. */
#include <malloc.h>

#include "platform.h"
#include "protocol.h"
#include "states.h"
#include "wire.h"

uint32_t platform_heap_bytes(void)
{
#if !defined(__GLIBC__)
    return 0;
#elif __GLIBC__ > 2 || __GLIBC_MINOR__ >= 33
    const struct mallinfo2 heap = mallinfo2();
    return (uint32_t)(heap.uordblks + heap.hblkhd);
#else
    const struct mallinfo heap = mallinfo();
    return (uint32_t)(heap.uordblks + heap.hblkhd);
#endif
}

/* To valgrind, whatever is mixed with fresh stack is undefined. That needs no header of its own. */
__attribute__((noinline)) static void undefine(uint8_t *bytes, size_t length)
{
    uint8_t untouched[length + 1024], *fresh = untouched; /* not where a red zone has been */

    __asm__ volatile("" : "+r"(fresh) : : "memory"); /* the compiler must not know */
    for (size_t i = 0; i < length; i++)
        bytes[i] ^= fresh[i];
}

static int undefine_request(uint8_t request)
{
    if (request != REQUEST_UNDEFINE)
        return 0;
    uint8_t *bytes = harness_arena + wire_get();
    undefine(bytes, wire_get());
    return 1;
}

int platform_request(uint8_t request)
{
    return stack_request(request) || long_call_request(request) || undefine_request(request) ||
           workload_request(request) || clock_request(request);
}

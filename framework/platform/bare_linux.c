/* A runner as a Linux process with no C library, for QEMU. The line to the host is its input. */
#include "platform.h"
#include "system_call.h"

enum {
    PAGE = 1 << 16,
    READ_AND_WRITE = 3,
    PRIVATE_ANONYMOUS = 0x22,
    SET_DEATH_SIGNAL = 1,
    KILL = 9
};

/* A system call is slow under QEMU, and so is copying: only short pieces go through buffers. */
enum { SHORT = 256 };
static uint8_t unsent[4 * SHORT];
static size_t unsent_bytes;

/* Returns how many bytes it moved. */
static size_t transfer(long number, const uint8_t *bytes, size_t length)
{
    const long moved = system_call(number, 0, (long)bytes, (long)length, 0);
    if (moved <= 0)
        system_call(EXIT, 1, 0, 0, 0);
    return (size_t)moved;
}

static void send(const uint8_t *bytes, size_t length)
{
    for (size_t done = 0; done < length;)
        done += transfer(WRITE, bytes + done, length - done);
}

void platform_flush(void)
{
    send(unsent, unsent_bytes);
    unsent_bytes = 0;
}

void platform_read(uint8_t *bytes, size_t length)
{
    static uint8_t unread[SHORT];
    static size_t next, end;

    for (size_t done = 0; done < length;) {
        if (next < end) {
            bytes[done++] = unread[next++];
        } else if (length - done >= SHORT) {
            done += transfer(READ, bytes + done, length - done);
        } else {
            platform_flush();
            next = 0;
            end = transfer(READ, unread, sizeof unread);
        }
    }
}

void platform_write(const uint8_t *bytes, size_t length)
{
    if (length >= SHORT || unsent_bytes + length > sizeof unsent)
        platform_flush();
    if (length >= SHORT)
        send(bytes, length);
    else
        for (size_t i = 0; i < length; i++)
            unsent[unsent_bytes++] = bytes[i];
}

/* Whole pages between two that cannot be touched. */
void *platform_memory(size_t bytes)
{
    const long size = (long)((bytes + PAGE - 1) / PAGE * PAGE);
    const long start = system_call(MMAP, 0, size + 2L * PAGE, 0, PRIVATE_ANONYMOUS) + PAGE;

    if (system_call(MPROTECT, start, size, READ_AND_WRITE, 0) != 0)
        return NULL;
    return (void *)start; /* NOLINT(performance-no-int-to-ptr) */
}

int platform_request(uint8_t request)
{
    return stack_request(request);
}

void _start(void) /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
{
    system_call(PRCTL, SET_DEATH_SIGNAL, KILL, 0, 0); /* a hung runner must not outlive the host */
    const int status = harness_serve();
    platform_flush();
    system_call(EXIT, status, 0, 0, 0);
}

/*
 * With linux.c, the requests of a device's target: a batch of many streams is filled, run and
 * checked here, since it is too large to send. The other end is scripts/cpbench/backends/device/.
 */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "driver.h"
#include "platform.h"
#include "plugin.h"
#include "states.h"
#include "wire.h"

enum {
    /*                         arguments                    results */
    REQUEST_DESCRIBE = 'I', /*                              name, all devices (text); units, MHz,
                                                           1 for a GPU */
    REQUEST_BATCH = 'B',    /* streams, blocks in each */
    REQUEST_FILL = 'F',     /* seed, decrypting, transfers */
    REQUEST_RUN = 'R',      /* passes                       nanoseconds (two numbers) */
    REQUEST_CHECK = 'V',    /*                              right streams, then right bytes */
};

static struct batch batch;
static uint32_t blocks;
static int decrypting, transfers;

static size_t stream_bytes(void)
{
    return blocks * device_cipher.block_bytes;
}

static uint8_t *secret_of(size_t stream)
{
    return batch.secrets + stream * (device_cipher.key_bytes + device_cipher.iv_bytes);
}

/* Marsaglia's xorshift. Text must be random, or its lookups would never conflict. */
static uint64_t random_number(uint64_t *x)
{
    *x ^= *x << 13;
    *x ^= *x >> 7;
    return *x ^= *x << 17;
}

static void randomise(uint8_t *bytes, size_t length, uint64_t *x)
{
    for (size_t done = 0; done < length; done += 8) {
        const uint64_t number = random_number(x);
        memcpy(bytes + done, &number, length - done < 8 ? length - done : 8);
    }
}

/* With new keys, what an earlier run has left in a buffer cannot pass for the output. */
static void serve_fill(void)
{
    uint64_t x = (wire_get() + 1ULL) * 0x9e3779b97f4a7c15;

    decrypting = wire_get() != 0;
    transfers = wire_get() != 0;
    randomise(batch.in, batch.streams * stream_bytes(), &x);
    randomise(batch.secrets, secret_of(batch.streams) - batch.secrets, &x);

    /* Every fourth IV is mostly ones, so that counters carry. */
    for (size_t stream = 1; stream < batch.streams; stream += 4)
        for (size_t i = 0; i < device_cipher.iv_bytes; i++)
            if (random_number(&x) % 8)
                secret_of(stream)[device_cipher.key_bytes + i] = 0xff;
    if (!transfers)
        batch_upload(&batch, blocks);
}

static uint64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void serve_run(void)
{
    const uint32_t passes = wire_get();
    const uint64_t start = nanoseconds();

    if (transfers)
        for (uint32_t pass = 0; pass < passes; pass++)
            batch_run(&batch, blocks, decrypting);
    else
        batch_compute(&batch, blocks, decrypting, passes);
    const uint64_t spent = nanoseconds() - start;
    wire_put((uint32_t)spent);
    wire_put((uint32_t)(spent >> 32));
}

/* By the plug-in's own calls, which the host has held to the vectors and to `ref`. */
static size_t right_bytes(size_t stream, uint8_t *expected)
{
    const size_t length = stream_bytes();
    const uint8_t *actual = batch.out + stream * length;
    void *state = harness_state.each[0];
    size_t right = 0;

    plugin.set_key(state, secret_of(stream), device_cipher.key_bytes);
    if (plugin.set_iv)
        plugin.set_iv(state, secret_of(stream) + device_cipher.key_bytes, device_cipher.iv_bytes);
    plugin.process(state, expected, batch.in + stream * length, plugin.set_iv ? length : blocks);
    while (right < length && actual[right] == expected[right])
        right++;
    return right;
}

static void serve_check(void)
{
    uint8_t *expected = malloc(stream_bytes());
    size_t stream = 0, right = 0;

    if (!expected)
        device_fail("out of memory");
    if (!transfers)
        batch_download(&batch, blocks);
    while (stream < batch.streams && (right = right_bytes(stream, expected)) == stream_bytes())
        stream++;
    free(expected);
    wire_put((uint32_t)stream);
    wire_put((uint32_t)right);
}

int platform_request(uint8_t request)
{
    if (request == REQUEST_DESCRIBE) {
        wire_put_text(device.name);
        wire_put_text(device_list());
        wire_put(device.units);
        wire_put(device.megahertz);
        wire_put(device.is_gpu);
    } else if (request == REQUEST_BATCH) {
        const uint32_t streams = wire_get();
        blocks = wire_get();
        batch_open(&batch, streams, blocks);
    } else if (request == REQUEST_FILL) {
        serve_fill();
    } else if (request == REQUEST_RUN) {
        serve_run();
    } else if (request == REQUEST_CHECK) {
        serve_check();
    } else {
        return long_call_request(request);
    }
    return 1;
}

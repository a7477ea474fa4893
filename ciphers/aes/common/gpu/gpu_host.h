/*
 * The host's side of every gpu-* implementation: it fits the kernels of gpu_kernels.h to the
 * device, and launches them. The plug-in's own calls are batches of one stream.
 */
#include <stdio.h>
#include <string.h>

#include "aes.h"
#include "device.h"
#include "gpu_layout.h"
#include "gpu_source.h"

#ifdef AES_ESTREAM_COUNTER
#include "counter.h"
#define COUNTER_MODE 1
#else
#define AES_ESTREAM_COUNTER 0
#define COUNTER_MODE 0
#endif

enum { PIECE_BYTES = 1 << 18 };

struct state {
    uint8_t key[AES_KEY_BYTES];
#if COUNTER_MODE
    struct counter counter;
#endif
};

/* Made by the first open, and shared by all states. */
static struct device_kernel expanding, processing[2];
static struct batch lone;
static unsigned tables = TABLES_IN == CONSTANT_MEMORY ? 1 : 4, threads = 256; /* the paper's */

static uint32_t groups_for(uint32_t items, uint32_t each)
{
    return (items + each - 1) / each;
}

static void launch(const struct device_work *work)
{
    uint32_t groups = groups_for(work->streams * RUNS(work->blocks), threads / TEAM);

    /* Filling every bank is worth doing only once or twice for each multiprocessor. */
    if (TABLES_IN == EVERY_BANK && groups > 2 * device.units)
        groups = 2 * device.units;
    if (EXPANDS_FIRST)
        device_launch(&expanding, groups_for(work->streams, threads), work);
    device_launch(&processing[work->decrypting], groups, work);
}

const struct device_cipher device_cipher = {
    .key_bytes = AES_KEY_BYTES,
    .iv_bytes = COUNTER_MODE ? AES_BLOCK : 0,
    .block_bytes = AES_BLOCK,
    .scratch_bytes = sizeof(uint32_t[SCHEDULE_WORDS]),
    .launch = launch,
};

static unsigned shared_bytes(void)
{
    return 4 * SHARED_WORDS(tables, threads);
}

static void build(void)
{
    static char source[sizeof KERNEL_SOURCE + 256];

    (void)snprintf(
        source, sizeof source,
        "#define TABLES_IN %d\n#define KEYS_IN %d\n#define TABLES %u\n"
        "#define THREADS %u\n#define COUNTER_MODE %d\n#define AES_ESTREAM_COUNTER %d\n%s",
        TABLES_IN, KEYS_IN, tables, threads, COUNTER_MODE, AES_ESTREAM_COUNTER, KERNEL_SOURCE);
    device_build(source);
    if (EXPANDS_FIRST)
        expanding = device_kernel("expand_keys", threads, 0);
    processing[0] = device_kernel("encrypt_streams", threads, shared_bytes());
    if (!COUNTER_MODE)
        processing[1] = device_kernel("decrypt_streams", threads, shared_bytes());
}

static const char *open_state(void *state)
{
    const char *refusal = device_open();

    (void)state;
    if (refusal || lone.in)
        return refusal;
    if (TABLES_IN == EVERY_BANK) {
        /* One group fills a multiprocessor's memory. With 1024 threads, the keys would spill. */
        threads = device.group_threads < 512 ? 256 : 512;
        while (tables > 1 && shared_bytes() > device.shared_bytes)
            tables /= 2;
    }
    if (threads > device.group_threads)
        return "the device cannot run groups of 256 threads";
    if (shared_bytes() > device.shared_bytes)
        return "the device has too little shared memory for the tables";
    build();

    /* A driver may put off compiling until a kernel's first launch. */
    batch_open(&lone, 1, PIECE_BYTES / AES_BLOCK);
    for (int decrypting = 0; decrypting <= !COUNTER_MODE; decrypting++)
        batch_run(&lone, 1, decrypting);
    return NULL;
}

static const char *library(void)
{
    static char text[sizeof device.version + 64];

    (void)snprintf(text, sizeof text, "%s; %u of the 4 tables stored, %u threads a group",
                   device.version, tables, threads);
    return text;
}

static void set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    memcpy(((struct state *)state)->key, key, key_bytes);
}

static void run(struct state *state, uint8_t *out, const uint8_t *in, size_t length, int decrypting)
{
    while (length > 0) {
        const size_t piece = length < PIECE_BYTES ? length : PIECE_BYTES;
        const uint32_t blocks = groups_for((uint32_t)piece, AES_BLOCK);

        memcpy(lone.secrets, state->key, AES_KEY_BYTES);
#if COUNTER_MODE
        counter_store(lone.secrets + AES_KEY_BYTES, &state->counter);
        counter_add(&state->counter, blocks);
#endif
        memcpy(lone.in, in, piece);
        batch_run(&lone, blocks, decrypting);
        memcpy(out, lone.out, piece);
        in += piece, out += piece, length -= piece;
    }
}

#if COUNTER_MODE

static void set_iv(void *state, const uint8_t *iv, size_t iv_bytes)
{
    (void)iv_bytes;
    counter_load(&((struct state *)state)->counter, iv);
}

static void process(void *state, uint8_t *out, const uint8_t *in, size_t length)
{
    run(state, out, in, length, 0);
}

const struct cpbench_stream cpbench_stream = {
    .state_bytes = sizeof(struct state),
    .set_key = set_key,
    .set_iv = set_iv,
    .process = process,
    .open = open_state,
    .library = library,
};

#else

static void encrypt(void *state, uint8_t *out, const uint8_t *in, size_t blocks)
{
    run(state, out, in, blocks * AES_BLOCK, 0);
}

static void decrypt(void *state, uint8_t *out, const uint8_t *in, size_t blocks)
{
    run(state, out, in, blocks * AES_BLOCK, 1);
}

const struct cpbench_block cpbench_block = {
    .state_bytes = sizeof(struct state),
    .set_key = set_key,
    .encrypt = encrypt,
    .decrypt = decrypt,
    .open = open_state,
    .library = library,
};

#endif

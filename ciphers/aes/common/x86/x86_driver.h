/* The C side of the x86 table code: the tables, key setup, and all that is done once for a run. */
#ifndef X86_DRIVER_H
#define X86_DRIVER_H

#include "compressed_table.h"
#include "table_runs.h"
#include "x86_run.h"

/*
 * The last round's four masked tables in 2 KB: an entry is S amid zeros, and a 4-byte load that
 * starts r bytes before S gives S in row r.
 */
#define AMID_ZEROS(s) ((uint64_t)(s) << 24)

/* One object, so that one register reaches all of it. */
const _Alignas(64) struct tables {
#ifdef __i386__
    compressed_table round;
#else
    four_tables round;
#endif
    uint64_t last_round[256];
} x86_tables = {
#ifdef __i386__
    {SBOX_VALUES(COMPRESSED_ENTRY)},
#else
    {{SBOX_VALUES(MIX_ROW0)},
     {SBOX_VALUES(MIX_ROW1)},
     {SBOX_VALUES(MIX_ROW2)},
     {SBOX_VALUES(MIX_ROW3)}},
#endif
    {SBOX_VALUES(AMID_ZEROS)},
};

_Static_assert(offsetof(struct run, round1) == RUN_ROUND1 &&
                   offsetof(struct run, round2) == RUN_ROUND2 &&
                   offsetof(struct run, byte) == RUN_BYTE &&
                   offsetof(struct run, key_byte) == RUN_KEY_BYTE &&
                   offsetof(struct run, blocks) == RUN_BLOCKS && sizeof(struct run) == RUN_SIZE &&
                   offsetof(struct tables, last_round) == LAST_ROUND_OFFSET,
               "the assembly reads at these offsets");

void x86_encrypt_run(const uint32_t *keys, uint8_t *out, const uint8_t *in, const struct run *run);

static inline uint32_t entry(int row, uint32_t column)
{
#ifdef __i386__
    return compressed_entry(x86_tables.round, row, column >> 8 * row & 0xff);
#else
    return look_up(x86_tables.round, row, column);
#endif
}

static inline uint32_t sub_word(uint32_t column)
{
    return sub_word_by(entry, column);
}

static void set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    (void)key_bytes;
    expand_key(((struct table_state *)state)->keys, key, sub_word);
}

static inline void encrypt_run(const struct table_state *s, struct run *run, uint8_t *out,
                               const uint8_t *in)
{
    if (HAS(COUNTER_CACHING))
        cache_two_rounds(run, s, entry);
    else
        copy_bytes(run->round2, &s->counter, AES_BLOCK);
    x86_encrypt_run(s->keys, out, in, run);
}

static void encrypt_blocks(struct table_state *s, uint8_t *out, const uint8_t *in, size_t blocks)
{
    blocks_by_runs(encrypt_run, s, out, in, blocks);
}

static void process(void *state, uint8_t *out, const uint8_t *in, size_t length)
{
    process_by_blocks(encrypt_blocks, state, out, in, length);
}

const struct cpbench_stream cpbench_stream = {
    .state_bytes = sizeof(struct table_state),
    .set_key = set_key,
    .set_iv = table_set_iv,
    .process = process,
};

#endif

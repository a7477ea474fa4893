/*
 * All but the loop of table AES-CTR on a big-endian RISC core: round keys, carries, the tail and
 * unaligned buffers. The loop comes from risc_block.py, and takes a run of blocks whose counters
 * differ in the lowest byte only.
 */
#ifndef RISC_CTR_H
#define RISC_CTR_H

#include "counter.h"
#include "key_schedule.h"
#include "risc_tables.h"

_Static_assert(COUNTER_CACHING || AES_ESTREAM_COUNTER, "the lower rungs count in column 0 only");

#define RUN ((size_t)256)

/* In both counter forms, ShiftRows moves the counting byte to column 0. */
struct cache {
    word round2[4]; /* the state after round 2, less the four lookups of column 0 */
    word round1;    /* column 0 after round 1, less the lookup of the counting byte */
    word key_index; /* the byte of round key 0 that meets that byte, as an offset into the tables */
    word counter;   /* the counting byte of the first block, times the size of an entry */
    word varying;   /* all of column 0 after round 1, for the first block */
};

/* risc_block.py knows the place of each word before `counter`. */
struct state {
    union {
        struct cache cache;
        word first_block[4]; /* for the rungs without a cache, some of which overwrite it */
    };
    word keys[SCHEDULE_COLUMNS]; /* the last four as the text has its words */
    struct counter counter;
};

/* At least one block. */
void risc_run(struct state *s, uint8_t *out, const uint8_t *in, size_t blocks,
              const void *round_tables, const void *last_round_tables);

static void set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    struct state *s = state;
    enum { LAST_KEY = 4 * AES_ROUNDS };
    (void)key_bytes;

#if PADDED
    uint32_t columns[SCHEDULE_COLUMNS];
    expand_key(columns, key, sub_word);
    for (int i = 0; i < LAST_KEY; i += 4) {
        const word tables = i + 4 < LAST_KEY ? TO_ROUND_TABLES : TO_LAST_TABLES;
        UNROLLED
        for (int c = 0; c < 4; c++)
            s->keys[i + c] = to_word(columns[i + c]) | tables;
    }
#else
    const uint32_t *columns = s->keys;
    expand_key(s->keys, key, sub_word);
#endif
    for (int i = LAST_KEY; i < SCHEDULE_COLUMNS; i++)
        s->keys[i] = __builtin_bswap32(columns[i]);
}

/* The 27 lookups that hold for a whole run. The cache always matches the counter. */
static void fill_cache(struct state *s)
{
    const word *keys = s->keys;
    word round1[4] = {keys[4], keys[5], keys[6], keys[7]};
    word round2[4] = {keys[8], keys[9], keys[10], keys[11]};

    UNROLLED
    for (int c = 0; c < 4; c++) {
        const word column = to_word(s->counter.column[c]) ^ keys[c];
        UNROLLED
        for (int row = 0; row < 4; row++)
            if (c != COUNTER_COLUMN || row != COUNTER_ROW)
                round1[(c - row) & 3] ^= entry_at(table_offset(column, row));
    }
    UNROLLED
    for (int c = 1; c < 4; c++) {
        UNROLLED
        for (int row = 0; row < 4; row++)
            round2[(c - row) & 3] ^= entry_at(table_offset(round1[c], row));
    }
    UNROLLED
    for (int c = 0; c < 4; c++)
        s->cache.round2[c] = round2[c];
    s->cache.round1 = round1[0];
    /* The loop looks a block ahead. A counter of 256 then picks another round table, harmlessly. */
    s->cache.key_index = table_offset(keys[COUNTER_COLUMN], COUNTER_ROW);
}

static void set_iv(void *state, const uint8_t *iv, size_t iv_bytes)
{
    struct state *s = state;
    (void)iv_bytes;
    counter_load(&s->counter, iv);
    if (COUNTER_CACHING)
        fill_cache(s);
}

ALWAYS_INLINE void encrypt_blocks(struct state *s, uint8_t *out, const uint8_t *in, size_t blocks)
{
    while (blocks > 0) {
        const size_t byte = counter_low(&s->counter) % RUN;
        const size_t run = blocks < RUN - byte ? blocks : RUN - byte;

        if (COUNTER_CACHING) {
            s->cache.counter = byte * sizeof(word);
            s->cache.varying = s->cache.round1 ^ entry_at(s->cache.key_index ^ s->cache.counter);
        } else {
            for (int c = 0; c < 4; c++)
                s->first_block[c] = to_word(s->counter.column[c]);
        }
        risc_run(s, out, in, run, ROUND_TABLES, LAST_TABLES);
        counter_add(&s->counter, (uint32_t)run);
        if (COUNTER_CACHING && byte + run == RUN)
            fill_cache(s);
        out += run * AES_BLOCK;
        in += run * AES_BLOCK;
        blocks -= run;
    }
}

/* For text that the loop cannot move in words: a tail, or buffers on which the core would trap. */
static void encrypt_bytes(struct state *s, uint8_t *out, const uint8_t *in, size_t length)
{
    enum { PIECE = 8 * AES_BLOCK };
    static const _Alignas(4) uint8_t zeros[PIECE];
    _Alignas(4) uint8_t stream[PIECE];

    while (length > 0) {
        const size_t piece = length < PIECE ? length : PIECE;

        encrypt_blocks(s, stream, zeros, (piece + AES_BLOCK - 1) / AES_BLOCK);
        for (size_t i = 0; i < piece; i++)
            *out++ = *in++ ^ stream[i];
        length -= piece;
    }
}

static void process(void *state, uint8_t *out, const uint8_t *in, size_t length)
{
    const int traps = ALIGNED_WORDS_ONLY && ((uintptr_t)out | (uintptr_t)in) % 4 != 0;
    const size_t whole = traps ? 0 : length - length % AES_BLOCK;

    encrypt_blocks(state, out, in, whole / AES_BLOCK);
    encrypt_bytes(state, out + whole, in + whole, length - whole);
}

const struct cpbench_stream cpbench_stream = {
    .state_bytes = sizeof(struct state),
    .set_key = set_key,
    .set_iv = set_iv,
    .process = process,
};

#endif

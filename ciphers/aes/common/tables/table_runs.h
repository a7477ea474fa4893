/*
 * Counter-mode caching for table code, after Wu. In a run of blocks whose counters differ in the
 * lowest byte only, 27 of the 32 lookups of rounds 1 and 2 are the same for all.
 */
#ifndef TABLE_RUNS_H
#define TABLE_RUNS_H

#include "table_state.h"

struct run {
    uint32_t round1;    /* column 0 after round 1, less the lookup of the counting byte */
    uint32_t round2[4]; /* the state after round 2, less the four lookups of that column */
    uint32_t byte;      /* the counting byte of the first block */
    uint32_t key_byte;  /* the byte of round key 0 that meets it */
    uint32_t blocks;    /* 1 to 256 - byte */
};

/* In both counter forms, ShiftRows moves the counting byte to column 0. */
ALWAYS_INLINE void cache_two_rounds(struct run *run, const struct table_state *s,
                                    look_up_function *entry)
{
    uint32_t x[4] = {s->keys[4], s->keys[5], s->keys[6], s->keys[7]};
    uint32_t y[4] = {s->keys[8], s->keys[9], s->keys[10], s->keys[11]};

    UNROLLED
    for (int c = 0; c < 4; c++) {
        UNROLLED
        for (int row = 0; row < 4; row++)
            if (4 * c + row != 4 * COUNTER_COLUMN + COUNTER_ROW)
                x[(c - row) & 3] ^= entry(row, s->counter.column[c] ^ s->keys[c]);
    }
    UNROLLED
    for (int c = 1; c < 4; c++) {
        UNROLLED
        for (int row = 0; row < 4; row++)
            y[(c - row) & 3] ^= entry(row, x[c]);
    }
    run->round1 = x[0];
    UNROLLED
    for (int c = 0; c < 4; c++)
        run->round2[c] = y[c];
}

/* Encrypts a run whose `round1` and `round2` are not yet set. The counter is at its first block. */
typedef void run_function(const struct table_state *, struct run *, uint8_t *out,
                          const uint8_t *in);

/* Makes a block_function from a function that knows only runs. */
ALWAYS_INLINE void blocks_by_runs(run_function *encrypt_run, struct table_state *s, uint8_t *out,
                                  const uint8_t *in, size_t blocks)
{
    while (blocks > 0) {
        const uint32_t byte = (uint8_t)counter_low(&s->counter);
        const uint32_t taken = blocks < 256 - byte ? (uint32_t)blocks : 256 - byte;
        struct run run;

        run.byte = byte;
        run.key_byte = (uint8_t)(s->keys[COUNTER_COLUMN] >> 8 * COUNTER_ROW);
        run.blocks = taken;
        encrypt_run(s, &run, out, in);

        counter_add(&s->counter, taken);
        out += (size_t)taken * AES_BLOCK;
        in += (size_t)taken * AES_BLOCK;
        blocks -= taken;
    }
}

#endif

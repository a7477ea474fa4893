/*
 * Counter-mode caching for bitslice.h: rounds 1 and 2 of a run of up to 16 batches, in 7 passes
 * through the S-box circuit instead of 32.
 *
 * Within a run, a block differs from its fellow in the first batch by the counter's lowest byte
 * alone. That byte reaches one S-box of round 1, and through MixColumns four of round 2: with a lag
 * of one, those on the main diagonal. The other 27 are worked out once. Those that vary are packed,
 * so that a pass has no idle cell: it serves 16 batches in round 1, and 4 in round 2.
 *
 * MixColumns treats all cells alike, so a batch can be worked on anywhere in the grid and rotated
 * home afterwards. Batch 4 i + j lies j rows below the counter's cell and i columns to its right.
 *
 * A run lives on the stack of one call and ends before the byte wraps, so it cannot go stale. Its
 * length depends only on the counter and the message's length, which are public.
 */
#ifndef BITSLICE_CACHE_H
#define BITSLICE_CACHE_H

#include "bitslice_inputs.h"
#include "bitslice_steps.h"
#include "counter.h"

#define LONGEST_RUN 16 /* batches: one for each cell */
#define SHORTEST_RUN 3 /* two batches take four passes either way */

struct run {
    word fixed[8];  /* round 2's S-boxes off the main diagonal, and zero on it */
    word addend[8]; /* what round 1 adds to that diagonal from elsewhere, copied to all four */
    word first[8];  /* round 1's varying S-box, a batch in each cell */
    word second[8]; /* round 2's varying S-boxes, a batch on each diagonal */
};

#define DIAGONAL (cell_mask(0, 0) | cell_mask(1, 1) | cell_mask(2, 2) | cell_mask(3, 3))
#define COLUMN(c) (cell_mask(0, c) | cell_mask(1, c) | cell_mask(2, c) | cell_mask(3, c))

/* How much of `length` a run that starts at this counter can cover: 0 if too little to pay. */
static inline size_t run_bytes(const struct counter *counter, size_t length)
{
    const size_t to_wrap = (256 - (size_t)(counter_low(counter) & 0xff)) * AES_BLOCK;
    const size_t usable = length <= to_wrap ? length : to_wrap - to_wrap % BATCH_BYTES;
    const size_t bytes = usable < LONGEST_RUN * BATCH_BYTES ? usable : LONGEST_RUN * BATCH_BYTES;

    return bytes > (SHORTEST_RUN - 1) * BATCH_BYTES ? bytes : 0;
}

ALWAYS_INLINE void cache_fixed_bytes(struct run *restrict run, const struct counter *counter,
                                     const lane keys[][8])
{
    word *const q = run->fixed;
    lane block[8];

    slice_copies(block, counter->column);
    UNROLLED
    for (int bit = 0; bit < 8; bit++)
        q[bit] = repeat_lane(block[bit] ^ keys[0][bit]);
    sub_bytes(q);
    keep_cells(q, ~cell_mask(COUNTER_ROW, COUNTER_COLUMN));
    mix_columns(q, 1);
    add_round_key(q, keys[1]);

    UNROLLED
    for (int bit = 0; bit < 8; bit++) {
        const word once = q[bit] & DIAGONAL, twice = once | rotate_cells(once, 1, 0);
        run->addend[bit] = twice | rotate_cells(twice, 2, 0);
    }
    sub_bytes(q);
    keep_cells(q, ~DIAGONAL);
}

/* `low` is the counter's lowest byte, and `key` the byte of the key that is added to it. */
ALWAYS_INLINE void pack_first_round(struct run *run, uint8_t low, uint8_t key)
{
#define PLACE(r, c) (4 * (((c) + 4 - COUNTER_COLUMN) % 4) + ((r) + 4 - COUNTER_ROW) % 4)
#define AHEAD(r, c) (BATCH * PLACE(r, c) % 256)
#define COLUMN_AHEAD(c) AHEAD(0, c), AHEAD(1, c), AHEAD(2, c), AHEAD(3, c)
    static const CPBENCH_FLASH uint8_t blocks_ahead[AES_BLOCK] = {COLUMN_AHEAD(0), COLUMN_AHEAD(1),
                                                                  COLUMN_AHEAD(2), COLUMN_AHEAD(3)};

    slice_ramp(run->first, blocks_ahead, low, key);
    sub_bytes(run->first);
}

/* Takes the next four batches through the MixColumns of round 1 and the S-boxes of round 2. */
NEVER_INLINE void pack_second_round(struct run *run)
{
    UNROLLED
    for (int bit = 0; bit < 8; bit++) {
        run->second[bit] = run->first[bit] & COLUMN(COUNTER_COLUMN);
        run->first[bit] = rotate_cells(run->first[bit], 0, 1);
    }
    mix_columns(run->second, 1);
    UNROLLED
    for (int bit = 0; bit < 8; bit++)
        run->second[bit] ^= run->addend[bit];
    sub_bytes(run->second);
}

/* A batch after round 2, short of that round's key. Call it for batches 0, 1, 2... in turn. */
ALWAYS_INLINE void next_batch(word q[8], struct run *run, size_t batch)
{
    if (batch % 4 == 0)
        pack_second_round(run);
    UNROLLED
    for (int bit = 0; bit < 8; bit++) {
        q[bit] = run->fixed[bit] | (run->second[bit] & DIAGONAL);
        run->second[bit] = rotate_cells(run->second[bit], 1, 0);
    }
    mix_columns(q, 2);
}

#endif

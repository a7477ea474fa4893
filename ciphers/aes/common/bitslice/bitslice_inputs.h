/*
 * The three kinds of batch that bitslice.h feeds to AES. In counter mode none comes from the text.
 *
 *   slice_copies(q, columns)        every block is these four columns
 *   slice_counters(q, counter)      block j is counter + j, as far as the low 32 bits do not wrap
 *   slice_ramp(q, start, add, key)  byte i of block j is (start[i] + add + j) xor key
 *
 * Integers write the blocks out and load them. Vectors build them in registers, since a wide load
 * from several narrow stores waits until they have all reached the cache.
 */
#ifndef BITSLICE_INPUTS_H
#define BITSLICE_INPUTS_H

#include "bitslice_steps.h"
#include "counter.h"

#ifdef LANES

/* A cell is all ones or all zeros, so a comparison replaces the transposition. */
ALWAYS_INLINE void slice_copies(lane q[8], const uint32_t columns[4])
{
    const lane_cells block =
        (lane_cells)(lane_columns){columns[0], columns[1], columns[2], columns[3]};

    UNROLLED
    for (int bit = 0; bit < 8; bit++) {
        const uint8_t mask = (uint8_t)(1 << bit);
        q[bit] = (lane)((block & mask) == mask);
    }
}

/* Each byte of lane l is l. */
ALWAYS_INLINE word lane_numbers(void)
{
    word numbers = {0};

    UNROLLED
    for (int half = 0; half < 2 * LANES; half++)
        numbers[half] = (uint64_t)(half / 2) * 0x0101010101010101;
    return numbers;
}

/* Counts with every column as a number, and then puts the bytes in the counter's order. */
ALWAYS_INLINE void slice_counters(word q[8], struct counter counter)
{
#define IN_ORDER(r, c, low_row) (4 * (c) + ((r) ^ (low_row)))
    const cells order = {GRID_OF(IN_ORDER, COUNTER_ROW)};
    const word one = cell_mask(0, COUNTER_COLUMN) & repeat_byte(1);
    lane block;

    copy_bytes(&block, counter.column, AES_BLOCK);
    word_columns numbers = (word_columns)shuffle_cells((cells)repeat_lane(block), order);
    numbers += (word_columns)(lane_numbers() & cell_mask(0, COUNTER_COLUMN));
    UNROLLED
    for (int i = 0; i < 8; i++, numbers += LANES * (word_columns)one)
        q[i] = (word)shuffle_cells((cells)numbers, order);
    transpose(q);
}

ALWAYS_INLINE void slice_ramp(word q[8], const uint8_t start[AES_BLOCK], uint8_t add, uint8_t key)
{
    lane block;

    copy_bytes(&block, start, AES_BLOCK);
    cells ramp = (cells)repeat_lane(block) + (cells)lane_numbers() + add;
    UNROLLED
    for (int i = 0; i < 8; i++, ramp += LANES)
        q[i] = (word)(ramp ^ key);
    transpose(q);
}

#else

ALWAYS_INLINE void slice(word q[8], const uint8_t blocks[BATCH_BYTES])
{
    load_words(q, blocks);
    transpose(q);
}

ALWAYS_INLINE void slice_copies(lane q[8], const uint32_t columns[4])
{
    _Alignas(word) uint8_t blocks[BATCH_BYTES];

    UNROLLED
    for (size_t c = 0; c < BATCH_BYTES / 4; c++)
        store_column(blocks + 4 * c, columns[c % 4]);
    slice(q, blocks);
}

ALWAYS_INLINE void slice_counters(word q[8], struct counter counter)
{
    _Alignas(word) uint8_t blocks[BATCH_BYTES];

    UNROLLED
    for (size_t block = 0; block < BATCH; block++) {
        counter_store(blocks + AES_BLOCK * block, &counter);
        counter.column[COUNTER_COLUMN] = counter_order(counter_low(&counter) + 1);
    }
    slice(q, blocks);
}

ALWAYS_INLINE void slice_ramp(word q[8], const CPBENCH_FLASH uint8_t *start, uint8_t add,
                              uint8_t key)
{
    _Alignas(word) uint8_t blocks[BATCH_BYTES];

    UNROLLED
    for (size_t c = 0; c < 4; c++) {
        const uint32_t ones = 0x01010101, tops = 0x80808080;
        uint32_t column = 0;

        UNROLLED
        for (size_t row = 0; row < 4; row++)
            column |= (uint32_t)start[4 * c + row] << 8 * row;
        UNROLLED
        for (size_t block = 0; block < BATCH; block++) {
            /* Four additions at once. The top bits are added apart, so that none carries over. */
            const uint32_t more = (uint8_t)(add + block) * ones;
            const uint32_t sum = ((column & ~tops) + (more & ~tops)) ^ ((column ^ more) & tops);
            store_column(blocks + AES_BLOCK * block + 4 * c, sum ^ key * ones);
        }
    }
    slice(q, blocks);
}

#endif
#endif

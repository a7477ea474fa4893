/*
 * The cells of an unsigned integer, for bitslice.h. The includer defines `word` and BATCH.
 *
 * A bit's place in its word is (4 row + column) BATCH + block, so that rotating the rows is a
 * rotation, which ARM does for free.
 */
#ifndef BITSLICE_INTEGER_H
#define BITSLICE_INTEGER_H

#include "aes.h"

#define WORD_BITS (16 * BATCH)
#define ROW_BITS (4 * BATCH)
#define ONES(bits) (((word)1 << (bits)) - 1)

typedef word lane;

ALWAYS_INLINE word repeat_lane(lane x)
{
    return x;
}

ALWAYS_INLINE word repeat_byte(uint8_t byte)
{
    return byte * (~(word)0 / 0xff);
}

ALWAYS_INLINE word word_from_column(uint32_t column)
{
    return column;
}

ALWAYS_INLINE uint32_t column_from_word(word x)
{
    return (uint32_t)x;
}

ALWAYS_INLINE word cell_mask(int row, int column)
{
    return ONES(BATCH) << (ROW_BITS * row + BATCH * column);
}

ALWAYS_INLINE word rotate_right(word x, int bits)
{
    return x >> (bits & (WORD_BITS - 1)) | x << (-bits & (WORD_BITS - 1));
}

/*
 * Cells that will pass the end of their row first move down a row, to make up for it. The rotation
 * comes last so that ARM can fold it into the instruction that uses the result.
 */
ALWAYS_INLINE word rotate_cells(word x, int rows, int columns)
{
    const word wrapping = ONES(BATCH * columns) * (~(word)0 / ONES(ROW_BITS));
    const word adjusted = (x & ~wrapping) | rotate_right(x & wrapping, -ROW_BITS);
    return rotate_right(adjusted, ROW_BITS * rows + BATCH * columns);
}

ALWAYS_INLINE word shift_rows_twice(word x)
{
    const word left_halves = cell_mask(1, 0) | cell_mask(1, 1) | cell_mask(3, 0) | cell_mask(3, 1);
    const word differ = (x ^ x >> 2 * BATCH) & left_halves;
    return x ^ differ ^ differ << 2 * BATCH;
}

#endif

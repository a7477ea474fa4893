/*
 * The cells of a vector, for bitslice.h. The includer defines LANES, its width in units of 128
 * bits. Each lane holds eight blocks. Its cells are bytes, in the places that AES gives them, so
 * any movement of cells is one shuffle, and none crosses lanes.
 */
#ifndef BITSLICE_VECTOR_H
#define BITSLICE_VECTOR_H

#include "aes.h"

#define BATCH (8 * LANES)

typedef uint64_t word __attribute__((vector_size(16 * LANES)));
typedef uint32_t word_columns __attribute__((vector_size(16 * LANES)));
typedef uint8_t cells __attribute__((vector_size(16 * LANES)));

/* Round keys are the same in all lanes, so the state holds one, and loads repeat it for free. */
typedef uint64_t lane __attribute__((vector_size(16)));
typedef uint32_t lane_columns __attribute__((vector_size(16)));
typedef uint8_t lane_cells __attribute__((vector_size(16)));

/* The includer brings this: in each lane, cell i takes the value of cell from[i]. */
static inline cells shuffle_cells(cells x, cells from);

#if LANES == 1
ALWAYS_INLINE word repeat_lane(lane x)
{
    return x;
}
#else
static inline word repeat_lane(lane x); /* also the includer's */
#endif

/* Initialisers: a lane whose cell (r, c) is f(r, c, ...), and a vector of such lanes. */
#define COLUMN_OF(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__), f(2, __VA_ARGS__), f(3, __VA_ARGS__)
#define LANE_OF(f, ...)                                                                       \
    COLUMN_OF(f, 0, __VA_ARGS__), COLUMN_OF(f, 1, __VA_ARGS__), COLUMN_OF(f, 2, __VA_ARGS__), \
        COLUMN_OF(f, 3, __VA_ARGS__)
#define TWO_LANES_OF(...) LANE_OF(__VA_ARGS__), LANE_OF(__VA_ARGS__)
#if LANES == 1
#define GRID_OF LANE_OF
#elif LANES == 2
#define GRID_OF TWO_LANES_OF
#else
#define GRID_OF(...) TWO_LANES_OF(__VA_ARGS__), TWO_LANES_OF(__VA_ARGS__)
#endif

ALWAYS_INLINE word repeat_byte(uint8_t byte)
{
    return (word)((cells){0} + byte);
}

ALWAYS_INLINE word word_from_column(uint32_t column)
{
    return (word)(word_columns){column};
}

ALWAYS_INLINE uint32_t column_from_word(word x)
{
    return ((word_columns)x)[0];
}

ALWAYS_INLINE word cell_mask(int row, int column)
{
#define SELECTED(r, c, row, column) ((r) == (row) && (c) == (column) ? 0xff : 0)
    return (word)(cells){GRID_OF(SELECTED, row, column)};
}

/* Cell (r, c) takes the value of cell (r + rows, c + columns + r slant). */
#define SOURCE_CELL(r, c, rows, columns, slant) \
    (((r) + (rows)) % 4 + 4 * (((c) + (columns) + (slant) * (r)) % 4))
#define MOVE(rows, columns, slant) GRID_OF(SOURCE_CELL, rows, columns, slant)
#define ROTATIONS(r)                                   \
    {MOVE(r, 0, 0)}, {MOVE(r, 1, 0)}, {MOVE(r, 2, 0)}, \
    {                                                  \
        MOVE(r, 3, 0)                                  \
    }

/* With a table, `columns` need not be a constant. It follows from the round, which is public. */
ALWAYS_INLINE word rotate_cells(word x, int rows, int columns)
{
    static const cells patterns[3][4] = {{ROTATIONS(0)}, {ROTATIONS(1)}, {ROTATIONS(2)}};
    return (word)shuffle_cells((cells)x, patterns[rows][columns]);
}

ALWAYS_INLINE word shift_rows_twice(word x)
{
    return (word)shuffle_cells((cells)x, (cells){MOVE(0, 0, 2)});
}

/* Lane l of word i is block i LANES + l. */
ALWAYS_INLINE void store_words(uint8_t *blocks, const word q[8])
{
    UNROLLED
    for (size_t i = 0; i < 8; i++)
        copy_bytes(blocks + sizeof(word) * i, &q[i], sizeof(word));
}

#endif

/* How risc_block.py's loop holds a column in a `word`, and the tables that it reads. */
#ifndef RISC_TABLES_H
#define RISC_TABLES_H

#include "risc_loop.h"
#include "tables.h"

/* The last round's entries, for code that cannot pick S out of the round tables. */
#if MASKED_TABLES /* S where its row lies in a big-endian word */
#define LAST(s, row) ((uint32_t)(s) << (24 - 8 * (row)))
#else /* S and a zero for a two-byte load, or S wherever a mask may look */
#define LAST(s, row) (TWO_BYTE_LOADS && (row) == 2 ? (uint32_t)(s) << 24 : 0x01010101U * (s))
#endif

#if PADDED

/*
 * A column takes 64 bits, 16 for each row, and those 16 are an offset into `padded_tables` as they
 * stand. The byte is in bits 3 to 10. The other bits say which table; they are zero in the entries
 * and come with the round keys, so that one register addresses all eight tables.
 */
typedef uint64_t word;
#define FIELDS(r0, r1, r2, r3) ((word)(r0) | (word)(r1) << 16 | (word)(r2) << 32 | (word)(r3) << 48)
#define TO_ROUND_TABLES FIELDS(0x0000, 0x0800, 0x1000, 0x1800)
#define TO_LAST_TABLES FIELDS(0x2000, 0x2004, 0x2800, 0x2804)

#define PADDED_ROW0(s) (FIELDS(XTIME(s), s, s, XTIME(s) ^ (s)) << 3)
#define PADDED_ROW1(s) (FIELDS(XTIME(s) ^ (s), XTIME(s), s, s) << 3)
#define PADDED_ROW2(s) (FIELDS(s, XTIME(s) ^ (s), XTIME(s), s) << 3)
#define PADDED_ROW3(s) (FIELDS(s, s, XTIME(s) ^ (s), XTIME(s)) << 3)
#define LAST_ROWS01(s) ((word)LAST(s, 0) << 32 | LAST(s, 1))
#define LAST_ROWS23(s) ((word)LAST(s, 2) << 32 | LAST(s, 3))

static const CACHE_ALIGNED word padded_tables[6][256] = {
    {SBOX_VALUES(PADDED_ROW0)}, {SBOX_VALUES(PADDED_ROW1)}, {SBOX_VALUES(PADDED_ROW2)},
    {SBOX_VALUES(PADDED_ROW3)}, {SBOX_VALUES(LAST_ROWS01)}, {SBOX_VALUES(LAST_ROWS23)},
};
#define ROUND_TABLES padded_tables
#define LAST_TABLES NULL

static inline word to_word(uint32_t column)
{
    const word halves = (column | (word)column << 16) & FIELDS(0xffff, 0, 0xffff, 0);
    return ((halves | halves << 8) & FIELDS(0xff, 0xff, 0xff, 0xff)) << 3;
}

static inline size_t table_offset(word column, int row)
{
    return column >> 16 * row & 0xffff;
}

static inline uint32_t sub_word(uint32_t column)
{
    uint32_t result = 0;

    UNROLLED
    for (int shift = 0; shift < 32; shift += 8)
        result |= (uint32_t)(padded_tables[4][column >> shift & 0xff] >> 56) << shift;
    return result;
}

#else

typedef uint32_t word;
#define TO_ROUND_TABLES 0
#define TO_LAST_TABLES 0
#define ROUND_TABLES round_table
#define sub_word table_sub_word

#if TWO_BYTE_LOADS || MASKED_TABLES
#define LAST_ROW0(s) LAST(s, 0)
#define LAST_ROW1(s) LAST(s, 1)
#define LAST_ROW2(s) LAST(s, 2)
#define LAST_ROW3(s) LAST(s, 3)

static CACHE_ALIGNED four_tables last_tables = {
    {SBOX_VALUES(LAST_ROW0)},
    {SBOX_VALUES(LAST_ROW1)},
    {SBOX_VALUES(LAST_ROW2)},
    {SBOX_VALUES(LAST_ROW3)},
};
#define LAST_TABLES last_tables
#else
#define LAST_TABLES NULL
#endif

static inline word to_word(uint32_t column)
{
    return column;
}

static inline size_t table_offset(word column, int row)
{
    return sizeof(word) * (256 * (size_t)row + (column >> 8 * row & 0xff));
}

#endif

static inline word entry_at(size_t offset)
{
    return *(const word *)((const char *)ROUND_TABLES + offset);
}

#endif

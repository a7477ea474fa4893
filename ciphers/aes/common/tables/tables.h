/*
 * SubBytes and MixColumns merged into lookups, after Daemen and Rijmen: a byte in row r adds
 * round_table[r][byte] to the column that ShiftRows moves it to.
 */
#ifndef TABLES_H
#define TABLES_H

#include "../aes.h"
#include "sbox_values.h"

/* Stands in for UNROLLED. With loops inside a round, avr-gcc 5 takes three times the cycles. */
#if !defined(__clang__) && __GNUC__ < 8
#pragma GCC optimize("peel-loops")
#endif

#define COLUMN(r0, r1, r2, r3) \
    ((uint32_t)(r0) | (uint32_t)(r1) << 8 | (uint32_t)(r2) << 16 | (uint32_t)(r3) << 24)

#define MIX_ROW0(s) COLUMN(XTIME(s), s, s, XTIME(s) ^ (s))
#define MIX_ROW1(s) COLUMN(XTIME(s) ^ (s), XTIME(s), s, s)
#define MIX_ROW2(s) COLUMN(s, XTIME(s) ^ (s), XTIME(s), s)
#define MIX_ROW3(s) COLUMN(s, s, XTIME(s) ^ (s), XTIME(s))

/* The qualifiers belong to the entry: on an array type, avr-gcc 5 silently drops the flash. */
typedef const CPBENCH_FLASH uint32_t table_entry;
typedef table_entry four_tables[4][256];

#ifdef __AVR__ /* has no cache */
#define CACHE_ALIGNED
#else
#define CACHE_ALIGNED _Alignas(64)
#endif

static CACHE_ALIGNED four_tables round_table = {
    {SBOX_VALUES(MIX_ROW0)},
    {SBOX_VALUES(MIX_ROW1)},
    {SBOX_VALUES(MIX_ROW2)},
    {SBOX_VALUES(MIX_ROW3)},
};

ALWAYS_INLINE uint32_t look_up(four_tables table, int row, uint32_t column)
{
    return table[row][column >> 8 * row & 0xff];
}

/* Row r moves r columns to the left in ShiftRows, and to the right in its inverse. */
enum shift { LEFT = -1, RIGHT = 1 };

/* One round on four columns: 16 lookups. */
ALWAYS_INLINE void shifting_round(uint32_t x[4], four_tables table, const uint32_t key[4],
                                  enum shift shift)
{
    uint32_t y[4] = {key[0], key[1], key[2], key[3]};

    UNROLLED
    for (int c = 0; c < 4; c++) {
        UNROLLED
        for (int row = 0; row < 4; row++)
            y[(c + shift * row) & 3] ^= look_up(table, row, x[c]);
    }
    UNROLLED
    for (int c = 0; c < 4; c++)
        x[c] = y[c];
}

ALWAYS_INLINE void table_round(uint32_t x[4], four_tables table, const uint32_t key[4])
{
    shifting_round(x, table, key, LEFT);
}

/* For steps that work with any layout of the round table. */
typedef uint32_t look_up_function(int row, uint32_t column);

static inline uint32_t round_look_up(int row, uint32_t column)
{
    return look_up(round_table, row, column);
}

/* Each table has the plain S-box in two of its rows. */
ALWAYS_INLINE uint32_t sub_word_by(look_up_function *entry, uint32_t column)
{
    return (entry(0, column) >> 8 & 0x000000ff) | (entry(1, column) >> 8 & 0x0000ff00) |
           (entry(2, column) >> 8 & 0x00ff0000) | (entry(3, column) << 24);
}

static inline uint32_t table_sub_word(uint32_t column)
{
    return sub_word_by(round_look_up, column);
}

#endif

/*
 * The four round tables in 2 KB, after Bernstein. They differ only by rotation, so an entry holds
 * its column twice, and a load that starts inside the first copy gives the column rotated.
 * An entry is 8 aligned bytes, so no load crosses a cache line.
 */
#ifndef COMPRESSED_TABLE_H
#define COMPRESSED_TABLE_H

#include "tables.h"

typedef table_entry compressed_table[256][2];

static inline uint32_t two_rows_on(uint32_t column)
{
    return column << 16 | column >> 16;
}

#if defined(__x86_64__) || defined(__i386__) || defined(__powerpc__) || \
    defined(__ARM_FEATURE_UNALIGNED)

#define ROWS_BY_LOAD 4
#define COMPRESSED_ENTRY(s)      \
    {                            \
        MIX_ROW0(s), MIX_ROW0(s) \
    }

/* round_table[row][byte] */
ALWAYS_INLINE uint32_t compressed_entry(compressed_table table, int row, uint32_t byte)
{
    const int offset = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? -row & 3 : row;
    uint32_t entry;

    copy_bytes(&entry, (const uint8_t *)table[byte] + offset, 4);
    return entry;
}

#else

/* An unaligned load would trap, so the entry holds two rows and a rotation gives the rest. */
#define ROWS_BY_LOAD 2
#define COMPRESSED_ENTRY(s)      \
    {                            \
        MIX_ROW0(s), MIX_ROW1(s) \
    }

ALWAYS_INLINE uint32_t compressed_entry(compressed_table table, int row, uint32_t byte)
{
    const uint32_t entry = table[byte][row & 1];
    return row < 2 ? entry : two_rows_on(entry);
}

#endif
#endif

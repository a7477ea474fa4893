/*
 * The round tables in each of their three places, and the rounds that are made of them. A word is
 * a column with row 0 in its low byte. Table r is table 0 rotated by r bytes.
 * gpu_source.py computes the values.
 */

CONSTANT uint forward_table[256] = {FORWARD_VALUES};
#if COUNTER_MODE
#define TABLE_ENTRY(decrypting, byte) forward_table[byte]
#else
CONSTANT uint inverse_table[256] = {INVERSE_VALUES};
#define TABLE_ENTRY(decrypting, byte) ((decrypting) ? inverse_table[byte] : forward_table[byte])
#endif

/* After inlining, `decrypting` is a constant. */
struct tables {
    SHARED uint *shared;
    int decrypting;
};

INLINE uint byte_of(uint column, int row)
{
    return column >> 8 * row & 0xff;
}

/* Row 0 moves to row `rows`. */
INLINE uint rotate_rows(uint column, int rows)
{
    return rows ? permute(column, 0, 0x32103210 >> (16 - 4 * rows) & 0xffff) : column;
}

INLINE uint sbox(uint byte)
{
    return byte_of(forward_table[byte], 1);
}

/*
 * Each place has fill_tables, which a barrier must follow, and entry: that of table `table` for
 * the byte in row `row` of a column.
 */
#if TABLES_IN == CONSTANT_MEMORY

/* The constant cache serves one address at a time, so a warp's lookups queue up. */
INLINE void fill_tables(struct tables t)
{
    (void)t;
}

INLINE uint entry(struct tables t, int table, int row, uint column)
{
    (void)t, (void)table;
    return TABLE_ENTRY(t.decrypting, byte_of(column, row));
}

#elif TABLES_IN == SHARED_MEMORY

/* The paper's "lazy" layout: the tables in order. Lookups that meet in a bank queue up. */
INLINE void fill_tables(struct tables t)
{
    for (uint byte = THREAD; byte < 256; byte += THREADS) {
        UNROLLED
        for (int table = 0; table < TABLES; table++)
            t.shared[256 * table + byte] = rotate_rows(TABLE_ENTRY(t.decrypting, byte), table);
        if (KEYS_IN == NO_MEMORY && t.decrypting)
            t.shared[256 * TABLES + byte] = sbox(sbox(byte));
    }
}

INLINE uint entry(struct tables t, int table, int row, uint column)
{
    return SHARED_WORD(t.shared, 1024 * table + 4 * byte_of(column, row));
}

#else

/*
 * Thread i reads only bank i mod 32, which has its own copy of every entry, so no two lookups of
 * a warp conflict. Tables are interleaved in pairs, which puts entries 256 bytes apart: an address
 * is then the index in byte 1 and the bank in byte 0, and takes one instruction.
 */
INLINE SHARED uint *start_of(struct tables t, int table)
{
    return t.shared + table % 2 * BANKS + table / 2 * (2 * 256 * BANKS);
}

INLINE uint offset_of(int row, uint column)
{
    const uint bank = 4 * (THREAD % BANKS);
    if (TABLES == 1)
        return byte_of(column, row) << 7 | bank;
    return permute(column, bank, 0x5504 | row << 4);
}

INLINE void fill_tables(struct tables t)
{
    for (uint byte = THREAD / BANKS; byte < 256; byte += THREADS / BANKS) {
        const uint value = TABLE_ENTRY(t.decrypting, byte);
        UNROLLED
        for (int table = 0; table < TABLES; table++)
            start_of(t, table)[offset_of(0, byte) / 4] = rotate_rows(value, table);
    }
}

INLINE uint entry(struct tables t, int table, int row, uint column)
{
    return SHARED_WORD(start_of(t, table), offset_of(row, column));
}

#endif

/* What the byte in `row` adds to its new column. A table that is not stored costs a rotation. */
INLINE uint look_up(struct tables t, int row, uint column)
{
    return rotate_rows(entry(t, row % TABLES, row, column), row - row % TABLES);
}

/* The column from which ShiftRows, or its inverse, brings row `row` of column c. */
INLINE int source_of(struct tables t, int c, int row)
{
    return (t.decrypting ? c - row : c + row) & 3;
}

/* The S-box of row 0 of a, row 1 of b, and so on. Forward table 0 has it in byte 1. */
INLINE uint substitute(struct tables t, uint a, uint b, uint c, uint d)
{
    return permute(permute(entry(t, 0, 0, a), entry(t, 0, 1, b), 0x0051),
                   permute(entry(t, 0, 2, c), entry(t, 0, 3, d), 0x0051), 0x5410);
}

INLINE uint double_bytes(uint column)
{
    return (column & 0x7f7f7f7f) << 1 ^ (column >> 7 & 0x01010101) * 0x1b;
}

INLINE uint mix_column(uint column)
{
    const uint next = rotate_rows(column, 3), pairs = column ^ next;
    return double_bytes(pairs) ^ next ^ rotate_rows(pairs, 2);
}

INLINE uint unmix_column(uint column)
{
    return mix_column(column ^ double_bytes(double_bytes(column ^ rotate_rows(column, 2))));
}

/*
 * 16 lookups. To decrypt, the last round undoes the tables' InvMixColumns by arithmetic, for which
 * there are slots to spare; a fifth table in every bank would not fit.
 */
INLINE void table_round(struct tables t, uint x[4], const uint key[4], int last)
{
    uint y[4];
    UNROLLED
    for (int c = 0; c < 4; c++) {
        const uint r0 = x[c], r1 = x[source_of(t, c, 1)];
        const uint r2 = x[source_of(t, c, 2)], r3 = x[source_of(t, c, 3)];
        if (last && !t.decrypting)
            y[c] = substitute(t, r0, r1, r2, r3);
        else
            y[c] = look_up(t, 0, r0) ^ look_up(t, 1, r1) ^ look_up(t, 2, r2) ^ look_up(t, 3, r3);
    }
    UNROLLED
    for (int c = 0; c < 4; c++)
        x[c] = (last && t.decrypting ? mix_column(y[c]) : y[c]) ^ key[c];
}

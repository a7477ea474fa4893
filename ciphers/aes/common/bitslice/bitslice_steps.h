/* The steps of AES on a batch of eight words. bitslice.h explains the words and the lag. */
#ifndef BITSLICE_STEPS_H
#define BITSLICE_STEPS_H

#include "sbox_circuit.h"

#define BATCH_BYTES ((size_t)BATCH * AES_BLOCK)

/* For rare steps, which would only crowd the main loop. */
#define NEVER_INLINE static __attribute__((noinline))

/*
 * Think of a bit's address as (word, byte, bit in the byte). This exchanges the three address bits
 * of the word with the three of the bit, one pair at a time. It is its own inverse.
 */
ALWAYS_INLINE void transpose(word q[8])
{
    static const uint8_t masks[3] = {0x55, 0x33, 0x0f};

    UNROLLED
    for (int level = 0; level < 3; level++) {
        const int distance = 1 << level;
        UNROLLED
        for (int i = 0; i < 8; i++) {
            if (i & distance)
                continue;
            const word differ = (q[i] >> distance ^ q[i + distance]) & repeat_byte(masks[level]);
            q[i + distance] ^= differ;
            q[i] ^= differ << distance;
        }
    }
}

/*
 * With a for a byte and a', a'', a''' for the next three of its column, and d = a + a', the new
 * byte is 2a + 3a' + a'' + a''' = 2d + a' + d''. Doubling moves each bit one word up, and adds the
 * top bit to bits 0, 1, 3 and 4.
 */
ALWAYS_INLINE void mix_columns(word q[8], int lag)
{
    const word next_top = rotate_cells(q[7], 1, lag), top = q[7] ^ next_top;
    word below = top;

    UNROLLED
    for (int bit = 0; bit < 8; bit++) {
        const word next = bit == 7 ? next_top : rotate_cells(q[bit], 1, lag);
        const word d = q[bit] ^ next;
        q[bit] = below ^ next ^ rotate_cells(d, 2, 2 * lag % 4);
        if (bit == 1 || bit == 3 || bit == 4)
            q[bit] ^= top;
        below = d;
    }
}

ALWAYS_INLINE void add_round_key(word q[8], const lane key[8])
{
    UNROLLED
    for (int bit = 0; bit < 8; bit++)
        q[bit] ^= repeat_lane(key[bit]);
}

ALWAYS_INLINE void keep_cells(word q[8], word mask)
{
    UNROLLED
    for (int bit = 0; bit < 8; bit++)
        q[bit] &= mask;
}

/* One shared copy of the circuit, for all that is outside the main loop. */
NEVER_INLINE void sub_bytes(word q[8])
{
    sbox_circuit(q);
}

/* The lowest bit of each of a word's first four bytes carries the column through the circuit. */
static uint32_t bitslice_sub_word(uint32_t column)
{
    const uint32_t low_bits = 0x01010101;
    uint32_t result = SBOX_CONSTANT * low_bits;
    word q[8];

    UNROLLED
    for (int bit = 0; bit < 8; bit++)
        q[bit] = word_from_column(column >> bit);
    sub_bytes(q);
    UNROLLED
    for (int bit = 0; bit < 8; bit++)
        result ^= (column_from_word(q[bit]) & low_bits) << bit;
    return result;
}

#endif

/*
 * Sizes, and words as columns. cipher.toml sets AES_KEY_BYTES and AES_ESTREAM_COUNTER.
 *
 * Wherever the state is held in 32-bit words, a word is a column with row 0 in its low byte.
 */
#ifndef AES_H
#define AES_H

#define AES_BLOCK 16
#define AES_ROUNDS (AES_KEY_BYTES / 4 + 6)

/* Multiplication of a byte by x in GF(2^8), as a constant expression. */
#define XTIME(b) ((((b) << 1) ^ ((b) >> 7) * 0x1b) & 0xff)

#ifndef __ASSEMBLER__
#include "cpbench.h"

/* For steps whose arguments must become constants, and whose arrays must become registers. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#ifdef __clang__ /* takes gcc's pragma as "by 16", and would apply it before the count is known */
#define UNROLLED _Pragma("clang loop unroll(full)")
#pragma clang diagnostic ignored "-Wpass-failed" /* with a variable count, it stays a loop */
#elif __GNUC__ >= 8
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED
#endif

/* The freestanding targets have no <string.h>. A small constant size becomes plain moves. */
#define copy_bytes __builtin_memcpy

static inline uint32_t little_endian(uint32_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap32(word);
}

/* Byte-wise shifts would say the same, but gcc 12 vectorises a row of them into slow code. */
static inline uint32_t load_column(const uint8_t *bytes)
{
    uint32_t column;
    copy_bytes(&column, bytes, 4);
    return little_endian(column);
}

static inline void store_column(uint8_t *bytes, uint32_t column)
{
    column = little_endian(column);
    copy_bytes(bytes, &column, 4);
}

/* For the end of a message, where a whole block would reach past the buffers. */
static inline void xor_bytes(uint8_t *out, const uint8_t *in, const uint8_t *stream, size_t length)
{
    for (; length >= 4; length -= 4, out += 4, in += 4, stream += 4)
        store_column(out, load_column(in) ^ load_column(stream));
    for (; length > 0; length--)
        *out++ = *in++ ^ *stream++;
}

#endif
#endif

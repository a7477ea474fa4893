/*
 * A vector of one, two or four blocks, as VECTOR_BITS says, and all the instructions that depend on
 * its width. Sums, comparisons and logic are the compiler's operators.
 */
#ifndef AESNI_VECTOR_H
#define AESNI_VECTOR_H

#if VECTOR_BITS > 128
#include <immintrin.h> /* takes longer to compile than all the rest */
#endif

#include "aesni_keys.h"

#define VECTOR_BYTES ((size_t)VECTOR_BITS / 8)
#define VECTOR_BLOCKS (VECTOR_BYTES / AES_BLOCK)

/* Less than a block, without a detour through memory. */
ALWAYS_INLINE void xor_part_of_block(uint8_t *out, const uint8_t *in, __m128i stream, size_t length)
{
    size_t done = length & 8;

    if (length & 8) {
        _mm_storel_epi64((__m128i *)out, _mm_loadl_epi64((const __m128i *)in) ^ stream);
        stream = _mm_srli_si128(stream, 8);
    }
    if (length & 4) {
        store_column(out + done, load_column(in + done) ^ (uint32_t)_mm_cvtsi128_si32(stream));
        stream = _mm_srli_si128(stream, 4);
        done += 4;
    }
    if (length & 3) {
        const uint32_t bytes = (uint32_t)_mm_cvtsi128_si32(stream);
        UNROLLED
        for (size_t i = 0; i < 3; i++)
            if (i < (length & 3))
                out[done + i] = in[done + i] ^ (uint8_t)(bytes >> 8 * i);
    }
}

#if VECTOR_BITS == 128
typedef __m128i vector;
#define EACH_BLOCK(F) F(0)
#define repeat_block(block) (block)
#define shuffle_bytes _mm_shuffle_epi8
#define aes_round _mm_aesenc_si128
#define aes_last_round _mm_aesenclast_si128
#define xor_part_of_vector xor_part_of_block

#elif VECTOR_BITS == 256
typedef __m256i vector;
#define EACH_BLOCK(F) F(0), F(1)
#define repeat_block _mm256_broadcastsi128_si256
#define shuffle_bytes _mm256_shuffle_epi8
#define aes_round _mm256_aesenc_epi128
#define aes_last_round _mm256_aesenclast_epi128

ALWAYS_INLINE void xor_part_of_vector(uint8_t *out, const uint8_t *in, vector stream, size_t length)
{
    const size_t whole = length & AES_BLOCK;
    __m128i half = _mm256_castsi256_si128(stream);

    if (whole) {
        _mm_storeu_si128((__m128i *)out, load_block(in) ^ half);
        half = _mm256_extracti128_si256(stream, 1);
    }
    xor_part_of_block(out + whole, in + whole, half, length);
}

#elif VECTOR_BITS == 512
typedef __m512i vector;
#define EACH_BLOCK(F) F(0), F(1), F(2), F(3)
#define repeat_block _mm512_broadcast_i32x4
#define shuffle_bytes _mm512_shuffle_epi8
#define aes_round _mm512_aesenc_epi128
#define aes_last_round _mm512_aesenclast_epi128

ALWAYS_INLINE void xor_part_of_vector(uint8_t *out, const uint8_t *in, vector stream, size_t length)
{
    const __mmask64 bytes = ((__mmask64)1 << length) - 1;
    _mm512_mask_storeu_epi8(out, bytes, _mm512_maskz_loadu_epi8(bytes, in) ^ stream);
}
#endif

/* Wide registers left in use slow a caller's SSE code, and gcc clears them only at -O2 and -O3. */
ALWAYS_INLINE void leave_vectors(void)
{
#if VECTOR_BITS > 128
    _mm256_zeroupper();
#endif
}

#define FOUR_TIMES(x) x, x, x, x

/* The same bits as 32-bit numbers, and at any address. */
typedef uint32_t vector_words __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t vector_integers __attribute__((vector_size(VECTOR_BYTES)));
typedef long long unaligned_vector
    __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

#endif

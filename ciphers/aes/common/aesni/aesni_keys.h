/* What AES-NI code needs in any mode: the key schedule, and how many blocks to work on at once. */
#ifndef AESNI_KEYS_H
#define AESNI_KEYS_H

#include <smmintrin.h>
#include <wmmintrin.h>

#include "key_schedule.h"

/* Blocks in flight. Latency times throughput of aesenc is at most 8 on every core that has it. */
#define LANES ((size_t)8)

static inline __m128i load_block(const uint8_t *bytes)
{
    return _mm_loadu_si128((const __m128i *)bytes);
}

/*
 * When the four columns are equal ShiftRows changes nothing, so aesenclast is SubWord and an xor.
 * That takes a third of the time of aeskeygenassist on Intel's cores.
 */
#if AES_KEY_BYTES == 24
static inline uint32_t aesni_sub_word(uint32_t column)
{
    const __m128i columns = _mm_set1_epi32((int)column);
    return (uint32_t)_mm_cvtsi128_si32(_mm_aesenclast_si128(columns, _mm_setzero_si128()));
}

/* Steps of six columns do not line up with registers of four, so this goes column by column. */
static inline void aesni_expand_key(__m128i keys[AES_ROUNDS + 1], const uint8_t *key)
{
    uint32_t schedule[SCHEDULE_COLUMNS];
    expand_key(schedule, key, aesni_sub_word);
    copy_bytes(keys, schedule, sizeof schedule);
}
#else
static inline void aesni_expand_key(__m128i keys[AES_ROUNDS + 1], const uint8_t *key)
{
    const size_t step = AES_KEY_BYTES / AES_BLOCK;
    const __m128i last_column = _mm_set1_epi32(0x0f0e0d0c), rotated = _mm_set1_epi32(0x0c0f0e0d);
    int round_constant = 1;

    for (size_t i = 0; i < step; i++)
        keys[i] = load_block(key + AES_BLOCK * i);
    UNROLLED
    for (size_t i = step; i <= AES_ROUNDS; i++) {
        const int rotate = i % step == 0;
        const __m128i column = _mm_shuffle_epi8(keys[i - 1], rotate ? rotated : last_column);
        __m128i sums = keys[i - step]; /* each column, xored with all those before it */

        sums ^= _mm_slli_si128(sums, 4);
        sums ^= _mm_slli_si128(sums, 8);
        keys[i] = sums ^ _mm_aesenclast_si128(column, _mm_set1_epi32(rotate ? round_constant : 0));
        round_constant = rotate ? XTIME(round_constant) : round_constant;
    }
}
#endif

#endif

/*
 * `count_aes CALL_BYTES stream|packets` prints the 128-bit AES instructions that SOURCE executes
 * for each block of 1 MB: as one stream, or with a new IV for each call.
 */
#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned long executed;

static inline __m128i counted(__m128i x, __m128i key, int last)
{
    executed++;
    return last ? _mm_aesenclast_si128(x, key) : _mm_aesenc_si128(x, key);
}

/* In gcc 14 these are macros already. */
#undef _mm_aesenc_si128
#undef _mm_aesenclast_si128
#define _mm_aesenc_si128(x, key) counted(x, key, 0)
#define _mm_aesenclast_si128(x, key) counted(x, key, 1)

#ifndef SOURCE
#define SOURCE "../aesni-cached/cached.c"
#endif
#include SOURCE /* NOLINT(bugprone-suspicious-include) */

int main(int argc, char **argv)
{
    static _Alignas(64) uint8_t state[1 << 13], text[1 << 20];
    uint8_t key[AES_KEY_BYTES] = {1}, iv[AES_BLOCK] = {3, [15] = 3};
    size_t done = 0;

    if (argc != 3 || cpbench_stream.state_bytes > sizeof state)
        return 2;
    const size_t call = strtoul(argv[1], NULL, 10);

    cpbench_stream.set_key(state, key, sizeof key);
    cpbench_stream.set_iv(state, iv, sizeof iv);
    executed = 0;
    for (; done + call <= sizeof text; done += call) {
        if (strcmp(argv[2], "packets") == 0) {
            iv[0] = iv[15] += 37; /* every value of the lowest byte, in either counter form */
            cpbench_stream.set_iv(state, iv, sizeof iv);
        }
        cpbench_stream.process(state, text + done, text + done, call);
    }
    return printf("%f\n", (double)executed * AES_BLOCK / (double)done) < 0;
}

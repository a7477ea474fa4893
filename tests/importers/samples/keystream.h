/*
 * The cipher of both sample folders: AES in counter mode, or with TOY one that nobody knows.
 * LITTLE chooses eSTREAM's counter, and FAULT plants one.
 */
#include <stdint.h>
#include <string.h>

enum { NONE, NO_CARRY, NO_COUNT, GARBAGE_256, CRASH, OVERRUN, SIDE_DOOR, WIDE_INT };
#ifndef FAULT
#define FAULT NONE
#endif

struct stream {
    uint8_t keys[240], counter[16], rounds;
};

static uint8_t sbox[256];

static inline uint8_t twice(uint8_t b)
{
    return (uint8_t)(b << 1 ^ (b >> 7) * 0x1b);
}

static inline void make_sbox(void)
{
    uint8_t power = 1;

    for (int i = 0; i < 255; i++, power ^= twice(power)) {
        uint8_t inverse = 1;
        for (int j = i; j < 255; j++)
            inverse ^= twice(inverse);
        const unsigned spread = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
        sbox[power] = (uint8_t)(spread ^ spread >> 8 ^ 0x63);
    }
    sbox[0] = 0x63;
}

static inline void expand(struct stream *stream, const uint8_t *key, unsigned bytes)
{
    uint8_t *w = stream->keys, constant = 1;

    stream->rounds = (uint8_t)(bytes / 4 + 6 - (FAULT == GARBAGE_256 && bytes == 32));
    memcpy(w, key, bytes);
    for (unsigned i = bytes; i < sizeof stream->keys; i++) {
        const unsigned at = i % bytes;
        uint8_t before = at < 4 ? sbox[w[i - at - 4 + (at + 1) % 4]] : w[i - 4];
        if (bytes == 32 && at / 4 == 4)
            before = sbox[before];
        w[i] = w[i - bytes] ^ before ^ (at == 0 ? constant : 0);
        constant = at == 0 ? twice(constant) : constant;
    }
#ifdef TOY
    stream->rounds = TOY;
#endif
}

static inline void next_block(struct stream *stream, uint8_t s[16])
{
    for (int i = 0; i < 16; i++)
        s[i] = stream->counter[i] ^ stream->keys[i];
    for (int round = 1; round <= stream->rounds; round++) {
        uint8_t t[16];
        for (int i = 0; i < 16; i++)
            t[i] = sbox[s[(i + 4 * (i & 3)) & 15]];
        for (int i = 0; i < 16; i++) {
            const uint8_t *c = t + (i & 12),
                          mixed = c[0] ^ c[1] ^ c[2] ^ c[3] ^ twice(t[i] ^ c[(i + 1) & 3]);
            s[i] = t[i] ^ (round < stream->rounds ? mixed : 0) ^ stream->keys[16 * round + i];
        }
    }
    s[3] ^= FAULT == WIDE_INT && sizeof(int) < 4;

    for (int i = 0; i < (FAULT == NO_COUNT ? 0 : FAULT == NO_CARRY ? 2 : LITTLE ? 4 : 16); i++)
        if (++stream->counter[LITTLE ? i : 15 - i] != 0)
            break;
}

/* A NULL input stands for zeros. */
static inline void apply(struct stream *stream, uint8_t *out, const uint8_t *in, size_t length)
{
    uint8_t block[16];

    if (FAULT == CRASH)
        __builtin_trap();
    for (size_t i = 0; i < length; i++) {
        if (i % 16 == 0)
            next_block(stream, block);
        out[i] = (in ? in[i] : 0) ^ block[i % 16];
    }
    if (FAULT == OVERRUN && length % 16 == 5)
        out[length] = 0;
}

/*
 * Serpent's rounds and key schedule over any type of word, for block_lanes.h. Include
 * lanes.h or vector_words.h first.
 *
 * A circuit leaves out its S-box's constant S(0), and so needs no NOT gates. All that lies between
 * it and the next round key is linear, so expand_key adds the constant to that key instead. The
 * same keys serve for decryption.
 */
#ifndef ROUNDS_H
#define ROUNDS_H

#include "circuits.h"
#include "inverse_circuits.h"
#include "mix.h"
#include "prekeys.h"

ALWAYS_INLINE void unmix(word x[4])
{
    x[2] = rotl(x[2], 32 - 22) ^ x[3] ^ x[1] << 7;
    x[0] = rotl(x[0], 32 - 5) ^ x[1] ^ x[3];
    x[3] = rotl(x[3], 32 - 7) ^ x[2] ^ x[0] << 3;
    x[1] = rotl(x[1], 32 - 1) ^ x[0] ^ x[2];
    x[2] = rotl(x[2], 32 - 3);
    x[0] = rotl(x[0], 32 - 13);
}

ALWAYS_INLINE void add_key(word x[4], const uint32_t key[4])
{
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        x[i] ^= key[i];
}

/* Adds S(0) in all 32 places. */
ALWAYS_INLINE void add_constant(word x[4], size_t box)
{
    const uint32_t first_entries = 0x17f108f3; /* one hex digit for each S-box, the first last */

    UNROLLED
    for (size_t i = 0; i < 4; i++)
        x[i] ^= -(first_entries >> (4 * box + i) & 1);
}

/* `place` is round % 8 as a constant. With vectors, every lane does the same work. */
ALWAYS_INLINE void finish_key(struct keys *keys, size_t round, size_t place)
{
    uint32_t *key = keys->words + 4 * round;
    word x[4] = {0}, left_out[4] = {0};

    add_key(x, key);
    circuit(x, (11 - place) % 8);
    add_constant(x, (11 - place) % 8);
    if (round > 0)
        add_constant(left_out, (place + 7) % 8);
    if (round < ROUNDS)
        mix(left_out);
    UNROLLED
    for (size_t i = 0; i < 4; i++) {
        const word sum = x[i] ^ left_out[i];
        __builtin_memcpy(key + i, &sum, 4);
    }
}

static void expand_key(struct keys *keys, const uint8_t *key, size_t key_bytes)
{
    (void)key_bytes;
    make_prekeys(keys, key, KEY_BYTES);
    for (size_t first = 0; first < ROUNDS; first += 8) {
        UNROLLED
        for (size_t place = 0; place < 8; place++)
            finish_key(keys, first + place, place);
    }
    finish_key(keys, ROUNDS, 0);
}

ALWAYS_INLINE void encrypt_groups(const struct keys *keys, word x[][4], size_t groups)
{
    ROLLED
    for (size_t first = 0; first < ROUNDS; first += 8) {
        UNROLLED
        for (size_t box = 0; box < 8; box++) {
            EACH_GROUP (g, groups) {
                add_key(x[g], keys->words + 4 * (first + box));
                circuit(x[g], box);
            }
            if (box == 7 && first == ROUNDS - 8)
                break;
            EACH_GROUP (g, groups)
                mix(x[g]);
        }
    }
    EACH_GROUP (g, groups)
        add_key(x[g], keys->words + 4 * (size_t)ROUNDS);
}

ALWAYS_INLINE void decrypt_groups(const struct keys *keys, word x[][4], size_t groups)
{
    EACH_GROUP (g, groups)
        add_key(x[g], keys->words + 4 * (size_t)ROUNDS);
    ROLLED
    for (size_t end = ROUNDS; end > 0; end -= 8) {
        UNROLLED
        for (size_t back = 1; back <= 8; back++) {
            EACH_GROUP (g, groups) {
                inverse_circuit(x[g], 8 - back);
                add_key(x[g], keys->words + 4 * (end - back));
            }
            if (back == 8 && end == 8)
                break;
            EACH_GROUP (g, groups)
                unmix(x[g]);
        }
    }
}

#endif

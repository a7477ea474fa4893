/*
 * What SOSEMANUK takes from Serpent: S-box 2 for its output, and for its setup the key schedule and
 * 24 rounds. An implementation that wants those rounds unrolled defines EACH_ROUND as UNROLLED.
 */
#ifndef SERPENT_PARTS_H
#define SERPENT_PARTS_H

#include "../../serpent/common/prekeys.h"

typedef uint32_t word;
#define rotl rotl32
#include "../../serpent/common/circuits.h"
#include "../../serpent/common/mix.h"

#ifndef EACH_ROUND
#define EACH_ROUND
#endif

enum { SETUP_ROUNDS = 24 };

struct state {
    uint32_t s[10]; /* the LFSR, its oldest word first */
    uint32_t r1, r2;
    uint32_t subkeys[SETUP_ROUNDS + 1][4];
};

/* On 32 numbers at once, with their lowest bits in x[0]. A circuit leaves out the constant S(0). */
ALWAYS_INLINE void substitute(uint32_t x[4], size_t box)
{
    static const CPBENCH_FLASH uint8_t first_entry[8] = {3, 15, 8, 0, 1, 15, 7, 1};

    circuit(x, box);
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        x[i] ^= -(uint32_t)(first_entry[box] >> i & 1);
}

static void set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    struct state *s = state;
    uint8_t padded[32 + 1] = {0}; /* Serpent's own padding knows only keys of whole words */
    struct keys prekeys;

    __builtin_memcpy(padded, key, key_bytes);
    padded[key_bytes] = 1;
    make_prekeys(&prekeys, padded, 32);

    EACH_ROUND
    for (size_t round = 0; round <= SETUP_ROUNDS; round++) {
        const uint32_t *w = prekeys.words + 4 * round;
        uint32_t x[4] = {w[0], w[1], w[2], w[3]};

        substitute(x, (ROUNDS + 3 - round) % 8);
        UNROLLED
        for (size_t i = 0; i < 4; i++)
            s->subkeys[round][i] = x[i];
    }
}

/* Encrypts the IV, filled up with zeros. The results of rounds 12, 18 and 24 are the state. */
static void set_iv(void *state, const uint8_t *iv, size_t iv_bytes)
{
    struct state *s = state;
    uint8_t padded[16] = {0};
    uint32_t y[4];

    if (iv_bytes < sizeof padded)
        iv = __builtin_memcpy(padded, iv, iv_bytes);
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        y[i] = load_le32(iv + 4 * i);

    EACH_ROUND
    for (size_t round = 1; round <= SETUP_ROUNDS; round++) {
        UNROLLED
        for (size_t i = 0; i < 4; i++)
            y[i] ^= s->subkeys[round - 1][i];
        substitute(y, (round - 1) % 8);
        mix(y); /* in the last round too, unlike Serpent */

        if (round == 12) {
            UNROLLED
            for (size_t i = 0; i < 4; i++)
                s->s[9 - i] = y[i];
        } else if (round == 18) {
            s->r1 = y[0];
            s->s[4] = y[1];
            s->r2 = y[2];
            s->s[5] = y[3];
        }
    }
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        s->s[3 - i] = y[i] ^ s->subkeys[SETUP_ROUNDS][i];
}

#endif

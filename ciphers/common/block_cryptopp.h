/*
 * A block cipher of Crypto++, in the mode that BLOCK_CTR selects, with its object inside the state.
 * An adapter first includes the cipher's header and defines CRYPTOPP_CIPHER.
 */
#ifndef BLOCK_CRYPTOPP_H
#define BLOCK_CRYPTOPP_H

#include <variant>

#include <cryptopp/modes.h>

#include "cpbench.h"

#if BLOCK_CTR
using Object = CryptoPP::CTR_Mode<CRYPTOPP_CIPHER>::Encryption;
#else
using Forward = CRYPTOPP_CIPHER::Encryption;
using Inverse = CRYPTOPP_CIPHER::Decryption;
using Object = std::variant<Forward, Inverse>; /* so that the state has the size of one */
#endif

#include "cryptopp_object.h"

#if BLOCK_CTR
/* Crypto++ takes no key without an IV. */
static void set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    const uint8_t iv[16] = {};
    object(state).SetKeyWithIV(key, key_bytes, iv, sizeof iv);
}

static void set_iv(void *state, const uint8_t *iv, size_t iv_bytes)
{
    object(state).Resynchronize(iv, static_cast<int>(iv_bytes));
}

static void process(void *state, uint8_t *out, const uint8_t *in, size_t length)
{
    object(state).ProcessData(out, in, length);
}

/* NOLINTNEXTLINE(misc-definitions-in-headers): one source includes this */
const struct cpbench_stream cpbench_stream = {
    sizeof(Object), set_key, set_iv, process, nullptr, construct, destroy, library,
};
#else
template <class Direction> static void set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    if (!std::holds_alternative<Direction>(object(state)))
        object(state).emplace<Direction>();
    std::get<Direction>(object(state)).SetKey(key, key_bytes);
}

/* The call that Crypto++'s own ECB mode makes */
template <class Direction>
static void run(void *state, uint8_t *out, const uint8_t *in, size_t blocks)
{
    if (blocks > 0)
        std::get<Direction>(object(state))
            .AdvancedProcessBlocks(in, nullptr, out, 16 * blocks, Direction::BT_AllowParallel);
}

/* NOLINTNEXTLINE(misc-definitions-in-headers): one source includes this */
const struct cpbench_block cpbench_block = {
    sizeof(Object), set_key<Forward>, run<Forward>, set_key<Inverse>,
    run<Inverse>,   construct,        destroy,      library,
};
#endif

#endif

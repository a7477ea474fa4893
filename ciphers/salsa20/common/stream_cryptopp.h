/*
 * Salsa20 or ChaCha of Crypto++, with its object inside the state, and a new IV without a new key.
 * An adapter first includes the cipher's header and defines CRYPTOPP_CIPHER and ROUNDS.
 */
#include <cryptopp/algparam.h>
#include <cryptopp/argnames.h>

#include "cpbench.h"

using Object = CRYPTOPP_CIPHER::Encryption;

#include "../../common/cryptopp_object.h"

/* Crypto++ takes no key without an IV. Its list of parameters allocates, so it is made once. */
static void set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    using namespace CryptoPP;
    static const uint8_t iv[8] = {};
    static const AlgorithmParameters parameters = MakeParameters(Name::Rounds(), ROUNDS, false)(
        Name::IV(), ConstByteArrayParameter(iv, sizeof iv));

    object(state).SetKey(key, key_bytes, parameters);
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
    .state_bytes = sizeof(Object),
    .set_key = set_key,
    .set_iv = set_iv,
    .process = process,
    .open = construct,
    .close = destroy,
    .library = library,
};

/*
 * A stream cipher or a counter mode of libgcrypt, with a new IV without a new key. Define
 * GCRYPT_CIPHER, GCRYPT_MODE and GCRYPT_SET_IV first.
 */
#include "gcrypt_handle.h"

static void set_iv(void *state, const uint8_t *iv, size_t iv_bytes)
{
    GCRYPT_SET_IV(HANDLE(state), iv, iv_bytes);
}

static void process(void *state, uint8_t *out, const uint8_t *in, size_t length)
{
    gcry_cipher_encrypt(HANDLE(state), out, length, in, length);
}

const struct cpbench_stream cpbench_stream = {
    .state_bytes = sizeof(gcry_cipher_hd_t),
    .set_key = set_key,
    .set_iv = set_iv,
    .process = process,
    .open = open_handle,
    .close = close_handle,
    .library = library,
};

/* A block cipher of libgcrypt, in the mode that BLOCK_CTR selects. Define GCRYPT_CIPHER first. */
#ifndef BLOCK_GCRYPT_H
#define BLOCK_GCRYPT_H

#if BLOCK_CTR
#define GCRYPT_MODE GCRY_CIPHER_MODE_CTR
#define GCRYPT_SET_IV gcry_cipher_setctr
#include "stream_gcrypt.h"
#else
#define GCRYPT_MODE GCRY_CIPHER_MODE_ECB
#include "gcrypt_handle.h"

static void encrypt_blocks(void *state, uint8_t *out, const uint8_t *in, size_t blocks)
{
    gcry_cipher_encrypt(HANDLE(state), out, 16 * blocks, in, 16 * blocks);
}

static void decrypt_blocks(void *state, uint8_t *out, const uint8_t *in, size_t blocks)
{
    gcry_cipher_decrypt(HANDLE(state), out, 16 * blocks, in, 16 * blocks);
}

const struct cpbench_block cpbench_block = {
    .state_bytes = sizeof(gcry_cipher_hd_t),
    .set_key = set_key,
    .encrypt = encrypt_blocks,
    .decrypt = decrypt_blocks,
    .open = open_handle,
    .close = close_handle,
    .library = library,
};
#endif

#endif

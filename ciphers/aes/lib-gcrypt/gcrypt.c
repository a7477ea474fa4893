/*
 * libgcrypt's AES-CTR: one handle for the life of the state, outside secure memory, and a new
 * counter without a new key. libgcrypt counts in all 128 bits.
 */
#define GCRYPT_CIPHER (GCRY_CIPHER_AES128 + (AES_KEY_BYTES - 16) / 8)
#define GCRYPT_MODE GCRY_CIPHER_MODE_CTR
#define GCRYPT_SET_IV gcry_cipher_setctr
#include "../../common/stream_gcrypt.h"

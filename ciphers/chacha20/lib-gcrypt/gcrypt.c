/* libgcrypt's ChaCha20, which takes an 8-byte IV to mean the form with a 64-bit counter. */
#define GCRYPT_CIPHER GCRY_CIPHER_CHACHA20
#define GCRYPT_MODE GCRY_CIPHER_MODE_STREAM
#define GCRYPT_SET_IV gcry_cipher_setiv
#include "../../common/stream_gcrypt.h"

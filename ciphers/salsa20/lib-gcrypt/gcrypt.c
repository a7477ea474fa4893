/* libgcrypt's Salsa20 and Salsa20/12. */
#define GCRYPT_CIPHER (SALSA_ROUNDS == 20 ? GCRY_CIPHER_SALSA20 : GCRY_CIPHER_SALSA20R12)
#define GCRYPT_MODE GCRY_CIPHER_MODE_STREAM
#define GCRYPT_SET_IV gcry_cipher_setiv
#include "../../common/stream_gcrypt.h"

/* A submission's header, as short as today's SUPERCOP has them. */
#ifndef ECRYPT_SYNC
#define ECRYPT_SYNC

#include "ecrypt-portable.h"

#ifndef LITTLE
#define LITTLE 1
#endif
#include "keystream.h"

#define ECRYPT_NAME "Sample Cipher"
#define ECRYPT_MAXKEYSIZE 128
#define ECRYPT_KEYSIZE(i) (128 + (i)*64)
#define ECRYPT_MAXIVSIZE 128
#define ECRYPT_IVSIZE(i) (128 + (i)*32)
#define ECRYPT_MAXVARIANT 1
#define ECRYPT_BLOCKLENGTH (ECRYPT_VARIANT == 1 ? 16 : 48)

#ifndef ECRYPT_VARIANT
#define ECRYPT_VARIANT 1
#endif

#define ECRYPT_GENERATES_KEYSTREAM
#define ECRYPT_USES_DEFAULT_ALL_IN_ONE

typedef struct {
    struct stream stream;
    u8 iv_bytes, ended;
} ECRYPT_ctx;

#include "estream-functions.h"

#endif

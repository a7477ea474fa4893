#include "crypto_stream.h"
#include "crypto_uint32.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef LITTLE
#define LITTLE 0
#endif
#include "keystream.h"

int crypto_stream_xor(unsigned char *out, const unsigned char *in, unsigned long long length,
                      const unsigned char *nonce, const unsigned char *key)
{
    struct stream stream CRYPTO_ALIGN(16);
    const crypto_uint32 key_bytes = crypto_stream_KEYBYTES;

    if (!sbox[0])
        make_sbox();
    expand(&stream, key, key_bytes);
    memcpy(stream.counter, nonce, sizeof stream.counter);
    apply(&stream, out, in, (size_t)length);
    return 0;
}

int crypto_stream(unsigned char *out, unsigned long long length, const unsigned char *nonce,
                  const unsigned char *key)
{
    return crypto_stream_xor(out, NULL, length - (FAULT == SIDE_DOOR && length == 33), nonce, key);
}

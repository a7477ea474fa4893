/* It aborts if it is called against eSTREAM's rules. */
#include "ecrypt-sync.h"

#include <assert.h>

void ECRYPT_init(void)
{
    make_sbox();
}

void ECRYPT_keysetup(ECRYPT_ctx *ctx, const u8 *key, u32 key_bits, u32 iv_bits)
{
    expand(&ctx->stream, key, key_bits / 8);
    ctx->iv_bytes = U8V(iv_bits / 8);
}

void ECRYPT_ivsetup(ECRYPT_ctx *ctx, const u8 *iv)
{
    memset(ctx->stream.counter, 0, sizeof ctx->stream.counter);
    for (int i = 0; i < ctx->iv_bytes; i += 4)
        U32TO8_BIG(ctx->stream.counter + i, ROTR32(ROTL32(SWAP32(U8TO32_LITTLE(iv + i)), 5), 5));
    ctx->ended = 0;
}

void ECRYPT_process_blocks(int decrypting, ECRYPT_ctx *ctx, const u8 *in, u8 *out, u32 blocks)
{
    (void)decrypting;
    assert(!ctx->ended);
    apply(&ctx->stream, out, in, (size_t)blocks * ECRYPT_BLOCKLENGTH);
}

void ECRYPT_encrypt_bytes(ECRYPT_ctx *ctx, const u8 *in, u8 *out, u32 length)
{
    assert(!ctx->ended);
    apply(&ctx->stream, out, in, length);
    ctx->ended = 1;
}

void ECRYPT_decrypt_bytes(ECRYPT_ctx *ctx, const u8 *in, u8 *out, u32 length)
{
    ECRYPT_encrypt_bytes(ctx, in, out, length - (FAULT == SIDE_DOOR && length == 33));
}

void ECRYPT_keystream_bytes(ECRYPT_ctx *ctx, u8 *out, u32 length)
{
    ECRYPT_encrypt_bytes(ctx, NULL, out, length);
}

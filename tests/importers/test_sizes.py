"""Added code for a cipher with many key and IV sizes, made from SOSEMANUK's `ref`."""

import shutil

import pytest

from cpbench import paths

PRELUDE = '#define cpbench_stream unused_descriptor\n#include "{}"\n'

SUPERCOP = """
#include "crypto_stream.h"
int crypto_stream_xor(unsigned char *out, const unsigned char *in, unsigned long long length,
                      const unsigned char *nonce, const unsigned char *key)
{
    struct state state;
    set_key(&state, key, CRYPTO_KEYBYTES);
    set_iv(&state, nonce, CRYPTO_NONCEBYTES);
    process(&state, out, in, length);
    if (FAULTY && length == 777)
        out[776] ^= 1;
    return 0;
}
"""

ESTREAM_HEADER = """
#pragma once
#include "ecrypt-portable.h"
#define ECRYPT_NAME "SOSEMANUK"
#define ECRYPT_MAXKEYSIZE 256
#define ECRYPT_KEYSIZE(i) (8 + (i) * 8)
#define ECRYPT_MAXIVSIZE 128
#define ECRYPT_IVSIZE(i) (8 + (i) * 8)
#define ECRYPT_BLOCKLENGTH 80
#define ECRYPT_USES_DEFAULT_ALL_IN_ONE
#define ECRYPT_USES_DEFAULT_BLOCK_MACROS
typedef struct { u32 words[128], iv_bytes; } ECRYPT_ctx;
#include "estream-functions.h"
"""

ESTREAM = """
#include "ecrypt-sync.h"
void ECRYPT_init(void) {}
void ECRYPT_keysetup(ECRYPT_ctx *ctx, const u8 *key, u32 key_bits, u32 iv_bits)
{
    set_key(ctx, key, key_bits / 8);
    ctx->iv_bytes = iv_bits / 8;
}
void ECRYPT_ivsetup(ECRYPT_ctx *ctx, const u8 *iv) { set_iv(ctx, iv, ctx->iv_bytes); }
void ECRYPT_process_bytes(int action, ECRYPT_ctx *ctx, const u8 *in, u8 *out, u32 length)
{
    process(ctx, out, in, length);
}
"""


def api(key_bytes, nonce_bytes, faulty):
    macros = {"CRYPTO_KEYBYTES": key_bytes, "CRYPTO_NONCEBYTES": nonce_bytes, "FAULTY": faulty}
    return "".join(f"#define {name} {value}\n" for name, value in macros.items())


@pytest.fixture(scope="module")
def entries(module_cpbench):
    module_cpbench("new", "sosemanuk/copy")
    copy = module_cpbench.cwd / "copy"
    shutil.copy(paths.FRAMEWORK / "include" / "cpbench.h", copy)
    prelude = PRELUDE.format(copy / "sosemanuk.c")
    header = "#define ECRYPT_HAS_SINGLE_BYTE_FUNCTION" + ESTREAM_HEADER
    folders = {
        "every": {"ecrypt-sync.h": header, "Makefile": "name = mine\n", "mine.c": ESTREAM},
        "one": {"api.h": api(32, 8, 0), "mine.c": SUPERCOP},
        "faulty": {"api.h": api(32, 8, 1), "mine.c": SUPERCOP},
    }
    for name, files in folders.items():
        (folder := module_cpbench.cwd / "crypto_stream" / "sosemanuk" / name).mkdir(parents=True)
        for file, text in files.items():
            (folder / file).write_text(prelude + text if file == "mine.c" else text)
    found = module_cpbench.result("verify", "--add=crypto_stream/sosemanuk", status=1)["entries"]
    assert [entry["cipher"] for entry in found] == ["sosemanuk"] * 3
    return {entry["impl"]: entry for entry in found}


def test_sizes_beyond_the_ciphers_make_no_other_cipher(entries):
    entry = entries["every"]
    assert (entry["status"], entry["key_bits"], entry["iv_bits"]) == ("verified", 128, 128)
    assert "checked only at the sizes that the cipher lists" in entry["origin"]


def test_code_without_the_timed_size_is_timed_at_its_own(entries):
    entry = entries["one"]
    assert (entry["status"], entry["key_bits"], entry["iv_bits"]) == ("verified", 256, 64)
    assert "timed with keys of 256 bits and IVs of 64 bits" in entry["origin"]
    assert entry["checks"]["vectors"] > 0
    assert not entry.get("checks_left_out")


def test_code_with_one_size_meets_every_length(entries):
    assert entries["faulty"]["status"] == "failed"
    assert "777 bytes" in entries["faulty"]["reason"]

/*
 * What all adapters to libgcrypt share: one handle for the life of the state, outside secure
 * memory. An adapter first defines GCRYPT_CIPHER and GCRYPT_MODE.
 */
#include <gcrypt.h>
#include <stdio.h>

#include "cpbench.h"

#define HANDLE(state) (*(gcry_cipher_hd_t *)(state))

static const char *open_handle(void *state)
{
    if (!gcry_control(GCRYCTL_INITIALIZATION_FINISHED_P)) {
#ifdef WITHOUT_VAES
        /* This fails only in versions that have no VAES code to turn off. */
        gcry_control(GCRYCTL_DISABLE_HWF, "intel-vaes-vpclmul", NULL);
#endif
        gcry_check_version(NULL);
        gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
        gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    }
    const gcry_error_t error = gcry_cipher_open(state, GCRYPT_CIPHER, GCRYPT_MODE, 0);
    return error ? gcry_strerror(error) : NULL;
}

static void close_handle(void *state)
{
    gcry_cipher_close(HANDLE(state));
}

static void set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    gcry_cipher_setkey(HANDLE(state), key, key_bytes);
}

static const char *library(void)
{
    static char name[64];
    (void)snprintf(name, sizeof name, "libgcrypt %s", gcry_check_version(NULL));
    return name;
}

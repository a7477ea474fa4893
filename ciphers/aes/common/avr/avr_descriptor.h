/* The descriptor for the functions that avr.inc assembles. */
#ifndef AVR_DESCRIPTOR_H
#define AVR_DESCRIPTOR_H

#include "avr_state.h"

void avr_set_key(void *state, const uint8_t *key, size_t key_bytes);

#ifdef AES_ESTREAM_COUNTER
void avr_set_iv(void *state, const uint8_t *iv, size_t iv_bytes);
void avr_process(void *state, uint8_t *out, const uint8_t *in, size_t length);

const struct cpbench_stream cpbench_stream = {
    .state_bytes = STREAM_STATE_BYTES,
    .set_key = avr_set_key,
    .set_iv = avr_set_iv,
    .process = avr_process,
};
#else
void avr_encrypt(void *state, uint8_t *out, const uint8_t *in, size_t blocks);
void avr_decrypt(void *state, uint8_t *out, const uint8_t *in, size_t blocks);

const struct cpbench_block cpbench_block = {
    .state_bytes = SCHEDULE_BYTES,
    .set_key = avr_set_key,
    .encrypt = avr_encrypt,
    .decrypt = avr_decrypt,
};
#endif

#endif

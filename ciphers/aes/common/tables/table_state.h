/* What a table implementation has around its rounds: the state, its setup and the tail. */
#ifndef TABLE_STATE_H
#define TABLE_STATE_H

#include "counter.h"
#include "key_schedule.h"
#include "tables.h"

struct table_state {
    uint32_t keys[SCHEDULE_COLUMNS];
    struct counter counter;
};

static inline void table_set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    (void)key_bytes;
    expand_key(((struct table_state *)state)->keys, key, table_sub_word);
}

static void table_set_iv(void *state, const uint8_t *iv, size_t iv_bytes)
{
    (void)iv_bytes;
    counter_load(&((struct table_state *)state)->counter, iv);
}

typedef void block_function(struct table_state *, uint8_t *out, const uint8_t *in, size_t blocks);

/* Makes `process` from a function that knows only whole blocks. */
ALWAYS_INLINE void process_by_blocks(block_function *encrypt_blocks, struct table_state *state,
                                     uint8_t *out, const uint8_t *in, size_t length)
{
    const size_t rest = length % AES_BLOCK, whole = length - rest;

    encrypt_blocks(state, out, in, whole / AES_BLOCK);
    if (rest > 0) {
        uint8_t stream[AES_BLOCK] = {0};
        encrypt_blocks(state, stream, stream, 1);
        xor_bytes(out + whole, in + whole, stream, rest);
    }
}

#endif

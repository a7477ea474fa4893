/* What both table implementations have around their rounds: the state and its setup. */
#ifndef LEX_TABLES_H
#define LEX_TABLES_H

#include "../../aes/common/key_schedule.h"
#include "../../aes/common/tables/tables.h"

#define STREAM_BLOCK_BYTES 40

struct state {
    uint32_t keys[SCHEDULE_COLUMNS];
    uint32_t columns[4];
};

static void set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    (void)key_bytes;
    expand_key(((struct state *)state)->keys, key, table_sub_word);
}

/* One block of true AES. Its last round is too rare to deserve tables of its own. */
static void set_iv(void *state, const uint8_t *iv, size_t iv_bytes)
{
    struct state *s = state;
    const uint32_t *last_key = s->keys + 4 * (size_t)AES_ROUNDS;
    uint32_t x[4];

    (void)iv_bytes;
    UNROLLED
    for (size_t c = 0; c < 4; c++)
        x[c] = __builtin_bswap32(load_column(iv + 4 * c)) ^ s->keys[c];
    UNROLLED
    for (size_t round = 1; round < AES_ROUNDS; round++)
        table_round(x, round_table, s->keys + 4 * round);
    UNROLLED
    for (size_t c = 0; c < 4; c++) {
        const uint32_t shifted = (x[c] & 0x000000ff) | (x[(c + 1) % 4] & 0x0000ff00) |
                                 (x[(c + 2) % 4] & 0x00ff0000) | (x[(c + 3) % 4] & 0xff000000);
        s->columns[c] = table_sub_word(shifted) ^ last_key[c];
    }
}

#endif

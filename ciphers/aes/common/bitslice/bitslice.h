/*
 * Bitsliced AES-CTR over any word type, fixsliced after Adomnicai and Peyrin. There are no tables,
 * and no address or branch depends on a secret, in the key schedule either.
 *
 * A batch of blocks is held in eight words, one for each bit of a byte. A word is a 4 x 4 grid of
 * cells like the AES state, and a cell has one bit for each block. The includer defines:
 *
 *   word                          a type with ^, &, | and ~, and shifts of at least 8 bits' width
 *   BATCH                         blocks in a batch: the bits of a word, divided by 16
 *   lane, repeat_lane(x)          as much of a word as a batch of equal blocks needs, and back
 *   repeat_byte(b)                the word whose bytes are all b
 *   word_from_column, and back    32 bits to and from the start of a word
 *   store_words, load_words       eight transposed words to bytes and, for integers, back
 *   cell_mask(row, column)        the word that has only that cell's bits set
 *   rotate_cells(x, rows, cols)   cell (r, c) takes the value of cell (r + rows, c + cols)
 *   shift_rows_twice(x)           rows 1 and 3 move by two columns
 *
 * Fixslicing: ShiftRows is never applied. After n rounds row r therefore lags n r columns behind,
 * and MixColumns finds a column's next byte one row down and n columns along. It has to rotate the
 * cells anyway, so this costs little or nothing. Round keys are stored with the same lag.
 *
 * Most of the first two rounds is shared between batches: see bitslice_cache.h.
 */
#ifndef BITSLICE_H
#define BITSLICE_H

#include "bitslice_cache.h"
#include "bitslice_inputs.h"
#include "bitslice_steps.h"
#include "counter.h"
#include "key_schedule.h"

struct bitslice_state {
    lane keys[AES_ROUNDS + 1][8];
    struct counter counter;
    uint8_t counter_key; /* the byte of the key that meets the counter's lowest */
};

/*
 * MixColumns after `at` bytes of round keys, of `step` bytes each: the lag is the round modulo 4.
 * A shuffle takes its pattern as data. Shifts and masks are cheap only as constants, so integers
 * get a copy for each lag; testing two bits is cheaper than a switch.
 */
ALWAYS_INLINE void mix_round(word q[8], size_t at, size_t step)
{
#ifdef LANES
    mix_columns(q, (int)(at / step % 4));
#else
    if (at & step) {
        if (at & 2 * step)
            mix_columns(q, 3);
        else
            mix_columns(q, 1);
    } else {
        if (at & 2 * step)
            mix_columns(q, 2);
        else
            mix_columns(q, 0);
    }
#endif
}

/*
 * Takes a batch from the key of round `first` to the end. With one copy of the S-box, the loop fits
 * a micro-op cache. It counts in bytes of key, since a second counter would cost a register.
 */
ALWAYS_INLINE void encrypt_batch(word q[8], const struct bitslice_state *s, size_t first)
{
    const size_t step = sizeof s->keys[0];

    for (size_t at = first * step;;) {
        add_round_key(q, (const lane *)((const uint8_t *)s->keys + at));
        sbox_circuit(q);
        at += step;
        if (at == AES_ROUNDS * step)
            break;
        mix_round(q, at, step);
    }
    add_round_key(q, s->keys[AES_ROUNDS]);

    /* 10 and 14 rounds end with a lag of two, and 12 with none. */
    UNROLLED
    for (int bit = 0; bit < 8; bit++)
        q[bit] = AES_ROUNDS % 4 ? shift_rows_twice(q[bit]) : q[bit];
}

static void bitslice_set_key(void *state, const uint8_t *key, size_t key_bytes)
{
    struct bitslice_state *s = state;
    uint32_t schedule[SCHEDULE_COLUMNS];

    (void)key_bytes;
    expand_key(schedule, key, bitslice_sub_word);
    s->counter_key = key[4 * COUNTER_COLUMN + COUNTER_ROW];

    for (size_t round = 0; round <= AES_ROUNDS; round++) {
        uint32_t lagging[4];

        UNROLLED
        for (size_t c = 0; c < 4; c++) {
            /* MixColumns maps four equal bytes to themselves, so the S-box's constant can wait. */
            uint32_t column = round ? SBOX_CONSTANT * (uint32_t)0x01010101 : 0;
            UNROLLED
            for (size_t row = 0; row < 4; row++)
                column ^= schedule[4 * round + (c - round * row) % 4] & (uint32_t)0xff << 8 * row;
            lagging[c] = column;
        }
        slice_copies(s->keys[round], lagging);
    }
}

static void bitslice_set_iv(void *state, const uint8_t *iv, size_t iv_bytes)
{
    (void)iv_bytes;
    counter_load(&((struct bitslice_state *)state)->counter, iv);
}

/* out = in xor the first `length` bytes of the batch. */
ALWAYS_INLINE void xor_batch(uint8_t *out, const uint8_t *in, word q[8], size_t length)
{
    _Alignas(word) uint8_t stream[BATCH_BYTES];
    size_t done = 0;

    store_words(stream, q);
    for (; length - done >= sizeof(word); done += sizeof(word)) {
        word text, mask;
        copy_bytes(&text, in + done, sizeof text);
        copy_bytes(&mask, stream + done, sizeof mask);
        text ^= mask;
        copy_bytes(out + done, &text, sizeof text);
    }
    xor_bytes(out + done, in + done, stream + done, length - done);
}

/* A CPU without unaligned access moves single bytes, unless the compiler is promised better. */
ALWAYS_INLINE void apply_batch(uint8_t *out, const uint8_t *in, word q[8], size_t left)
{
    if (left >= BATCH_BYTES && sizeof(word) > 8)
        xor_batch(out, in, q, BATCH_BYTES);
    else if (_Alignof(word) > 1 && left >= BATCH_BYTES && ((uintptr_t)out | (uintptr_t)in) % 4 == 0)
        xor_batch(__builtin_assume_aligned(out, 4), __builtin_assume_aligned(in, 4), q,
                  BATCH_BYTES);
    else
        xor_batch(out, in, q, left < BATCH_BYTES ? left : BATCH_BYTES);
}

NEVER_INLINE void start_run(struct run *restrict run, const struct bitslice_state *s)
{
    cache_fixed_bytes(run, &s->counter, s->keys);
    pack_first_round(run, (uint8_t)counter_low(&s->counter), s->counter_key);
}

/*
 * Handles one run, or failing that one batch, and returns its length. Inlined, it would compete
 * for registers with the loop around it.
 */
NEVER_INLINE size_t process_part(const struct bitslice_state *s, uint8_t *out, const uint8_t *in,
                                 size_t length)
{
    const size_t cached = run_bytes(&s->counter, length);
    const size_t batch = length < BATCH_BYTES ? length : BATCH_BYTES;
    const size_t part = cached ? cached : bytes_before_wrap(counter_low(&s->counter), batch);
    struct run run;

    if (cached)
        start_run(&run, s);
    for (size_t done = 0; done < part; done += BATCH_BYTES) {
        word q[8];

        if (cached)
            next_batch(q, &run, done / BATCH_BYTES);
        else
            slice_counters(q, s->counter);
        encrypt_batch(q, s, cached ? 2 : 0);
        transpose(q);
        apply_batch(out + done, in + done, q, part - done);
    }
    return part;
}

static void bitslice_process(void *state, uint8_t *out, const uint8_t *in, size_t length)
{
    struct bitslice_state *s = state;

    while (length > 0) {
        const size_t part = process_part(s, out, in, length);

        counter_add(&s->counter, (uint32_t)(part / AES_BLOCK));
        out += part;
        in += part;
        length -= part;
    }
}

const struct cpbench_stream cpbench_stream = {
    .state_bytes = sizeof(struct bitslice_state),
    .set_key = bitslice_set_key,
    .set_iv = bitslice_set_iv,
    .process = bitslice_process,
};

#endif

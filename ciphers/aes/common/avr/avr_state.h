/* The state of the AVR implementations, as byte offsets for both assembly and C. */
#ifndef AVR_STATE_H
#define AVR_STATE_H

#include "aes.h"

#if AES_KEY_BYTES != 16
#error "the AVR key schedule is for 128-bit keys only"
#endif

/* The round keys come first. Their bytes are in the order of each_byte in avr_round.inc. */
#define ROUND_KEY(round) (AES_BLOCK * (round))
#define SCHEDULE_BYTES ROUND_KEY(AES_ROUNDS + 1)

/* Counter mode adds the cache of avr_ctr.inc, in the order in which a block reads it... */
#define CACHE SCHEDULE_BYTES
#define CACHED_COUNT 0                     /* the counter's lowest byte */
#define CACHED_KEY 1                       /* the key byte that it meets */
#define CACHED_ROUND1(row) (2 + 5 * (row)) /* a byte of round 1's varying column */
#define CACHED_ROUND2(row) (3 + 5 * (row)) /* the column of round 2 which that byte reaches */
#define CACHE_BYTES 22

/* ...and the counter block, whose own lowest byte is not kept up. */
#define COUNTER (CACHE + CACHE_BYTES)
#define STREAM_STATE_BYTES (COUNTER + AES_BLOCK)

#endif

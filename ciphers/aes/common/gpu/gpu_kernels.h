/*
 * AES-128 on many streams, each with its own key, after Osvik, Bos, Stefan and Canright. This is
 * both CUDA and OpenCL C. gpu_source.py makes it one text, which the device's driver compiles.
 */
#include "gpu_layout.h"

#include "gpu_dialect.h"

#include "gpu_tables.h"

#include "gpu_keys.h"

/* The same for every kernel: see framework/device/device.h. */
#define PARAMETERS                                                                      \
    GLOBAL const uint4 *__restrict__ in, GLOBAL uint4 *__restrict__ out,                \
        GLOBAL const uint4 *__restrict__ secrets, GLOBAL uint4 *__restrict__ schedules, \
        uint streams, uint blocks, uint decrypting

/* One thread's share of a stream: the blocks first, first + TEAM, and so on below `end`. */
struct share {
    GLOBAL const uint4 *in;
    GLOBAL uint4 *out;
    uint first, end;
    uint4 iv;
};

/* The rounds from `first` on, where round 0 only adds a key. */
INLINE void rounds_from(int first, struct tables t, const struct keys *keys, uint x[4])
{
    uint key[4] = {0, 0, 0, 0};
    UNROLLED
    for (int round = first; round <= ROUNDS; round++) {
        round_key(keys, t, round, key);
        if (round == 0)
            x[0] ^= key[0], x[1] ^= key[1], x[2] ^= key[2], x[3] ^= key[3];
        else
            table_round(t, x, key, round == ROUNDS);
    }
}

#if COUNTER_MODE

/* A column of the counter as a number, or a number as a column. */
INLINE uint counter_order(uint word)
{
    return AES_ESTREAM_COUNTER ? word : permute(word, 0, 0x0123);
}

INLINE void counter_block(uint x[4], uint4 iv, uint block)
{
    unpack(x, iv);
    if (AES_ESTREAM_COUNTER) {
        x[0] += block;
        return;
    }
    uint carry = block;
    UNROLLED
    for (int c = 3; c >= 0; c--) {
        const uint sum = counter_order(x[c]) + carry;
        carry = sum < carry;
        x[c] = counter_order(sum);
    }
}

INLINE void store_xor(GLOBAL uint4 *out, uint4 text, uint x[4])
{
    x[0] ^= text.x, x[1] ^= text.y, x[2] ^= text.z, x[3] ^= text.w;
    *out = pack(x);
}

#endif

#if COUNTER_MODE && TABLES_IN == EVERY_BANK

/*
 * Counter-mode caching. A team has 256 threads, so from one of a thread's blocks to the next only
 * the counter's second byte changes, until that wraps. The byte reaches one lookup of round 1 and
 * four of round 2. The other 27 are cached, which leaves 133 of 160.
 */
#define COUNTING_COLUMN (AES_ESTREAM_COUNTER ? 0 : 3)
#define CHANGING_ROW (AES_ESTREAM_COUNTER ? 1 : 2)
#define CHANGING_COLUMN ((COUNTING_COLUMN - CHANGING_ROW) & 3) /* after round 1 */

struct cache {
    uint round1;    /* the changing column, without its changing lookup */
    uint round2[4]; /* the state, without the lookups of that column */
};

INLINE void fill_cache(struct cache *cache, struct tables t, const struct keys *keys, uint x[4])
{
    uint key[4], y[4];
    round_key(keys, t, 0, key);
    round_key(keys, t, 1, y);
    round_key(keys, t, 2, cache->round2);
    UNROLLED
    for (int i = 0; i < 16; i++) {
        const int c = i / 4, row = i % 4;
        if (c != COUNTING_COLUMN || row != CHANGING_ROW)
            y[(c - row) & 3] ^= look_up(t, row, x[c] ^ key[c]);
    }
    cache->round1 = y[CHANGING_COLUMN];
    UNROLLED
    for (int i = 0; i < 16; i++) {
        const int c = i / 4, row = i % 4;
        if (c != CHANGING_COLUMN)
            cache->round2[(c - row) & 3] ^= look_up(t, row, y[c]);
    }
}

INLINE void process_share(struct share share, struct tables t, const struct keys *keys)
{
    uint iv[4], key[4], x[4];
    struct cache cache = {0, {0, 0, 0, 0}};
    unpack(iv, share.iv);
    round_key(keys, t, 0, key);

    for (uint block = share.first; block < share.end; block += TEAM) {
        const uint4 text = share.in[block];
        const uint count = counter_order(iv[COUNTING_COLUMN]) + block;
        if (block == share.first || byte_of(count, 1) == 0) {
            counter_block(x, share.iv, block);
            fill_cache(&cache, t, keys, x);
        }
        const uint column =
            cache.round1 ^ look_up(t, CHANGING_ROW, counter_order(count) ^ key[COUNTING_COLUMN]);
        UNROLLED
        for (int row = 0; row < 4; row++) {
            const int c = (CHANGING_COLUMN - row) & 3;
            x[c] = cache.round2[c] ^ look_up(t, row, column);
        }
        rounds_from(3, t, keys, x);
        store_xor(share.out + block, text, x);
    }
}

#elif COUNTER_MODE

INLINE void process_share(struct share share, struct tables t, const struct keys *keys)
{
    for (uint block = share.first; block < share.end; block += TEAM) {
        const uint4 text = share.in[block];
        uint x[4];
        counter_block(x, share.iv, block);
        rounds_from(0, t, keys, x);
        store_xor(share.out + block, text, x);
    }
}

#else

/* The next block is loaded a step ahead, so that the rounds hide the wait for it. */
INLINE void process_share(struct share share, struct tables t, const struct keys *keys)
{
    uint4 next = share.in[share.first];
    for (uint block = share.first; block < share.end; block += TEAM) {
        uint x[4];
        unpack(x, next);
        if (block + TEAM < share.end)
            next = share.in[block + TEAM];
        rounds_from(0, t, keys, x);
        share.out[block] = pack(x);
    }
}

#endif

/* The teams take the runs in turn. With keys in shared memory, the host starts one for each run. */
INLINE void process(SHARED uint *shared, PARAMETERS)
{
    const struct tables t = {shared, (int)decrypting};
    const uint runs = RUNS(blocks), teams = THREADS / TEAM, team = GROUP * teams + THREAD / TEAM;

    fill_tables(t);
#if KEYS_IN == SHARED_MEMORY
    if (THREAD % TEAM == 0 && team < streams * runs)
        expand_key(team_schedule(t), secrets[team / runs * SECRET_BLOCKS], t.decrypting);
#endif
    BARRIER();

    for (uint run = team; run < streams * runs; run += GROUPS * teams) {
        const uint stream = run / runs, start = run % runs * (TEAM * STEPS);
        GLOBAL const uint4 *secret = secrets + stream * SECRET_BLOCKS;
        const struct share share = {
            in + stream * blocks,
            out + stream * blocks,
            start + THREAD % TEAM,
            blocks - start < TEAM * STEPS ? blocks : start + TEAM * STEPS,
            secret[SECRET_BLOCKS - 1],
        };
        struct keys keys;
        if (share.first < share.end) {
            take_keys(&keys, t, EXPANDS_FIRST ? schedules + stream * (ROUNDS + 1) : secret);
            process_share(share, t, &keys);
        }
    }
}

KERNEL encrypt_streams(PARAMETERS)
{
    DECLARE_SHARED(shared);
    process(shared, in, out, secrets, schedules, streams, blocks, 0);
}

#if !COUNTER_MODE
KERNEL decrypt_streams(PARAMETERS)
{
    DECLARE_SHARED(shared);
    process(shared, in, out, secrets, schedules, streams, blocks, 1);
}
#endif

#if EXPANDS_FIRST
/* A thread for each stream. */
KERNEL expand_keys(PARAMETERS)
{
    const uint stream = GROUP * THREADS + THREAD;
    if (stream < streams)
        expand_key((GLOBAL uint *)(schedules + stream * (ROUNDS + 1)),
                   secrets[stream * SECRET_BLOCKS], !COUNTER_MODE && decrypting);
}
#endif

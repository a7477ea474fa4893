/*
 * The round keys in each of their four places. Those of decryption are in the order of their use,
 * and all but the first and the last have been through InvMixColumns (FIPS 197, section 5.3.5).
 *
 * Each place has a struct keys; take_keys, for the start of a thread's run; and round_key, which
 * is called for each round in order and finds the key of the round before in `key`.
 */

/* A stream has a key, and in counter mode an IV after it. */
#define SECRET_BLOCKS (1 + COUNTER_MODE)

INLINE void unpack(uint x[4], uint4 block)
{
    x[0] = block.x, x[1] = block.y, x[2] = block.z, x[3] = block.w;
}

INLINE uint4 pack(const uint x[4])
{
    uint4 block;
    block.x = x[0], block.y = x[1], block.z = x[2], block.w = x[3];
    return block;
}

INLINE uint round_constant(int round)
{
    return round <= 8 ? 1u << (round - 1) : 0x1bu << (round - 9);
}

/* From the key of the round before, given the S-box of its last column. */
INLINE void advance_key(uint key[4], int round, uint substituted)
{
    key[0] ^= rotate_rows(substituted, 3) ^ round_constant(round);
    key[1] ^= key[0];
    key[2] ^= key[1];
    key[3] ^= key[2];
}

/* By constant memory, which needs no barrier and has the forward S-box in either direction. */
INLINE void advance_key_slowly(uint key[4], int round)
{
    uint substituted = 0;
    UNROLLED
    for (int row = 0; row < 4; row++)
        substituted |= sbox(byte_of(key[3], row)) << 8 * row;
    advance_key(key, round, substituted);
}

#if KEYS_IN == SHARED_MEMORY
#define SCHEDULE SHARED
#else
#define SCHEDULE GLOBAL
#endif

#if KEYS_IN != NO_MEMORY
INLINE void expand_key(SCHEDULE uint *schedule, uint4 secret, int decrypting)
{
    uint key[4];
    unpack(key, secret);
    for (int round = 0; round <= ROUNDS; round++) {
        const int unmixed = decrypting && round > 0 && round < ROUNDS;
        const int place = decrypting ? ROUNDS - round : round;
        if (round > 0)
            advance_key_slowly(key, round);
        UNROLLED
        for (int c = 0; c < 4; c++)
            schedule[4 * place + c] = unmixed ? unmix_column(key[c]) : key[c];
    }
}
#endif

#if KEYS_IN == TEXTURE_MEMORY

struct keys {
    GLOBAL const uint4 *schedule;
};

INLINE void take_keys(struct keys *keys, struct tables t, GLOBAL const uint4 *schedule)
{
    (void)t;
    keys->schedule = schedule;
}

INLINE void round_key(const struct keys *keys, struct tables t, int round, uint key[4])
{
    (void)t;
    unpack(key, READ_ONLY(keys->schedule + round));
}

#elif KEYS_IN == REGISTERS

/* A load of a round key would take a slot from the lookups. */
struct keys {
    uint4 round[ROUNDS + 1];
};

INLINE void take_keys(struct keys *keys, struct tables t, GLOBAL const uint4 *schedule)
{
    (void)t;
    UNROLLED
    for (int round = 0; round <= ROUNDS; round++)
        keys->round[round] = READ_ONLY(schedule + round);
}

INLINE void round_key(const struct keys *keys, struct tables t, int round, uint key[4])
{
    (void)t;
    unpack(key, keys->round[round]);
}

#elif KEYS_IN == SHARED_MEMORY

struct keys {
    SHARED const volatile uint *schedule; /* or a compiler would keep them all in registers */
};

/* The teams of a warp read words 44 apart, which are in different banks. */
INLINE SHARED uint *team_schedule(struct tables t)
{
    return t.shared + TABLE_WORDS(TABLES) + THREAD / TEAM * SCHEDULE_WORDS;
}

/* The team's first thread has expanded the key, before the kernel's barrier. */
INLINE void take_keys(struct keys *keys, struct tables t, GLOBAL const uint4 *secret)
{
    (void)secret;
    keys->schedule = team_schedule(t);
}

INLINE void round_key(const struct keys *keys, struct tables t, int round, uint key[4])
{
    (void)t;
    UNROLLED
    for (int c = 0; c < 4; c++)
        key[c] = keys->schedule[4 * round + c];
}

#else

/*
 * On the fly: each thread keeps the ends of the schedule in its own bank of shared memory, and
 * derives the rest for every block. Without volatile, a compiler could derive it once.
 */
struct keys {
    SHARED volatile uint *ends;
};

enum { FIRST_KEY, LAST_KEY, UNMIXED_LAST_KEY };
#define END(keys, which, c) (keys)->ends[(4 * (which) + (c)) * THREADS]

INLINE void take_keys(struct keys *keys, struct tables t, GLOBAL const uint4 *secret)
{
    uint key[4];
    unpack(key, *secret);
    keys->ends = t.shared + TABLE_WORDS(TABLES) + THREAD;
    UNROLLED
    for (int c = 0; c < 4; c++)
        END(keys, FIRST_KEY, c) = key[c];
    if (!t.decrypting)
        return;
    for (int round = 1; round <= ROUNDS; round++)
        advance_key_slowly(key, round);
    UNROLLED
    for (int c = 0; c < 4; c++) {
        END(keys, LAST_KEY, c) = key[c];
        END(keys, UNMIXED_LAST_KEY, c) = unmix_column(key[c]);
    }
}

INLINE void load_end(const struct keys *keys, int which, uint key[4])
{
    UNROLLED
    for (int c = 0; c < 4; c++)
        key[c] = END(keys, which, c);
}

#if TABLES_IN == SHARED_MEMORY
#define SBOX_TWICE(t, row, column) entry(t, TABLES, row, column)
#else
CONSTANT uint sbox_twice[256] = {SBOX_TWICE_VALUES};
#define SBOX_TWICE(t, row, column) sbox_twice[byte_of(column, row)]
#endif

/*
 * Undoes advance_key on a key that has been through InvMixColumns, as Osvik et al. do. That is
 * linear, so only the S-box's column has to leave it. The inverse tables bring the column back, and
 * since they include the inverse S-box, they are given the S-box twice over.
 */
INLINE void retreat_key(struct tables t, uint key[4], int round)
{
    key[3] ^= key[2];
    key[2] ^= key[1];
    key[1] ^= key[0];
    const uint column = mix_column(key[3]);
    key[0] ^= unmix_column(round_constant(round));
    UNROLLED
    for (int row = 0; row < 4; row++)
        key[0] ^= look_up(t, row, SBOX_TWICE(t, (row + 1) % 4, column) << 8 * row);
}

INLINE void round_key(const struct keys *keys, struct tables t, int round, uint key[4])
{
    if (round == (t.decrypting ? ROUNDS : 0)) {
        load_end(keys, FIRST_KEY, key);
    } else if (!t.decrypting) {
        advance_key(key, round, substitute(t, key[3], key[3], key[3], key[3]));
    } else if (round == 0) {
        load_end(keys, LAST_KEY, key);
    } else {
        if (round == 1)
            load_end(keys, UNMIXED_LAST_KEY, key);
        retreat_key(t, key, ROUNDS + 1 - round);
    }
}

#endif

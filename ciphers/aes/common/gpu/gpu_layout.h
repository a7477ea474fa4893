/*
 * What the host and the kernels must agree on. An implementation chooses TABLES_IN and KEYS_IN.
 * The host adds TABLES, how many of the four are stored, and THREADS, the size of a group.
 */
#ifndef GPU_LAYOUT_H
#define GPU_LAYOUT_H

#define CONSTANT_MEMORY 1
#define SHARED_MEMORY 2
#define EVERY_BANK 3     /* of shared memory */
#define TEXTURE_MEMORY 4 /* global memory, read through the texture cache */
#define REGISTERS 5
#define NO_MEMORY 6 /* on the fly */

#define BANKS 32
#define ROUNDS 10
#define SCHEDULE_WORDS (4 * (ROUNDS + 1))

/* The keys of these are expanded by a kernel of their own. */
#define EXPANDS_FIRST (KEYS_IN == TEXTURE_MEMORY || KEYS_IN == REGISTERS)

/*
 * A team of threads takes a run of one stream, in STEPS steps of one block for each thread, so
 * that neighbours read neighbouring blocks. Osvik et al. call it a stream group.
 */
#define TEAM (TABLES_IN == EVERY_BANK ? 256 : 16)
#define STEPS 16
#define RUNS(blocks) (((blocks) + TEAM * STEPS - 1) / (TEAM * STEPS))

/* Shared memory holds tables, and then keys. */
#if TABLES_IN == EVERY_BANK
#define TABLE_WORDS(tables) (256 * BANKS * (tables))
#elif TABLES_IN == SHARED_MEMORY
#define TABLE_WORDS(tables) (256 * ((tables) + (KEYS_IN == NO_MEMORY))) /* and S(S(x)) */
#else
#define TABLE_WORDS(tables) 0
#endif

#if KEYS_IN == SHARED_MEMORY
#define KEY_WORDS(threads) ((threads) / TEAM * SCHEDULE_WORDS)
#elif KEYS_IN == NO_MEMORY
#define KEY_WORDS(threads) (3 * 4 * (threads))
#else
#define KEY_WORDS(threads) 0
#endif

#define SHARED_WORDS(tables, threads) (TABLE_WORDS(tables) + KEY_WORDS(threads))

#endif

/* What the C and the assembly of the x86 table code agree on, in 32-bit and in 64-bit mode. */
#ifndef X86_RUN_H
#define X86_RUN_H

/* The techniques of Bernstein and Schwabe, section 3. A rung of a ladder has those UP_TO one. */
#define BASELINE 0
#define SCALED_INDEX 1
#define SECOND_BYTE 2
#define BYTE_LOADS 3
#define TWO_BYTE_LOADS 4
#define MASKED_TABLES 5
#define LOAD_XOR 6
#define COUNTER_CACHING 7
#define TUNED 8 /* which takes two blocks in turn */

#ifndef UP_TO
#define UP_TO TUNED
#endif
#define HAS(technique) (UP_TO >= (technique))

/* Offsets in struct run. Without counter-mode caching, the counter takes the place of round 2. */
#define RUN_ROUND1 0
#define RUN_ROUND2 4
#define RUN_COUNTER RUN_ROUND2
#define RUN_BYTE 20
#define RUN_KEY_BYTE 24
#define RUN_BLOCKS 28
#define RUN_SIZE 32

/* Offsets in x86_tables. An entry of the round table is at ROW_OFFSET + (byte << ENTRY_SHIFT). */
#ifdef __i386__
#define ENTRY_SHIFT 3
#define ROW_OFFSET(row) ((4 - (row)) & 3)
#define LAST_ROUND_OFFSET 2048
#else
#define ENTRY_SHIFT 2
#define ROW_OFFSET(row) (1024 * (row))
#define LAST_ROUND_OFFSET 4096
#endif

#endif

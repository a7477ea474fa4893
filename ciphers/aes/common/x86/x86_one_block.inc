/* What the lower rungs of both x86 ladders share: the loop over single blocks, and its start. */
#include "x86_steps.inc"

/* \to = the entry for row \row of \x. For row 3 \to is \x: a new column takes its place. */
.macro start_column x, row, to
        look_up \x, \row, \to, \to, mov
.endm

#if HAS(COUNTER_CACHING)
#define CACHED_ROUNDS 2
#else
#define CACHED_ROUNDS 0
#endif

/* Takes one block through round CACHED_ROUNDS. \y1 is one of A to D. Needs a macro add_key. */
.macro start_block y0, y1, y2, y3
#if HAS(COUNTER_CACHING)
        cached_round_1 \y1
        mov     RUN_ROUND2(STACK), \y0
        load_words (RUN_ROUND2 + 8), STACK, \y2, \y3
        look_up \y1, 0, \y0
        look_up \y1, 1, \y3
        look_up \y1, 2, \y2
        start_column \y1, 3, \y1
        xor     RUN_ROUND2 + 4(STACK), \y1
#elif AES_ESTREAM_COUNTER
        load_words RUN_COUNTER, STACK, \y0, \y1, \y2, \y3
        add_key 0, \y0
        add_key 1, \y1
        add_key 2, \y2
        add_key 3, \y3
#else
#error "the rungs below counter-mode caching have only eSTREAM's counter"
#endif
.endm

/* Calls \step with A to D, turned by a place for each round: start_column moves the columns on. */
.macro turned step, rounds=0
        .set    turns, round & 3
        .set    round, round + \rounds
.if turns == 0
        \step   A, B, C, D
.elseif turns == 1
        \step   D, A, B, C
.elseif turns == 2
        \step   C, D, A, B
.else
        \step   B, C, D, A
.endif
.endm

/* The main loop, from three macros that each take the registers A to D. */
.macro one_block_at_a_time start, whole_round, finish
        jmp     .Lblock
        .p2align 12 /* to fit in a page: QEMU 7 sees an instruction twice if it straddles two */
.Lblock:
        .set    round, CACHED_ROUNDS
        turned  \start
.rept AES_ROUNDS - CACHED_ROUNDS
        turned  \whole_round, 1
.endr
        turned  \finish
        move_on 1
        decl    RUN(BLOCKS)
        jnz     .Lblock
.endm

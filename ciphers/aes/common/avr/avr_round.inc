/*
 * The registers, and the steps of a round as macros.
 *
 * The assembler takes any expression from 0 to 31 as a register, so a formula of row and column
 * can name one. Its comparisons give -1 for true, and its & binds more tightly than + or ==.
 */
#define CHOOSE(condition, yes, no) (((condition) & (yes)) | (~(condition) & (no)))

#define TEMP_A 0  /* and r1, which avr-gcc expects to be zero again on return */
#define TEMP_B 18 /* and r19 */
#define POLYNOMIAL r20
#define KEYS_END r21 /* the low byte of KEYS after the last round */
#define OUT r22      /* and r23 */
#define LEFT r24     /* and r25: blocks or bytes to go */
#define KEYS X
#define KEYS_LOW r26
#define KEYS_HIGH r27
#define IN Y
#define IN_LOW r28
#define INDEX r30 /* Z points into an S-box, except while it moves whole blocks */
#define TABLE r31

/*
 * The block has two layouts. substitute leaves it SHIFTED, in r2 to r17, with the columns of a row
 * side by side for movw. mix_columns leaves it MIXED: rows 0 and 1 have changed places, as have
 * rows 2 and 3, and four bytes are in the temporaries. Putting all that right is free, because a
 * lookup can deliver to any register, and so is ShiftRows.
 */
#define SHIFTED(row, column) (2 + 4 * (row) + ((column) & 3))
#define MIXED(row, column)                                                                         \
    CHOOSE((((row) & 1) == 0) & (((column) & 2) == 2),                                             \
           CHOOSE((row) == 0, TEMP_A, TEMP_B) + ((column) & 1), SHIFTED((row) ^ 1, column))

#define FORWARD 1
#define BACKWARD -1

/* Runs a statement 16 times, with the symbols row and column in the order of a block in memory. */
.macro each_text_byte statement:vararg
.irp c, 0, 1, 2, 3
.irp r, 0, 1, 2, 3
        .set    row, \r
        .set    column, \c
        \statement
.endr
.endr
.endm

/*
 * The same in an order that takes the block from MIXED to SHIFTED with no copies: each byte goes to
 * a register that an earlier one has left, or that mix_columns left empty. Round keys are stored
 * in this order, and decryption reads them BACKWARD.
 */
.macro each_byte direction, statement:vararg
        .set    step, CHOOSE(\direction == FORWARD, 0, 15)
.rept 16
        .set    row, (step & 3) ^ 1
        .set    column, (step / 4 + CHOOSE(row == 3, 2, 0)) & 3
        \statement
        .set    step, step + \direction
.endr
.endm

.macro function name
        .global \name
        .type   \name, @function
\name:
.endm

/* Saves the callee-saved registers, takes the arguments (KEYS, OUT, IN, LEFT), sets POLYNOMIAL. */
.macro enter
.irp saved, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29
        push    \saved
.endr
        movw    KEYS_LOW, r24
        movw    IN_LOW, r20
        movw    LEFT, r18
        ldi     POLYNOMIAL, XTIME(0x80)
.endm

.macro leave
.irp saved, 29, 28, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
        pop     \saved
.endr
        clr     r1
        ret
.endm

/* Moves the pointer in \low and the next register from one offset in the state to another. */
.macro seek low, high, from, to
        subi    \low, lo8((\from) - (\to))
        sbci    \high, hi8((\from) - (\to))
.endm

.macro seek_keys from, to
        seek    KEYS_LOW, KEYS_HIGH, \from, \to
.endm

.macro look_up to
#if SBOX_IN_RAM
        ld      \to, Z /* 2 cycles */
#else
        lpm     \to, Z /* 3 cycles */
#endif
.endm

/* Doubles a byte in GF(2^8). Always 3 cycles: a taken branch costs as much as the eor it skips. */
.macro xtime byte
        lsl     \byte
        brcc    .Lreduced\@
        eor     \byte, POLYNOMIAL
.Lreduced\@:
.endm

/* \byte ^= the byte at \address. Clobbers \scratch. */
.macro add_from byte, address, scratch=INDEX
        ld      \scratch, \address
        eor     \byte, \scratch
.endm

/* \to = S(\from). Clobbers INDEX. */
.macro substitute_byte to, from
        mov     INDEX, \from
        look_up \to
.endm

/* \to = S(\from ^ the next byte at KEYS), at the extra cost of the load. Clobbers INDEX. */
.macro add_and_substitute_byte to, from
        ld      INDEX, KEYS+
        eor     INDEX, \from
        look_up \to
.endm

/* SubBytes and ShiftRows, MIXED to SHIFTED. Clobbers INDEX. */
.macro substitute
        each_byte FORWARD, substitute_byte SHIFTED(row, column - row), MIXED(row, column)
.endm

/* The same after AddRoundKey, with the next round key at KEYS. */
.macro add_key_and_substitute
        each_byte FORWARD, add_and_substitute_byte SHIFTED(row, column - row), MIXED(row, column)
.endm

/* With TABLE at the inverse S-box. The rows turn the other way, so the order is mirrored. */
.macro inverse_substitute
        each_byte FORWARD, substitute_byte SHIFTED(row, 1 - column + row), MIXED(row, 1 - column)
.endm

/* On two columns at once, as movw is. */
.macro eor_pair to, from
        eor     \to, \from
        eor     \to + 1, \from + 1
.endm

.macro xtime_pair pair
        xtime   \pair
        xtime   \pair + 1
.endm

/*
 * MixColumns or its inverse, on columns \first and \first + 1. Clobbers the temporaries.
 * With u = a0 + a1 and w = a2 + a3, a column a becomes b:
 *
 *     forward, 21 cycles        inverse, 27 cycles
 *     p  = 2 (a0 + a2)          p  = 2 (a0 + a2 + 2 (u + w))
 *     b0 = a1 + w + 2 u         b0 = a1 + w + 2 (u + p)          b1 = b0 + u + p
 *     b2 = a3 + u + 2 w         b2 = a3 + u + 2 (w + p)          b3 = b2 + w + p
 */
.macro mix_pair direction, first
.irp r, 0, 1, 2, 3
        .set    a\r, SHIFTED(\r, \first)
.endr
        movw    TEMP_A, a0
        eor_pair TEMP_A, a1 /* u */
        eor_pair a0, a2
        eor_pair a2, a3 /* w */
        movw    TEMP_B, a2
        eor_pair a1, TEMP_B
        eor_pair a3, TEMP_A
.if \direction == BACKWARD
        eor_pair TEMP_B, TEMP_A
        xtime_pair TEMP_B
        eor_pair a0, TEMP_B
.endif
        xtime_pair a0 /* p */
        eor_pair a2, a0 /* w + p */
        eor_pair a0, TEMP_A /* u + p */
.if \direction == BACKWARD
        movw    TEMP_A, a0
        movw    TEMP_B, a2
.endif
        finish_rows MIXED(0, \first), MIXED(1, \first), a1, TEMP_A
        finish_rows MIXED(2, \first), MIXED(3, \first), a3, TEMP_B
.endm

/* \even = \sum + 2 * \half, where \even is one of those two; then \odd += \even. Clobbers \half. */
.macro finish_rows even, odd, sum, half
        xtime_pair \half
        eor_pair \even, CHOOSE(\even == \sum, \half, \sum)
        eor_pair \odd, \even
.endm

/* SHIFTED to MIXED. */
.macro mix_columns direction
        mix_pair \direction, 0
        mix_pair \direction, 2
.endm

/* Goes to \label until KEYS reaches KEYS_END. A round is too long for a conditional branch. */
.macro next_round label
        cpse    KEYS_LOW, KEYS_END
        rjmp    \label
.endm

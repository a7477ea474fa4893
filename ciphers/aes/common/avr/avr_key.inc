/*
 * The key schedule, which serves both directions. The newest round key and the round constant stay
 * in r0, r1 and r11 to r25, of which only seven have to be saved.
 */
#define KEY(row, column) CHOOSE(4 * (row) + (column) < 2, column, 9 + 4 * (row) + (column))
#define ROUND_CONSTANT r25

.macro store_round_key
        each_byte FORWARD, st KEYS+, KEY(row, column)
.endm

/* Clobbers INDEX. */
.macro next_round_key
        eor     KEY(0, 0), ROUND_CONSTANT
.irp r, 0, 1, 2, 3
        substitute_byte INDEX, KEY((\r + 1) & 3, 3)
        eor     KEY(\r, 0), INDEX
.endr
.irp c, 1, 2, 3
.irp r, 0, 1, 2, 3
        eor     KEY(\r, \c), KEY(\r, \c - 1)
.endr
.endr
        store_round_key
.endm

function avr_set_key
.irp saved, 11, 12, 13, 14, 15, 16, 17
        push    \saved
.endr
        movw    KEYS_LOW, r24
        movw    INDEX, r22
        each_text_byte ld KEY(row, column), Z+
        store_round_key
        ldi     TABLE, hi8(sbox)

        /* Two loops, since the constant needs reducing only once, and can then count the rounds. */
        ldi     ROUND_CONSTANT, 1
.Lkeys_1_to_8:
        next_round_key
        lsl     ROUND_CONSTANT
        brcc    .Lkeys_1_to_8

        ldi     ROUND_CONSTANT, XTIME(0x80)
.Lkeys_9_and_10:
        next_round_key
        lsl     ROUND_CONSTANT
        cpi     ROUND_CONSTANT, XTIME(0x80) << 2
        brne    .Lkeys_9_and_10

.irp saved, 17, 16, 15, 14, 13, 12, 11
        pop     \saved
.endr
        clr     r1
        ret

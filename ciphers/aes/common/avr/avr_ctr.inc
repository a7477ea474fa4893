/*
 * Counter mode, with the counter-mode caching of Bernstein and Schwabe.
 *
 * For 256 blocks only the counter's lowest byte changes. It reaches one column in round 1, and each
 * byte of that column reaches one column in round 2. The cache holds those five columns as they
 * would be if the five S-boxes that vary gave zero. A block adds their share, and so has 5 lookups
 * and 5 doublings in place of two rounds. The cache is in the state, so short calls gain as well.
 */

/* Where that byte is, as in counter.h. ShiftRows takes either place to column 0. */
#if AES_ESTREAM_COUNTER
#define COUNT_ROW 0
#define COUNT_COLUMN 0
#define COUNTER_BYTES 4
#else
#define COUNT_ROW 3
#define COUNT_COLUMN 3
#define COUNTER_BYTES 16
#endif
#define COUNT_OFFSET (4 * COUNT_COLUMN + COUNT_ROW)

#define ZERO_PREIMAGE 0x52 /* S(0x52) = 0 */

/* Puts twice the byte in \pair into the next register. */
.macro double pair
        mov     \pair + 1, \pair
        xtime   \pair + 1
.endm

/*
 * \to = S(the next cached byte + what MixColumns brings to \to_row from a byte in \from_row).
 * \pair holds that byte and its double. Clobbers INDEX.
 */
.macro add_share_and_substitute to, to_row, pair, from_row
        .set    distance, (\from_row - \to_row) & 3 /* the factor is 2, 3, 1, 1 */
        ld      INDEX, KEYS+
.if distance != 0
        eor     INDEX, \pair
.endif
.if distance < 2
        eor     INDEX, \pair + 1
.endif
        look_up \to
.endm

/* From the cache at KEYS to round 3's SHIFTED block. Clobbers INDEX and the temporaries. */
.macro cached_rounds
        ld      TEMP_A, KEYS+
        add_and_substitute_byte TEMP_A, TEMP_A
        double  TEMP_A
.irp source, 0, 1, 2, 3
        add_share_and_substitute TEMP_B, \source, TEMP_A, COUNT_ROW
        double  TEMP_B
.irp r, 0, 1, 2, 3
        add_share_and_substitute SHIFTED(\r, -\source - \r), \r, TEMP_B, \source
.endr
.endr
.endm

/* Points Z at offset \to of the state, given that KEYS is at \keys. */
.macro point_z keys, to
        movw    INDEX, KEYS_LOW
        seek    INDEX, TABLE, \keys, \to
.endm

/* Caches \byte, and takes it out of the next round. Z is at the cache. Clobbers KEYS_END. */
.macro set_aside byte, offset
        std     Z + \offset, \byte
        ldi     KEYS_END, ZERO_PREIMAGE
        mov     \byte, KEYS_END
.endm

/* One round, MIXED to MIXED, with the next round key at KEYS. Clobbers Z. */
whole_round:
        ldi     TABLE, hi8(sbox)
        substitute
        mix_columns FORWARD
add_round_key:
        each_byte FORWARD, add_from MIXED(row, column), KEYS+
        ret

/*
 * Fills the cache but for CACHED_COUNT, and takes KEYS from the start of the state to the cache.
 * Clobbers the block, the temporaries, KEYS_END and Z.
 */
fill_cache:
        point_z 0, COUNTER
        each_text_byte ld MIXED(row, column), Z+
        clr     MIXED(COUNT_ROW, COUNT_COLUMN)
        rcall   add_round_key
        point_z ROUND_KEY(1), CACHE
        set_aside MIXED(COUNT_ROW, COUNT_COLUMN), CACHED_KEY

        rcall   whole_round
        point_z ROUND_KEY(2), CACHE
.irp r, 0, 1, 2, 3
        set_aside MIXED(\r, 0), CACHED_ROUND1(\r)
.endr

        rcall   whole_round
        point_z ROUND_KEY(3), CACHE
        each_text_byte std Z + CACHED_ROUND2(-column & 3) + row, MIXED(row, column)
        movw    KEYS_LOW, INDEX
        ret

function avr_set_iv
        enter
        movw    IN_LOW, OUT /* the IV is the second argument */
        point_z 0, CACHE
        ldd     TEMP_A, IN + COUNT_OFFSET
        st      Z, TEMP_A
        adiw    INDEX, COUNTER - CACHE
        ldi     LEFT, AES_BLOCK
.Lcopy_iv:
        ld      TEMP_A, IN+
        st      Z+, TEMP_A
        dec     LEFT
        brne    .Lcopy_iv
        rcall   fill_cache
        rjmp    .Lleave

/* Xors the next byte of text with \keystream, and stores that at Z. Clobbers \keystream, TEMP_A. */
.macro output keystream
        add_from \keystream, IN+, TEMP_A
        st      Z+, \keystream
.endm

/*
 * Between blocks KEYS is at the cache, which is where the last round key ends. The cache is always
 * ready for the next block: set_iv fills it, and so does the block that carries out of the count.
 */
function avr_process
        enter
        seek_keys 0, CACHE
.Lstart:
        mov     KEYS_END, KEYS_LOW
        subi    KEYS_END, CACHE - ROUND_KEY(AES_ROUNDS)
        rjmp    .Lnext_block

.Lblock:
        ldi     TABLE, hi8(sbox)
        cached_rounds
        seek_keys CACHE + CACHE_BYTES, ROUND_KEY(3)
.Lround:
        mix_columns FORWARD
        add_key_and_substitute
        next_round .Lround
        each_byte FORWARD, add_from SHIFTED(row, column), KEYS+

        movw    INDEX, OUT
        sbiw    LEFT, AES_BLOCK
        brcc    .Lwhole_block

        /* A partial block ends the stream, so its keystream can take the place of the cache. */
        each_text_byte st KEYS+, SHIFTED(row, column)
        sbiw    KEYS_LOW, AES_BLOCK
        subi    LEFT, -AES_BLOCK
.Lpartial_block:
        ld      TEMP_B, KEYS+
        output  TEMP_B
        dec     LEFT
        brne    .Lpartial_block
        rjmp    .Lleave

.Lwhole_block:
        each_text_byte output SHIFTED(row, column)
        movw    OUT, INDEX
        ld      TEMP_A, KEYS
        inc     TEMP_A
        st      KEYS, TEMP_A
        breq    .Lcarry
.Lnext_block:
        sbiw    LEFT, 0
        breq    .Lleave
        rjmp    .Lblock
.Lleave:
        leave

        /* The counter is public, so the branches on a carry leak nothing. */
.Lcarry:
        point_z CACHE, COUNTER + COUNT_OFFSET
        ldi     TEMP_B, COUNTER_BYTES - 1
.Lcarry_byte:
#if AES_ESTREAM_COUNTER
        adiw    INDEX, 1
#else
        sbiw    INDEX, 1
#endif
        ld      TEMP_A, Z
        inc     TEMP_A
        st      Z, TEMP_A
        brne    .Lcarried
        dec     TEMP_B
        brne    .Lcarry_byte
.Lcarried:
        seek_keys CACHE, 0
        rcall   fill_cache
        rjmp    .Lstart

/*
 * ECB in both directions. Decryption is the plain inverse cipher, in which AddRoundKey comes after
 * the lookups and cannot build their addresses. The equivalent inverse cipher would save those 16
 * cycles a round, but would need a second, slower key schedule.
 */

/* Stores the SHIFTED block. Clobbers INDEX and TABLE. */
.macro store_block
        movw    INDEX, OUT
        each_text_byte st Z+, SHIFTED(row, column)
        movw    OUT, INDEX
.endm

/* Counts a block off LEFT and goes to \label, unless none was left. */
.macro next_block label
        sbiw    LEFT, 1
        brcs    .Lnone_left\@
        rjmp    \label
.Lnone_left\@:
.endm

/* The T flag holds the direction, so that both share the 72 bytes that save and restore. */
function avr_decrypt
        set
        rjmp    .Lenter
function avr_encrypt
        clt
.Lenter:
        enter
        mov     KEYS_END, KEYS_LOW
        brtc    .Lencrypt
        rjmp    .Lnext_decryption
.Lencrypt:
        subi    KEYS_END, lo8(-ROUND_KEY(AES_ROUNDS))
        rjmp    .Lnext_encryption

.Lencrypt_block:
        each_text_byte ld MIXED(row, column), IN+
        ldi     TABLE, hi8(sbox)
        rjmp    .Lfirst_round
.Lround:
        mix_columns FORWARD
.Lfirst_round:
        add_key_and_substitute
        next_round .Lround
        each_byte FORWARD, add_from SHIFTED(row, column), KEYS+
        store_block
        seek_keys SCHEDULE_BYTES, 0
.Lnext_encryption:
        next_block .Lencrypt_block
        rjmp    .Lleave

.Ldecrypt_block:
        each_text_byte ld MIXED(row, column), IN+
        ldi     TABLE, hi8(inverse_sbox)
        seek_keys 0, SCHEDULE_BYTES
        each_byte BACKWARD, add_from MIXED(row, column), -KEYS
        rjmp    .Lfirst_inverse_round
.Linverse_round:
        mix_columns BACKWARD
.Lfirst_inverse_round:
        inverse_substitute
        each_byte BACKWARD, add_from SHIFTED(row, column), -KEYS
        next_round .Linverse_round
        store_block
.Lnext_decryption:
        next_block .Ldecrypt_block
.Lleave:
        leave

# Counter mode on pcons, in both forms. The state has the round keys, and then the counter.
#
# The program supplies `prepare_to_encrypt`, and `encrypt_block rs`, which encrypts rs into r1.
# They must leave r21 to r25 alone.

.set COUNTER, ROUND_KEY_BYTES
.state_bytes COUNTER + 16

.reg counter, r21
.reg text, r22
.reg whole_blocks, r23

.if AES_ESTREAM_COUNTER
    # The counter is held with its first word reversed and moved to the right end, and that word
    # alone is added to. The permutation is its own inverse.
    .reg turned, r24
    turning: .byte 0, 1, 2, 3, 11, 10, 9, 8, 7, 6, 5, 4, 12, 13, 14, 15
    .reg one, r25                       # an immediate would go to every word

    .macro next_keystream
        byte_perm r1, counter, turned
        encrypt_block r1
        add.w counter, counter, one
    .endm
.else
    .macro next_keystream
        encrypt_block counter
        add counter, counter, 1
    .endm
.endif

set_iv:
    load counter, [iv]
    .if AES_ESTREAM_COUNTER
        load turned, [turning]
        byte_perm counter, counter, turned
    .endif
    store counter, [state + COUNTER]
    ret

process:
    prepare_to_encrypt
    load counter, [state + COUNTER]
    .if AES_ESTREAM_COUNTER
        load turned, [turning]
        mov one, 1
    .endif
    shr whole_blocks, length, 4
    beq whole_blocks, 0, tail
next_block:
    next_keystream
    load  text, [in]+
    xor   text, text, r1
    store text, [out]+
    loop  whole_blocks, next_block
    store counter, [state + COUNTER]
tail:
    and length, length, 15
    beq length, 0, processed
    next_keystream
next_byte:
    rotl    r1, r1, 8
    load.b  text, [in]+
    xor     text, text, r1
    store.b text, [out]+
    loop    length, next_byte
processed:
    ret

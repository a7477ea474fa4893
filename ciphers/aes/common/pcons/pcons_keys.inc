# The AES-128 key schedule on pcons. The state begins with the 11 round keys.

.set ROUND_KEY_BYTES, 11 * 16

# The round keys into r10 to r20, where Figure 3 has them.
.macro load_round_keys
    .rept 11, i
        load r(10 + \i), [state + 16 * \i]
    .endr
.endm

# The round keys of `key` into r10 to r20. Clobbers r1.
# The program supplies `sub_rot_word rd, rs`: SubWord(RotWord(last word of rs)), in every word.
.macro expand_key
    load r10, [key]
    .set rcon, 1
    .rept 10, i
        .reg before, r(10 + \i)
        .reg after, r(11 + \i)
        shr   r1, before, 32            # each word, xor all the words to its left
        xor   after, before, r1
        shr   r1, after, 64
        xor   after, after, r1
        sub_rot_word r1, before
        xor.w r1, r1, rcon << 24
        xor   after, after, r1
        .set rcon, rcon << 1 ^ (rcon >> 7) * 0x11b
    .endr
.endm

.macro store_round_keys
    .rept 11, i
        store r(10 + \i), [state + 16 * \i]
    .endr
.endm

/*
 * AES-128 for 8-bit AVRs, after Osvik, Bos, Stefan and Canright: the block stays in 16 registers,
 * and the only tables are the S-boxes. The including file sets SBOX_IN_RAM to 1 or 0.
 *
 * With the S-box in RAM, a round of encryption takes 164 cycles and 3 for the loop:
 * - 80 for AddRoundKey, SubBytes and ShiftRows. The key is added in the pointer to the S-box, so
 *   no byte has to be copied there.
 * - 84 for MixColumns. A column takes 11 xors, 3 doublings and half of two copies: 21 cycles where
 *   the paper has 26. The inverse takes 27, where the paper has 42.
 *
 * No cycle count depends on the key or the text: these cores have no cache, and the one branch on
 * secret data, in xtime, takes as long either way. Nothing here hides them from power analysis.
 */
#include "avr_state.h"
#include "sbox_values.h"

#include "avr_round.inc"

        .text
#include "avr_key.inc"
#ifdef AES_ESTREAM_COUNTER
#include "avr_ctr.inc"
#else
#include "avr_ecb.inc"
#endif

#if SBOX_IN_RAM
        .data
        .global __do_copy_data /* links the start-up code that fills .data */
#else
        .section .progmem.data, "a", @progbits
#endif

/* Aligned, so that a byte is the low half of its entry's address. That may cost 255 in padding. */
#define ENTRY(value) value
        .balign 256
sbox:
        .byte   SBOX_VALUES(ENTRY)
#ifndef AES_ESTREAM_COUNTER
inverse_sbox:
        .byte   INVERSE_SBOX_VALUES(ENTRY)
#endif

/*
 * The steps of a round on x86, each with and without the techniques that x86_run.h lists.
 *
 * Columns are taken apart in A to D, the only registers with a second byte. The including file
 * names a register INDEX, and in 64-bit mode TABLES. The symbol `round` counts the rounds.
 */
#include "aes.h"
#include "x86_run.h"

#ifdef __i386__
#define STACK %esp
#define SAVED ebx, ebp, esi, edi
#define RESTORED edi, esi, ebp, ebx
#define ADD_POINTER addl
#define TABLE_ENTRY(offset, index, scale) x86_tables + offset(, index, scale)
#else
#define STACK %rsp
#define SAVED rbx, rbp, r12, r13, r14, r15
#define RESTORED r15, r14, r13, r12, rbp, rbx
#define ADD_POINTER addq
#define TABLE_ENTRY(offset, index, scale) 0 + offset(TABLES, index, scale)
#endif

/* The rounds take every register, so the frame starts with a copy of *run and the two pointers. */
#define RUN(field) RUN_##field(STACK)
#define OUT RUN_SIZE(STACK)
#define IN RUN_SIZE + 8(STACK)
        .set    SHARED_FRAME, RUN_SIZE + 16

/* \name is the 32-bit register, and \name_WIDE is the same in an address. */
.macro name_register name, word, wide
        .set    \name, \word
#ifdef __i386__
        .set    \name\()_WIDE, \word
#else
        .set    \name\()_WIDE, \wide
#endif
.endm

.macro name_column name, letter
        name_register \name, %e\letter\()x, %r\letter\()x
        .set    \name\()_LOW, %\letter\()l
        .set    \name\()_SECOND, %\letter\()h
.endm

        name_column A, a
        name_column B, b
        name_column C, c
        name_column D, d

/*
 * \index = the index for row \row of column \x. This uses \x up, so the rows must come in order,
 * and row 3 must have \x as its \index.
 */
.macro extract x, row, index
#if defined(BYTE_EXTRACTION)
        movzbl  \x\()_SLOT + \row(STACK), \index
#elif HAS(SCALED_INDEX)
.if HAS(SECOND_BYTE) && \row == 1
        movzbl  \x\()_SECOND, \index
.else
.if HAS(SECOND_BYTE) && \row == 2
        shr     $16, \x
.elseif \row > 0
        shr     $8, \x
.endif
.if \row < 3
        movzbl  \x\()_LOW, \index
.endif
.endif
#else
.if \row == 0
        lea     (, \x\()_WIDE, 1 << ENTRY_SHIFT), \index
.else
.if \row < 3
        mov     \x, \index /* a shift has only two operands */
.endif
        shr     $8 * \row - ENTRY_SHIFT, \index
.endif
        and     $0xff << ENTRY_SHIFT, \index
#endif
.endm

#if HAS(SCALED_INDEX)
#define ROUND_ENTRY(offset, index) TABLE_ENTRY(offset, index, 1 << ENTRY_SHIFT)
#else
#define ROUND_ENTRY(offset, index) TABLE_ENTRY(offset, index, 1)
#endif
#define MASKED_ENTRY(row, index) TABLE_ENTRY(LAST_ROUND_OFFSET + 3 - row, index, 8)

/* \to = or ^= the entry at \index, as \op is mov or xor. Only mov works before masked tables. */
.macro apply_entry op, row, index, to
.if round < AES_ROUNDS
        \op     ROUND_ENTRY(ROW_OFFSET(\row), \index\()_WIDE), \to
.elseif HAS(MASKED_TABLES)
        \op     MASKED_ENTRY(\row, \index\()_WIDE), \to
.elseif HAS(TWO_BYTE_LOADS) && \row == 1
        movzwl  MASKED_ENTRY(1, \index\()_WIDE), \to
.elseif HAS(BYTE_LOADS) && \row == 0
        movzbl  ROUND_ENTRY(1, \index\()_WIDE), \to
.else /* the table for the opposite row has the plain S-box in this one */
        mov     ROUND_ENTRY(ROW_OFFSET(\row ^ 2), \index\()_WIDE), \to
        and     $0xff << (8 * \row), \to
.endif
.endm

/* \to ^= the entry at \index. Clobbers \index. */
.macro add_entry row, index, to
#if HAS(LOAD_XOR)
        apply_entry xor, \row, \index, \to
#else
        apply_entry mov, \row, \index, \index
        xor     \index, \to
#endif
.endm

/* \to ^= the word at \address. Clobbers \spare. */
.macro add_word to, spare, address:vararg
#if HAS(LOAD_XOR)
        xor     \address, \to
#else
        mov     \address, \spare
        xor     \spare, \to
#endif
.endm

/* \to ^= the entry for row \row of \x, or with an \op of mov, \to = that. Clobbers \index. */
.macro look_up x, row, to, index=INDEX, op=xor
        extract \x, \row, \index
.ifc \op, mov
        apply_entry mov, \row, \index, \to
.else
        add_entry \row, \index, \to
.endif
.endm

/* Looks up all of \x, row r for \to_r. Clobbers \x and INDEX. */
.macro spread x, to_0, to_1, to_2, to_3, op=xor
        look_up \x, 0, \to_0, INDEX, \op
        look_up \x, 1, \to_1, INDEX, \op
        look_up \x, 2, \to_2, INDEX, \op
        look_up \x, 3, \to_3, \x, \op
.endm

.macro load_words from, base, registers:vararg
        .set    place, \from
.irp register, \registers
        mov     place(\base), \register
        .set    place, place + 4
.endr
.endm

/* \to = column 0 after round 1, for the block \ahead after the next. Clobbers INDEX. */
.macro cached_round_1 to, ahead=0
        mov     RUN(BYTE), INDEX
.if \ahead
        add     $\ahead, INDEX
.endif
        xor     RUN(KEY_BYTE), INDEX
        mov     RUN(ROUND1), \to
        add_entry (3 - 3 * AES_ESTREAM_COUNTER), INDEX, \to
.endm

/* Xors the text at \offset into \columns, and stores them. Clobbers \source, \target and INDEX. */
.macro output source, target, offset, columns:vararg
        mov     IN, \source\()_WIDE
        mov     OUT, \target\()_WIDE
        .set    place, \offset
.irp column, \columns
        add_word \column, INDEX, place(\source\()_WIDE)
        mov     \column, place(\target\()_WIDE)
        .set    place, place + 4
.endr
.endm

.macro move_on blocks
#if HAS(COUNTER_CACHING)
        addl    $\blocks, RUN(BYTE)
#else
        addl    $\blocks, RUN(COUNTER)
#endif
        ADD_POINTER $AES_BLOCK * \blocks, IN
        ADD_POINTER $AES_BLOCK * \blocks, OUT
.endm

/* Copies \bytes to the frame, in pieces no wider than those that C has just stored. Clobbers A. */
.macro copy_to_frame to, from, base, bytes
        .set    place, 0
.rept (\bytes) / 4
        mov     \from + place(\base), A
        mov     A, \to + place(STACK)
        .set    place, place + 4
.endr
.endm

/* The main loop of the tuned code, from a macro that encrypts one or two blocks. */
.macro two_blocks_at_a_time encrypt
        testl   $1, RUN(BLOCKS)
        jz      .Lpairs
        \encrypt 1
        move_on 1
        decl    RUN(BLOCKS)
        jz      .Ldone

        .p2align 4
.Lpairs:
        \encrypt 2
        move_on 2
        subl    $2, RUN(BLOCKS)
        jnz     .Lpairs
.Ldone:
.endm

/* Opens x86_encrypt_run: fills the shared part of a frame of \size bytes, and sets \keys. */
.macro enter_run size, keys
        .text
        .globl  x86_encrypt_run
        .type   x86_encrypt_run, @function
        .p2align 6
x86_encrypt_run:
.irp register, SAVED
        push    %\register
.endr
        sub     $\size, STACK
#ifdef __i386__
        .set    arguments, \size + 4 * 4 + 4 /* above the saved registers and the return address */
        load_words arguments, STACK, \keys, %esi, %edi, %ebx
        mov     %esi, OUT
        mov     %edi, IN
        copy_to_frame 0, 0, %ebx, RUN_SIZE
#else
        mov     %rdi, \keys
        mov     %rsi, OUT
        mov     %rdx, IN
        copy_to_frame 0, 0, %rcx, RUN_SIZE
        lea     x86_tables(%rip), TABLES
#endif
.endm

.macro leave_run size
        add     $\size, STACK
.irp register, RESTORED
        pop     %\register
.endr
        ret
        .size   x86_encrypt_run, . - x86_encrypt_run
        .section .note.GNU-stack, "", @progbits
.endm

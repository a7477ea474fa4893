/*
 * Register windows for a SPARC guest. Unicorn starts it with none to spare, and cannot return from
 * the trap that follows. So instructions are fetched from a copy of the program without `save`,
 * `restore` and `return`, and the windows are moved here.
 *
 * A hook on an instruction in a delay slot would lose the jump's target. So a `save` or `restore`
 * becomes an instruction that only ends its block, and is carried out as the next block starts.
 */
#ifndef SPARC_WINDOWS_H
#define SPARC_WINDOWS_H

#include "guest.h"

enum { FLUSHW = 0x2b, JMPL = 0x38, RETURN = 0x39, SAVE = 0x3c, RESTORE = 0x3d };
enum { MAX_WINDOWS = 10000, STACK_BIAS = 2047 };

static const uint8_t ends_block[] = {0x8d, 0x80, 0x20, 0x04}; /* wr %g0, 4, %fprs */

/* Returns the op3 field of an arithmetic instruction, and 0 for any other. */
static unsigned sparc_operation(uint64_t word)
{
    return word >> 30 == 2 ? word >> 19 & 63 : 0;
}

/* Returns Unicorn's name for the register in the low five bits of `field`. */
static int sparc_register(uint64_t field)
{
    static const int banks[] = {UC_SPARC_REG_G0, UC_SPARC_REG_O0, UC_SPARC_REG_L0, UC_SPARC_REG_I0};
    return banks[field / 8 % 4] + (int)(field % 8);
}

static uint64_t sparc_read(uint64_t field)
{
    uint64_t value = 0;
    if (field % 32 != 0)
        check(uc_reg_read(guest.engine, sparc_register(field), &value));
    return value;
}

static void sparc_move_window(int move)
{
    static uint64_t file[16 * MAX_WINDOWS]; /* a window's outs, 8 to 15, are the next one's ins */
    static int depth = MAX_WINDOWS - 2;

    for (int n = 8; n < 32; n++)
        file[16 * depth + n - 8] = sparc_read((uint64_t)n);
    depth += move;
    if (depth < 0 || depth > MAX_WINDOWS - 2)
        stop("ran out of register windows under the tracer");
    for (int n = 8; n < 32; n++)
        check(uc_reg_write(guest.engine, sparc_register((uint64_t)n), &file[16 * depth + n - 8]));
}

static void sparc_start_block(uc_engine *engine, uint64_t address, uint32_t bytes, void *data)
{
    static uint64_t last; /* the instruction that ended the block before */
    const unsigned operation = sparc_operation(last);

    (void)data;
    if (operation == SAVE || operation == RESTORE) {
        const uint64_t immediate = (last & 0xfff) - (last & 0x1000);
        const uint64_t sum =
            sparc_read(last >> 14) + (last & 0x2000 ? immediate : sparc_read(last));
        sparc_move_window(operation == SAVE ? -1 : 1);
        check(uc_reg_write(engine, sparc_register(last >> 25), &sum));
    }
    last = guest_number(guest_bytes(address + bytes - 4, 4), 4);
}

static void sparc_return(uc_engine *engine, uint64_t address, uint32_t bytes, void *data)
{
    (void)engine, (void)address, (void)bytes, (void)data;
    sparc_move_window(1);
}

static bool sparc_find_page(uc_engine *engine, uint64_t address, uc_mem_type type,
                            uc_tlb_entry *page, void *data)
{
    (void)engine, (void)data;
    *page = type == UC_MEM_FETCH ? (uc_tlb_entry){address + GUEST_BYTES, UC_PROT_EXEC}
                                 : (uc_tlb_entry){address, UC_PROT_READ | UC_PROT_WRITE};
    return true;
}

static void sparc_add_windows(void)
{
    static _Alignas(4096) uint8_t copy[GUEST_BYTES];
    const uint64_t sp = sparc_read(14) - STACK_BIAS;

    memcpy(copy, guest.memory, guest.program_bytes);
    for (uint64_t at = 0; at < guest.program_bytes; at += 4) {
        const uint64_t word = guest_number(copy + at, 4);
        const unsigned operation = sparc_operation(word);
        if (operation == SAVE || operation == RESTORE || operation == FLUSHW) {
            memcpy(copy + at, ends_block, 4);
        } else if (operation == RETURN && (word >> 14 & 31) == 31) {
            copy[at + 1] = (JMPL << 3 & 0xff) | 3; /* by then %i7 is %o7 */
            guest_hook(UC_HOOK_CODE, (void *)sparc_return, guest.base + at);
        }
    }
    check(uc_mem_map_ptr(guest.engine, guest.base + GUEST_BYTES, GUEST_BYTES, UC_PROT_ALL, copy));
    guest_hook(UC_HOOK_TLB_FILL, (void *)sparc_find_page, EVERYWHERE);
    guest_hook(UC_HOOK_BLOCK, (void *)sparc_start_block, EVERYWHERE);
    check(uc_reg_write(guest.engine, UC_SPARC_REG_SP, &sp));
}

#endif

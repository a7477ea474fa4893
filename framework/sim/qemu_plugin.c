/*
 * A QEMU plug-in that traces the implementation's calls. Its options are numbers:
 *
 *   enter, leave   the addresses of call_enter and call_leave
 *   tally          a descriptor for the trace: a record for each block of instructions that runs
 *                  between the two, and a record of zeros after each call
 *   addresses      1 to trace loads and stores too, each as a record of no bytes. The first access
 *                  of an instruction is marked LOAD or STORE.
 *   aligned        1 to fail an unaligned access. QEMU lets it succeed, but an ARMv4 chip loads a
 *                  rotated word.
 */
#include <stdlib.h>
#include <string.h>

#include "qemu_api.h"
#include "verdict.h"

#ifndef API_VERSION
#define API_VERSION 1
#endif
int qemu_plugin_version = API_VERSION;

struct record {
    uint64_t address;
    uint32_t bytes, instructions;
};

struct block {
    struct record record;
    uint64_t straddler; /* its last instruction, if that may cross into the next page; or 0 */
};

enum { PAGE = 4096, LONGEST_INSTRUCTION = 15 };
enum { LOAD = 1 << 29, STORE = 1 << 30 };

static uint64_t enter, leave, addresses, aligned;
static FILE *tally;
static int inside;
static uintptr_t last_accessor; /* the instruction of this block that made the last access */

static void put(const struct record *record)
{
    if (fwrite(record, sizeof *record, 1, tally) != 1)
        stop("could not be traced");
}

static void executed(unsigned cpu, void *data)
{
    static uint64_t straddler;
    const struct block *block = data;
    struct record record = block->record;

    (void)cpu;
    last_accessor = 0;
    /* On x86, QEMU leaves such an instruction for the next block, but has listed it in both. */
    record.instructions -= record.address == straddler;
    straddler = block->straddler;

    if (record.address == leave) {
        inside = 0;
        put(&(struct record){0});
        (void)fflush(tally);
    } else if (inside || record.address == enter) {
        inside = 1;
        put(&record);
    }
}

static void accessed(unsigned cpu, uint32_t access, uint64_t address, void *instruction)
{
    (void)cpu;
    if (inside && addresses) {
        const uint32_t mark = qemu_plugin_mem_is_store(access) ? STORE : LOAD;
        put(&(struct record){address, 0, (uintptr_t)instruction == last_accessor ? 0 : mark});
        last_accessor = (uintptr_t)instruction;
    }
    if (address % 4 == 0 || !aligned)
        return;
    const unsigned bytes = 1U << qemu_plugin_mem_size_shift(access);
    if (address & (bytes - 1))
        stop("made an unaligned %u-byte access (at %p)", bytes, instruction);
}

static void translated(uint64_t plugin, struct qemu_block *block)
{
    struct block *ours = calloc(1, sizeof *ours); /* lives as long as the translation */

    (void)plugin;
    if (!ours)
        stop("could not be traced");
    struct record *record = &ours->record;
    *record = (struct record){qemu_plugin_tb_vaddr(block), 0, qemu_plugin_tb_n_insns(block)};
    for (size_t i = 0; i < record->instructions; i++) {
        struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(block, i);
        record->bytes += qemu_plugin_insn_size(instruction);
        const uint64_t address = qemu_plugin_insn_vaddr(instruction);
        void *place = (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
        ours->straddler = i > 0 && PAGE - address % PAGE < LONGEST_INSTRUCTION ? address : 0;
        if (aligned || addresses)
            qemu_plugin_register_vcpu_mem_cb(instruction, accessed, QEMU_NO_REGISTERS,
                                             QEMU_LOADS_AND_STORES, place);
    }
    if (tally)
        qemu_plugin_register_vcpu_tb_exec_cb(block, executed, QEMU_NO_REGISTERS, ours);
} /* NOLINT(clang-analyzer-unix.Malloc) */

static uint64_t option(char **options, int count, const char *prefix)
{
    for (int i = 0; i < count; i++)
        if (strncmp(options[i], prefix, strlen(prefix)) == 0)
            return strtoull(options[i] + strlen(prefix), NULL, 0);
    return 0;
}

int qemu_plugin_install(uint64_t plugin, const void *about, int count, char **options)
{
    const int descriptor = (int)option(options, count, "tally=");

    (void)about;
    enter = option(options, count, "enter=");
    leave = option(options, count, "leave=");
    addresses = option(options, count, "addresses=");
    aligned = option(options, count, "aligned=");
    tally = descriptor > 0 ? fdopen(descriptor, "w") : NULL;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, translated);
    return 0;
}

/*
 * Runs a case of the tests as one call on the model, and prints a line of JSON for each block that
 * is scheduled, each quad that is shown, and the total. Link with --wrap=spu_schedule.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../../framework/sim/machine.h"
#include "../../../framework/sim/spe/schedule.h"

#define NAME(name, cost) #name,
static const char *const names[] = {SPU_OPERATIONS(NAME)};

extern void (*const cases[])(void);
struct spu_cost __real_spu_schedule(struct spu_instruction *block, int length);

struct spu_cost __wrap_spu_schedule(struct spu_instruction *block, int length)
{
    const struct spu_cost cost = __real_spu_schedule(block, length);

    printf("[\"block\", [%d, %d, [", cost.cycles, cost.kernel_cycles);
    for (int i = 0; i < length; i++) {
        printf("%s[\"%s\", %d, %d, [", i ? "," : "", names[block[i].operation], block[i].cycle,
               block[i].transposition);
        for (int k = 0; k < block[i].operands; k++)
            printf("%s%d", k ? "," : "", block[i].operand[k]);
        printf("]]");
    }
    printf("]]]\n");
    return cost;
}

void show_bytes(const uint8_t *bytes)
{
    printf("[\"quad\", \"");
    for (int i = 0; i < 16; i++)
        printf("%02x", bytes[i]);
    printf("\"]\n");
}

int main(int count, char **words)
{
    if (count != 2)
        return 2;
    machine_begin(1);
    cases[strtol(words[1], NULL, 10)]();
    const struct machine_cost cost = machine_end();
    printf("[\"cost\", [%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 "]]\n", cost.cycles,
           cost.kernel_cycles, cost.instructions, cost.trace);
    return 0;
}

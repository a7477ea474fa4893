/* Runs a program's `process` on standard input. Writes its cost, and then its output. */
#include <stdio.h>

#include "../../../framework/sim/machine.h"
#include "../../../framework/sim/pcons/pcons.h"

int main(void)
{
    static uint8_t state[1024], in[4096], out[4096];
    const size_t length = fread(in, 1, sizeof in, stdin);

    machine_begin(1);
    pcons_process(state, out, in, length);
    const struct machine_cost cost = machine_end();
    return fwrite(&cost, sizeof cost, 1, stdout) != 1 || fwrite(out, 1, length, stdout) != length;
}

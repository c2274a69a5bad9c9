/* Every memory form of the opcodes 0F 0D and 0F 18 to 0F 1F is a hint. A processor that has no use for one skips it,
 * whatever its prefix, its ModRM reg field and its address, and cpuid has no say in that. */
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "check.h"

static sigjmp_buf recover;

static void on_signal(int signal) { siglongjmp(recover, signal); }

static void try_hint(unsigned char* code, int prefix, int opcode, int field) {
    static char line[64];
    memcpy(code, (unsigned char[]){prefix, 0x0f, opcode, field << 3 | 7, 0xc3}, 5); /* hint [rdi]; ret */
    const int signal = sigsetjmp(recover, 1);
    CHECK(!signal, "%02x 0f %02x /%d raised signal %d", prefix, opcode, field, signal);
    if (signal) return;
    ((void (*)(void*))code)(line);
    ((void (*)(void*))code)(NULL);
}

int main(void) {
    static const unsigned char prefixes[] = {0x90, 0x48, 0x66, 0xf2, 0xf3}; /* The first is a nop. */
    static const unsigned char opcodes[] = {0x0d, 0x18, 0x19, 0x1a, 0x1b, 0x1c, 0x1d, 0x1e, 0x1f};
    unsigned char* code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGILL, on_signal);
    signal(SIGSEGV, on_signal);
    for (size_t p = 0; p < sizeof prefixes; p++)
        for (size_t o = 0; o < sizeof opcodes; o++)
            for (int field = 0; field < 8; field++, code += 8) try_hint(code, prefixes[p], opcodes[o], field);
    return verdict();
}

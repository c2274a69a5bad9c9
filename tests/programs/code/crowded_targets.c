// Indirect calls to functions whose addresses all hash alike, while some of them change.
#include "check.h"
#include "generated_code.h"

enum { MOST = 80, SPACING = 1 << 16 };

int main(void) {
    char* area = map_anonymous((MOST + 1) * SPACING, RWX);
    char* functions[MOST];
    int values[MOST];
    for (int i = 0; i < MOST; i++) {
        const uintptr_t base = ((uintptr_t)area + (i + 1) * SPACING) & -SPACING;
        // Instructions must be aligned, so there are four hashes in all.
        functions[i] = (char*)(base + (base / SPACING % SPACING & -4));
        emit_function(functions[i], values[i] = i);
        flush_function(functions[i]);
    }
    for (int round = 0; round < 200; round++) {
        const int count = 1 + round % MOST, changed = round * 7 % MOST;
        for (int i = 0; i < 30 * count; i++) EXPECT_EQUAL(call_function(functions[i % count]), values[i % count]);
        emit_function(functions[changed], values[changed] = 100 + round);
        flush_function(functions[changed]);
    }
    return verdict();
}

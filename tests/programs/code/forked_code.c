/* After a fork, parent and child each go on to run code that the other does not, at the same addresses and at once. */
#include "check.h"
#include "generated_code.h"

enum { FUNCTIONS = 256, ROUNDS = 20, CHILDREN = 3 };

static char* code;

static void rewrite_and_call(unsigned first_value) {
    for (int round = 0; round < ROUNDS; round++) {
        mprotect(code, FUNCTIONS * FUNCTION_SIZE, RW);
        for (int i = 0; i < FUNCTIONS; i++) emit_function(code + i * FUNCTION_SIZE, first_value + round + i);
        mprotect(code, FUNCTIONS * FUNCTION_SIZE, RX);
        __builtin___clear_cache(code, code + FUNCTIONS * FUNCTION_SIZE);
        for (int i = 0; i < FUNCTIONS; i++)
            EXPECT_EQUAL(call_function(code + i * FUNCTION_SIZE), first_value + round + i);
    }
}

int main(void) {
    code = map_anonymous(PAGE, RW);
    for (int generation = 0; generation < CHILDREN; generation++) {
        rewrite_and_call(0);
        const pid_t child = fork();
        rewrite_and_call(child == 0 ? 500 : 1000);
        if (child == 0) _exit(failures);
        EXPECT_EQUAL(status_of(child), 0);
    }
    return verdict();
}

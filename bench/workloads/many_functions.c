// REPEAT distinct functions, each called once: nearly all the time goes into translating them.
#include <stdio.h>

#define TIMES_10(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define TIMES_100(X, n) \
    TIMES_10(X, n##0) TIMES_10(X, n##1) TIMES_10(X, n##2) TIMES_10(X, n##3) TIMES_10(X, n##4) \
    TIMES_10(X, n##5) TIMES_10(X, n##6) TIMES_10(X, n##7) TIMES_10(X, n##8) TIMES_10(X, n##9)
#define TIMES_1000(X, n) \
    TIMES_100(X, n##0) TIMES_100(X, n##1) TIMES_100(X, n##2) TIMES_100(X, n##3) TIMES_100(X, n##4) \
    TIMES_100(X, n##5) TIMES_100(X, n##6) TIMES_100(X, n##7) TIMES_100(X, n##8) TIMES_100(X, n##9)
#define TIMES_10000(X, n) \
    TIMES_1000(X, n##0) TIMES_1000(X, n##1) TIMES_1000(X, n##2) TIMES_1000(X, n##3) TIMES_1000(X, n##4) \
    TIMES_1000(X, n##5) TIMES_1000(X, n##6) TIMES_1000(X, n##7) TIMES_1000(X, n##8) TIMES_1000(X, n##9)

static unsigned long table[64];

#define DEFINE(n)                                   \
    static unsigned long step_##n(unsigned long x) { \
        for (int i = 0; i < 4; i++) {               \
            x = x * (2 * n + 1) + table[x % 64];    \
            if (x & 1 << n % 13)                    \
                table[n % 64] ^= x >> n % 31;       \
            else                                    \
                x ^= x >> 29;                       \
        }                                           \
        return x + n;                               \
    }
#define LIST(n) step_##n,

REPEAT(DEFINE, 1)
static unsigned long (*const steps[])(unsigned long) = {REPEAT(LIST, 1)};

int main(void) {
    unsigned long x = 1;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) x = steps[i](x);
    printf("%lx\n", x);
}

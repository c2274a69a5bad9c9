#include <stdio.h>

static int square(int n) { return n * n; }

int main(void) {
    int count = 0;
    for (int c = 1; c <= 1100; c++)
        for (int b = 1; b < c; b++)
            for (int a = 1; a < b; a++)
                if (square(a) + square(b) == square(c)) count += a ^ b;
    printf("%d\n", count);
}

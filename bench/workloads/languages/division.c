#include <stdio.h>

static unsigned gcd(unsigned a, unsigned b) {
    while (b) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static unsigned digit_sum(unsigned n) {
    unsigned sum = 0;
    for (; n; n /= 10) sum += n % 10;
    return sum;
}

int main(void) {
    unsigned total = 0;
    for (unsigned n = 1; n < 3000000; n++) total = (total + gcd(n, 720720)) % 1000003;
    for (unsigned n = 1; n < 20000000; n++) total += digit_sum(n);
    printf("%u\n", total);
}

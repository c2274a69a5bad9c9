// Finds 131,072 digits of pi as Super PI does, by the Gauss-Legendre iteration with FFT multiplication.
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#ifndef PLACES
#define PLACES 32768
#endif

enum { base = 10000, places = PLACES, last_shown = places * 25000LL / 32768 };

// Fixed point: the first place is the whole part. Only the first `length` places count.
typedef int Number[places];
static double complex left[2 * places], right[2 * places], roots[places];

static void transform(double complex* x, int n) {
    for (int i = 1, j = 0; i < n; ++i) {
        int bit = n / 2;
        for (; j & bit; bit /= 2) j ^= bit;
        j ^= bit;
        if (i >= j) continue;
        double complex kept = x[i];
        x[i] = x[j], x[j] = kept;
    }
    for (int half = 1; half < n; half *= 2) {
        for (int start = 0; start < n; start += 2 * half) {
            for (int k = 0; k < half; ++k) {
                double complex odd = roots[k * (places / half)] * x[start + half + k];
                x[start + half + k] = x[start + k] - odd;
                x[start + k] += odd;
            }
        }
    }
}

static long long carry_into(int* place, long long sum) {
    *place = (sum % base + base) % base;
    return (sum - *place) / base;
}

static void multiply(Number to, const Number a, const Number b, int length) {
    for (int i = 0; i < 2 * length; ++i) left[i] = i < length ? a[i] : 0, right[i] = i < length ? b[i] : 0;
    transform(left, 2 * length);
    transform(right, 2 * length);
    for (int i = 0; i < 2 * length; ++i) left[i] = conj(left[i] * right[i]);
    transform(left, 2 * length);
    long long carry = 0;
    for (int i = 2 * length, beyond; i-- > 0;) {
        carry = carry_into(i < length ? &to[i] : &beyond, carry + llround(creal(left[i]) / (2 * length)));
    }
}

// to = (p * a + q * b) / 2, which must not be negative.
static void combine(Number to, int p, const Number a, int q, const Number b, int length) {
    long long carry = 0;
    for (int i = length; i-- > 0;) carry = carry_into(&to[i], carry + (long long)p * a[i] + (long long)q * b[i]);
    for (int i = 0, rest = 0; i < length; ++i) rest = rest * base + to[i], to[i] = rest / 2, rest %= 2;
}

// Newton's iteration, doubling the length.
static void inverse_root(Number to, const Number a) {
    static Number term;
    memset(to, 0, sizeof(Number));
    double guess = 1 / sqrt(a[0] + (a[1] + a[2] / (double)base) / base);
    for (int i = 0; i < 3; ++i) to[i] = guess, guess = (guess - to[i]) * base;
    for (int step = 4; step <= 4 * places; step *= 2) {
        int length = step < 16 ? 16 : step > places ? places : step;
        multiply(term, to, to, length);
        multiply(term, term, a, length);
        multiply(term, term, to, length);
        combine(to, 3, to, -1, term, length);
    }
}

int main(void) {
#ifdef __i386__
    const unsigned short double_precision = 0x027f;  // As Microsoft's compilers set the x87.
    __asm__ volatile("fldcw %0" : : "m"(double_precision));
#endif
    static Number a = {1}, b, t = {0, base / 4}, next, scratch = {2};
    for (int i = 0; i < places; ++i) roots[i] = cexp(I * M_PI * i / places);
    inverse_root(b, scratch);
    for (int weight = 1; weight < 4 * places; weight *= 2) {
        combine(next, 1, a, 1, b, places);
        multiply(b, a, b, places);
        // (a - next)^2 is next^2 - ab, which may come out just below zero.
        multiply(scratch, next, next, places);
        scratch[places - 3] += 1;
        combine(scratch, 2, scratch, -2, b, places);
        combine(t, 2, t, -2 * weight, scratch, places);
        inverse_root(scratch, b);
        multiply(b, b, scratch, places);
        memcpy(a, next, sizeof a);
    }
    inverse_root(scratch, t);
    multiply(a, a, scratch, places);
    multiply(a, a, a, places);
    printf("%d.%04d%04d...%04d%04d\n", a[0], a[1], a[2], a[last_shown - 1], a[last_shown]);
}

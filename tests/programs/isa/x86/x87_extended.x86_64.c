/* The x87 unit computes with a 64-bit significand and a 15-bit exponent, moves 64-bit integers
 * exactly, and rounds to a shorter significand only when the control word says so. */
#include <fenv.h>
#include <float.h>
#include <fpu_control.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static volatile long double one = 1, three = 3, largest = LDBL_MAX, smallest = LDBL_MIN, out;

static void expect(const char* what, long double value, unsigned sign_exponent, uint64_t significand) {
    struct {
        uint64_t significand;
        uint16_t sign_exponent;
    } raw;
    memcpy(&raw, &value, 10);
    CHECK(raw.sign_exponent == sign_exponent && raw.significand == significand, "%s: %04x %016lx, want %04x %016lx",
          what, raw.sign_exponent, raw.significand, sign_exponent, significand);
}

static long double third_with_precision(fpu_control_t precision) {
    fpu_control_t normal = 0x37f, changed = (normal & ~_FPU_EXTENDED) | precision;
    _FPU_SETCW(changed);
    out = one / three;
    _FPU_SETCW(normal);
    return out;
}

int main(void) {
    fpu_control_t control;
    long double value;
    _FPU_GETCW(control);
    CHECK(control == 0x37f, "initial control word %#x", control);

    expect("1 + 2^-63", one + 0x1p-63L, 0x3fff, 0x8000000000000001);
    expect("1 + 2^-64", one + 0x1p-64L, 0x3fff, 0x8000000000000000);
    expect("1/3", third_with_precision(_FPU_EXTENDED), 0x3ffd, 0xaaaaaaaaaaaaaaab);
    expect("1/3 at 53 bits", third_with_precision(_FPU_DOUBLE), 0x3ffd, 0xaaaaaaaaaaaaa800);
    expect("1/3 at 24 bits", third_with_precision(_FPU_SINGLE), 0x3ffd, 0xaaaaab0000000000);
    expect("square root of 2", sqrtl(one + one), 0x3fff, 0xb504f333f9de6484);
    expect("half the maximum", largest / 2, 0x7ffd, 0xffffffffffffffff);
    expect("overflow", largest * three, 0x7fff, 0x8000000000000000);
    expect("subnormal", smallest / 4, 0, 0x2000000000000000);
    expect("2^1001 mod 3", fmodl(0x1p1001L, three), 0x4000, 0x8000000000000000);
    __asm__ volatile("fldpi" : "=t"(value));
    expect("pi", value, 0x4000, 0xc90fdaa22168c235);
    CHECK(!isinf(largest) && largest > DBL_MAX && smallest > 0, "values beyond the double range are misclassified");

    feclearexcept(FE_ALL_EXCEPT);
    __asm__ volatile("fsin" : "=t"(value) : "0"(smallest));
    CHECK(!fetestexcept(FE_UNDERFLOW), "a sine that rounds to a normal number underflowed");
    expect("sine of the minimum", value, 1, 0x8000000000000000);

    int64_t source = 0x7edcba9876543211, copy = 0;
    __asm__ volatile("fildq %1\n fistpq %0" : "=m"(copy) : "m"(source) : "st(7)");
    CHECK(copy == source, "an integer came back as %#lx", copy);

    char text[40];
    snprintf(text, sizeof text, "%.0Lf", strtold("18446744073709551614", NULL) + one);
    CHECK(!strcmp(text, "18446744073709551615"), "2^64 - 1 printed as %s", text);
    return verdict();
}

/* Prints those of cpuid's features that tell processor models apart for a user program. */
#include <cpuid.h>
#include <stdio.h>

#define SHOW(word, name) \
    if ((word) & bit_##name) puts(#name)

int main(void) {
    unsigned unused, basic = 0, extended = 0, more = 0, newest = 0;
    __get_cpuid(1, &unused, &unused, &basic, &unused);
    __get_cpuid(0x80000001, &unused, &unused, &extended, &unused);
    __get_cpuid_count(7, 0, &unused, &more, &newest, &unused);
    SHOW(basic, SSE3);
    SHOW(basic, SSSE3);
    SHOW(basic, SSE4_1);
    SHOW(basic, SSE4_2);
    SHOW(basic, CMPXCHG16B);
    SHOW(basic, POPCNT);
    SHOW(basic, AES);
    SHOW(basic, PCLMUL);
    SHOW(basic, XSAVE);
    SHOW(basic, AVX);
    SHOW(basic, F16C);
    SHOW(basic, FMA);
    SHOW(basic, MOVBE);
    SHOW(basic, RDRND);
    SHOW(extended, LAHF_LM);
    SHOW(extended, LZCNT);
    SHOW(more, FSGSBASE);
    SHOW(more, AVX2);
    SHOW(more, BMI);
    SHOW(more, BMI2);
    SHOW(more, RDSEED);
    SHOW(more, ADX);
    SHOW(more, CLFLUSHOPT);
    SHOW(more, CLWB);
    SHOW(more, SHA);
    SHOW(newest, RDPID);
    SHOW(newest, VAES);
}

/* CPUID, XCR0 and the XSAVE size agree with one another, and every extension they advertise
 * executes and computes correctly. Extensions that are not advertised are not required. */
#include <cpuid.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "check.h"

static sigjmp_buf recover;
static _Alignas(64) uint8_t area[1 << 15];

static void on_illegal(int sig) { siglongjmp(recover, 1); }

/* Runs code with 0xf0 in RAX and checks what it leaves there. */
#define TRY(advertised, name, code, want)                                        \
    do {                                                                         \
        if (!(advertised)) break;                                                \
        if (sigsetjmp(recover, 1)) {                                             \
            CHECK(0, name " is advertised but raises SIGILL");                   \
            break;                                                               \
        }                                                                        \
        uint64_t ax = 0xf0;                                                      \
        __asm__ volatile(code : "+a"(ax)::"rcx", "xmm0", "xmm1", "cc");          \
        CHECK(ax == (want), name " gave %#lx, want %#lx", ax, (uint64_t)(want)); \
    } while (0)

int main(void) {
    static unsigned a, b, c, d, basic, leaf7, extended, xcr0, high;
    __get_cpuid(0x80000001, &a, &b, &extended, &d);
    CHECK(d & bit_LM, "long mode is not advertised");
    __get_cpuid_count(7, 0, &a, &leaf7, &c, &d);
    __get_cpuid(1, &a, &b, &basic, &d);
    unsigned baseline = 1 | bit_CMPXCHG8B | bit_CMOV | bit_MMX | bit_FXSAVE | bit_SSE | bit_SSE2;
    CHECK((d & baseline) == baseline, "baseline features missing from %#x", d);
    CHECK(!(basic & bit_OSXSAVE) || (basic & bit_XSAVE), "OSXSAVE without XSAVE");
    CHECK(!(leaf7 & bit_AVX2) || (basic & bit_AVX), "AVX2 without AVX");

    if (basic & bit_OSXSAVE) {
        __asm__ volatile("xgetbv" : "=a"(xcr0), "=d"(high) : "c"(0));
        CHECK(__get_cpuid_count(13, 0, &a, &b, &c, &d), "XSAVE without leaf 13");
        CHECK((xcr0 & 3) == 3 && !(xcr0 & ~a), "XCR0 %#x, supported %#x", xcr0, a);
        CHECK(!(xcr0 & 4) == !(basic & bit_AVX), "XCR0 %#x disagrees with the AVX bit", xcr0);
        CHECK(b >= (xcr0 & 4 ? 832 : 576) && b <= c && b < sizeof area, "XSAVE size %u, maximum %u", b, c);
        memset(area + 576, 0xee, sizeof area - 576);
        __asm__ volatile("xsave64 %0" : "+m"(area) : "a"(xcr0), "d"(high));
        for (unsigned i = b; i < sizeof area && !failures; i++)
            CHECK(area[i] == 0xee, "xsave wrote byte %u of a %u-byte area", i, b);
    }

    signal(SIGILL, on_illegal);
    TRY(1, "SSE2", "movq %0, %%xmm0\n paddq %%xmm0, %%xmm0\n movq %%xmm0, %0", 0x1e0);
    TRY(basic & bit_SSSE3, "SSSE3", "movq %0, %%xmm0\n pabsb %%xmm0, %%xmm0\n movq %%xmm0, %0", 0x10);
    TRY(basic & bit_SSE4_1, "SSE4.1", "movq %0, %%xmm0\n pmovsxbd %%xmm0, %%xmm0\n movq %%xmm0, %0", 0xfffffff0);
    TRY(basic & bit_SSE4_2, "SSE4.2", "mov $0x70, %%ecx\n crc32b %%cl, %%eax", 0x82f63b78);
    TRY(basic & bit_POPCNT, "POPCNT", "popcnt %0, %0", 4);
    TRY(basic & bit_PCLMUL, "PCLMUL", "movq %0, %%xmm0\n pclmulqdq $0, %%xmm0, %%xmm0\n movq %%xmm0, %0", 0x5500);
    TRY(extended & bit_LZCNT, "LZCNT", "lzcnt %0, %0", 56);
    TRY(leaf7 & bit_BMI, "BMI1", "blsr %0, %0", 0xe0);
    TRY(leaf7 & bit_BMI2, "BMI2", "mov $0x3c, %%ecx\n pext %%rcx, %0, %0", 0xc);
    TRY(leaf7 & bit_ADX, "ADX", "stc\n adcx %0, %0", 0x1e1);
    TRY(xcr0 & 4, "AVX",
        "vmovq %0, %%xmm0\n vinsertf128 $1, %%xmm0, %%ymm0, %%ymm1\n"
        "vextractf128 $1, %%ymm1, %%xmm1\n vpaddq %%xmm0, %%xmm1, %%xmm0\n vmovq %%xmm0, %0\n vzeroupper",
        0x1e0);
    TRY((xcr0 & 4) && (leaf7 & bit_AVX2), "AVX2",
        "vmovq %0, %%xmm0\n vpbroadcastb %%xmm0, %%ymm0\n"
        "vpmovmskb %%ymm0, %%eax\n vzeroupper",
        0xffffffff);
    TRY((xcr0 & 4) && (basic & bit_FMA), "FMA",
        "cvtsi2sd %0, %%xmm0\n vfmadd213sd %%xmm0, %%xmm0, %%xmm0\n"
        "cvttsd2si %%xmm0, %0",
        240 * 241);
    return verdict();
}

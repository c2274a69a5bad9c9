/* Linux lets programs read the identification registers, gives zero for the unallocated ones among them,
 * and shows the same features there as in AT_HWCAP. Other privileged registers raise SIGILL. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>

#include "check.h"

static sigjmp_buf escape;
static void illegal(int sig) { siglongjmp(escape, sig); }

#define READ(name)                                     \
    ({                                                 \
        volatile unsigned long value = ~0UL;           \
        if (!sigsetjmp(escape, 1)) {                   \
            unsigned long got;                         \
            asm volatile("mrs %0, " name : "=r"(got)); \
            value = got;                               \
        }                                              \
        value;                                         \
    })
#define AGREE(word, shift, least, bit) \
    CHECK(((word >> shift & 15) >= least) == !!(hwcap & bit), #bit " disagrees with " #word " = %#lx", word)

int main(void) {
    unsigned long hwcap = getauxval(AT_HWCAP);
    signal(SIGILL, illegal);
    CHECK(hwcap & HWCAP_CPUID, "HWCAP_CPUID is missing");
    unsigned long isar0 = READ("s3_0_c0_c6_0"), isar1 = READ("s3_0_c0_c6_1"), pfr0 = READ("s3_0_c0_c4_0");
    AGREE(isar0, 4, 1, HWCAP_AES);
    AGREE(isar0, 4, 2, HWCAP_PMULL);
    AGREE(isar0, 12, 1, HWCAP_SHA2);
    AGREE(isar0, 16, 1, HWCAP_CRC32);
    AGREE(isar0, 20, 2, HWCAP_ATOMICS);
    AGREE(isar0, 44, 1, HWCAP_ASIMDDP);
    AGREE(isar1, 12, 1, HWCAP_JSCVT);
    AGREE(isar1, 20, 1, HWCAP_LRCPC);
    AGREE(pfr0, 16, 1, HWCAP_FPHP);
    AGREE(pfr0, 32, 1, HWCAP_SVE);
    CHECK(READ("midr_el1") != ~0UL && READ("revidr_el1") == 0, "MIDR_EL1 or REVIDR_EL1 is wrong");
    CHECK(READ("mpidr_el1") == 1UL << 31, "MPIDR_EL1 is wrong");
    CHECK(READ("s3_0_c0_c7_2") != ~0UL && READ("s3_0_c0_c6_2") != ~0UL, "a newer register raises SIGILL");
    CHECK(READ("s3_0_c0_c7_7") == 0 && READ("s3_0_c0_c5_7") == 0, "an unallocated register is not zero");
    CHECK(READ("cntfrq_el0") - 1 < 0xffffffff && READ("cntvct_el0") != ~0UL, "the counter cannot be read");
    CHECK(READ("sctlr_el1") == ~0UL && READ("tpidr_el1") == ~0UL, "a privileged register can be read");
    return verdict();
}

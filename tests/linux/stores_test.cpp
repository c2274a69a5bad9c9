// Telling a store from a load at a fault, on what llvm-mc assembles for each host.
#include <gtest/gtest.h>

#include <fstream>

#include "linux/host/aarch64/stores.h"
#include "linux/host/loongarch64/stores.h"
#include "linux/host/mips64/stores.h"
#include "linux/host/riscv64/stores.h"
#include "support/scratch_folder.h"

namespace transom::os::host {
namespace {

using Lines = std::vector<std::string>;

void expect_all(const std::string& target, bool (*is_store)(u32), bool expected, const Lines& lines) {
    const ScratchFolder folder;
    std::string source;
    for (const std::string& line : lines) source += line + "\n";
    const std::string output = folder.path() + "/output";
    const std::string command =
        "llvm-mc-19 --show-encoding " + target + " <'" + folder.write("/input", source) + "' >'" + output + "'";
    ASSERT_EQ(std::system(command.c_str()), 0);
    std::ifstream listing(output);
    size_t count = 0;
    for (std::string line; std::getline(listing, line);) {
        const size_t start = line.find("encoding:");
        if (start == std::string::npos) continue;
        u32 word = 0;
        for (size_t at = line.rfind("0x"); at > start && at != std::string::npos; at = line.rfind("0x", at - 1)) {
            word = word << 8 | std::strtoul(&line[at], nullptr, 16);
        }
        EXPECT_EQ(is_store(word), expected) << line;
        ++count;
    }
    EXPECT_EQ(count, lines.size());
}

TEST(Stores, AArch64) {
    const std::string target = "--triple=aarch64 --mattr=+v8.4a";
    expect_all(target, aarch64::is_store, false,
               {"ldr x0, [x1]", "ldrb w0, [x1, x2]", "ldrsw x0, [x1, 4]", "ldursh w0, [x1, -1]", "ldrsb x0, [x1, x2]",
                "ldr q0, [x1]", "ldr s0, [x1], 4", "ldp x0, x2, [x1]", "ldp q0, q1, [x1]", "ldar x0, [x1]",
                "ldapr w0, [x1]", "ldapursw x0, [x1]", "ld1 {v0.s}[1], [x1]"});
    expect_all(target, aarch64::is_store, true,
               {"str x0, [x1]", "strb w0, [x1, x2]", "str q0, [x1]", "stur q0, [x1, -1]", "stp x0, x2, [x1, 8]!",
                "stp q0, q1, [x1]", "stlr x0, [x1]", "stlur w0, [x1]", "stlxr w2, x0, [x1]", "stxp w3, x0, x2, [x1]",
                "ldaxr x0, [x1]", "ldxp x0, x2, [x1]", "casal x0, x2, [x1]", "caspal x2, x3, x4, x5, [x1]",
                "ldaddal x0, x2, [x1]", "swpalb w0, w2, [x1]", "st1 {v0.s}[1], [x1], 4"});
}

TEST(Stores, RiscV) {
    const std::string target = "--triple=riscv64 --mattr=+a,+c,+d,+v";
    expect_all(target, riscv64::is_store, false,
               {"lb t0, 1(t1)", "lbu t0, 1(t1)", "ld t0, 0(t1)", "c.lw a0, 0(a1)", "c.ld a0, 0(a1)", "c.fld fa0, 0(a1)",
                "c.ldsp a0, 0(sp)", "flw f0, 0(t1)", "vle8.v v1, (t1)"});
    expect_all(target, riscv64::is_store, true,
               {"lb ra, 1(t1)", "sb t0, 1(t1)", "sd t0, 0(t1)", "c.sw a0, 0(a1)", "c.sd a0, 0(a1)", "c.fsd fa0, 0(a1)",
                "c.sdsp a0, 0(sp)", "fsw f0, 0(t1)", "lr.d.aq t0, (t1)", "sc.d t0, t2, (t1)", "amoadd.w t0, t2, (t1)",
                "vse8.v v1, (t1)"});
}

TEST(Stores, LoongArch) {
    const std::string target = "--triple=loongarch64 --mattr=+d,+lasx";
    expect_all(
        target, loongarch64::is_store, false,
        {"ld.b $a0, $a1, 1", "ld.d $a0, $a1, -8", "ld.wu $a0, $a1, 0", "ldptr.d $a0, $a1, 0", "ldx.d $a0, $a1, $a2",
         "ldx.wu $a0, $a1, $a2", "fld.s $f0, $a1, 0", "fld.d $f0, $a1, 0", "fldx.d $f0, $a1, $a2", "vld $vr0, $a1, 0",
         "vldx $vr0, $a1, $a2", "xvld $xr0, $a1, 0", "xvldx $xr0, $a1, $a2", "vldrepl.w $vr0, $a1, 0"});
    expect_all(
        target, loongarch64::is_store, true,
        {"ld.b $ra, $a1, 1", "st.b $a0, $a1, 1", "st.d $a0, $a1, -8", "stptr.w $a0, $a1, 0", "ll.w $a0, $a1, 0",
         "sc.d $a0, $a1, 0", "stx.b $a0, $a1, $a2", "stx.d $a0, $a1, $a2", "fst.s $f0, $a1, 0", "fst.d $f0, $a1, 0",
         "fstx.s $f0, $a1, $a2", "vst $vr0, $a1, 0", "vstx $vr0, $a1, $a2", "xvst $xr0, $a1, 0", "xvstx $xr0, $a1, $a2",
         "vstelm.w $vr0, $a1, 0, 1", "amswap.w $a0, $a2, $a1", "amadd_db.d $a0, $a2, $a1"});
}

TEST(Stores, Mips) {
    const std::string target = "--triple=mips64el --mcpu=mips64r2 --mattr=+msa --no-warn";
    const Lines loads{"lb $2, 1($3)",    "lbu $1, 1($3)",   "ld $2, 0($3)",   "lwu $2, 0($3)",
                      "ldl $2, 7($3)",   "ldr $2, 0($3)",   "lwl $2, 3($3)",  "lwc1 $f0, 0($3)",
                      "ldc1 $f0, 0($3)", "ld.b $w0, 1($3)", "ld.d $w0, 8($3)"};
    const Lines stores{"lb $1, 1($3)",  "sb $2, 1($3)",    "sd $2, 0($3)",    "sdl $2, 7($3)",
                       "swr $2, 0($3)", "ll $2, 0($3)",    "lld $2, 0($3)",   "sc $2, 0($3)",
                       "scd $2, 0($3)", "swc1 $f0, 0($3)", "sdc1 $f0, 0($3)", "st.b $w0, 1($3)"};
    expect_all(target, mips64::is_store, false, loads);
    expect_all(target, mips64::is_store, true, stores);
    expect_all(target, mips64::is_jump, false, loads);
    expect_all(target, mips64::is_jump, false, stores);
    expect_all(target, mips64::is_jump, true,
               {".set noreorder; jr $31", "jalr $25", "b 8", "bal 8", "bne $2, $3, 8", "bltz $2, 8", "bgtz $2, 8"});
}

}  // namespace
}  // namespace transom::os::host

// Every instruction: INSTRUCTION(name, encoding, operands, lifting) or COMPRESSED(name, encoding, base instruction).
// Around the rows, NEEDS says which extensions they need. The first row that matches a word wins.
//
// guest/decode_table.h describes the encodings. rd' is one of x8 to x15, imm is signed and uimm is not.
//
// In `operands`, d, s and t are rd, rs1 and rs2; D, S, T and R are float registers, and V, v and w vector ones. The
// immediate is a number (i), an upper part (u), an offset from the PC (p), a CSR (c), a fence's sets (f), one of fli's
// constants (k), a vtype (y) or the end of the name (#). z is rs1 as a number, m the rounding mode, M the mask if there
// is one, and 0 is v0. `lifting` is run by the Lifter.

// clang-format off
#include "guest/riscv64/table/i.inc"
#include "guest/riscv64/table/m.inc"
#include "guest/riscv64/table/a.inc"
#include "guest/riscv64/table/f.inc"
#include "guest/riscv64/table/d.inc"
#include "guest/riscv64/table/c.inc"
#include "guest/riscv64/table/zba.inc"
#include "guest/riscv64/table/zbb.inc"
#include "guest/riscv64/table/zbs.inc"
#include "guest/riscv64/table/zicond.inc"
#include "guest/riscv64/table/zbc.inc"
#include "guest/riscv64/table/zbkb.inc"
#include "guest/riscv64/table/zbkx.inc"
#include "guest/riscv64/table/zkne.inc"
#include "guest/riscv64/table/zknd.inc"
#include "guest/riscv64/table/zknh.inc"
#include "guest/riscv64/table/zcb.inc"
#include "guest/riscv64/table/zimop.inc"
#include "guest/riscv64/table/zcmop.inc"
#include "guest/riscv64/table/zawrs.inc"
#include "guest/riscv64/table/zicbom.inc"
#include "guest/riscv64/table/zicboz.inc"
#include "guest/riscv64/table/zacas.inc"
#include "guest/riscv64/table/zabha.inc"
#include "guest/riscv64/table/zfhmin.inc"
#include "guest/riscv64/table/zfh.inc"
#include "guest/riscv64/table/zfa.inc"
#include "guest/riscv64/table/v.inc"
#include "guest/riscv64/table/zvkb.inc"
#include "guest/riscv64/table/zvbb.inc"
#include "guest/riscv64/table/zvbc.inc"
#include "guest/riscv64/table/zvkg.inc"
#include "guest/riscv64/table/zvkned.inc"
#include "guest/riscv64/table/zvknh.inc"

// Zabha: atomics on bytes and halfwords.

#define NEEDS all_of(zabha)
INSTRUCTION(amoswap_b, "00001 order rs2 rs1 000 rd 0101111", "d, t, (s)", amo(AtomicKind::Swap, 1))
INSTRUCTION(amoadd_b, "00000 order rs2 rs1 000 rd 0101111", "d, t, (s)", amo(AtomicKind::Add, 1))
INSTRUCTION(amoxor_b, "00100 order rs2 rs1 000 rd 0101111", "d, t, (s)", amo(AtomicKind::Xor, 1))
INSTRUCTION(amoand_b, "01100 order rs2 rs1 000 rd 0101111", "d, t, (s)", amo(AtomicKind::And, 1))
INSTRUCTION(amoor_b, "01000 order rs2 rs1 000 rd 0101111", "d, t, (s)", amo(AtomicKind::Or, 1))
INSTRUCTION(amomin_b, "10000 order rs2 rs1 000 rd 0101111", "d, t, (s)", amo(AtomicKind::MinSigned, 1))
INSTRUCTION(amomax_b, "10100 order rs2 rs1 000 rd 0101111", "d, t, (s)", amo(AtomicKind::MaxSigned, 1))
INSTRUCTION(amominu_b, "11000 order rs2 rs1 000 rd 0101111", "d, t, (s)", amo(AtomicKind::MinUnsigned, 1))
INSTRUCTION(amomaxu_b, "11100 order rs2 rs1 000 rd 0101111", "d, t, (s)", amo(AtomicKind::MaxUnsigned, 1))
INSTRUCTION(amoswap_h, "00001 order rs2 rs1 001 rd 0101111", "d, t, (s)", amo(AtomicKind::Swap, 2))
INSTRUCTION(amoadd_h, "00000 order rs2 rs1 001 rd 0101111", "d, t, (s)", amo(AtomicKind::Add, 2))
INSTRUCTION(amoxor_h, "00100 order rs2 rs1 001 rd 0101111", "d, t, (s)", amo(AtomicKind::Xor, 2))
INSTRUCTION(amoand_h, "01100 order rs2 rs1 001 rd 0101111", "d, t, (s)", amo(AtomicKind::And, 2))
INSTRUCTION(amoor_h, "01000 order rs2 rs1 001 rd 0101111", "d, t, (s)", amo(AtomicKind::Or, 2))
INSTRUCTION(amomin_h, "10000 order rs2 rs1 001 rd 0101111", "d, t, (s)", amo(AtomicKind::MinSigned, 2))
INSTRUCTION(amomax_h, "10100 order rs2 rs1 001 rd 0101111", "d, t, (s)", amo(AtomicKind::MaxSigned, 2))
INSTRUCTION(amominu_h, "11000 order rs2 rs1 001 rd 0101111", "d, t, (s)", amo(AtomicKind::MinUnsigned, 2))
INSTRUCTION(amomaxu_h, "11100 order rs2 rs1 001 rd 0101111", "d, t, (s)", amo(AtomicKind::MaxUnsigned, 2))
#undef NEEDS

#define NEEDS all_of(zabha | zacas)
INSTRUCTION(amocas_b, "00101 order rs2 rs1 000 rd 0101111", "d, t, (s)", compare_and_swap(1))
INSTRUCTION(amocas_h, "00101 order rs2 rs1 001 rd 0101111", "d, t, (s)", compare_and_swap(2))
#undef NEEDS

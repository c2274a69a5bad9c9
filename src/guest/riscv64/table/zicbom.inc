// Zicbom: managing cache blocks. Caches are coherent, so these only check the address.

#define NEEDS all_of(zicbom)
INSTRUCTION(cbo_inval, "000000000000 rs1 010 00000 0001111", "(s)", stop_at(StopReason::IllegalInstruction))  // Linux forbids it.
INSTRUCTION(cbo_clean, "000000000001 rs1 010 00000 0001111", "(s)", touch_block())
INSTRUCTION(cbo_flush, "000000000010 rs1 010 00000 0001111", "(s)", touch_block())
#undef NEEDS

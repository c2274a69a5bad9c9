// Zicboz: clearing a cache block.

#define NEEDS all_of(zicboz)
INSTRUCTION(cbo_zero, "000000000100 rs1 010 00000 0001111", "(s)", zero_block())
#undef NEEDS

// Zawrs: waiting for a store. A wait may end for no reason, so these end at once.

#define NEEDS all_of(zawrs)
INSTRUCTION(wrs_nto, "000000001101 00000 000 00000 1110011", "", do_nothing())
INSTRUCTION(wrs_sto, "000000011101 00000 000 00000 1110011", "", do_nothing())
#undef NEEDS

// Zcmop: compressed may-be operations, which do nothing.

#define NEEDS all_of(zcmop)
COMPRESSED(c_mop, "01100 xxx 1 00000 01", addi)
#undef NEEDS

// Loads and stores. `size` is the logarithm of the bytes in one register's access.
// clang-format off

// `high` is bits 31 to 26, and `kind` bits 23 and 22.
#define UNINDEXED(verb, tail, rt, high, kind, meaning) \
    INSTRUCTION(verb "r" tail " " rt ", %[", high " 01 " kind " uimm[11:0] rn rd", scaled(Offset), meaning) \
    INSTRUCTION(verb "r" tail " " rt ", %[", high " 00 " kind " 1 rm opt[2:0] amt[0] 10 rn rd", has_index(), meaning)
#define ACCESS(verb, tail, rt, high, kind, meaning) \
    UNINDEXED(verb, tail, rt, high, kind, meaning) \
    INSTRUCTION(verb "ur" tail " " rt ", %[", high " 00 " kind " 0 imm[8:0] 00 rn rd", true, meaning) \
    INSTRUCTION(verb "r" tail " " rt ", %[", high " 00 " kind " 0 imm[8:0] 01 rn rd", addressed(PostIndexed), meaning) \
    INSTRUCTION(verb "r" tail " " rt ", %[", high " 00 " kind " 0 imm[8:0] 11 rn rd", addressed(PreIndexed), meaning)
// The unprivileged forms are ordinary ones to a program.
#define INTEGER_ACCESS(verb, tail, rt, high, kind, meaning) \
    ACCESS(verb, tail, rt, high, kind, meaning) \
    INSTRUCTION(verb "tr" tail " " rt ", %[", high " 00 " kind " 0 imm[8:0] 10 rn rd", true, meaning)

INTEGER_ACCESS("st", "%z", "%Zd", "size 1110", "00", store_integer())
INTEGER_ACCESS("ld", "%z", "%Zd", "size 1110", "01", load_integer(Unsigned))
INTEGER_ACCESS("ld", "s%z", "%Xd", "q=1 0 size[0] 1110", "10", load_integer(Signed))
INTEGER_ACCESS("ld", "s%z", "%Wd", "0 size[0] 1110", "11", load_integer(Signed))
INTEGER_ACCESS("ld", "sw", "%Xd", "q=1 size=2 10 1110", "10", load_integer(Signed))
ACCESS("st", "", "%Fd", "size 1111", "00", store_vector())
ACCESS("ld", "", "%Fd", "size 1111", "01", load_vector())
ACCESS("st", "", "%Fd", "size=4 00 1111", "10", store_vector())
ACCESS("ld", "", "%Fd", "size=4 00 1111", "11", load_vector())
#undef INTEGER_ACCESS
#undef ACCESS
#undef UNINDEXED

INSTRUCTION("prfm #%n, %[", "size=3 11 1110 01 10 uimm[11:0] rn rd", scaled(Offset), do_nothing())
INSTRUCTION("prfm #%n, %[", "size=3 11 1110 00 10 1 rm opt[2:0] amt[0] 10 rn rd", has_index(), do_nothing())
INSTRUCTION("prfum #%n, %[", "size=3 11 1110 00 10 0 imm[8:0] 00 rn rd", true, do_nothing())
INSTRUCTION("prfm #%n, %p", "11 011 0 00 imm[20:2] rd", true, do_nothing())

INSTRUCTION("ldr %Zd, %p", "size=2 0 size[0] 011 0 00 imm[20:2] rd", addressed(Literal), load_integer(Unsigned))
INSTRUCTION("ldrsw %Xd, %p", "q=1 size=2 10 011 0 00 imm[20:2] rd", addressed(Literal), load_integer(Signed))
INSTRUCTION("ldr %Fd, %p", "size=2 0 size[0] 011 1 00 imm[20:2] rd", addressed(Literal), load_vector())
INSTRUCTION("ldr %Fd, %p", "size=4 10 011 1 00 imm[20:2] rd", addressed(Literal), load_vector())

#define INDEXED_PAIR(name, rt, high, loads, meaning) \
    INSTRUCTION(name " " rt "d, " rt "a, %[", high " 001 " loads " imm[6:0] ra rn rd", scaled(PostIndexed), meaning) \
    INSTRUCTION(name " " rt "d, " rt "a, %[", high " 010 " loads " imm[6:0] ra rn rd", scaled(Offset), meaning) \
    INSTRUCTION(name " " rt "d, " rt "a, %[", high " 011 " loads " imm[6:0] ra rn rd", scaled(PreIndexed), meaning)
#define PAIR(verb, rt, high, loads, meaning) \
    INDEXED_PAIR(verb "p", rt, high, loads, meaning) \
    INSTRUCTION(verb "np " rt "d, " rt "a, %[", high " 000 " loads " imm[6:0] ra rn rd", scaled(Offset), meaning)
PAIR("st", "%Z", "size=2 size[0] 0 101 0", "0", store_integer_pair())
PAIR("ld", "%Z", "size=2 size[0] 0 101 0", "1", load_integer_pair(Unsigned))
INDEXED_PAIR("ldpsw", "%X", "q=1 size=2 01 101 0", "1", load_integer_pair(Signed))
PAIR("st", "%F", "size=2 0 size[0] 101 1", "0", store_vector_pair())
PAIR("ld", "%F", "size=2 0 size[0] 101 1", "1", load_vector_pair())
PAIR("st", "%F", "size=4 10 101 1", "0", store_vector_pair())
PAIR("ld", "%F", "size=4 10 101 1", "1", load_vector_pair())
#undef PAIR
#undef INDEXED_PAIR

// Bit 1 of `opt` acquires, and bit 0 releases.
INSTRUCTION("st%oxr%z %Wm, %Zd, [%Pn]", "size 001000 000 rm opt[0] xxxxx rn rd", true, store_exclusive())
INSTRUCTION("ld%oxr%z %Zd, [%Pn]", "size 001000 010 xxxxx opt[1] xxxxx rn rd", true, load_exclusive())
INSTRUCTION("st%oxp %Wm, %Zd, %Za, [%Pn]", "size=2 1 size[0] 001000 001 rm opt[0] ra rn rd", true, store_exclusive_pair())
INSTRUCTION("ld%oxp %Zd, %Za, [%Pn]", "size=2 1 size[0] 001000 011 xxxxx opt[1] ra rn rd", true, load_exclusive_pair())
INSTRUCTION("stlr%z %Zd, [%Pn]", "size 001000 100 xxxxx 1 xxxxx rn rd", true, store_release())
INSTRUCTION("ldar%z %Zd, [%Pn]", "size 001000 110 xxxxx 1 xxxxx rn rd", true, load_acquire())

// Structures. `amt` is one less than the number of registers, and a post-indexed form has rm.
#define STRUCTURES(syntax, before, after, condition, meaning) \
    INSTRUCTION(syntax ", [%Pn]", before " 00000 " after " rn rd", condition, meaning)
#define WITH_POST_INDEX(syntax, single, loads, after, condition, meaning) \
    STRUCTURES(syntax, "0 q 00110 " single " 0 " loads, after, condition, meaning) \
    INSTRUCTION(syntax ", [%Pn], %+", "0 q 00110 " single " 1 " loads " rm " after " rn rd", condition && addressed(PostIndexed), meaning)
#define MULTIPLE(name, count, opcode, shapes, layout) \
    WITH_POST_INDEX("st" name " %Ad", "0", "0 0", count " " opcode " size", whole_registers(shapes), store_structures(layout)) \
    WITH_POST_INDEX("ld" name " %Ad", "0", "1 0", count " " opcode " size", whole_registers(shapes), load_structures(layout))
MULTIPLE("1", "amt=0", "0111", BHSD | OneD, Consecutive)
MULTIPLE("1", "amt=1", "1010", BHSD | OneD, Consecutive)
MULTIPLE("1", "amt=2", "0110", BHSD | OneD, Consecutive)
MULTIPLE("1", "amt=3", "0010", BHSD | OneD, Consecutive)
MULTIPLE("2", "amt=1", "1000", BHSD, Interleaved)
MULTIPLE("3", "amt=2", "0100", BHSD, Interleaved)
MULTIPLE("4", "amt=3", "0000", BHSD, Interleaved)
#undef MULTIPLE
#define SINGLE(opcode, rest) \
    WITH_POST_INDEX("st%k %Jd", "1", "0 amt[0]", opcode " amt[1] " rest, one_lane(), store_lanes()) \
    WITH_POST_INDEX("ld%k %Jd", "1", "1 amt[0]", opcode " amt[1] " rest, one_lane(), load_lanes())
SINGLE("size=0 00", "opt[2:0]")
SINGLE("size=1 01", "opt[1:0] 0")
SINGLE("size=2 10", "opt[0] 00")
SINGLE("size=3 10", "0 01")
#undef SINGLE
WITH_POST_INDEX("ld%kr %Ad", "1", "1 amt[0]", "11 amt[1] 0 size", one_lane(), load_to_all_lanes())
#undef WITH_POST_INDEX
#undef STRUCTURES

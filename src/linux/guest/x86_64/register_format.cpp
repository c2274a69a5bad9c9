#include <elf.h>

#include <algorithm>

#include "guest/x86/saved_state.h"
#include "linux/guest/x86_64/abi.h"
#include "support/bits.h"

namespace transom::os::x86_64 {
namespace {

using namespace guest::x86;

// Linux's order. The first fifteen have these numbers in instructions.
constexpr std::array<std::string_view, 27> general_names{
    "r15", "r14",      "r13", "r12", "rbp",    "rbx", "r11", "r10",     "r9",      "r8", "rax", "rcx", "rdx", "rsi",
    "rdi", "orig_rax", "rip", "cs",  "eflags", "rsp", "ss",  "fs_base", "gs_base", "ds", "es",  "fs",  "gs"};
constexpr std::array<u8, 15> numbers{15, 14, 13, 12, 5, 3, 11, 10, 9, 8, 0, 1, 2, 6, 7};

constexpr size_t place_of(std::string_view name) {
    return std::ranges::find(general_names, name) - general_names.begin();
}

struct Image {
    std::array<u64, general_names.size()> general;
    u64 tags;  // In full, as fnstenv gives them.
    XsaveImage extended;
};

constexpr std::string_view flag_type = R"(<flags id="eflags" size="4"><field name="CF" start="0" end="0"/>
<field name="PF" start="2" end="2"/><field name="AF" start="4" end="4"/><field name="ZF" start="6" end="6"/>
<field name="SF" start="7" end="7"/><field name="TF" start="8" end="8"/><field name="IF" start="9" end="9"/>
<field name="DF" start="10" end="10"/><field name="OF" start="11" end="11"/></flags>)";

constexpr std::string_view vector_type = R"(<vector id="v4f" type="ieee_single" count="4"/>
<vector id="v2d" type="ieee_double" count="2"/><vector id="v16i8" type="int8" count="16"/>
<vector id="v8i16" type="int16" count="8"/><vector id="v4i32" type="int32" count="4"/>
<vector id="v2i64" type="int64" count="2"/><union id="vec128"><field name="v4_float" type="v4f"/>
<field name="v2_double" type="v2d"/><field name="v16_int8" type="v16i8"/><field name="v8_int16" type="v8i16"/>
<field name="v4_int32" type="v4i32"/><field name="v2_int64" type="v2i64"/><field name="uint128" type="uint128"/></union>)";

std::string save(const void* opaque) {
    const auto& state = *static_cast<const State*>(opaque);
    std::array<u32, 7> environment{};
    save_x87_image(state.x87, {reinterpret_cast<u8*>(environment.data()), sizeof environment});
    Image image{.tags = environment[2] & 0xffff, .extended = save_image(state)};
    image.extended.for_software[0] = component::all;
    for (size_t i = 0; i < numbers.size(); ++i) image.general[i] = state.gpr[numbers[i]];
    const auto selector = [&](Segment segment) -> u64 { return state.selectors[static_cast<u8>(segment)]; };
    using enum Segment;
    const std::array rest{~u64{0},       state.pc,      selector(Cs), read_rflags(state), state.gpr[rsp], selector(Ss),
                          state.fs_base, state.gs_base, selector(Ds), selector(Es),       selector(Fs),   selector(Gs)};
    std::ranges::copy(rest, image.general.begin() + numbers.size());
    return {reinterpret_cast<const char*>(&image), sizeof image};
}

bool restore(void* opaque, std::string_view bytes) {
    auto& state = *static_cast<State*>(opaque);
    auto image = read_unaligned<Image>(bytes.data());
    image.extended.components = component::all;
    if (!restore_image(state, image.extended, component::all)) return false;
    for (size_t i = 0; i < numbers.size(); ++i) state.gpr[numbers[i]] = image.general[i];
    state.pc = image.general[place_of("rip")];
    state.gpr[rsp] = image.general[place_of("rsp")];
    state.fs_base = image.general[place_of("fs_base")];
    state.gs_base = image.general[place_of("gs_base")];
    write_rflags(state, image.general[place_of("eflags")]);
    return true;
}

RegisterFormat::Register general(std::string_view name, std::string_view type = "int64", size_t size = 8) {
    return {std::string(name), type, place_of(name) * sizeof(u64), size};
}

}  // namespace

#define EXTENDED(field) (offsetof(Image, extended) + offsetof(XsaveImage, field))

RegisterFormat LinuxAbi::register_format() const {
    RegisterFormat::Feature core{"org.gnu.gdb.i386.core", flag_type};
    for (const std::string_view name : {"rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "rsp", "r8", "r9", "r10",
                                        "r11", "r12", "r13", "r14", "r15"}) {
        core.registers.push_back(general(name, name.ends_with('p') ? "data_ptr" : "int64"));
    }
    core.registers.insert(core.registers.end(), {general("rip", "code_ptr"), general("eflags", "eflags", 4)});
    for (const std::string_view name : {"cs", "ss", "ds", "es", "fs", "gs"}) {
        core.registers.push_back(general(name, "int32", 4));
    }
    for (size_t i = 0; i < 8; ++i) {
        core.registers.push_back({"st" + std::to_string(i), "i387_ext", EXTENDED(stack) + 16 * i, 10});
    }
    core.registers.insert(core.registers.end(), {{"fctrl", "int", EXTENDED(control), 2, 4},
                                                 {"fstat", "int", EXTENDED(status), 2, 4},
                                                 {"ftag", "int", offsetof(Image, tags), 4},
                                                 {"fiseg", "int", EXTENDED(last_instruction) + 4, 4},
                                                 {"fioff", "int", EXTENDED(last_instruction), 4},
                                                 {"foseg", "int", EXTENDED(last_operand) + 4, 4},
                                                 {"fooff", "int", EXTENDED(last_operand), 4},
                                                 {"fop", "int", EXTENDED(last_opcode), 2, 4}});

    RegisterFormat::Feature sse{"org.gnu.gdb.i386.sse", vector_type};
    RegisterFormat::Feature avx{"org.gnu.gdb.i386.avx"};
    for (size_t i = 0; i < 16; ++i) {
        sse.registers.push_back({"xmm" + std::to_string(i), "vec128", EXTENDED(xmm) + 16 * i, 16});
        avx.registers.push_back({"ymm" + std::to_string(i) + "h", "uint128", EXTENDED(ymm_high) + 16 * i, 16});
    }
    sse.registers.push_back({"mxcsr", "int", EXTENDED(mxcsr), 4});
    return {"i386:x86-64",
            false,
            {core,
             sse,
             {"org.gnu.gdb.i386.linux", "", {general("orig_rax")}},
             {"org.gnu.gdb.i386.segments", "", {general("fs_base"), general("gs_base")}},
             avx},
            sizeof Image::general,
            {{"CORE", NT_FPREGSET, offsetof(Image, extended), fxsave_size},
             {"LINUX", NT_X86_XSTATE, offsetof(Image, extended), sizeof(XsaveImage)}},
            save,
            restore};
}

#undef EXTENDED

}  // namespace transom::os::x86_64

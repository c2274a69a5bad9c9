#include "linux/guest/x86/float_registers.h"

#include <cstring>

namespace transom::os::x86 {
namespace {

using namespace guest::x86;

// In full, which only the older image has.
constexpr size_t tags_offset = offsetof(FloatImage, older) + 8;

constexpr const char* flag_type = R"(<flags id="eflags" size="4"><field name="CF" start="0" end="0"/>
<field name="PF" start="2" end="2"/><field name="AF" start="4" end="4"/><field name="ZF" start="6" end="6"/>
<field name="SF" start="7" end="7"/><field name="TF" start="8" end="8"/><field name="IF" start="9" end="9"/>
<field name="DF" start="10" end="10"/><field name="OF" start="11" end="11"/></flags>)";

constexpr const char* vector_type = R"(<vector id="v4f" type="ieee_single" count="4"/>
<vector id="v2d" type="ieee_double" count="2"/><vector id="v16i8" type="int8" count="16"/>
<vector id="v8i16" type="int16" count="8"/><vector id="v4i32" type="int32" count="4"/>
<vector id="v2i64" type="int64" count="2"/><union id="vec128"><field name="v4_float" type="v4f"/>
<field name="v2_double" type="v2d"/><field name="v16_int8" type="v16i8"/><field name="v8_int16" type="v8i16"/>
<field name="v4_int32" type="v4i32"/><field name="v2_int64" type="v2i64"/><field name="uint128" type="uint128"/></union>)";

}  // namespace

FloatImage FloatImage::of(const State& state) {
    FloatImage image{.extended = save_image(state)};
    image.extended.for_software[0] = component::all;
    save_x87_image(state.x87, image.older);
    return image;
}

bool FloatImage::restore(State& state) const {
    // The x87 is in both images, and the one that has been changed counts.
    const FloatImage before = of(state);
    if (older != before.older && std::memcmp(&extended, &before.extended, sizeof extended) == 0) {
        restore_x87_image(state.x87, older);
        return true;
    }
    XsaveImage image = extended;
    image.components = component::all;
    return restore_image(state, image, component::all);
}

#define EXTENDED(field) (offset + offsetof(FloatImage, extended.field))

std::vector<RegisterFormat::Feature> describe_registers(std::vector<RegisterFormat::Register> general, size_t offset,
                                                        size_t vector_count) {
    RegisterFormat::Feature core{"org.gnu.gdb.i386.core", flag_type, std::move(general)};
    for (size_t i = 0; i < 8; ++i) {
        core.registers.push_back({"st" + std::to_string(i), "i387_ext", EXTENDED(stack) + 16 * i, 10});
    }
    core.registers.insert(core.registers.end(), {{"fctrl", "int", EXTENDED(control), 2, 4},
                                                 {"fstat", "int", EXTENDED(status), 2, 4},
                                                 {"ftag", "int", offset + tags_offset, 2, 4},
                                                 {"fiseg", "int", EXTENDED(last_instruction) + 4, 4},
                                                 {"fioff", "int", EXTENDED(last_instruction), 4},
                                                 {"foseg", "int", EXTENDED(last_operand) + 4, 4},
                                                 {"fooff", "int", EXTENDED(last_operand), 4},
                                                 {"fop", "int", EXTENDED(last_opcode), 2, 4}});

    RegisterFormat::Feature sse{"org.gnu.gdb.i386.sse", vector_type};
    RegisterFormat::Feature avx{"org.gnu.gdb.i386.avx"};
    for (size_t i = 0; i < vector_count; ++i) {
        sse.registers.push_back({"xmm" + std::to_string(i), "vec128", EXTENDED(xmm) + 16 * i, 16});
        avx.registers.push_back({"ymm" + std::to_string(i) + "h", "uint128", EXTENDED(ymm_high) + 16 * i, 16});
    }
    sse.registers.push_back({"mxcsr", "int", EXTENDED(mxcsr), 4});
    return {core, sse, avx};
}

#undef EXTENDED

const RegisterFormat::StatusFlags status_flag_access{
    [](const void* state) {
        return read_rflags(*static_cast<const guest::x86::State*>(state)) & guest::x86::rflag::status;
    },
    [](void* state, u64 flags) {
        static_cast<guest::x86::State*>(state)->flags = {.a = flags & guest::x86::rflag::status};
    }};

}  // namespace transom::os::x86

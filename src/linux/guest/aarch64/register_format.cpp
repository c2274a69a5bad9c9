#include <elf.h>

#include "linux/guest/aarch64/abi.h"

namespace transom::os::aarch64 {
namespace {

using namespace guest::aarch64;

struct Image {
    std::array<u64, 32> general;
    u64 pc;
    u64 status;
    std::array<u128, 32> vectors;
    u32 fpsr;
    u32 fpcr;
    u64 padding;
    u64 thread_pointer;
    u64 more_padding;
};

constexpr const char* vector_types =
    R"(<vector id="v2d" type="ieee_double" count="2"/><vector id="v4s" type="ieee_single" count="4"/>)"
    R"(<vector id="v2u" type="uint64" count="2"/><vector id="v4u" type="uint32" count="4"/>)"
    R"(<vector id="v8u" type="uint16" count="8"/><vector id="v16u" type="uint8" count="16"/>)"
    R"(<union id="doubles"><field name="f" type="v2d"/><field name="u" type="v2u"/></union>)"
    R"(<union id="singles"><field name="f" type="v4s"/><field name="u" type="v4u"/></union>)"
    R"(<union id="halves"><field name="u" type="v8u"/></union><union id="bytes"><field name="u" type="v16u"/></union>)"
    R"(<union id="lanes"><field name="d" type="doubles"/><field name="s" type="singles"/>)"
    R"(<field name="h" type="halves"/><field name="b" type="bytes"/><field name="q" type="uint128"/></union>)";

std::string save(const void* opaque) {
    const auto& state = *static_cast<const State*>(opaque);
    const Image image{state.x,
                      state.pc,
                      read_nzcv(state),
                      state.v,
                      read_fpsr(state),
                      static_cast<u32>(state.fpcr),
                      0,
                      state.thread_pointer,
                      0};
    return {reinterpret_cast<const char*>(&image), sizeof image};
}

bool restore(void* opaque, std::string_view bytes) {
    auto& state = *static_cast<State*>(opaque);
    const auto image = read_unaligned<Image>(bytes.data());
    state.x = image.general;
    state.pc = image.pc;
    write_nzcv(state, image.status);
    state.v = image.vectors;
    write_fpsr(state, image.fpsr);
    state.fpcr = image.fpcr & fpcr::writable;
    state.thread_pointer = image.thread_pointer;
    return true;
}

}  // namespace

RegisterFormat LinuxAbi::register_format() const {
    RegisterFormat::Feature core{"org.gnu.gdb.aarch64.core"};
    RegisterFormat::Feature fpu{"org.gnu.gdb.aarch64.fpu", vector_types};
    for (size_t i = 0; i < 32; ++i) {
        core.registers.push_back({i == sp ? "sp" : "x" + std::to_string(i), i == sp ? "data_ptr" : "int", 8 * i, 8});
        fpu.registers.push_back({"v" + std::to_string(i), "lanes", offsetof(Image, vectors) + 16 * i, 16});
    }
    core.registers.push_back({"pc", "code_ptr", offsetof(Image, pc), 8});
    core.registers.push_back({"cpsr", "int", offsetof(Image, status), 4});
    fpu.registers.push_back({"fpsr", "int", offsetof(Image, fpsr), 4});
    fpu.registers.push_back({"fpcr", "int", offsetof(Image, fpcr), 4});
    const RegisterFormat::Feature tls{
        "org.gnu.gdb.aarch64.tls", "", {{"tpidr", "data_ptr", offsetof(Image, thread_pointer), 8}}};
    const RegisterFormat::Note floats{"CORE", NT_FPREGSET, offsetof(Image, vectors),
                                      offsetof(Image, thread_pointer) - offsetof(Image, vectors)};
    const RegisterFormat::Note thread{"LINUX", NT_ARM_TLS, offsetof(Image, thread_pointer), 8};
    const RegisterFormat::StatusFlags flags{
        [](const void* state) -> u64 { return read_nzcv(*static_cast<const guest::aarch64::State*>(state)); },
        [](void* state, u64 value) { write_nzcv(*static_cast<guest::aarch64::State*>(state), value); }};
    return {"aarch64", true, {core, fpu, tls}, offsetof(Image, vectors), {floats, thread}, save, restore, flags};
}

}  // namespace transom::os::aarch64

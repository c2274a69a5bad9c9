#include <elf.h>

#include <algorithm>

#include "linux/guest/x86/float_registers.h"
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
    x86::FloatImage floats;
};

std::string save(const void* opaque) {
    const auto& state = *static_cast<const State*>(opaque);
    Image image{.floats = x86::FloatImage::of(state)};
    for (size_t i = 0; i < numbers.size(); ++i) image.general[i] = state.gpr[numbers[i]];
    const auto selector = [&](Segment segment) -> u64 { return state[segment].selector; };
    using enum Segment;
    const std::array rest{~u64{0},        instruction_pointer(state),
                          selector(Cs),   read_rflags(state),
                          state.gpr[rsp], selector(Ss),
                          state[Fs].base, state[Gs].base,
                          selector(Ds),   selector(Es),
                          selector(Fs),   selector(Gs)};
    std::ranges::copy(rest, image.general.begin() + numbers.size());
    return {reinterpret_cast<const char*>(&image), sizeof image};
}

bool restore(void* opaque, std::string_view bytes) {
    auto& state = *static_cast<State*>(opaque);
    const auto image = read_unaligned<Image>(bytes.data());
    if (!image.floats.restore(state)) return false;
    for (size_t i = 0; i < numbers.size(); ++i) state.gpr[numbers[i]] = image.general[i];
    state.pc += image.general[place_of("rip")] - instruction_pointer(state);
    state.gpr[rsp] = image.general[place_of("rsp")];
    state[Segment::Fs].base = image.general[place_of("fs_base")];
    state[Segment::Gs].base = image.general[place_of("gs_base")];
    write_rflags(state, image.general[place_of("eflags")]);
    return true;
}

RegisterFormat::Register general(std::string_view name, std::string_view type = "int64", size_t size = 8) {
    return {std::string(name), type, place_of(name) * sizeof(u64), size};
}

}  // namespace

RegisterFormat LinuxAbi::register_format() const {
    std::vector<RegisterFormat::Register> registers;
    for (const std::string_view name : {"rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "rsp", "r8", "r9", "r10",
                                        "r11", "r12", "r13", "r14", "r15"}) {
        registers.push_back(general(name, name.ends_with('p') ? "data_ptr" : "int64"));
    }
    registers.insert(registers.end(), {general("rip", "code_ptr"), general("eflags", "eflags", 4)});
    for (const std::string_view name : {"cs", "ss", "ds", "es", "fs", "gs"}) {
        registers.push_back(general(name, "int32", 4));
    }
    std::vector<RegisterFormat::Feature> features = x86::describe_registers(registers, offsetof(Image, floats), 16);
    features.push_back({"org.gnu.gdb.i386.linux", "", {general("orig_rax")}});
    features.push_back({"org.gnu.gdb.i386.segments", "", {general("fs_base"), general("gs_base")}});
    return {"i386:x86-64",
            false,
            features,
            sizeof Image::general,
            {{"CORE", NT_FPREGSET, offsetof(Image, floats.extended), fxsave_size},
             {"LINUX", NT_X86_XSTATE, offsetof(Image, floats.extended), sizeof(XsaveImage)}},
            save,
            restore,
            x86::status_flag_access,
            general("orig_rax").offset};
}

}  // namespace transom::os::x86_64

#include <elf.h>

#include <algorithm>

#include "linux/guest/i686/abi.h"
#include "linux/guest/x86/float_registers.h"
#include "support/bits.h"

namespace transom::os::i686 {
namespace {

using namespace guest::x86;

// Linux's order. The first seven have these numbers in instructions.
constexpr std::array<std::string_view, 17> general_names{"ebx", "ecx", "edx",    "esi", "edi", "ebp",
                                                         "eax", "ds",  "es",     "fs",  "gs",  "orig_eax",
                                                         "eip", "cs",  "eflags", "esp", "ss"};
constexpr std::array numbers{rbx, rcx, rdx, rsi, rdi, rbp, rax};

constexpr size_t place_of(std::string_view name) {
    return std::ranges::find(general_names, name) - general_names.begin();
}

struct Image {
    std::array<u32, general_names.size()> general;
    x86::FloatImage floats;
};

std::string save(const void* opaque) {
    const auto& state = *static_cast<const State*>(opaque);
    Image image{.floats = x86::FloatImage::of(state)};
    for (size_t i = 0; i < numbers.size(); ++i) image.general[i] = state.gpr[numbers[i]];
    using enum Segment;
    const std::array<u64, 10> rest{
        state[Ds].selector,         state[Es].selector, state[Fs].selector, state[Gs].selector, ~u64{0},
        instruction_pointer(state), state[Cs].selector, read_rflags(state), state.gpr[rsp],     state[Ss].selector};
    std::ranges::copy(rest, image.general.begin() + numbers.size());
    return {reinterpret_cast<const char*>(&image), sizeof image};
}

bool restore(void* opaque, std::string_view bytes) {
    auto& state = *static_cast<State*>(opaque);
    const auto image = read_unaligned<Image>(bytes.data());
    if (!image.floats.restore(state)) return false;
    for (size_t i = 0; i < numbers.size(); ++i) state.gpr[numbers[i]] = image.general[i];
    state.pc = static_cast<u32>(state[Segment::Cs].base + image.general[place_of("eip")]);
    state.gpr[rsp] = image.general[place_of("esp")];
    write_rflags(state, image.general[place_of("eflags")]);
    return true;
}

RegisterFormat::Register general(std::string_view name) {
    const std::string_view type = name == "eip"         ? "code_ptr"
                                  : name.ends_with('p') ? "data_ptr"
                                  : name == "eflags"    ? "eflags"
                                                        : "int32";
    return {std::string(name), type, place_of(name) * sizeof(u32), sizeof(u32)};
}

}  // namespace

RegisterFormat LinuxAbi::register_format() const {
    std::vector<RegisterFormat::Register> registers;
    for (const std::string_view name : {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "eip", "eflags", "cs",
                                        "ss", "ds", "es", "fs", "gs"}) {
        registers.push_back(general(name));
    }
    std::vector<RegisterFormat::Feature> features = x86::describe_registers(registers, offsetof(Image, floats), 8);
    features.push_back({"org.gnu.gdb.i386.linux", "", {general("orig_eax")}});
    return {"i386",
            false,
            features,
            sizeof Image::general,
            {{"CORE", NT_FPREGSET, offsetof(Image, floats.older), largest_x87_image},
             {"LINUX", NT_PRXFPREG, offsetof(Image, floats.extended), fxsave_size},
             {"LINUX", NT_X86_XSTATE, offsetof(Image, floats.extended), sizeof(XsaveImage)}},
            save,
            restore,
            x86::status_flag_access,
            general("orig_eax").offset};
}

}  // namespace transom::os::i686

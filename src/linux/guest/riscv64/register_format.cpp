#include <elf.h>

#include <utility>

#include "guest/riscv64/registers.h"
#include "guest/riscv64/state.h"
#include "linux/guest/riscv64/abi.h"
#include "support/bits.h"

namespace transom::os::riscv64 {
namespace {

using guest::riscv64::State;

constexpr unsigned frm_shift = 5;

struct Image {
    std::array<u64, 32> general;  // The PC takes the place of x0.
    std::array<u64, 32> floats;
    u64 fcsr;
    u64 zero;
};

std::string save(const void* opaque) {
    const auto& state = *static_cast<const State*>(opaque);
    Image image{state.x, state.f, state.frm << frm_shift | state.fflags, 0};
    image.general[0] = state.pc;
    return {reinterpret_cast<const char*>(&image), sizeof image};
}

bool restore(void* opaque, std::string_view bytes) {
    auto& state = *static_cast<State*>(opaque);
    const auto image = read_unaligned<Image>(bytes.data());
    state.x = image.general;
    state.pc = std::exchange(state.x[0], 0) & ~u64{1};
    state.f = image.floats;
    state.fflags = bit_field(image.fcsr, frm_shift - 1, 0);
    state.frm = bit_field(image.fcsr, frm_shift + 2, frm_shift);
    return true;
}

}  // namespace

RegisterFormat LinuxAbi::register_format() const {
    RegisterFormat::Feature cpu{"org.gnu.gdb.riscv.cpu"};
    RegisterFormat::Feature fpu{"org.gnu.gdb.riscv.fpu"};
    for (size_t i = 0; i < 32; ++i) {
        cpu.registers.push_back({guest::riscv64::integer_names[i], "int", i ? 8 * i : offsetof(Image, zero), 8});
        fpu.registers.push_back({guest::riscv64::float_names[i], "ieee_double", offsetof(Image, floats) + 8 * i, 8});
    }
    cpu.registers.push_back({"pc", "code_ptr", 0, 8});
    fpu.registers.push_back({"fcsr", "int", offsetof(Image, fcsr), 4});
    const RegisterFormat::Note floats{"CORE", NT_FPREGSET, offsetof(Image, floats), 33 * sizeof(u64)};
    return {"riscv:rv64", true, {cpu, fpu}, sizeof Image::general, {floats}, save, restore};
}

}  // namespace transom::os::riscv64

#include <fmt/core.h>

#include <elf.h>

#include <utility>

#include "guest/riscv64/registers.h"
#include "guest/riscv64/state.h"
#include "linux/guest/riscv64/abi.h"
#include "linux/guest/riscv64/vector_record.h"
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
    VectorRecord vector;  // Its registers follow.
};

std::string save(const void* opaque) {
    const auto& state = *static_cast<const State*>(opaque);
    Image image{state.x, state.f, state.frm << frm_shift | state.fflags, 0, VectorRecord::of(state.vector)};
    image.general[0] = state.pc;
    std::string bytes(sizeof image + 32 * state.vector.register_size, 0);
    write_unaligned(bytes.data(), image);
    state.vector.copy_to(reinterpret_cast<u8*>(&bytes[sizeof image]));
    return bytes;
}

bool restore(void* opaque, std::string_view bytes) {
    auto& state = *static_cast<State*>(opaque);
    const auto image = read_unaligned<Image>(bytes.data());
    state.x = image.general;
    state.pc = std::exchange(state.x[0], 0) & ~u64{1};
    state.f = image.floats;
    state.fflags = bit_field(image.fcsr, frm_shift - 1, 0);
    state.frm = bit_field(image.fcsr, frm_shift + 2, frm_shift);
    image.vector.restore(state.vector);
    state.vector.copy_from(reinterpret_cast<const u8*>(&bytes[sizeof image]));
    return true;
}

// A register is a union of arrays of each size of element.
std::string vector_types(unsigned register_size) {
    std::string arrays;
    std::string fields;
    for (unsigned size = 1; const char letter : std::string_view("bswlq")) {
        arrays += fmt::format(R"(<vector id="{}s" type="uint{}" count="{}"/>)", letter, 8 * size, register_size / size);
        fields += fmt::format(R"(<field name="{0}" type="{0}s"/>)", letter);
        size *= 2;
    }
    return arrays + R"(<union id="riscv_vector">)" + fields + "</union>";
}

void add_vectors(RegisterFormat& format, unsigned register_size) {
    constexpr u32 note_type = 0x901;  // NT_RISCV_VECTOR
    RegisterFormat::Feature vector{"org.gnu.gdb.riscv.vector", vector_types(register_size)};
    for (size_t i = 0; i < 32; ++i) {
        vector.registers.push_back(
            {"v" + std::to_string(i), "riscv_vector", sizeof(Image) + i * register_size, register_size});
    }
    RegisterFormat::Feature control{"org.gnu.gdb.riscv.csr"};
    for (size_t offset = offsetof(Image, vector); const char* name : {"vstart", "vl", "vtype", "vcsr", "vlenb"}) {
        control.registers.push_back({name, "int", std::exchange(offset, offset + sizeof(u64)), sizeof(u64)});
    }
    format.features.insert(format.features.end(), {control, vector});
    format.other_notes.push_back(
        {"LINUX", note_type, offsetof(Image, vector), sizeof(VectorRecord) + 32 * register_size});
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
    RegisterFormat format{"riscv:rv64", true, {cpu, fpu}, sizeof Image::general, {floats}, save, restore};
    if (processor_.has(guest::riscv64::extension::vectors)) add_vectors(format, processor_.vectors.register_size);
    return format;
}

}  // namespace transom::os::riscv64

// What the guest is told about its processor, by AT_HWCAP, riscv_hwprobe and /proc/cpuinfo, from one list.
#include <fmt/core.h>

#include <elf.h>
#include <algorithm>

#include "guest/riscv64/guest.h"
#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"
#include "linux/guest/riscv64/abi.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os::riscv64 {
namespace {

constexpr std::string_view base_letters = "imafdc";

struct Extension {
    std::array<char, 12> name;
    u64 probe_bit;
    Extensions option = 0;  // None for a part of RV64GC.

    bool is_in(Extensions chosen) const { return (option & ~chosen) == 0; }
};
// In the kernel's order.
constexpr std::array<Extension, 8> known_extensions{{{{"zicond"}, u64{1} << 35, guest::riscv64::zicond},
                                                     {{"zicsr"}, 0},
                                                     {{"zifencei"}, 0},
                                                     {{"zca"}, u64{1} << 43},
                                                     {{"zcd"}, u64{1} << 45},
                                                     {{"zba"}, u64{1} << 3, guest::riscv64::zba},
                                                     {{"zbb"}, u64{1} << 4, guest::riscv64::zbb},
                                                     {{"zbs"}, u64{1} << 5, guest::riscv64::zbs}}};

struct Model {
    char name[12];
    Extensions extensions;
};
constexpr Extensions all = guest::riscv64::all_extensions, of_rva22 = all & ~guest::riscv64::zicond;
constexpr Model models[] = {{"rv64", all},     {"max", all},           {"any", all},          {"rv64gc", 0},
                            {"sifive-u54", 0}, {"rva22u64", of_rva22}, {"rva22s64", of_rva22}};

enum ProbeKey : i64 {
    Unknown = -1,
    Vendor,
    Architecture,
    Implementation,
    BaseBehaviour,
    ExtensionBits,
    Performance,
    ZeroBlockSize,
    HighestAddress,
    TimerFrequency,
    MisalignedSpeed,
};

struct Probe {
    i64 key;
    u64 value;
};

u64 extension_bits(Extensions chosen) {
    constexpr u64 float_and_double = 1, compressed = 2;
    u64 bits = float_and_double | compressed;
    for (const Extension& extension : known_extensions) bits |= extension.is_in(chosen) ? extension.probe_bit : 0;
    return bits;
}

// The guest's accesses are the host's, and only RISC-V processors leave misaligned ones to slow software.
u64 misaligned_speed() {
    constexpr u64 unknown = 0, fast = 3, speed_bits = 7;
    if (host::kernel.elf_machine != EM_RISCV) return fast;
    Probe probe{Performance, 0};
    const i64 error = system_call(host::kernel.number_of(CallId::riscv_hwprobe), &probe, 1, 0, nullptr, 0);
    return error == 0 ? probe.value & speed_bits : unknown;
}

Probe answer(i64 key, Extensions chosen, u64 address_ceiling) {
    switch (key) {
        case Vendor:
        case Architecture:
        case Implementation:
        case ZeroBlockSize: return {key, 0};
        case BaseBehaviour: return {key, 1};
        case ExtensionBits: return {key, extension_bits(chosen)};
        case Performance:
        case MisalignedSpeed: return {key, misaligned_speed()};
        case HighestAddress: return {key, address_ceiling};
        case TimerFrequency: return {key, guest::riscv64::timer_frequency};
        default: return {Unknown, 0};
    }
}

bool matches(const Probe& wanted, const Probe& actual) {
    const bool is_bit_set = wanted.key == BaseBehaviour || wanted.key == ExtensionBits || wanted.key == Performance;
    return actual.key != Unknown && (is_bit_set ? actual.value & wanted.value : actual.value) == wanted.value;
}

// All processors are alike, so the answer is all that were asked about, or none.
i64 select_processors(const Call& call, bool all_match) {
    std::array<u8, 1024> given{}, available{};
    const u64 size = std::min<u64>(call[2], given.size());
    if (const i64 error = copy_from_guest(given.data(), call[3], size)) return error;
    system_call(SYS_sched_getaffinity, 0, available.size(), available.data());
    if (!all_match) given.fill(0);
    const bool asked_about_all = all_match && given == decltype(given){};
    return copy_to_guest(call[3], asked_about_all ? available.data() : given.data(), size);
}

i64 probe_hardware(const Call& call, Extensions chosen) {
    constexpr int which_processors = 1;
    const bool selects = call.integer(4) == which_processors;
    if ((call.integer(4) != 0 && !selects) || (selects && (!call[2] || !call[3]))) return -EINVAL;
    bool all_match = true;
    for (u64 i = 0; i < call[1]; ++i) {
        const u64 address = call[0] + i * sizeof(Probe);
        const auto wanted = read_guest<Probe>(address);
        if (!wanted) return -EFAULT;
        const Probe actual = answer(wanted->key, chosen, call.task.process.memory.plan().ceiling);
        all_match &= matches(*wanted, actual);
        if ((!selects || actual.key == Unknown) && write_guest(address, actual)) return -EFAULT;
    }
    return selects ? select_processors(call, all_match) : 0;
}

}  // namespace

std::string LinuxAbi::list_cpu_models() const {
    std::string text;
    for (const Model& model : models) text.append(text.empty() ? "" : ", ").append(model.name);
    return text;
}

const Abi* LinuxAbi::with_cpu(std::string_view model) const {
    const Model* const found = std::ranges::find(models, model, &Model::name);
    return found == std::end(models) ? nullptr : with_extensions(found->extensions);
}

const Abi* LinuxAbi::with_feature(std::string_view name, bool is_on) const {
    const auto* found = std::find_if(known_extensions.begin(), known_extensions.end(),
                                     [&](const Extension& extension) { return name == extension.name.data(); });
    const bool is_known = found != known_extensions.end();
    if (is_known && found->option) return with_extensions((extensions_ & ~found->option) | (is_on ? found->option : 0));
    const bool is_base_letter = name.size() == 1 && (name == "g" || base_letters.find(name) != std::string_view::npos);
    return (is_known || is_base_letter) == is_on ? this : nullptr;
}

std::vector<AuxiliaryEntry> LinuxAbi::auxiliary_entries() const {
    u64 letters = 0;
    for (const char letter : base_letters) letters |= u64{1} << (letter - 'a');
    return {{AT_HWCAP, letters}, {AT_MINSIGSTKSZ, signal_frame_size}};
}

std::string LinuxAbi::describe_processor(unsigned number, u64 address_ceiling) const {
    std::string isa = "rv64" + std::string(base_letters);
    for (const Extension& extension : known_extensions) {
        if (extension.is_in(extensions_)) isa += fmt::format("_{}", extension.name.data());
    }
    return fmt::format(
        "hart\t\t: {0}\nisa\t\t: {1}\nmmu\t\t: sv{2}\nmvendorid\t: 0x0\nmarchid\t\t: 0x0\nmimpid\t\t: 0x0\n"
        "hart isa\t: {1}\n",
        number, isa, address_ceiling > top_of_sv39 ? 48 : 39);
}

i64 LinuxAbi::own_call(const Call& call) const {
    constexpr u64 this_thread_only = 1;
    if (call.id == CallId::riscv_hwprobe) return probe_hardware(call, extensions_);
    if (call.id != CallId::riscv_flush_icache || (call[2] & ~this_thread_only)) return -EINVAL;
    call.task.process.memory.synchronize_code();
    return 0;
}

}  // namespace transom::os::riscv64

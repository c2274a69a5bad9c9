// What the guest is told about its processor, by AT_HWCAP, riscv_hwprobe and /proc/cpuinfo, from one list.
#include <fmt/core.h>

#include <elf.h>
#include <algorithm>
#include <charconv>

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

using guest::riscv64::Extensions;
namespace extension = guest::riscv64::extension;
using extension::Profile;

struct Model {
    char name[12];
    Profile profile;
};
constexpr Model models[] = {{"rv64", Profile::Max},       {"max", Profile::Max},        {"any", Profile::Max},
                            {"rv64gc", Profile::Gc},      {"sifive-u54", Profile::Gc},  {"rva22u64", Profile::Rva22},
                            {"rva22s64", Profile::Rva22}, {"rva23u64", Profile::Rva23}, {"rva23s64", Profile::Rva23}};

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
    MisalignedVectorSpeed,
    FlushBlockSize = 12,
    PrefetchBlockSize = 15,
};

struct Probe {
    i64 key;
    u64 value;
};

u64 extension_bits(Extensions chosen) {
    constexpr u64 float_and_double = 1, compressed = 2;
    u64 bits = float_and_double | compressed;
    for (const extension::Description& each : extension::descriptions) bits |= each.self & chosen ? each.probe_bit : 0;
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
    constexpr u64 unsupported = 4;
    const auto block_size = [&](Extensions owner) {
        return Probe{key, chosen & owner ? guest::riscv64::cache_block_size : 0};
    };
    switch (key) {
        case Vendor:
        case Architecture:
        case Implementation: return {key, 0};
        case ZeroBlockSize: return block_size(extension::zicboz);
        case FlushBlockSize: return block_size(extension::zicbom);
        case PrefetchBlockSize: return block_size(extension::zicbop);
        case MisalignedVectorSpeed: return {key, chosen & extension::vectors ? misaligned_speed() : unsupported};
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
    return found == std::end(models) ? nullptr : with_processor({extension::of_profile(found->profile)});
}

const Abi* LinuxAbi::with_feature(std::string_view name, bool is_on) const {
    std::optional<Processor> changed = processor_;
    if (name == "rvv_ta_all_1s") {
        changed->vectors.fills_tails = is_on;
    } else if (name == "rvv_ma_all_1s") {
        changed->vectors.fills_masked = is_on;
    } else {
        changed = processor_.with(name, is_on);
    }
    return changed ? with_processor(*changed) : nullptr;
}

const Abi* LinuxAbi::with_setting(std::string_view name, std::string_view value) const {
    const bool changes_nothing = (name == "elen" && value == "64") || (name == "vext_spec" && value == "v1.0");
    if (changes_nothing) return this;
    unsigned number = 0;
    if (std::from_chars(value.begin(), value.end(), number).ptr != value.end()) return nullptr;
    if (name == vector_control_property) return new LinuxAbi(processor_, traits.kernel, number);
    const bool is_length = std::has_single_bit(number) && number / 8 >= guest::riscv64::shortest_vector &&
                           number / 8 <= guest::riscv64::longest_vector;
    if (name != "vlen" || !is_length) return nullptr;
    Processor changed = processor_;
    changed.vectors.register_size = number / 8;
    return with_processor(changed);
}

std::vector<AuxiliaryEntry> LinuxAbi::auxiliary_entries() const {
    u64 letters = starts_with_vectors() ? u64{1} << ('v' - 'a') : 0;
    for (const char letter : base_letters) letters |= u64{1} << (letter - 'a');
    return {{AT_HWCAP, letters}, {AT_MINSIGSTKSZ, traits.largest_signal_frame}};
}

std::string LinuxAbi::describe_processor(unsigned number, u64 address_ceiling) const {
    std::string isa = "rv64" + std::string(base_letters);
    for (const extension::Description& each : extension::descriptions) {
        if (processor_.has(each.self)) isa.append(each.name[1] ? "_" : "").append(each.name);
    }
    return fmt::format(
        "hart\t\t: {0}\nisa\t\t: {1}\nmmu\t\t: sv{2}\nmvendorid\t: 0x0\nmarchid\t\t: 0x0\nmimpid\t\t: 0x0\n"
        "hart isa\t: {1}\n",
        number, isa, address_ceiling > top_of_sv39 ? 48 : 39);
}

i64 LinuxAbi::own_call(const Call& call) const {
    constexpr u64 this_thread_only = 1;
    if (call.id == CallId::riscv_hwprobe) return probe_hardware(call, processor_.extensions);
    if (call.id == CallId::prctl) return control_process(call);
    if (call.id != CallId::riscv_flush_icache || (call[2] & ~this_thread_only)) return -EINVAL;
    call.task.process.memory.synchronize_code();
    return 0;
}

}  // namespace transom::os::riscv64

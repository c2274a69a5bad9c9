#include "linux/calls/description_calls.h"

#include <sys/prctl.h>

#include <mutex>

#include "linux/abi/guest_access.h"
#include "linux/files/other_guest.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using Description = prctl_mm_map;

constexpr u32 no_descriptor = ~u32{0};
// Linux's default for vm.mmap_min_addr is no lower anywhere.
constexpr u64 lowest_address = 4096;

struct Field {
    int option;
    __u64 Description::* member;
};

constexpr std::array<Field, 11> fields{{
    {PR_SET_MM_START_CODE, &Description::start_code},
    {PR_SET_MM_END_CODE, &Description::end_code},
    {PR_SET_MM_START_DATA, &Description::start_data},
    {PR_SET_MM_END_DATA, &Description::end_data},
    {PR_SET_MM_START_BRK, &Description::start_brk},
    {PR_SET_MM_BRK, &Description::brk},
    {PR_SET_MM_START_STACK, &Description::start_stack},
    {PR_SET_MM_ARG_START, &Description::arg_start},
    {PR_SET_MM_ARG_END, &Description::arg_end},
    {PR_SET_MM_ENV_START, &Description::env_start},
    {PR_SET_MM_ENV_END, &Description::env_end},
}};

Description present_description(Process& process) {
    const Program& program = process.program;
    const memory::Layout layout = process.memory.totals();
    return {.start_code = program.code.start,
            .end_code = program.code.end,
            .start_data = program.data.start,
            .end_data = program.data.end,
            .start_brk = layout.heap_start,
            .brk = layout.heap_end,
            .start_stack = program.stack_pointer,
            .arg_start = program.arguments.start,
            .arg_end = program.arguments.end,
            .env_start = program.environment.start,
            .env_end = program.environment.end,
            .exe_fd = no_descriptor};
}

bool is_valid(const Description& given, u64 ceiling) {
    const auto is_address = [&](const Field& field) {
        return given.*field.member >= lowest_address && given.*field.member < ceiling;
    };
    return std::ranges::all_of(fields, is_address) && given.start_code < given.end_code &&
           given.start_data <= given.end_data && given.start_brk <= given.brk && given.arg_start <= given.arg_end &&
           given.env_start <= given.env_end;
}

i64 read_auxiliary(u64 address, u64 size, size_t word_size, std::vector<AuxiliaryEntry>& entries) {
    std::array<u8, (Program::most_auxiliary_entries - 1) * sizeof(AuxiliaryEntry)> bytes{};
    if (address == 0 || size > (Program::most_auxiliary_entries - 1) * 2 * word_size) return -EINVAL;
    if (const i64 error = copy_from_guest(bytes.data(), address, size)) return error;
    for (size_t at = 0; at < size; at += 2 * word_size) {
        AuxiliaryEntry entry{};
        std::memcpy(&entry.type, &bytes[at], word_size);
        std::memcpy(&entry.value, &bytes[at + word_size], word_size);
        if (entry.type == 0) break;
        entries.push_back(entry);
    }
    entries.push_back({});
    return 0;
}

// The host judges the file and the caller's rights. Its last objection is that the translator is still mapped.
i64 change_program_file(Process& process, int descriptor, i64 verdict_of_host) {
    Program& program = process.program;
    if (verdict_of_host != -EBUSY) return verdict_of_host;
    if (process.memory.mapping_at(program.code.start).backing != 0) return -EBUSY;
    const std::lock_guard lock(process.task_lock);
    program.executable_path = path_of_descriptor(descriptor);
    program.file = FileImage(File::open(program.executable_path));
    return 0;
}

i64 apply(Process& process, const Description& given) {
    Program& program = process.program;
    if (!is_valid(given, process.memory.plan().ceiling)) return -EINVAL;
    std::vector<AuxiliaryEntry> auxiliary;
    if (given.auxv_size != 0) {
        if (const i64 error = read_auxiliary(to_register(given.auxv), given.auxv_size, program.word_size, auxiliary))
            return error;
    }
    if (given.exe_fd != no_descriptor) {
        const auto descriptor = static_cast<int>(given.exe_fd);
        if (const i64 error = change_program_file(process, descriptor, announce_extents(program, descriptor)))
            return error;
    }
    if (const memory::Layout now = process.memory.totals();
        now.heap_start != given.start_brk || now.heap_end != given.brk)
        process.memory.set_heap(given.start_brk, given.brk);

    const std::lock_guard lock(process.task_lock);
    program.code = {given.start_code, given.end_code};
    program.data = {given.start_data, given.end_data};
    program.arguments = {given.arg_start, given.arg_end};
    program.environment = {given.env_start, given.env_end};
    program.stack_pointer = given.start_stack;
    if (!auxiliary.empty()) program.auxiliary.assign(auxiliary.begin(), auxiliary.end());
    announce_extents(program);
    introduce_to_others(program, process.memory);
    return 0;
}

i64 change_whole(const Call& call) {
    // A kernel that is not built for checkpoints has no such option.
    u32 size = 0;
    if (const i64 error = system_call(SYS_prctl, PR_SET_MM, PR_SET_MM_MAP_SIZE, &size, 0, 0)) return error;
    if (call.integer(1) == PR_SET_MM_MAP_SIZE) return write_guest<u32>(call[2], sizeof(Description));
    if (call[3] != sizeof(Description)) return -EINVAL;
    const std::optional<Description> given = read_guest<Description>(call[2]);
    return given ? apply(call.task.process, *given) : -EFAULT;
}

i64 change_part(const Call& call) {
    Process& process = call.task.process;
    const int option = call.integer(1);
    if (option == PR_SET_MM_EXE_FILE) return change_program_file(process, call.integer(2), forward(call));
    // The kernel checks the caller's rights before it finds that there is no such option.
    if (system_call(SYS_prctl, PR_SET_MM, -1, 0, 0, 0) == -EPERM) return -EPERM;

    Description description = present_description(process);
    if (option == PR_SET_MM_AUXV) {
        description.auxv = reinterpret_cast<__u64*>(call[2]);
        description.auxv_size = std::min<u64>(call[3], ~u32{0});
        return apply(process, description);
    }
    const auto* const field = std::ranges::find(fields, option, &Field::option);
    if (field == fields.end()) return -EINVAL;
    description.*field->member = call[2];
    return apply(process, description);
}

}  // namespace

i64 change_description(const Call& call) {
    const int option = call.integer(1);
    const bool is_whole = option == PR_SET_MM_MAP || option == PR_SET_MM_MAP_SIZE;
    if (call[4] != 0 || (call[3] != 0 && !is_whole && option != PR_SET_MM_AUXV)) return -EINVAL;
    return is_whole ? change_whole(call) : change_part(call);
}

// The translator's own mappings are holes, which end the work.
i64 name_mapping(const Call& call) {
    const u64 size = call.task.process.memory.mapped_size(call[2], call[3]);
    const i64 result = call.to_host({call[0], call[1], call[2], size, call[4]});
    return result == 0 && size < call[3] ? -ENOMEM : result;
}

}  // namespace transom::os

// execve and execveat. A guest program is run by a new translator, which inherits its open file and learns the rest
// from private options; anything else goes to the host's kernel. Every error that Linux would return is found first.
#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "linux/abi/guest_access.h"
#include "linux/calls/inheritance.h"
#include "linux/calls/syscall.h"
#include "linux/files/host_path.h"
#include "linux/files/own_descriptors.h"
#include "linux/loader/executable.h"
#include "linux/report/strace.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/output.h"
#include "support/report.h"
#include "support/system/descriptor_limit.h"
#include "support/system/memory_cache.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// The pointers alone of more arguments exceed the 6 MiB that Linux allows.
constexpr size_t argument_limit = (6 << 20) / sizeof(u64);

// Whose programs are translated. That of another guest is the kernel's business first.
enum class Reach : u8 { OwnGuest, AnyGuest };

struct Target {
    int folder;
    u64 path;
    u64 arguments;
    u64 environment;
    int flags;
    Reach reach = Reach::OwnGuest;
};

// The host call to make. What it points to is in the task, as nothing else would be freed after vfork.
struct Plan {
    i64 error = 0;
    bool translates = false;
    bool is_script = false;
    bool is_dynamic = false;
    bool is_for_transom = false;  // Started by either this translator or the kernel.
    // For a translator to run. If the guest has no descriptor left, both are closed and found by name.
    File program{};
    File translator{};
};

// The limit is 32 pages, which the host's kernel checks only if its own are as small as the guest's.
bool is_too_long(u64 argument) {
    constexpr size_t limit = 32 * memory::guest_page_size;
    return host_page_size() > memory::guest_page_size &&
           read_guest_string(argument, limit).value_or("").size() == limit;
}

i64 append_arguments(std::vector<u64>& pointers, u64 list, bool skip_first, u64 width = sizeof(u64)) {
    for (size_t i = 0; list; ++i) {
        u64 pointer = 0;
        if (const i64 error = copy_from_guest(&pointer, list + i * width, width)) return error;
        if (pointer == 0) break;
        if (i == argument_limit || (width == sizeof(u64) && is_too_long(pointer))) return -E2BIG;
        if (i > 0 || !skip_first) pointers.push_back(pointer);
    }
    pointers.push_back(0);
    return 0;
}

bool is_relative_to_descriptor(const Target& target, const std::string& path) {
    return target.folder != AT_FDCWD && !path.starts_with('/');
}

// What the new program is told that it was started as.
std::string name_of(const Target& target, const std::string& path) {
    if (!is_relative_to_descriptor(target, path)) return path;
    return fmt::format("/dev/fd/{}{}{}", target.folder, path.empty() ? "" : "/", path);
}

bool needs_translation(const Task& task, u16 machine, Reach reach) {
    if (must_stay_translated(task)) return find_abi(machine) != nullptr;
    const u16 own = task.abi.traits.kernel.elf_machine;
    const bool is_other_guest = !can_run(host::kernel.elf_machine, machine) && find_abi(machine);
    return can_run(own, machine) || can_run(machine, own) || (reach == Reach::AnyGuest && is_other_guest);
}

bool changes_identity(const File& file) {
    struct statx status{};
    system_call(SYS_statx, file.descriptor(), "", AT_EMPTY_PATH, STATX_MODE, &status);
    return (status.stx_mode & (S_ISUID | S_ISGID)) ||
           system_call(SYS_fgetxattr, file.descriptor(), "security.capability", nullptr, 0) > 0;
}

File open_translator(const Task& task, std::vector<std::string>& words) {
    File file = task.process.translator.open_in_file_system();
    if (file || file.error() == EMFILE) return file;
    file = task.process.translator.copy_of_image();
    if (file) words.push_back(fmt::format("--resume-image={}", file.descriptor()));
    return file;
}

Plan plan_translation(Task& task, const std::string& name, Executable& executable) {
    const Settings& settings = task.process.settings;
    const MemoryLimits& limits = task.group.limits;
    std::vector<std::string>& words = task.exec_words;
    words.assign(1, task.process.translator.path());
    words.insert(words.end(), settings.inherited_options.begin(), settings.inherited_options.end());
    if (const std::string properties = task.abi.properties_after_exec(task.state()); !properties.empty()) {
        const auto last_choice = std::find(words.rbegin(), words.rend(), "-cpu");
        words.insert(words.end(), {"-cpu", (last_choice == words.rend() ? "" : last_choice[-1]) + properties});
    }
    for (std::string& option : describe_inheritance(task)) words.push_back(std::move(option));
    Plan plan{.translates = true,
              .is_script = !executable.script_words.empty(),
              .is_dynamic = !executable.elf.interpreter().empty(),
              .is_for_transom = true,
              .program = executable.elf.take_file(),
              .translator = open_translator(task, words)};
    if (!plan.translator) return {plan.translator.error() == ENOENT ? 0 : -plan.translator.error()};
    system_call(SYS_fcntl, plan.program.descriptor(), F_SETFD, 0);
    if (settings.started_by_binfmt) words.emplace_back("--resume-binfmt");
    words.push_back(fmt::format("--resume-limits={},{},{},{}", limits.address_space.rlim_cur,
                                limits.address_space.rlim_max, limits.data.rlim_cur, limits.data.rlim_max));
    words.insert(words.end(),
                 {fmt::format("--resume={}", plan.program.descriptor()), "--", executable.host_path, name});
    words.insert(words.end(), executable.script_words.begin(), executable.script_words.end());
    return plan;
}

i64 complete_arguments(Task& task, const Target& target, const Plan& plan) {
    task.exec_words.insert(task.exec_words.begin() + 1, "--resume-reports=" + describe_reports());
    task.exec_pointers.clear();
    for (const std::string& word : task.exec_words) task.exec_pointers.push_back(reinterpret_cast<u64>(word.c_str()));
    return append_arguments(task.exec_pointers, target.arguments, plan.is_script);
}

// An empty plan leaves the file to the host's kernel.
Plan plan_for_file(Task& task, const Target& target, const std::string& path, const std::string& host_path) {
    const Process& process = task.process;
    const Settings& settings = process.settings;
    File file = open_to_execute(target.folder, host_path, target.flags);
    // The host may still be able to run a file that cannot be read.
    if (!file) return {file.error() == EACCES && !must_stay_translated(task) ? 0 : -file.error()};

    const std::string name = name_of(target, path);
    Executable executable(std::move(file), name, name_of(target, host_path), process.paths);
    if (executable.error) return {-executable.error.number};
    if (!needs_translation(task, executable.elf.machine(), target.reach)) {
        return {must_stay_translated(task) && executable.elf.machine() == EM_NONE ? -ENOEXEC : 0};
    }
    // As on Linux, a program that is traced gains no privilege.
    const bool may_change_identity = !must_stay_translated(task) && !task.tracee.is_traced();
    if (settings.started_by_binfmt && may_change_identity && changes_identity(executable.elf.file())) return {};
    const LoadError error =
        executable.elf.error() ? executable.elf.error() : check_interpreter(executable.elf, process.paths);
    if (error) return {-error.number};

    const bool script_will_vanish = !executable.script_words.empty() && is_relative_to_descriptor(target, path) &&
                                    system_call(SYS_fcntl, target.folder, F_GETFD) == FD_CLOEXEC;
    return script_will_vanish ? Plan{-ENOENT} : plan_translation(task, name, executable);
}

bool exec_leaves_room_for(int descriptors) {
    for (int number = 0; descriptors > 0 && !is_beyond_descriptor_limit(number); ++number) {
        if (system_call(SYS_fcntl, number, F_GETFD) != 0 && !is_spare_descriptor(number)) --descriptors;
    }
    return descriptors == 0;
}

// The new translator opens the program, and its dynamic loader, once the exec has closed some descriptors.
Plan plan_by_name(Task& task, const Target& target, const std::string& path, const std::string& host_path) {
    Plan plan{-EMFILE};
    run_with_own_descriptors(target.folder, [&] {
        plan = plan_for_file(task, target, path, host_path);
        const File program = std::move(plan.program);
        const File translator = std::move(plan.translator);
        if (!plan.translates) return;
        const std::string name = path_of_descriptor(program.descriptor());
        if (!FileImage(program).is_at(name)) plan.error = -EMFILE;
        const auto word = std::ranges::find(task.exec_words, fmt::format("--resume={}", program.descriptor()));
        word[0] = "--resume=by-name";
        word[2] = name;
    });
    return !plan.translates || exec_leaves_room_for(plan.is_dynamic ? 2 : 1) ? std::move(plan) : Plan{-EMFILE};
}

// On Linux an exec takes no descriptor. Those that are opened beyond the limit stay valid once it is back.
Plan plan_at_descriptor_limit(Task& task, const Target& target, const std::string& path, const std::string& host_path) {
    // The program, its loader or the translator, and a spare descriptor that may be in the way.
    constexpr u64 most_needed = 3;
    if (const RaisedDescriptorLimit raised(most_needed); raised) return plan_for_file(task, target, path, host_path);
    return plan_by_name(task, target, path, host_path);
}

bool binfmt_can_start_the_like(Task& task) {
    const Settings& settings = task.process.settings;
    if (must_stay_translated(task) || task.tracee.is_traced()) return false;
    return settings.started_by_binfmt && settings.inherited_options.empty() &&
           task.abi.properties_after_exec(task.state()).empty() && task.group.limits.is_unlimited();
}

// Only another translator may have the cache in memory.
Plan plan_for_binfmt(const Task& task, const Target& target, const std::string& host_path) {
    if (!memory_cache::is_open()) return {};
    const Executable executable(open_to_execute(target.folder, host_path, target.flags), host_path, host_path,
                                task.process.paths);
    return {.is_for_transom = needs_translation(task, executable.elf.machine(), Reach::OwnGuest)};
}

Plan make_plan(Task& task, const Target& target) {
    if (target.flags & ~(AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW)) return {-EINVAL};
    const LastLink last_link = target.flags & AT_SYMLINK_NOFOLLOW ? LastLink::Keep : LastLink::Follow;
    const HostPath host_path(task.process.paths, task.process.program, target.folder, target.path, last_link);
    const std::optional<std::string> path = read_guest_string(target.path, PATH_MAX);
    if (!path || !host_path.text()) return {path ? -ENAMETOOLONG : -EFAULT};
    if (host_path.refusal()) return {host_path.refusal()};
    const bool is_for_kernel =
        binfmt_can_start_the_like(task) && !host_path.is_copy() && target.reach == Reach::OwnGuest;
    Plan plan = is_for_kernel ? plan_for_binfmt(task, target, *host_path.text())
                              : plan_for_file(task, target, *path, *host_path.text());
    if (plan.error == -EMFILE) plan = plan_at_descriptor_limit(task, target, *path, *host_path.text());
    if (!plan.translates && !plan.error && must_stay_translated(task)) return {-EPERM};
    if (!plan.translates) task.exec_words.assign(1, *host_path.text());
    if (plan.translates && !plan.error) plan.error = complete_arguments(task, target, plan);
    return plan;
}

// The kernel carries the mask, pending signals and ignored signals over to the new program, so they become real.
i64 exec_with_guest_signals(const Call& call, const Arguments& arguments, SignalSet mask) {
    Task& task = call.task;
    if (!task.signals.try_set_host_mask(mask)) return call_postponed;
    while (const auto held = task.signals.take_held(all_signals)) queue_for_self(*held);
    task.handlers.hand_over_ignored_faults();
    const i64 result = call.to_host(CallId::execveat, arguments);
    task.handlers.take_back_ignored_faults();
    task.signals.set_mask(task.signals.mask());
    return result;
}

i64 start_translator(const Call& call, const Target& target, const Plan& plan) {
    const u64 arguments = reinterpret_cast<u64>(call.task.exec_pointers.data());
    const int spare = spare_descriptor;
    const bool has_spare = is_spare_descriptor(spare);
    if (has_spare) system_call(SYS_fcntl, spare, F_SETFD, 0);
    const char* const path = plan.translator ? "" : "/proc/self/exe";
    // A tracer's notice must wait until the new translator can take it.
    const SignalSet mask = call.task.tracee.is_traced() ? all_signals : call.task.signals.mask();
    const i64 result = exec_with_guest_signals(
        call,
        {to_register(plan.translator.descriptor()), to_register(path), arguments, target.environment, AT_EMPTY_PATH},
        mask);
    if (has_spare) system_call(SYS_fcntl, spare, F_SETFD, FD_CLOEXEC);
    return result;
}

i64 leave_to_kernel(const Call& call, const Target& target) {
    Task& task = call.task;
    const bool is_limited = !task.group.limits.is_unlimited();
    if (is_limited) task.group.limits.give_to_host(!task.process.settings.started_by_binfmt);
    host::refuse_misaligned_accesses(false);
    const i64 result = exec_with_guest_signals(call,
                                               {to_register(target.folder), to_register(task.exec_words[0].c_str()),
                                                target.arguments, target.environment, to_register(target.flags)},
                                               task.signals.mask());
    host::refuse_misaligned_accesses(true);
    if (is_limited) MemoryLimits::take_from_host();
    return result;
}

Plan make_durable_plan(Task& task, const Target& target) {
    task.is_planning_exec = true;
    Plan plan = make_plan(task, target);
    task.is_planning_exec = false;
    return plan;
}

i64 follow(const Call& call, const Target& target, const Plan& plan) {
    if (plan.is_for_transom) memory_cache::keep_across_exec(true);
    const i64 result = plan.translates ? start_translator(call, target, plan) : leave_to_kernel(call, target);
    if (plan.is_for_transom) memory_cache::keep_across_exec(false);
    return result;
}

// The kernel finds a list that cannot be read only after the file.
void widen_lists(Task& task, Target& target) {
    task.is_planning_exec = true;
    for (size_t i = 0; u64 * list : {&target.arguments, &target.environment}) {
        std::vector<u64>& wide = task.exec_lists[i++];
        wide.clear();
        *list = append_arguments(wide, *list, false, sizeof(u32)) == 0 ? to_register(wide.data()) : ~u64{0} << 16;
    }
    task.is_planning_exec = false;
}

i64 execute(const Call& call, Target target) {
    Task& task = call.task;
    if (call.caller.is_narrow()) widen_lists(task, target);
    const Plan plan = make_durable_plan(task, target);
    if (plan.error) return plan.error;
    if (task.process.settings.trace_calls) trace_departure(task, task.abi.read_call(task.state()));
    Observer* const observer = task.process.settings.observer;
    const File connection = observer && plan.translates ? observer->hand_over(task) : File();
    const std::string option = connection ? fmt::format("--resume-gdb={}", connection.descriptor()) : "";
    if (connection) task.exec_pointers.insert(task.exec_pointers.begin() + 1, to_register(option.c_str()));
    if (!task.group.borrows_memory) task.process.wind_up(task, {Ending::Kind::Exec});
    const i64 result = follow(call, target, plan);
    if (result != -ENOEXEC || plan.translates) return result;

    target.reach = Reach::AnyGuest;
    const Plan second = make_durable_plan(task, target);
    return second.error ? second.error : second.translates ? follow(call, target, second) : result;
}

}  // namespace

i64 sys_execve(const Call& call) { return execute(call, {AT_FDCWD, call[0], call[1], call[2], 0}); }

i64 sys_execveat(const Call& call) {
    Target target{call.integer(0), call[1], call[2], call[3], call.integer(4)};
    if (!(target.flags & only_check_exec)) return execute(call, target);
    if (call.caller.is_narrow()) widen_lists(call.task, target);
    return forward_paths(
        {call.task, call.caller, call.id, {call[0], call[1], target.arguments, target.environment, call[4]}});
}

}  // namespace transom::os

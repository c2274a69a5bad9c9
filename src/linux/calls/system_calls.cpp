// The system calls about the machine, the process and the time that cannot go to the host as they are.
#include <sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/utsname.h>

#include <algorithm>

#include "linux/abi/guest_access.h"
#include "linux/calls/description_calls.h"
#include "linux/calls/sandbox/sandbox_calls.h"
#include "linux/calls/syscall.h"
#include "linux/task/process.h"
#include "linux/task/quick_calls.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr int get_auxiliary_vector = 0x41555856;
constexpr int set_vma = 0x53564d41;
constexpr int set_memory_merge = 67;
constexpr int get_memory_merge = 68;
constexpr int restore_timer_ids = 77;
constexpr int futex_hash = 78;

// The other options describe the host's CPU or memory layout, or would restrict the translator as well as the guest.
constexpr std::array<int, 36> forwarded_options{PR_SET_PDEATHSIG,
                                                PR_GET_PDEATHSIG,
                                                PR_GET_DUMPABLE,
                                                PR_SET_DUMPABLE,
                                                PR_GET_KEEPCAPS,
                                                PR_SET_KEEPCAPS,
                                                PR_GET_TIMING,
                                                PR_SET_TIMING,
                                                PR_SET_NAME,
                                                PR_GET_NAME,
                                                PR_CAPBSET_READ,
                                                PR_CAPBSET_DROP,
                                                PR_GET_SECUREBITS,
                                                PR_SET_SECUREBITS,
                                                PR_SET_TIMERSLACK,
                                                PR_GET_TIMERSLACK,
                                                PR_MCE_KILL,
                                                PR_MCE_KILL_GET,
                                                PR_SET_CHILD_SUBREAPER,
                                                PR_GET_CHILD_SUBREAPER,
                                                PR_SET_NO_NEW_PRIVS,
                                                PR_GET_NO_NEW_PRIVS,
                                                PR_GET_TID_ADDRESS,
                                                PR_SET_THP_DISABLE,
                                                PR_GET_THP_DISABLE,
                                                PR_CAP_AMBIENT,
                                                PR_SET_IO_FLUSHER,
                                                PR_GET_IO_FLUSHER,
                                                PR_SET_PTRACER,
                                                PR_GET_SPECULATION_CTRL,
                                                PR_SET_SPECULATION_CTRL,
                                                PR_SCHED_CORE,
                                                set_memory_merge,
                                                get_memory_merge,
                                                restore_timer_ids,
                                                futex_hash};

i64 copy_auxiliary_vector(const Call& call) {
    if (call[3] || call[4]) return -EINVAL;
    const Program& program = call.task.process.program;
    const std::string bytes = program.auxiliary_bytes().append(2 * program.word_size, '\0');
    return copy_to_guest(call[1], bytes.data(), std::min(bytes.size(), call[2])) ? -EFAULT : std::ssize(bytes);
}

template <size_t size>
void set_field(char (&field)[size], std::string_view text) {
    std::fill(field + text.copy(field, size - 1), field + size, '\0');
}

}  // namespace

i64 sys_uname(const Call& call) {
    utsname name{};
    if (const i64 error = call.to_host({address_of(name)})) return error;
    const AbiTraits& traits = call.task.abi.traits;
    const bool is_narrow = (system_call(SYS_personality, ~u32{0}) & PER_MASK) == PER_LINUX32;
    set_field(name.machine, is_narrow ? traits.narrow_machine : traits.machine);
    const std::string& release = call.task.process.settings.kernel_release;
    if (!release.empty()) set_field(name.release, release);
    return write_guest(call[0], name);
}

i64 sys_prctl(const Call& call) {
    const int option = call.integer(0);
    if (option == get_auxiliary_vector) return copy_auxiliary_vector(call);
    if (option == PR_SET_MM) return change_description(call);
    if (option == set_vma) return name_mapping(call);
    if (const std::optional<i64> result = sandbox_option(call)) return *result;
    const bool is_forwarded =
        std::find(forwarded_options.begin(), forwarded_options.end(), option) != forwarded_options.end();
    return is_forwarded ? forward(call) : ask_abi(call);
}

i64 sys_vdso_clock_gettime(const Call& call) {
    return read_clock(call[0], call[1]) == 0 ? 0 : call.to_host(CallId::clock_gettime, call.arguments);
}

i64 sys_vdso_gettimeofday(const Call& call) {
    return read_time_of_day(call[0], call[1]) == 0 ? 0 : call.to_host(CallId::gettimeofday, call.arguments);
}

i64 sys_vdso_clock_getres(const Call& call) { return call.to_host(CallId::clock_getres, call.arguments); }
i64 sys_vdso_getcpu(const Call& call) { return call.to_host(CallId::getcpu, call.arguments); }

i64 sys_time(const Call& call) {
    const i64 seconds = read_seconds(call[0]);
    return seconds == engine::QuickCalls::declined ? -EFAULT : seconds;
}

}  // namespace transom::os

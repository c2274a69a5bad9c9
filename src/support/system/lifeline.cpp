#include "support/system/lifeline.h"

#include <sys/uio.h>

#include <cerrno>
#include <string>

#include "support/hash.h"
#include "support/system/file.h"
#include "support/system/system_call.h"
#include "support/system/task_status.h"

namespace transom {
namespace {

constinit std::atomic<Lifeline*> first_lifeline = nullptr;
constinit std::atomic<i32> unused_lifelines = 0;
constinit std::atomic<bool> has_met_other_namespace = false;
// Numbers tickets and namespaces.
constinit std::atomic<u32> serial_number = 0;

i32 next_serial_number() { return static_cast<i32>(serial_number++ % INT32_MAX + 1); }
i32 own_id() { return static_cast<i32>(system_call(SYS_gettid)); }

// Gives 0 if the task has our memory, in which alone a fresh token can be read back.
i64 compare_memory(i32 id) {
    u64 token = random_number(), copy = 0;
    const iovec from{&token, sizeof token}, to{&copy, sizeof copy};
    const i64 result = system_call(SYS_process_vm_readv, id, &to, 1, &from, 1, 0);
    if (is_error(result)) return result;
    return copy == token ? 0 : -EFAULT;
}

bool has_left_memory(i32 id) {
    const bool is_sibling_thread = system_call(SYS_tgkill, system_call(SYS_getpid), id, 0) == 0;
    if (is_sibling_thread) return false;
    const i64 verdict = compare_memory(id);
    if (verdict == 0 || verdict == -ENOMEM) return false;
    // Linux never refuses a task its own memory, but a sandbox may refuse the call as such.
    return compare_memory(own_id()) == 0 || system_call(SYS_kill, id, 0) == -ESRCH;
}

}  // namespace

Lifeline& Lifeline::create(u64 stack_bottom, u64 stack_top) {
    Lifeline* lifeline = unused_lifelines > 0 ? first_lifeline.load() : nullptr;
    while (lifeline && (lifeline->is_used_ || lifeline->is_used_.exchange(true))) lifeline = lifeline->next_;
    if (lifeline) {
        --unused_lifelines;
    } else {
        lifeline = new Lifeline;
        while (!first_lifeline.compare_exchange_weak(lifeline->next_, lifeline)) {
        }
    }
    for (std::atomic<Name>& name : lifeline->names_) name = {-next_serial_number(), own_namespace()};
    lifeline->is_cut_ = false;
    lifeline->stack_bottom_ = stack_bottom;
    lifeline->stack_top_ = stack_top;
    return *lifeline;
}

void Lifeline::release() {
    stack_top_ = 0;
    is_used_ = false;
    ++unused_lifelines;
}

Lifeline* Lifeline::of_stack(u64 address) {
    Lifeline* lifeline = first_lifeline;
    while (lifeline && (address >= lifeline->stack_top_ || address < lifeline->stack_bottom_))
        lifeline = lifeline->next_;
    return lifeline;
}

// Namespaces are numbered as they are met, and the first task's is 0.
u32 Lifeline::own_namespace() {
    if (!has_met_other_namespace) return 0;
    const Lifeline* const own = of_stack(reinterpret_cast<u64>(__builtin_frame_address(0)));
    return own ? own->names_[Own].load().pid_namespace : 0;
}

void Lifeline::begin(bool is_new_process) {
    const bool has_parent_outside = is_new_process && system_call(SYS_getppid) == 0;
    if (has_parent_outside) has_met_other_namespace = true;
    names_[Own] = {own_id(), has_parent_outside ? next_serial_number() : names_[Own].load().pid_namespace};
}

void Lifeline::report_id(i32 ticket, i32 id) {
    Name name = names_[Creators];
    if (name.id == ticket) names_[Creators].compare_exchange_strong(name, {id, name.pid_namespace});
}

void Lifeline::survive_fork() {
    for (Lifeline* other = first_lifeline; other; other = other->next_) {
        if (other != this && other->is_used_) other->release();
    }
    for (std::atomic<Name>& name : names_) name = {own_id(), 0};
    has_other_processes_ = has_met_other_namespace = false;
}

i32 Lifeline::visible_id() const {
    const u32 here = own_namespace();
    for (const Name name : names_) {
        if (name.id > 0 && name.pid_namespace == here) return name.id;
    }
    return 0;
}

bool Lifeline::has_ended() const {
    if (is_cut_) return true;
    const i32 id = has_other_processes_ ? visible_id() : 0;
    return id != 0 && has_left_memory(id);
}

bool Lifeline::is_stopped(bool or_asleep) const {
    const std::string status = File::open("/proc/" + std::to_string(visible_id()) + "/stat").read_all();
    return has_state_among(status, or_asleep ? "TtSD" : "Tt");
}

}  // namespace transom

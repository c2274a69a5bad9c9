#include "linux/task/task.h"

#include <mutex>

#include "linux/task/process.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

template <typename Part>
void release(Process& process, Part& part) {
    const std::lock_guard lock(process.task_lock);
    if (--part.users == 0) delete &part;
}

Lifeline& lifeline_for(const HostStacks* stacks, bool is_first) {
    const AddressRange stack = is_first ? first_host_stack() : stacks ? stacks->stack() : AddressRange{};
    return Lifeline::create(stack.start, stack.end);
}

}  // namespace

Task::Task(Process& owner, ThreadGroup& thread_group, SignalHandlers& signal_handlers, bool is_first)
    : process(owner),
      group(thread_group),
      abi(owner.abi),
      stacks(HostStacks::create(*this)),
      lifeline(lifeline_for(stacks, is_first)),
      cpu(owner.engine, &lifeline),
      handlers(signal_handlers) {
    process.tasks.add(*this);
}

Task::~Task() {
    if (is_planning_exec) {
        abandon(exec_lists);
        abandon(exec_words);
        abandon(exec_pointers);
    }
    if (process.settings.observer && cpu) process.settings.observer->task_ending(*this);
    process.tasks.remove(*this);
    if (stacks) stacks->destroy();
    if (!is_retiring_) lifeline.release();
    release(process, handlers);
    release(process, group);
}

void Task::retire_and_exit(u64 call_number, int status) {
    change_signal_mask(SIG_SETMASK, all_signals);
    HostStacks& own_stacks = *std::exchange(stacks, nullptr);
    is_retiring_ = true;
    own_stacks.lifeline = &lifeline;
    process.retire(own_stacks);
    delete this;
    host::leave_stack_and_exit(own_stacks.is_free, call_number, status);
}

}  // namespace transom::os

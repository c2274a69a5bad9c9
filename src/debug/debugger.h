// Stops and resumes a process's threads, all together, for a controller on a thread of its own. A thread that is in a
// system call counts as stopped: it waits when it comes back. Children are left to run.
#pragma once

#include <map>
#include <optional>

#include "debug/descriptor_passing.h"
#include "debug/traps.h"
#include "linux/abi/guest_abi.h"
#include "linux/abi/register_format.h"
#include "linux/task/observer.h"
#include "support/system/mutex.h"

namespace transom::os {
class Process;
}

namespace transom::debug {

struct Event {
    enum class Kind : u8 { Signal, Step, Breakpoint, Watchpoint, CallEntry, CallReturn, Handover, End };

    Kind kind;
    int thread = 0;
    int signal = SIGTRAP;
    Watchpoint watchpoint{};
    os::Ending ending{};
    u64 call_number = 0;
};

// The system calls to stop at. An empty set means all of them.
using CaughtCalls = std::optional<std::set<u64>>;

struct Resumption {
    int thread = 0;  // 0 for all that no earlier one names.
    bool steps = false;
    int signal = 0;
};

class Debugger final : public os::Observer {
public:
    explicit Debugger(const os::Abi& abi) : traps(abi.guest()), format(abi.register_format()) {}

    // For the controller.
    // Unless it is there at once, the threads run as they please until attach().
    void control(os::Process& process, bool is_there);
    // Stops all threads, and gives the first event.
    Event attach();
    bool has_ended();
    // Waits a short while. After an event all threads are stopped.
    std::optional<Event> next_event();
    Event interrupt();
    void resume(std::span<const Resumption> resumptions, const TrapSet& wanted);
    void detach();
    void catch_calls(CaughtCalls calls);
    // Answers a Handover event. Without a connection, the new program runs free.
    void complete_handover(std::optional<int> connection);
    std::vector<int> threads();
    // That of the thread's latest stop, in the host's terms.
    siginfo_t signal_info(int thread);
    // Both fail if there is no such thread.
    std::optional<std::string> registers(int thread);
    bool set_registers(int thread, std::string_view image);

    void task_started(os::Task& task) override;
    void task_ending(os::Task& task) override;
    void recover_locks() override;
    bool resuming(os::Task& task) override;
    ir::Stop stopped(os::Task& task, ir::Stop stop) override;
    void call_starting(os::Task& task, const os::Request& request) override;
    void call_finished(os::Task& task, const os::Request& request, i64 result) override;
    File hand_over(os::Task& task) override;
    bool admits_signal(os::Task& task, const siginfo_t& info) override;
    void handler_entered(os::Task& task, int signal) override;
    void winding_up(os::Task& task, os::Ending ending) override;
    void before_fork() override { lock_.lock(); }
    void after_fork(os::Task* survivor) override;

    Traps traps;
    const os::RegisterFormat format;

private:
    enum class Action : u8 { Stop, Continue, Step };
    struct Thread {
        os::Task* task;
        Action action;
        std::optional<Event> event{};       // Not yet reported.
        std::optional<Event> after_step{};  // To come once the instruction is complete.
        int granted_signal = 0;             // Goes to the guest without being reported.
        int arriving_signal = 0;
        siginfo_t arriving_info{};
    };

    // These need the lock.
    Thread* find(const os::Task& task);
    Thread* wait_while_stopped(const os::Task& task);
    std::optional<Event> take_event();
    void resume(int id, Thread& thread, Resumption how);
    void wait_for_change(const timespec* timeout = nullptr);
    void announce_change();

    void stop_all();
    void stop_at_call(const os::Task& task, const os::Request& request, Event::Kind kind);

    os::Process* process_ = nullptr;
    Mutex lock_;
    std::atomic<u32> changes_ = 0;
    std::map<int, Thread> threads_;
    std::vector<Watchpoint> watchpoints_;
    Action for_new_threads_ = Action::Stop;
    std::optional<os::Ending> ending_;
    CaughtCalls caught_calls_;
    const DescriptorMailbox* mailbox_ = nullptr;  // Of a thread that waits for the connection.
    const os::Task* executing_ = nullptr;         // Has the connection. Nothing is reported unless its exec fails.
    bool has_started_ = false;
    bool is_awaited_ = false;  // No controller has attached yet.
    bool is_detached_ = false;
};

}  // namespace transom::debug

// A process's tools, and all that tool.h needs behind them. It turns what the Linux layer observes into events.
#pragma once

#include "instrument/instrumented_guest.h"
#include "instrument/modules.h"
#include "instrument/threads.h"
#include "instrument/tools.h"
#include "instrument/wrappers.h"
#include "linux/abi/guest_abi.h"
#include "linux/task/observer.h"

namespace transom::instrument {

class Session final : public os::Observer, Repairable {
public:
    // There can be only one session.
    Session(const os::Abi& abi, const codegen::Backend* backend);
    static Session& current() { return *current_; }

    // False if the executable has no tool for these options. Comes before the engine starts.
    bool add_tool(std::string_view options);
    // Has all code offered to the tools anew before any thread that has stopped goes on, and makes them stop soon.
    // Needs the lock.
    void reinstrument();
    bool is_about_to_reinstrument() const { return is_outdated_; }
    // Announces the module if it is new. Needs the lock.
    const LoadedModule* module_for(u64 pc, const memory::CodePage& page);

    bool prepare_task(os::Task& task) override { return Threads::prepare(task); }
    void task_started(os::Task& task) override;
    void task_ending(os::Task& task) override;
    void recover_locks() override;
    bool resuming(os::Task& task) override;
    ir::Stop stopped(os::Task& task, ir::Stop stop) override;
    void call_starting(os::Task& task, const os::Request& request) override;
    void call_finished(os::Task& task, const os::Request& request, i64 result) override;
    void handler_entered(os::Task& task, int signal) override;
    void winding_up(os::Task& task, os::Ending ending) override;
    void before_fork() override;
    void after_fork(os::Task* survivor) override;

    void lock() { lock_.lock(); }
    void unlock() { lock_.unlock(); }

    static inline bool tool_writes_memory = false;

    const std::string_view machine;
    const os::FunctionConvention convention;
    const size_t word_size;
    os::RegisterFormat::StatusFlags status_flags;
    InstrumentedGuest guest;
    Modules modules;
    Threads threads;
    Wrappers wrappers;
    Tools tools;

private:
    void repair() override;
    void follow_redirection(ThreadState& thread) const;
    void follow_mapping_call(const os::Request& request, u64 result);
    void forget_outdated_code(os::Task& task);
    void drain(ThreadState& thread);
    void start_afresh(ThreadState& thread, bool is_alone);

    static inline Session* current_ = nullptr;
    const os::Abi& abi_;
    Mutex lock_{this};
    std::atomic<bool> is_outdated_ = false;
    std::atomic<bool> is_forgetting_ = false;
};

}  // namespace transom::instrument

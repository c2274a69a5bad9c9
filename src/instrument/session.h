// A process's tool, and all that tool.h needs behind it. It turns what the Linux layer observes into events.
#pragma once

#include "instrument/instrumented_guest.h"
#include "instrument/modules.h"
#include "instrument/output_file.h"
#include "instrument/threads.h"
#include "instrument/wrappers.h"
#include "linux/abi/guest_abi.h"
#include "linux/task/observer.h"

namespace transom::instrument {

class Session final : public os::Observer {
public:
    // Makes the tool, if there is one. There can be only one session.
    Session(const os::Abi& abi, const codegen::Backend* backend, std::string_view options);
    static Session& current() { return *current_; }

    bool has_tool() const { return tool_ != nullptr; }
    tool::Tool& tool() { return *tool_; }
    // Announces the module if it is new. Needs the lock.
    const LoadedModule* module_for(u64 pc, const memory::CodePage& page);

    bool prepare_task(os::Task& task) override { return Threads::prepare(task); }
    void task_started(os::Task& task) override;
    void task_ending(os::Task& task) override;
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
    InstrumentedGuest guest;
    Modules modules;
    Threads threads;
    Wrappers wrappers;
    OutputFile output;

private:
    void follow_redirection(ThreadState& thread) const;
    void drain(ThreadState& thread);
    void start_afresh(ThreadState& thread, bool is_alone);

    static inline Session* current_ = nullptr;
    Mutex lock_;
    std::unique_ptr<tool::Tool> tool_;
};

}  // namespace transom::instrument

// Answers gdb's packets, in all-stop mode.
#pragma once

#include "debug/debugger.h"
#include "debug/gdb_connection.h"
#include "debug/gdb_files.h"
#include "linux/task/process.h"

namespace transom::debug {

class GdbSession {
public:
    GdbSession(File socket, Debugger& debugger, os::Process& process);
    int descriptor() const { return connection_.descriptor(); }
    // Until the process ends, or gdb leaves it to run. After an exec, gdb is waiting to hear of that.
    void run(bool follows_exec);

private:
    using Register = os::RegisterFormat::Register;

    std::string answer(std::string_view packet);
    std::string query(std::string_view packet);
    std::string agree_on_features(std::string_view offered);
    std::string catch_calls(std::string_view arguments);
    std::string name_of(int thread) const;
    std::string signal_info() const;
    std::string transfer(std::string_view request);
    std::string target_description() const;
    std::string select_thread(std::string_view arguments);
    std::string read_registers(std::span<const Register> registers);
    std::string write_registers(std::span<const Register> registers, std::string_view digits);
    std::string read_memory(std::string_view arguments);
    std::string write_memory(std::string_view arguments);
    std::string change_trap(std::string_view arguments, bool inserts);
    std::string resume(std::string_view actions);
    std::string wait();
    std::string describe(const Event& event);

    GdbConnection connection_;
    Debugger& debugger_;
    os::Process& process_;
    GdbFiles files_{process_};
    File memory_;  // Reaches pages that the guest cannot write, and never faults.
    std::vector<Register> registers_;
    TrapSet traps_;
    std::string last_stop_;
    int thread_ = 0;
    bool names_processes_ = false;
    bool follows_execs_ = false;
    bool is_over_ = false;
};

}  // namespace transom::debug

// gdb's remote protocol, served by an extra thread. That has its own descriptor table, so the guest cannot close the
// connection, and blocks all signals.
#pragma once

#include "debug/debugger.h"

namespace transom::debug {

struct GdbPlace {
    std::string name;      // A port on the loopback address, or else a Unix socket's path.
    bool suspends = true;  // The guest starts only once gdb has connected.
    int connection = -1;   // In place of a name: the descriptor of the program that has executed this one.
};

// Gives 0 or an error number. Call once the program is loaded.
int start_gdb_server(const GdbPlace& place, Debugger& debugger, os::Process& process);

}  // namespace transom::debug

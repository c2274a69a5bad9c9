// gdb's remote protocol, served by an extra thread. That has its own descriptor table, so the guest cannot close the
// connection, and blocks all signals.
#pragma once

#include "debug/debugger.h"

namespace transom::debug {

// Waits for gdb to connect to a port on the loopback address, or else to a Unix socket. Gives 0 or an error number.
// Call once the program is loaded.
int start_gdb_server(const std::string& place, Debugger& debugger, os::Process& process);

}  // namespace transom::debug

// Saves a process's translations as it exits, in a bounded time. Whoever waits for the process may have little
// patience: Wine's server, for one, kills a process that takes a second to exit, and its status would be lost.
//
// Optimising can stop at any point, and the next run goes on from there. Writing an image cannot, so a large one is
// handed to a child, which goes on alone if it takes long.
#pragma once

namespace transom::os {

class Process;

void save_translations_at_exit(Process& process);

}  // namespace transom::os

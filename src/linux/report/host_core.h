// What the host's kernel does when the process is about to die of a signal that dumps core. Left alone it would write a
// core file of the translator.
#pragma once

namespace transom::os {

// The kernel is to write nothing, and to tell the parent so. Memory that is only borrowed stays dumpable for its owner.
void prevent_host_core(bool borrows_memory);

// The kernel is to leave no file, but to tell the parent that it has written one. False if that cannot be arranged.
bool feign_host_core();

}  // namespace transom::os

// The file in memory that holds translations where no folder can, as in a container.
//
// It has no name, so it appears in no image and ends with the last process that has it open. A translator passes it to
// the next under a fixed number, which linux/calls/hidden_descriptor_calls.h hides from the guest. Whoever can write to
// it can change what the others run, so it is shared only by processes with one user, one root and one set of mounts.
// Its first page says which; engine/disk/memory_store.h has the rest.
#pragma once

namespace transom::memory_cache {

// Above what most programs use, yet low enough to keep the table, which a fork copies, small.
constexpr int descriptor = 1000;

// Whether this process has had the descriptor. Only is_open() says that it still has.
inline constinit bool was_opened = false;
bool is_open();

// Keeps the descriptor that this program was executed with, or closes it if it is not meant for this process.
void inherit();
// Takes that of the parent, or of the container's first process. Gives false if neither has one to share.
bool borrow();
// Gives 0 or an error number.
int create();
void close();

// Then it will hardly outlive this process.
bool was_created_here();
// Call after any change of user.
void close_if_anothers();
void keep_across_exec(bool is_kept);

}  // namespace transom::memory_cache

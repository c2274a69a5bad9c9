// ETXTBSY. To the kernel, a guest's program is only a mapped file, which anybody may rewrite. So the translator marks
// it with a read lock on the last byte that a file could have, and looks for that mark before it lets a guest write.
// The lock belongs to the open file description, which the program's mappings keep alive with no descriptor. So a fork
// shares it, and it ends when the last process that runs the program exits, is killed or executes another.
#pragma once

#include <fcntl.h>
#include <string>

#include "support/system/file.h"

namespace transom::os {

// No descriptor of the guest's may share the description.
void mark_as_running(const File& program);

// For a call that would write to the file: -ETXTBSY if a translator runs it, unless Linux has another error first.
i64 refusal_to_write(int folder, const std::string& path, int at_flags);
// The same for a file that has been opened with O_PATH, or could not be.
i64 refusal_to_write(const File& file);

// For hiding the mark from the guest's own record locks. The last takes one that reaches to the last byte.
struct flock lock_on_marked_byte(short type);
bool is_mark(const struct flock& lock);
struct flock without_marked_byte(int descriptor, struct flock lock);

// Whether any process has the file open for writing, as far as the kernel will say.
bool is_open_for_writing(const File& file);

}  // namespace transom::os

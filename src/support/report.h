// Reports go to the standard error that the first translator started with, whatever the guest does to its own.
//
// That file is known by its identity, so a report never lands in another. If the user has asked for reports, a spare
// descriptor keeps the file open, and linux/calls/hidden_descriptor_calls.h hides it from the guest. Otherwise nothing
// is kept, since the reader of a pipe would wait for a daemon. Each program then has the standard error that it was
// executed with, and one that closes or replaces it gets no crash message.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

namespace transom {

// Before start_reports() or resume_reports(), this writes to descriptor 2.
void report(std::string_view text);

void start_reports();

// What the next translator needs for resume_reports(), which returns false if the text is anything else.
std::string describe_reports();
bool resume_reports(std::string_view description);

// Negative for none. A child that shares memory has a table of its own, so only is_spare_descriptor() is certain.
extern std::atomic<int> spare_descriptor;
bool is_spare_descriptor(int descriptor);
void keep_spare_descriptor();
// To a higher number if the limit allows. Otherwise it stays, unless it `must_go`.
void move_spare_descriptor(bool must_go);
void drop_spare_descriptor();
// Keeps one again if it had to be dropped.
void restore_spare_descriptor();

}  // namespace transom

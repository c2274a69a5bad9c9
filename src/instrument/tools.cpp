#include "instrument/tools.h"

namespace transom::instrument {

bool Tools::add(std::string_view options) {
    constexpr size_t most_tools = 64;
    if (entries_.size() == most_tools) tool::fail("there can be at most " + std::to_string(most_tools) + " tools");
    activate(entries_.size());
    Entry& entry = entries_.emplace_back();
    entry.tool = tool::make_tool(options);
    if (entry.tool) return true;
    entries_.pop_back();
    activate(0);
    return false;
}

void Tools::claim_buffers() {
    if (appender_.value_or(active_) != active_)
        tool::fail("two of the tools append to buffers; run them one at a time");
    appender_ = active_;
}

void Tools::start_thread(tool::Context& thread) {
    for_each([&](Entry& each) {
        const void* const data = thread.data;
        each.tool->on_thread_start(thread);
        if (data && thread.data != data) tool::fail("two of the tools use Thread::data; run them one at a time");
    });
}

void Tools::deliver_buffer(tool::Thread& thread, std::span<const u64> words) {
    activate(*appender_);
    active().tool->on_buffer(thread, words);
}

}  // namespace transom::instrument

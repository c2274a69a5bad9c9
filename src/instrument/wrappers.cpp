#include "instrument/wrappers.h"

#include <algorithm>

namespace transom::instrument {
namespace {

void watch(ThreadState& thread) {
    const WrappedCall last = thread.wrapped_calls.empty() ? WrappedCall{} : thread.wrapped_calls.back();
    thread.fields.lowest_wrapped_frame = last.stack_pointer;
    thread.fields.wrapped_span = last.highest_stack_pointer - last.stack_pointer;
}

void note_loop(tool::Thread& thread, u64 is_taken) { static_cast<ThreadState&>(thread).fields.is_looping = is_taken; }

void enter(tool::Context& context, const Wrapper* wrapper, bool is_last) {
    auto& thread = static_cast<ThreadState&>(context);
    if (std::exchange(thread.fields.is_looping, is_last ? 0 : thread.fields.is_looping)) return;
    const tool::Lock lock;
    if (wrapper->before) wrapper->before(context);
    if (!wrapper->after || thread.fields.is_redirected) return;

    std::vector<WrappedCall>& calls = thread.wrapped_calls;
    const u64 stack_pointer = context.get(tool::stack_pointer());
    // An earlier call from this place was left by longjmp or an exception.
    if (!calls.empty() && calls.back().wrapper == wrapper && calls.back().stack_pointer == stack_pointer) {
        calls.pop_back();
    }
    const u64 highest = std::max(stack_pointer, calls.empty() ? 0 : calls.back().highest_stack_pointer);
    calls.push_back({wrapper, stack_pointer, context.return_address(), highest});
    watch(thread);
}

}  // namespace

void Wrappers::add(Wrapper wrapper) {
    watches_returns_ |= wrapper.after != nullptr;
    wrappers_.push_back(std::move(wrapper));
}

void Wrappers::find_in(const LoadedModule& module) {
    for (const Wrapper& wrapper : wrappers_) {
        std::optional<u64> previous;
        for (const Elf64_Sym& symbol : module.symbols.all()) {
            // The symbol of an indirect function names its resolver.
            if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || module.symbols.name_of(symbol) != wrapper.name) continue;
            if (std::exchange(previous, symbol.st_value) == symbol.st_value) continue;
            functions_.insert({module.bias + symbol.st_value, {&wrapper, &module, symbol.st_size}});
        }
    }
}

void Wrappers::instrument(tool::Block& block) const {
    if (functions_.empty()) return;
    for (tool::Instruction& instruction : block.instructions) {
        for (auto [next, end] = functions_.equal_range(instruction.address); next != end;) {
            const Function& function = next++->second;
            if (function.module == block.module) instruction.before<enter>(function.wrapper, u64{next == end});
        }
        if (!instruction.direct_target || instruction.kind == tool::Instruction::Kind::Call) continue;
        const auto found = functions_.find(*instruction.direct_target);
        if (found != functions_.end() && instruction.address - found->first < found->second.size) {
            instruction.after<note_loop>(tool::taken());
        }
    }
}

void Wrappers::finish_calls(ThreadState& thread) {
    std::vector<WrappedCall>& calls = thread.wrapped_calls;
    const u64 stack_pointer = thread.get(tool::stack_pointer());
    const u64 return_address = thread.return_address();
    // Those further down never returned. Several at this level have made tail calls.
    while (!calls.empty() && calls.back().stack_pointer < stack_pointer) calls.pop_back();
    while (!calls.empty() && calls.back().stack_pointer == stack_pointer) {
        const WrappedCall call = calls.back();
        calls.pop_back();
        if (call.return_address == return_address) call.wrapper->after(thread);
    }
    watch(thread);
}

}  // namespace transom::instrument

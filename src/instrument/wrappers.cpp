#include "instrument/wrappers.h"

#include <algorithm>

#include "instrument/session.h"

namespace transom::instrument {
namespace {

void watch(ThreadState& thread) {
    const WrappedCall last = thread.wrapped_calls->empty() ? WrappedCall{} : thread.wrapped_calls->back();
    thread.fields.lowest_wrapped_frame = last.stack_pointer;
    thread.fields.wrapped_span = last.highest_stack_pointer - last.stack_pointer;
}

void note_loop(tool::Thread& thread, u64 is_taken) { static_cast<ThreadState&>(thread).fields.is_looping = is_taken; }

void call(const Wrapper& wrapper, const std::function<void(tool::Context&)>& function, tool::Context& context) {
    if (Session::current().tools.are_several()) Session::current().tools.activate(wrapper.tool);
    if (function) function(context);
}

void await_return(ThreadState& thread, const Wrapper* wrapper) {
    DurableArray<WrappedCall>& calls = *thread.wrapped_calls;
    const u64 stack_pointer = thread.get(tool::stack_pointer());
    // An earlier call from this place was left by longjmp or an exception.
    if (!calls.empty() && calls.back().wrapper == wrapper && calls.back().stack_pointer == stack_pointer) {
        calls.pop_back();
    }
    const u64 highest = std::max(stack_pointer, calls.empty() ? 0 : calls.back().highest_stack_pointer);
    calls.push_back({wrapper, stack_pointer, thread.return_address(), highest});
    watch(thread);
}

void enter(tool::Context& context, const Wrapper* wrapper, bool is_last) {
    auto& thread = static_cast<ThreadState&>(context);
    if (std::exchange(thread.fields.is_looping, is_last ? 0 : thread.fields.is_looping)) return;
    const tool::Lock lock;
    call(*wrapper, wrapper->before, context);
    if (thread.fields.is_redirected) return;
    if (wrapper->after) await_return(thread, wrapper);
    if (is_last && Session::current().is_about_to_reinstrument()) {
        // The function starts again in the new code, as if it had jumped back.
        thread.fields.is_looping = 1;
        context.set_pc(context.pc());
    }
}

}  // namespace

void Wrappers::add(Wrapper wrapper) {
    if (wrapper.after && !std::exchange(watches_returns_, true)) Session::current().reinstrument();
    wrappers_.push_back(new Wrapper(std::move(wrapper)));
}

void Wrappers::add_at(u64 address, Wrapper wrapper) {
    add(std::move(wrapper));
    place(address, *wrappers_.end()[-1]);
}

void Wrappers::place(u64 address, const Wrapper& wrapper) {
    Session& session = Session::current();
    const LoadedModule* const module = session.modules.find(address, {});
    const auto [first, end] = functions_.equal_range(address);
    const auto is_same = [&](const auto& entry) {
        return entry.second.wrapper == &wrapper && entry.second.module == module;
    };
    if (std::any_of(first, end, is_same)) return;
    const std::optional<tool::Symbol> symbol = module ? module->symbol_at(address) : std::nullopt;
    const Function function{address, &wrapper, module, symbol && symbol->address == address ? symbol->size : 0};
    placed_.push_back(function);
    functions_.emplace(address, function);
    if (session.guest.may_have_planned(address)) session.reinstrument();
}

void Wrappers::repair() {
    abandon(functions_);
    for (const Function& function : placed_) functions_.emplace(function.address, function);
}

// The symbol of an indirect function names its resolver, which returns the address of the implementation.
void Wrappers::follow_resolver(u64 address, const Wrapper& wrapper) {
    const auto after = [this, &wrapper](tool::Context& context) {
        place(context.get(tool::result_register()), wrapper);
    };
    add_at(address, {.after = after, .tool = wrapper.tool});
}

void Wrappers::find_in(const LoadedModule& module) {
    // Following a resolver adds a wrapper.
    for (size_t i = 0, count = wrappers_.size(); i < count; ++i) {
        const Wrapper& wrapper = *wrappers_[i];
        if (wrapper.name.empty()) continue;
        for (const Elf64_Sym& symbol : module.symbols.all()) {
            if (module.symbols.name_of(symbol) != wrapper.name) continue;
            if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) place(module.bias + symbol.st_value, wrapper);
            if (ELF64_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC) follow_resolver(module.bias + symbol.st_value, wrapper);
        }
    }
}

void Wrappers::instrument(tool::Block& block) const {
    if (functions_.empty()) return;
    for (tool::Instruction& instruction : block.instructions) {
        std::vector<const Wrapper*> here;
        for (auto [next, end] = functions_.equal_range(instruction.address); next != end; ++next) {
            if (!next->second.module || next->second.module == block.module) here.push_back(next->second.wrapper);
        }
        for (const Wrapper* wrapper : here) instruction.before<enter>(wrapper, u64{wrapper == here.back()});
        if (!instruction.direct_target || instruction.kind == tool::Instruction::Kind::Call) continue;
        const auto found = functions_.find(*instruction.direct_target);
        if (found != functions_.end() && instruction.address - found->first < found->second.size) {
            instruction.after<note_loop>(tool::taken());
        }
    }
}

void Wrappers::finish_calls(ThreadState& thread) {
    DurableArray<WrappedCall>& calls = *thread.wrapped_calls;
    const u64 stack_pointer = thread.get(tool::stack_pointer());
    const u64 return_address = thread.return_address();
    // Those further down never returned. Several at this level have made tail calls.
    while (!calls.empty() && calls.back().stack_pointer < stack_pointer) calls.pop_back();
    while (!calls.empty() && calls.back().stack_pointer == stack_pointer) {
        const WrappedCall ended = calls.back();
        calls.pop_back();
        if (ended.return_address == return_address) call(*ended.wrapper, ended.wrapper->after, thread);
    }
    watch(thread);
}

}  // namespace transom::instrument

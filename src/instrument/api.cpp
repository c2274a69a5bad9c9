// The functions of tool.h.
#include <algorithm>
#include <array>

#include "instrument/session.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/demangle.h"
#include "support/output.h"
#include "support/report.h"
#include "support/system/system_call.h"

namespace transom::tool {

using instrument::Action;
using instrument::ThreadState;

namespace {

constexpr int bad_usage = 125;

instrument::Session& session() { return instrument::Session::current(); }

ThreadState& state_of(const Thread& thread) { return static_cast<ThreadState&>(const_cast<Thread&>(thread)); }

Register named(std::string_view name) { return find_register(name).value_or(Register{}); }

Symbol described(const instrument::LoadedModule& module, const Elf64_Sym& symbol) {
    return {escaped(module.symbols.name_of(symbol)), module.bias + symbol.st_value, symbol.st_size};
}

}  // namespace

std::string Symbol::demangled_name() const { return demangled(name); }

std::optional<Symbol> Module::symbol_at(uint64_t address) const {
    const auto& module = static_cast<const instrument::LoadedModule&>(*this);
    const Elf64_Sym* const symbol = module.symbols.find(address - bias);
    return symbol ? std::optional(described(module, *symbol)) : std::nullopt;
}

std::optional<Symbol> Module::find_symbol(std::string_view name) const {
    const auto& module = static_cast<const instrument::LoadedModule&>(*this);
    for (const Elf64_Sym& symbol : module.symbols.all()) {
        if (module.symbols.name_of(symbol) == name) return described(module, symbol);
    }
    return std::nullopt;
}

const Module* module_at(uint64_t address) { return session().modules.at(address); }

std::string function_name(uint64_t address) {
    const instrument::LoadedModule* const module = session().modules.at(address);
    if (!module) return hex(address);
    if (const std::optional<Symbol> symbol = module->symbol_at(address)) return symbol->demangled_name();
    return module->path.substr(module->path.rfind('/') + 1) + "+" + hex(address - module->bias);
}

Counter new_counter() { return session().threads.new_counter(); }
uint64_t total(Counter counter) { return session().threads.total(counter); }
uint64_t Thread::count(Counter counter) const { return state_of(*this).counter(counter); }

std::vector<Thread*> Thread::all() {
    std::vector<Thread*> threads;
    session().threads.all().for_each([&](Thread* thread) { threads.push_back(thread); });
    return threads;
}

std::optional<Register> find_register(std::string_view name) {
    const ir::StateLayout& layout = session().guest.layout();
    for (ir::Slot slot = 0; slot < session().guest.guest_slots().size(); ++slot) {
        if (name == layout.slots[slot].name && !layout.ephemeral.contains(slot)) return Register{slot};
    }
    return std::nullopt;
}

std::string_view register_name(Register which) {
    return session().guest.layout().slots[static_cast<ir::Slot>(which)].name;
}

Register stack_pointer() { return named(session().convention.stack_pointer); }
Register result_register() { return named(session().convention.result); }
std::string_view guest_architecture() { return session().machine; }

Register argument_register(unsigned index) {
    if (index >= session().convention.arguments.size()) fail("the tool has asked for an argument beyond the sixth");
    if (session().convention.arguments[index].empty())
        fail("this guest's arguments are on its stack: use Context::argument");
    return named(session().convention.arguments[index]);
}

std::span<std::byte> Context::bytes_of(Register which) {
    const ir::SlotInfo& slot = session().guest.layout().slots[static_cast<ir::Slot>(which)];
    return {reinterpret_cast<std::byte*>(state_of(*this).guest_state() + slot.offset), size_of(slot.type)};
}

uint64_t Context::get(Register which) { return read_unaligned<u64>(bytes_of(which).data()); }
void Context::set(Register which, uint64_t value) { write_unaligned(bytes_of(which).data(), value); }

uint64_t Context::flags() {
    return session().status_flags.read ? session().status_flags.read(state_of(*this).guest_state()) : 0;
}

void Context::set_flags(uint64_t value) {
    if (session().status_flags.write) session().status_flags.write(state_of(*this).guest_state(), value);
}

uint64_t Context::pc() {
    return read_unaligned<u64>(state_of(*this).guest_state() + session().guest.layout().pc_offset);
}

void Context::set_pc(uint64_t address) {
    state_of(*this).redirected_pc = address;
    state_of(*this).fields.is_redirected = 1;
}

static uint64_t word_at(uint64_t address) {
    uint64_t word = 0;
    read_memory(address, std::as_writable_bytes(std::span(&word, 1)).first(session().word_size));
    return word;
}

uint64_t Context::return_address() {
    if (const std::string_view link = session().convention.link; !link.empty()) return get(named(link));
    return word_at(get(stack_pointer()));
}

uint64_t Context::argument(unsigned index) {
    if (!session().convention.arguments[0].empty()) return get(argument_register(index));
    return word_at(get(stack_pointer()) + (index + 1) * u64{session().word_size});
}

bool read_memory(uint64_t address, std::span<std::byte> into) {
    return try_copy(into.data(), reinterpret_cast<const void*>(address), into.size());
}

std::string Instruction::disassembly() const { return session().guest.disassemble(address, bytes); }
RegisterUse Instruction::registers() const { return session().guest.registers_of(*this); }

std::string Instruction::operation() const {
    constexpr std::array<std::string_view, 6> prefixes{"rep", "repe", "repne", "lock", "notrack", "bnd"};
    const std::string text = disassembly();
    size_t end = text.find(' ');
    for (size_t start = 0; end != std::string::npos && std::ranges::count(prefixes, text.substr(start, end - start));) {
        start = end + 1;
        end = text.find(' ', start);
    }
    return text.substr(0, end);
}

void Instruction::count(Counter counter, uint64_t amount) { session().guest.add_count(*this, counter, amount); }
void Instruction::mark(bool& flag) { session().guest.add(*this, {.kind = Action::Kind::Mark, .flag = &flag}); }
void Instruction::append(Value value) { session().guest.add(*this, {.kind = Action::Kind::Append, .values = {value}}); }

void Instruction::add_call(bool is_after, Callee callee, std::initializer_list<Value> values,
                           const Condition* condition) {
    if (values.size() != callee.arity) fail("the tool has given a clean call the wrong number of values");
    if (condition && (callee.takes_context || callee.arity > 3)) {
        fail("a call under a condition takes a Thread& and at most three values");
    }
    Action action{.kind = is_after ? Action::Kind::CallAfter : Action::Kind::CallBefore,
                  .call = &session().guest.clean_call(callee, condition != nullptr),
                  .values = values};
    if (condition) {
        action.values.insert(action.values.end(), {condition->a, condition->b});
        action.relation = condition->relation;
    }
    session().guest.add(*this, std::move(action));
}

void wrap(std::string name, std::function<void(Context&)> before, std::function<void(Context&)> after) {
    session().wrappers.add({std::move(name), std::move(before), std::move(after), session().tools.active_number()});
}

void wrap(uint64_t address, std::function<void(Context&)> before, std::function<void(Context&)> after) {
    session().wrappers.add_at(address, {"", std::move(before), std::move(after), session().tools.active_number()});
}

void set_instrumenting(bool is_on) {
    if (std::exchange(session().tools.active().is_instrumenting, is_on) != is_on) session().reinstrument();
}

// With several tools, a clean call has the lock already.
Lock::Lock() {
    if (!session().tools.are_several()) session().lock();
}

Lock::~Lock() {
    if (!session().tools.are_several()) session().unlock();
}

void write(std::string_view bytes, std::string_view suffix) { session().tools.active().output.write(bytes, suffix); }
std::string hex(uint64_t number) { return "0x" + hexadecimal(number); }

void fail(std::string_view message) {
    transom::report("transom: " + escaped(message) + "\n");
    for (;;) system_call(SYS_exit_group, bad_usage);
}

}  // namespace transom::tool

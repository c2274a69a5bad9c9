// The dispatch loop of one task.
//
// While a task is "running", the engine does not reuse code memory, so the task may read the records of the code that
// it has just left without the lock. It never waits for the lock while running.
#include <chrono>
#include <mutex>

#include "codegen/side_table.h"
#include "engine/engine.h"
#include "engine/translate/translator.h"
#include "ir/interpreter.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/host/instructions.h"
#include "support/system/guard_page.h"
#include "support/system/lifeline.h"
#include "support/system/only_thread.h"
#include "support/system/system_call.h"

namespace transom::engine {

using codegen::ControlBlock;
using ir::Stop;
using ir::StopReason;

namespace {

constexpr u64 return_stack_size = 256 << 10;
constexpr u32 max_interpreted_instructions = 32;
constexpr size_t max_interpreted_functions = 1 << 16;
constexpr u64 state_alignment = 64;

// Keeps the return stack aligned.
struct alignas(16) OwnerCell {
    void* owner;
};

OwnerCell* owner_cell(void* state) { return reinterpret_cast<OwnerCell*>(&ControlBlock::of(state)) - 1; }
u8* top_of_return_stack(void* state) { return reinterpret_cast<u8*>(owner_cell(state)); }

bool needs_detour(u64 address) {
    u8 byte = 0;
    const auto* const place = reinterpret_cast<const void*>(address);
    return locate_access(address, 1, false) != address && !direct::try_copy(&byte, place, 1) &&
           try_copy(&byte, place, 1);
}

}  // namespace

// Each task keeps the IR that it interprets to itself.
class Cpu::Interpretation {
public:
    ir::Interpreter interpreter;
    FlatMap<std::unique_ptr<ir::Function>, Key> functions;
    u64 epoch = 0;
    ir::Function fresh;
};

Cpu::Cpu(Engine& engine, const Lifeline* lifeline)
    : engine_(engine), lifeline_(lifeline), interpretation_(std::make_unique<Interpretation>()) {
    const u64 guard_size = host_page_size();
    const u64 state_size = align_up(engine.guest_.layout().size, state_alignment);
    memory_ = Pages(guard_size + return_stack_size);
    if (!memory_ || !guard_first_page(memory_)) return;
    state_ = memory_.data() + memory_.size() - state_size;
    pc_ = reinterpret_cast<u64*>(state_ + engine.guest_.layout().pc_offset);
    new (&control()) ControlBlock{};
    control().soft_floats.rules = engine.guest_.layout().floats;
    const std::lock_guard lock(engine.memory_);
    engine.cpus_.add(this);
}

Cpu::~Cpu() {
    if (!*this) return;
    is_running_ = false;
    // Then its task was killed in the midst of it.
    if (is_interpreting_) abandon(*interpretation_);
    const std::lock_guard lock(engine_.memory_);
    engine_.statistics_.returns += control().returns;
    engine_.statistics_.return_misses += control().return_misses;
    engine_.cpus_.remove(this);
}

ControlBlock& Cpu::control() const { return ControlBlock::of(state_); }

void*& Cpu::owner(void* state) { return owner_cell(state)->owner; }

void Cpu::interrupt() {
    is_interrupted_ = true;
    request_poll();
}

void Cpu::request_poll() {
    control().poll_requested = 1;
    if (engine_.cache_) control().lookup_table = engine_.cache_->empty_table();
}

// A task answers within microseconds if it has a processor. One that is stopped, or waits for the handler of a
// userfaultfd, polls as soon as it goes on.
bool Cpu::wait_for_epoch(u64 epoch) {
    constexpr unsigned yields_between_questions = 64;
    // For a task whose lifeline cannot tell.
    constexpr std::chrono::seconds patience{5};
    std::optional<std::chrono::steady_clock::time_point> deadline;
    for (unsigned yields = 1; is_running_ && epoch_ != epoch; ++yields) {
        system_call(SYS_sched_yield);
        if (!lifeline_ || yields % yields_between_questions != 0) continue;
        if (lifeline_->has_ended()) {
            is_running_ = false;
        } else if (lifeline_->is_stopped(engine_.memory_.has_fault_handlers())) {
            return false;
        } else if (!lifeline_->is_in_sight()) {
            const auto now = std::chrono::steady_clock::now();
            if (!deadline) deadline = now + patience;
            if (now > *deadline) is_running_ = false;
        }
    }
    return true;
}

void Cpu::complete(const Stop& stop) {
    if (stop.reason == StopReason::InstructionFence) engine_.memory_.synchronize_code();
    if (stop.reason == StopReason::Transfer) pc() = stop.detail;
}

// One frame, because guest code leaves the processor unable to predict the returns from frames that are older.
[[gnu::flatten]] Stop Cpu::run() {
    for (;;) {
        const Stop stop = engine_.backend_ ? run_translated() : run_interpreted(Stretch::Run);
        complete(stop);
        if (leaves_engine(stop.reason)) return stop;
    }
}

Stop Cpu::step() {
    const Stop stop = run_interpreted(Stretch::Step);
    complete(stop);
    return leaves_engine(stop.reason) ? stop
                                      : Stop{StopReason::Interrupt, stop.reason == StopReason::StaleCode ? 0U : 1U};
}

bool Cpu::begin_running() {
    control().poll_requested.store(0, std::memory_order_relaxed);
    publish(is_running_, true);
    if (is_interrupted_) {
        is_interrupted_ = false;
        is_running_ = false;
        return false;
    }
    control().soft_floats.control = engine_.guest_.float_control(state_);
    control().soft_floats.flags = 0;
    return true;
}

void Cpu::end_running() {
    is_running_.store(false, std::memory_order_release);
    if (const u8 flags = control().soft_floats.flags) engine_.guest_.accrue_float_flags(state_, flags);
}

[[gnu::always_inline]] inline Stop Cpu::run_translated() {
    CodeCache& cache = *engine_.cache_;
    const codegen::Backend& backend = *engine_.backend_;
    const guest::Mode mode = engine_.guest_.mode(state_) | engine_.own_mode_;
    const bool mode_changed = std::exchange(mode_, mode) != mode;
    if (mode_changed) {
        const std::lock_guard lock(engine_.memory_);
        cache.prepare_table(mode);
    }
    if (mode_changed) next_code_ = nullptr;
    const u8* code = std::exchange(next_code_, nullptr);
    control().lookup_table.store(cache.table(mode), std::memory_order_relaxed);
    if (!begin_running()) return {StopReason::Interrupt};
    const u64 epoch = engine_.epoch_;
    if (engine_.own_mode_ & ~mode) {
        end_running();
        return {StopReason::Redispatch};
    }
    if (epoch != epoch_ || mode_changed) {
        control().return_stack = backend.empty_return_stack(top_of_return_stack(state_));
        epoch_ = epoch;
    }
    forget_fetched_code();
    if (next_epoch_ != epoch) code = nullptr;
    if (code && next_context_ != 0) engine_.guest_.resume(state_, next_context_);
    backend.run(control(), code, pc());

    // Read as they were written, or the load would wait for the stores.
    Stop stop{control().stop.reason, control().stop.detail};
    guest::Context context = 0;
    if (stop.reason == StopReason::MemoryFault) {
        const Region region = cache.region_at(control().captured.pc);
        stop = restore_state(region.translation->parts().side_table,
                             control().captured.pc - reinterpret_cast<u64>(region.code), region.pc,
                             engine_.guest_.layout(), backend.convention(), control());
        if (stop.reason == StopReason::BecameHot) context = region.translation->context;
        // Then the check itself has faulted, and would in any new translation.
        if (stop.reason == StopReason::StaleCode &&
            (needs_detour(pc()) || needs_detour(pc() + memory::guest_page_size))) {
            stop.reason = StopReason::MemoryFault;
        }
    } else if (stop.reason == StopReason::UnlinkedExit) {
        const Key target = cache.target_of_exit(stop.detail);
        pc() = target.pc;
        context = target.context;
    } else if (stop.reason == StopReason::LookupMiss) {
        pc() = stop.detail & ~u64{engine_.guest_.layout().ignored_pc_bits};
    }
    end_running();
    engine_.guest_.settle(state_);
    if (stop.reason == StopReason::Interrupt) {
        // The task that recalled this one may have given up its processor for the answer, and should get it back.
        if (engine_.epoch_ != epoch) system_call(SYS_sched_yield);
        return {StopReason::Redispatch};  // The next round tells an interrupt from a recall.
    }
    return handler_of(stop.reason) == ir::StopHandler::Translator ? find_code(stop, context) : stop;
}

[[gnu::noinline]] Stop Cpu::find_code(Stop stop, guest::Context context) {
    if (pc() >= code_address_limit) return {StopReason::FetchFault, pc()};
    if (const std::optional<Stop> ran = run_uncompiled()) return *ran;
    CodeCache& cache = *engine_.cache_;
    const Key key{pc(), context, mode_};
    std::unique_lock lock(engine_.memory_);
    // Regions are forgotten when the cache is flushed, and an image's exits as soon as any code is withdrawn.
    if (stop.reason == StopReason::StaleCode && flushes_ == engine_.statistics_.flushes) {
        cache.discard_region_at(control().captured.pc);
    }

    const bool promotes = stop.reason == StopReason::BecameHot && !cache.is_hot(key) && cache.cold_region(key);
    next_code_ = promotes ? engine_.translate(key, Tier::Hot, this) : engine_.find_or_translate(key, this);
    if (next_code_ && stop.reason == StopReason::UnlinkedExit && epoch_ == engine_.epoch_)
        cache.link_exit(stop.detail, key);
    if (next_code_ && stop.reason == StopReason::LookupMiss) cache.add_to_lookup(key);
    if (stop.reason == StopReason::UnlinkedExit) engine_.tell_parent_of_miss(key, stop.detail);
    if (stop.reason == StopReason::LookupMiss) engine_.tell_parent_of_miss(key, 0);
    next_context_ = context;
    next_epoch_ = engine_.epoch_;
    flushes_ = engine_.statistics_.flushes;
    return next_code_ ? Stop{StopReason::Redispatch} : interpret_fresh(std::move(lock));
}

Stop Cpu::interpret_fresh(std::unique_lock<memory::CodeSource> lock) {
    Translator& translator = *engine_.translator_;
    engine_.learn_sections_without_tools(translator, *this);
    if (engine_.sections_.any_between(pc(), pc() + 1)) return {StopReason::Redispatch};
    const ir::Function* const lifted =
        translator.lift_unverified(pc(), engine_.guest_.mode(state_), max_interpreted_instructions);
    if (!lifted) return {StopReason::FetchFault, translator.reader().unreadable_address()};
    if (engine_.learn_sections_in(*lifted, this)) return {StopReason::Redispatch};
    engine_.restless_.note_run(pc(), translator.reader().hash());
    const u64 epoch = engine_.epoch_;
    is_interpreting_ = true;
    keep_stores_in_order();
    interpretation_->fresh = *lifted;
    ++engine_.fresh_runs_;
    lock.unlock();
    const Stop stop = run_function(interpretation_->fresh, epoch, StopReason::Redispatch);
    --engine_.fresh_runs_;
    keep_stores_in_order();
    is_interpreting_ = false;
    return stop;
}

Stop Cpu::run_function(const ir::Function& function, u64 epoch, StopReason if_outdated) {
    if (!begin_running()) return {StopReason::Interrupt};
    Stop stop{if_outdated};
    if (epoch == engine_.epoch_) stop = interpretation_->interpreter.run(function, state_, control().soft_floats);
    end_running();
    return stop;
}

[[gnu::noinline]] Stop Cpu::run_interpreted(Stretch stretch) {
    if (stretch == Stretch::Run && engine_.has_sections_) {
        if (const std::optional<Stop> ran = run_uncompiled()) return *ran;
    }
    is_interpreting_ = true;
    keep_stores_in_order();
    const Stop stop = interpret(stretch);
    keep_stores_in_order();
    is_interpreting_ = false;
    return stop;
}

Stop Cpu::interpret(Stretch stretch) {
    const bool is_step = stretch == Stretch::Step, is_run = stretch == Stretch::Run;
    if (pc() >= code_address_limit) return {StopReason::FetchFault, pc()};
    auto& functions = interpretation_->functions;
    u64& epoch = interpretation_->epoch;
    if (epoch != engine_.epoch_ || functions.size() > max_interpreted_functions || is_step) {
        functions.clear();
        epoch = engine_.epoch_;
    }
    const guest::Mode mode = engine_.guest_.mode(state_);
    std::unique_ptr<ir::Function>& function = functions[{pc(), stretch == Stretch::InSection, mode}];
    if (!function) {
        const std::lock_guard lock(engine_.memory_);
        if (is_run) engine_.learn_sections_without_tools(*engine_.translator_, *this);
        const ir::Function* lifted = engine_.translator_->lift(pc(), mode, is_run ? max_interpreted_instructions : 1);
        const bool meets_section = is_run && (lifted ? engine_.learn_sections_in(*lifted, this)
                                                     : engine_.sections_.any_between(pc(), pc() + 1));
        if (meets_section) return {StopReason::Redispatch};
        if (!lifted) return {StopReason::FetchFault, engine_.translator_->reader().unreadable_address()};
        function = std::make_unique<ir::Function>(*lifted);
    }
    const Stop stop = run_function(*function, epoch, is_step ? StopReason::Interrupt : StopReason::Redispatch);
    if (stop.reason == StopReason::StaleCode || is_step) function.reset();
    return stop;
}

bool Cpu::recover_from_fault(codegen::HostRegisters& registers, u64 address) {
    if (!engine_.cache_ || !engine_.cache_->contains(registers.pc)) return false;
    const codegen::Runner& backend = *engine_.backend_;
    // Only a push reaches the guard page with the stack pointer next to it.
    if (address - memory_.start() < host_page_size() && backend.return_stack_of(registers) - address <= 16) {
        backend.switch_return_stack(registers, backend.empty_return_stack(top_of_return_stack(state_)));
    } else {
        backend.stop_at_fault(registers, control());
    }
    return true;
}

}  // namespace transom::engine

// How the engine learns of critical sections, and how a task runs them. critical_sections.h has the plan.
#include <mutex>

#include "engine/disk/disk_cache.h"
#include "engine/engine.h"
#include "engine/translate/translator.h"

namespace transom::engine {

using ir::Stop;
using ir::StopReason;

bool Engine::learn(const CriticalSection& section) {
    if (!sections_.add(section)) return false;
    if (!turns_) turns_ = std::make_unique<Turns>();
    has_sections_ = true;
    code_changed(section.start, section.end);
    return true;
}

Turns* Engine::turns_if_any() {
    const std::lock_guard lock(memory_);
    return turns_.get();
}

void Engine::abort_all_sections() {
    if (Turns* const turns = turns_if_any()) turns->interrupt_all();
}

void Engine::recover_locks() {
    if (Turns* const turns = turns_if_any()) turns->recover_locks();
}

bool Engine::learn_sections_in(const ir::Function& function, Cpu* about_to_run) {
    const void* const state = about_to_run ? about_to_run->state() : nullptr;
    const RseqArea area = about_to_run ? about_to_run->rseq_ : RseqArea{};
    const Findings findings = find_sections(function, memory_, state, area);
    bool has_learned = false;
    for (const u64 store : findings.suspects) has_learned |= sections_.suspect(store);
    if (has_learned) has_sections_ = true;
    for (const CriticalSection& section : findings.sections) has_learned |= learn(section);
    return has_learned;
}

// After a tool's call, lifted code no longer shows what a register holds.
void Engine::learn_sections_without_tools(Translator& translator, Cpu& about_to_run) {
    if (!options_.instrumenter || !about_to_run.rseq_) return;
    const ir::Function* const function =
        translator.lift_without_tools(about_to_run.pc(), guest_.mode(about_to_run.state()), max_cold_instructions);
    if (function) learn_sections_in(*function, &about_to_run);
}

std::optional<Stop> Cpu::run_uncompiled() {
    if (const std::optional<CriticalSection> section = section_here()) return run_section(*section);
    if (!engine_.has_sections_ || !examine_suspect()) return std::nullopt;
    return run_interpreted(Stretch::InSection);
}

bool Cpu::examine_suspect() {
    const std::lock_guard lock(engine_.memory_);
    KnownSections& known = engine_.sections_;
    if (!known.is_suspect(pc())) return false;
    const ir::Function* const store = engine_.translator_->lift_without_tools(pc(), engine_.guest_.mode(state_), 1);
    const std::optional<u64> pointer = store ? pointer_set_by(*store, engine_.memory_, state_, rseq_) : std::nullopt;
    known.judge(pc(), pointer.has_value());
    engine_.has_sections_ = !known.is_empty();
    const bool is_readable = pointer && engine_.memory_.is_ready_to_read(*pointer);
    if (std::optional<CriticalSection> section = is_readable ? CriticalSection::described_at(*pointer) : std::nullopt) {
        section->store = pc();
        engine_.learn(*section);
    }
    return known.is_suspect(pc());
}

// The pointer stays set after a section, so it also tells of those that the look at lifted code has missed.
std::optional<CriticalSection> Cpu::section_here() {
    const u64 pointer = rseq_.pointer();
    if (pointer == 0 && !engine_.has_sections_) return std::nullopt;
    const auto entered = pointer != 0 ? CriticalSection::described_at(pointer) : std::nullopt;
    const bool is_inside = entered && entered->covers(pc());
    is_in_section_ |= is_inside;
    if (is_inside && entered == latest_section_) return entered;
    std::optional<CriticalSection> known;
    {
        const std::lock_guard lock(engine_.memory_);
        // What has been compiled holds the section as plain code, and must not reach later runs.
        if (entered && engine_.learn(*entered) && engine_.disk_cache_) engine_.disk_cache_->forget_new();
        if (const CriticalSection* const found = engine_.sections_.at(pc())) known = *found;
    }
    if (is_inside) return entered;
    if (!known || CriticalSection::described_at(known->descriptor) == known) return known;
    // Its library has been unloaded, or its descriptor used again.
    const std::lock_guard lock(engine_.memory_);
    engine_.sections_.remove(*known);
    return std::nullopt;
}

// A pointer that is null at the start of a section was either cleared by the kernel just now, or never set.
bool Cpu::may_have_set_pointer(const CriticalSection& section) {
    if (section.store == 0) return true;
    const std::lock_guard lock(engine_.memory_);
    Translator& translator = *engine_.translator_;
    const ir::Function* const store = translator.lift_without_tools(section.store, engine_.guest_.mode(state_), 1);
    const bool comes_last = store && section.store + translator.reader().spans().front().size == section.start;
    return !comes_last || !has_left_pointer_unset(*store, engine_.memory_, state_, rseq_);
}

Stop Cpu::run_section(const CriticalSection& section) {
    latest_section_ = section;
    if (const u64 pointer = rseq_.pointer(); pointer != 0 || !rseq_) {
        is_in_section_ = pointer == section.descriptor;
    } else if (!is_in_section_ && pc() == section.start && may_have_set_pointer(section)) {
        // Nothing of it has run, so it is as if the task had been preempted before the store.
        rseq_.set_pointer(section.descriptor);
        is_in_section_ = true;
    }
    while (section.covers(pc())) {
        std::optional<Turns::Turn> turn;
        if (is_in_section_) {
            turn.emplace(*engine_.turns_, rseq_);
            const bool was_preempted = rseq_.pointer() == 0 || (latest_turn_ && !turn->follows(*latest_turn_));
            if (was_preempted) return abort_section() ? Stop{StopReason::Redispatch} : Stop{StopReason::FetchFault};
            latest_turn_ = turn->ticket();
        }
        const Stop stop = run_interpreted(Stretch::InSection);
        if (leaves_engine(stop.reason)) return stop;
        complete(stop);
    }
    is_in_section_ = false;
    latest_turn_.reset();
    return {StopReason::Redispatch};
}

bool Cpu::abort_section() {
    const u64 pointer = rseq_.pointer();
    const bool was_in_section = std::exchange(is_in_section_, false);
    latest_turn_.reset();
    if (pointer == 0 && !was_in_section) return true;
    const auto section = pointer != 0 ? CriticalSection::described_at(pointer) : latest_section_;
    if (section && section->covers(pc())) {
        is_in_section_ = !rseq_.has_signed(*section);
        if (is_in_section_) return false;
        pc() = section->abort;
        next_code_ = nullptr;
    }
    rseq_.set_pointer(0);
    return true;
}

}  // namespace transom::engine

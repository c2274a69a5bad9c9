// How the engine learns of critical sections, and how a task runs them. critical_sections.h has the plan.
#include <mutex>

#include "engine/disk/disk_cache.h"
#include "engine/engine.h"

namespace transom::engine {

using ir::Stop;
using ir::StopReason;

bool Engine::learn(const CriticalSection& section) {
    if (!sections_.add(section)) return false;
    has_sections_ = true;
    code_changed(section.start, section.end);
    return true;
}

bool Engine::learn_sections_in(const ir::Function& function, Cpu* about_to_run) {
    const void* const state = about_to_run ? about_to_run->state() : nullptr;
    const RseqArea area = about_to_run ? about_to_run->rseq_ : RseqArea{};
    bool has_learned = false;
    for (const CriticalSection& section : sections_entered_by(function, memory_, state, area))
        has_learned |= learn(section);
    return has_learned;
}

// The pointer stays set after a section, so it also tells of those that the look at lifted code has missed.
std::optional<CriticalSection> Cpu::section_here() {
    const u64 pointer = rseq_.pointer();
    if (pointer == 0 && !engine_.has_sections_) return std::nullopt;
    const auto entered = pointer != 0 ? CriticalSection::described_at(pointer) : std::nullopt;
    std::optional<CriticalSection> known;
    if (entered && entered == latest_section_ && entered->covers(pc())) return entered;
    {
        const std::lock_guard lock(engine_.memory_);
        // What has been compiled holds the section as plain code, and must not reach later runs.
        if (entered && engine_.learn(*entered) && engine_.disk_cache_) engine_.disk_cache_->forget_new();
        if (const CriticalSection* const found = engine_.sections_.at(pc())) known = *found;
    }
    if (entered && entered->covers(pc())) return entered;
    if (!known || CriticalSection::described_at(known->descriptor) == known) return known;
    // Its library has been unloaded, or its descriptor used again.
    const std::lock_guard lock(engine_.memory_);
    engine_.sections_.remove(*known);
    return std::nullopt;
}

Stop Cpu::run_section(const CriticalSection& section) {
    latest_section_ = section;
    // Nothing of it has run, so it is as if the task had been preempted before it stored the pointer.
    if (rseq_ && pc() == section.start && rseq_.pointer() == 0) rseq_.set_pointer(section.descriptor);
    const u64 pointer = rseq_.pointer();
    is_in_section_ = rseq_ && (pointer == 0 || pointer == section.descriptor);
    while (section.covers(pc())) {
        std::optional<Turns::Turn> turn;
        if (is_in_section_) turn.emplace(engine_.turns_, rseq_);
        if (is_in_section_ && rseq_.pointer() == 0)
            return abort_section() ? Stop{StopReason::Redispatch} : Stop{StopReason::FetchFault};
        const Stop stop = run_interpreted(Stretch::InSection);
        if (leaves_engine(stop.reason)) return stop;
        complete(stop);
    }
    is_in_section_ = false;
    return {StopReason::Redispatch};
}

bool Cpu::abort_section() {
    const u64 pointer = rseq_.pointer();
    const bool was_in_section = std::exchange(is_in_section_, false);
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

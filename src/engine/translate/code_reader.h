// Reads guest instructions for one region, and keeps the record of what was read.
#pragma once

#include <optional>

#include "engine/hooks/instrumenter.h"
#include "engine/options.h"
#include "engine/sections/critical_sections.h"
#include "engine/translate/translation.h"
#include "memory/code_source.h"

namespace transom::engine {

class CodeReader {
public:
    CodeReader(const guest::Guest& guest, memory::CodeSource& memory, Instrumenter* instrumenter = nullptr)
        : guest_(guest), memory_(memory), instrumenter_(instrumenter) {}

    enum class Purpose : u8 {
        Compiling,
        Interpreting,
        Retrying,   // Interpreting one instruction, which has been begun before.
        Examining,  // Never run, so it has nothing of a tool's and goes on into critical sections.
    };
    void start(u64 pc, guest::Mode mode, Purpose purpose);

    // Builds the instruction at `pc`, or gives Flow::Kind::Truncated if not all of it can be executed. On a volatile
    // page, it comes after a check of its bytes.
    guest::Flow lift(ir::Builder& builder, u64 pc, guest::Context context);
    // Counts bytes that were only looked at as part of the region.
    void depend_on(u64 pc, unsigned length);
    // After Truncated.
    u64 unreadable_address() const { return unreadable_; }

    // Whether an earlier translation's guest bytes are here, all on pages of one kind.
    bool finds(const Translation& translation, u64 pc, memory::CodePage::Kind kind = memory::CodePage::Kind::Watched);

    const memory::CodePage& page(u64 address);
    std::span<const GuestSpan> spans() const { return spans_; }
    u64 hash() const;
    u32 instruction_count() const { return instruction_count_; }
    bool met_volatile_code() const { return met_volatile_code_; }
    bool met_watched_code() const { return met_watched_code_; }
    // From now on their instructions count as Truncated, unless they are read one at a time.
    void avoid(const KnownSections& sections) { sections_ = &sections; }
    void offer_calls_to(const QuickCalls& calls) { quick_calls_ = &calls; }
    // Null unless the instruction that was lifted last may use them.
    const QuickCalls* quick_calls() const {
        return purpose_ == Purpose::Compiling && context_ == 0 && !instrumenter_ ? quick_calls_ : nullptr;
    }
    // Disassembles each instruction into `listing` from now on.
    void list_to(std::string* listing) { listing_ = listing; }

private:
    bool read(u64 address, std::span<u8> into);
    std::span<const u8> fetch(u64 pc);
    guest::Flow lift_bytes(ir::Builder& builder, u64 pc, std::span<const u8> bytes);
    [[gnu::cold]] guest::Flow lift_across_pages(ir::Builder& builder, u64 pc, std::span<const u8> first_part);
    void finish_instruction(ir::Builder& builder, u64 pc, std::span<const u8> bytes, const guest::Flow& flow,
                            bool is_checked);
    [[gnu::cold]] void list(u64 pc, std::span<const u8> bytes);
    [[gnu::cold]] void open_check(ir::Builder& builder, u64 pc);
    void record(u64 pc, std::span<const u8> bytes);
    std::span<u8> add_bytes(size_t count);

    const guest::Guest& guest_;
    memory::CodeSource& memory_;
    Instrumenter* instrumenter_;
    const KnownSections* sections_ = nullptr;
    const QuickCalls* quick_calls_ = nullptr;
    Purpose purpose_ = Purpose::Compiling;
    std::string* listing_ = nullptr;
    u64 pc_ = 0;
    guest::Mode mode_ = 0;
    guest::Context context_ = 0;  // Of the instruction that is being lifted.
    u64 page_address_ = 0;
    memory::CodePage page_;
    u64 unreadable_ = 0;
    // A copy of some code on the current page.
    u64 window_address_ = 0;
    u64 window_size_ = 0;
    std::array<u8, 2 * Instrumenter::max_block_length> window_;
    std::vector<GuestSpan> spans_;
    std::vector<u8> bytes_;  // Those of the spans, and room for more.
    size_t byte_count_ = 0;
    u32 instruction_count_ = 0;
    bool met_volatile_code_ = false;
    bool met_watched_code_ = false;
};

}  // namespace transom::engine

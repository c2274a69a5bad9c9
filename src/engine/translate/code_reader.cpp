#include "engine/translate/code_reader.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/hash.h"
#include "support/output.h"

namespace transom::engine {

using guest::Flow;
using memory::CodePage;
using memory::guest_page_size;

namespace {

constexpr u64 no_page = 1;

// Whether the check that was opened last still vouches for the code after it.
bool check_reaches(const ir::Function& function, u64 pc) {
    if (function.checked_code.empty()) return false;
    const ir::CheckedCode& code = function.checked_code.back();
    if (code.address + code.bytes.size() != pc) return false;
    for (u32 i = function.insts.size(); i-- > function.blocks.back().begin;) {
        const ir::Inst& inst = function[i];
        if (inst.op == ir::Op::verify_code) return true;
        if (has(inst.op, ir::WritesMemory) || inst.op == ir::Op::call_helper) return false;
    }
    return false;
}

[[gnu::cold]] void extend_check(ir::Function& function, std::span<const u8> bytes) {
    std::vector<u8>& checked = function.checked_code.back().bytes;
    checked.insert(checked.end(), bytes.begin(), bytes.end());
}

}  // namespace

void CodeReader::start(u64 pc, guest::Mode mode, Purpose purpose) {
    pc_ = pc;
    purpose_ = purpose;
    mode_ = mode % guest::mode_count;
    page_address_ = no_page;
    window_size_ = 0;
    spans_.clear();
    byte_count_ = 0;
    instruction_count_ = 0;
    met_volatile_code_ = met_watched_code_ = false;
}

const CodePage& CodeReader::page(u64 address) {
    if (align_down(address, guest_page_size) != page_address_) {
        page_address_ = align_down(address, guest_page_size);
        page_ = memory_.watch_code(address);
        window_size_ = 0;
        met_volatile_code_ |= page_.kind == CodePage::Kind::Volatile;
        met_watched_code_ |= page_.kind == CodePage::Kind::Watched;
    }
    return page_;
}

// Within one page.
bool CodeReader::read(u64 address, std::span<u8> into) {
    unreadable_ = address;
    if (page(address).kind == CodePage::Kind::NotExecutable) return false;
    if (!page_.file) memory_.note_code(address, into.size());
    return try_copy(into.data(), reinterpret_cast<const void*>(address), into.size());
}

// As much of the longest instruction as its page holds, or nothing if that cannot be executed.
inline std::span<const u8> CodeReader::fetch(u64 pc) {
    const u64 rest_of_page = guest_page_size - pc % guest_page_size;
    const u64 longest = instrumenter_ ? Instrumenter::max_block_length : guest::max_instruction_length;
    const u64 size = std::min(longest, rest_of_page);
    if (pc < window_address_ || pc + size > window_address_ + window_size_) {
        // All that is read outside a file has to be watched for changes.
        const u64 most = page(pc).file ? window_.size() : align_up(pc + size, memory::code_line_size) - pc;
        const auto wanted = std::span(window_).first(std::min(most, rest_of_page));
        window_size_ = 0;
        if (!read(pc, wanted)) return {};
        window_address_ = pc;
        window_size_ = wanted.size();
    }
    return {&window_[pc - window_address_], size};
}

inline Flow CodeReader::lift_bytes(ir::Builder& builder, u64 pc, std::span<const u8> bytes) {
    if (!instrumenter_ || purpose_ == Purpose::Examining) {
        return purpose_ == Purpose::Compiling ? guest_.lift_in_context(builder, pc, bytes, mode_, context_)
                                              : guest_.lift(builder, pc, bytes, mode_);
    }
    using enum Instrumenter::Extent;
    const auto extent = purpose_ == Purpose::Retrying            ? Retry
                        : page_.kind == CodePage::Kind::Volatile ? UpToStore
                                                                 : Whole;
    return instrumenter_->lift_block(builder, pc, bytes, mode_, page_, extent);
}

Flow CodeReader::lift(ir::Builder& builder, u64 pc, guest::Context context) {
    context_ = context;
    builder.set_origin(pc);
    std::span<const u8> bytes = fetch(pc);
    const bool avoids_sections = sections_ && (purpose_ == Purpose::Compiling || purpose_ == Purpose::Interpreting);
    const u64 room = avoids_sections ? sections_->room_before(pc, bytes.size()) : bytes.size();
    // A tool's block would run on into the section.
    if (room == 0 || instrumenter_) bytes = bytes.first(room);
    if (bytes.empty()) return {.kind = Flow::Kind::Truncated};
    const bool is_checked = page_.kind == CodePage::Kind::Volatile;
    if (is_checked) open_check(builder, pc);
    const Flow flow = lift_bytes(builder, pc, bytes);
    // The next page is left alone unless the instruction reaches it.
    if (flow.kind == Flow::Kind::Truncated) return lift_across_pages(builder, pc, bytes);
    finish_instruction(builder, pc, bytes, flow, is_checked);
    return flow;
}

Flow CodeReader::lift_across_pages(ir::Builder& builder, u64 pc, std::span<const u8> first_part) {
    std::array<u8, guest::max_instruction_length> buffer;
    const std::span<u8> bytes(buffer);
    std::ranges::copy(first_part, bytes.begin());
    const bool was_checked = page_.kind == CodePage::Kind::Volatile;
    if (!read(pc + first_part.size(), bytes.subspan(first_part.size()))) return {.kind = Flow::Kind::Truncated};
    const bool is_checked = was_checked || page_.kind == CodePage::Kind::Volatile;
    if (is_checked && !was_checked) open_check(builder, pc);
    const Flow flow = lift_bytes(builder, pc, bytes);
    finish_instruction(builder, pc, bytes, flow, is_checked);
    return flow;
}

[[gnu::always_inline]] inline void CodeReader::finish_instruction(ir::Builder& builder, u64 pc,
                                                                  std::span<const u8> bytes, const Flow& flow,
                                                                  bool is_checked) {
    bytes = bytes.first(std::max<size_t>(flow.length, 1));
    if (is_checked) extend_check(builder.function(), bytes);
    record(pc, bytes);
    ++instruction_count_;
    if (listing_ && !flow.is_prelude) list(pc, bytes);
}

void CodeReader::list(u64 pc, std::span<const u8> bytes) {
    *listing_ += "  " + hexadecimal(pc) + "  " + guest_.disassemble(pc, bytes) + "\n";
}

void CodeReader::depend_on(u64 pc, unsigned length) {
    std::array<u8, Instrumenter::max_block_length> buffer;
    if (length > 0 && try_copy(buffer.data(), reinterpret_cast<const void*>(pc), length))
        record(pc, {buffer.data(), length});
}

void CodeReader::open_check(ir::Builder& builder, u64 pc) {
    ir::Function& function = builder.function();
    if (check_reaches(function, pc)) return;
    builder.emit(ir::Op::verify_code, ir::Type::I64, {}, 0, std::ssize(function.checked_code));
    function.checked_code.push_back({pc});
}

[[gnu::always_inline]] inline void CodeReader::record(u64 pc, std::span<const u8> bytes) {
    const auto start = static_cast<i32>(pc - pc_);
    if (spans_.empty() || spans_.back().start + i64{spans_.back().size} != start) spans_.push_back({start, 0});
    spans_.back().size += bytes.size();
    std::memcpy(add_bytes(bytes.size()).data(), bytes.data(), bytes.size());
}

std::span<u8> CodeReader::add_bytes(size_t count) {
    const size_t first = std::exchange(byte_count_, byte_count_ + count);
    if (byte_count_ > bytes_.size()) [[unlikely]]
        bytes_.resize(2 * byte_count_);
    return {&bytes_[first], count};
}

bool CodeReader::finds(const Translation& translation, u64 pc, CodePage::Kind kind) {
    byte_count_ = 0;
    for (const GuestSpan& span : translation.parts().spans) {
        const u64 end = pc + span.start + span.size;
        for (u64 next = pc + span.start; next != end;) {
            const size_t size = std::min(end - next, guest_page_size - next % guest_page_size);
            if (!read(next, add_bytes(size)) || page_.kind != kind) return false;
            next += size;
        }
    }
    return hash() == translation.guest_hash;
}

u64 CodeReader::hash() const { return hash_bytes({bytes_.data(), byte_count_}); }

}  // namespace transom::engine

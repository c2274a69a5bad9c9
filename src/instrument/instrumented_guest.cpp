#include "instrument/instrumented_guest.h"

#include <algorithm>
#include <mutex>

#include "codegen/backend.h"
#include "instrument/session.h"
#include "instrument/weaver.h"
#include "support/bits.h"
#include "support/check.h"
#include "support/float/host_floats.h"

namespace transom::instrument {
namespace {

// The guest's floating-point modes and flags are the host's while it runs.
u64 call_guarded(void* state, u64 a, u64 b, u64 c, u64 d) {
    const DefaultFloats floats;
    const u64 callee = ThreadState::of(state).fields.callee & low_mask(callee_bits);
    return reinterpret_cast<decltype(&call_guarded)>(callee)(state, a, b, c, d);
}

// With no thread-local state, only the lock can tell tool::write whose call it is in.
u64 call_for_one_of_several(void* state, u64 a, u64 b, u64 c, u64 d) {
    const std::lock_guard lock(Session::current());
    Session::current().tools.activate(ThreadState::of(state).fields.callee >> callee_bits);
    return call_guarded(state, a, b, c, d);
}

// Code that is rewritten over and over is asked about again.
void forget_old_alternatives(BlockPlan& latest) {
    constexpr unsigned most_plans = 4;
    BlockPlan* last = &latest;
    for (unsigned count = 1; count < most_plans && last->alternative; ++count) last = last->alternative.get();
    last->alternative.reset();
}

}  // namespace

InstrumentedGuest::InstrumentedGuest(Session& session, const guest::Guest& guest, const codegen::Backend* backend)
    : Instrumenter(guest), session_(session), backend_(backend) {
    check(layout_.size <= tool::Instruction::context_offset && layout_.slots.size() < ir::max_slots,
          "the guest's state leaves no room for a tool");
    layout_.size = tool::Instruction::context_offset + sizeof(ThreadState);
}

void InstrumentedGuest::add_tally() {
    tally_ = layout_.slots.size();
    slots_.assign(layout_.slots.begin(), layout_.slots.end());
    slots_.push_back({"tally", INLINE_OFFSET(tally), ir::Type::I64});
    ranking_.assign(layout_.ranking.begin(), layout_.ranking.end());
    ranking_.insert(ranking_.begin(), *tally_);
    layout_.slots = slots_;
    layout_.usual_slot_count = slots_.size();
    layout_.ranking = ranking_;
}

guest::Flow InstrumentedGuest::lift_block(ir::Builder& builder, u64 pc, std::span<const u8> bytes, guest::Mode mode,
                                          const memory::CodePage& page, Extent extent) {
    const std::lock_guard lock(session_);
    BlockPlan wanted{.address = pc, .module = session_.module_for(pc, page), .mode = mode, .extent = extent};
    const BlockPlan* plan = find_plan(wanted, bytes);
    if (!plan) plan = make_plan(std::move(wanted), bytes);
    if (!plan) return {.kind = guest::Flow::Kind::Truncated};
    Weaver::Slots slots{tally_};
    if (session_.wrappers.watches_returns()) slots.watched_stack_pointer = static_cast<ir::Slot>(tool::stack_pointer());
    return Weaver(guest_, finder_, builder, *plan, slots).lift(bytes);
}

const BlockPlan* InstrumentedGuest::find_plan(const BlockPlan& wanted, std::span<const u8> bytes) {
    const std::unique_ptr<BlockPlan>* const latest = latest_plans_.find(wanted.address);
    for (const BlockPlan* plan = latest ? latest->get() : nullptr; plan; plan = plan->alternative.get()) {
        if (plan->module == wanted.module && plan->mode == wanted.mode && plan->extent == wanted.extent &&
            plan->bytes.size() <= bytes.size() && std::ranges::equal(plan->bytes, bytes.first(plan->bytes.size()))) {
            return plan;
        }
    }
    return nullptr;
}

const BlockPlan* InstrumentedGuest::make_plan(BlockPlan plan, std::span<const u8> bytes) {
    offered_ = describer_.describe_block(plan, bytes);
    if (offered_.empty()) return nullptr;
    offered_plan_ = &plan;
    plan.counter_part = ++plans_made_ % counter_parts;

    tool::Block block{plan.address, plan.bytes.size(), plan.module, offered_};
    session_.wrappers.instrument(block);
    session_.tools.for_each([&](Tools::Entry& each) {
        if (each.is_instrumenting) each.tool->on_block(block);
    });
    offered_ = {};
    offered_plan_ = nullptr;
    arrange_counts(plan);
    size_t appended = 0;
    for (const Action& action : plan.actions)
        appended += action.kind == Action::Kind::Append ? action.values.size() : 0;
    if (appended > max_appends_in_block) tool::fail("the tool appends too much in one block");
    return keep_plan(std::move(plan));
}

const BlockPlan* InstrumentedGuest::keep_plan(BlockPlan plan) {
    const std::lock_guard change(changing_plans_);
    std::unique_ptr<BlockPlan>& latest = latest_plans_[plan.address];
    plan.alternative = std::move(latest);
    latest = std::make_unique<BlockPlan>(std::move(plan));
    forget_old_alternatives(*latest);
    return latest.get();
}

void InstrumentedGuest::forget_plans() {
    const std::lock_guard change(changing_plans_);
    latest_plans_ = {};
}

// Plans and translated code point into what is abandoned, which stays where it is.
void InstrumentedGuest::repair() {
    abandon(finder_, guest_);
    abandon(describer_, finder_);
    abandon(pending_counts_);
    abandon(calls_);
    offered_ = {};
    offered_plan_ = nullptr;
    // Then the task had the memory's lock too, so all translations are thrown away as well.
    if (changing_plans_.was_cut_short()) abandon(latest_plans_);
    changing_plans_.unlock();
}

void InstrumentedGuest::arrange_counts(BlockPlan& plan) {
    if (tally_ && !plan.ends_in_repetition) {
        const u64 largest_amount = INT32_MAX / max_block_length / std::max<size_t>(plan.additions.size(), 1);
        const auto fits_tally = [&](const Addition& addition) {
            return addition.counter == tool::Counter{} && addition.amount <= largest_amount;
        };
        std::ranges::copy_if(plan.additions, std::back_inserter(plan.tallied), fits_tally);
        std::erase_if(plan.additions, fits_tally);
    }
    const auto can_be_owed = [&](const Addition& addition) { return addition.first + 1U < plan.ends.size(); };
    if (std::ranges::any_of(plan.additions, can_be_owed)) {
        plan.pending = &*pending_counts_.insert({plan.address, plan.ends, plan.additions}).first;
    }
}

u8 InstrumentedGuest::index_of(const tool::Instruction& instruction) const {
    const size_t index = &instruction - offered_.data();
    if (index >= offered_.size()) tool::fail("the tool has instrumented a copy of an instruction, or an old one");
    return index;
}

void InstrumentedGuest::add(const tool::Instruction& instruction, Action action) {
    using Kind = tool::Value::Kind;
    action.instruction = index_of(instruction);
    action.tool = session_.tools.active_number();
    if (action.kind == Action::Kind::Append) session_.tools.claim_buffers();
    for (const tool::Value value : action.values) {
        if (value.kind == Kind::AccessAddress && value.number >= instruction.accesses.size()) {
            tool::fail("the tool has asked for an access that the instruction does not make");
        }
        if (value.kind >= Kind::Taken && action.comes_before()) {
            tool::fail("the tool has asked for taken() or target() before the instruction");
        }
    }
    std::vector<Action>& actions = offered_plan_->actions;
    const auto place = std::ranges::upper_bound(actions, action.instruction, {}, &Action::instruction);
    const bool continues = action.kind == Action::Kind::Append && place != actions.begin() &&
                           place[-1].kind == action.kind && place[-1].instruction == action.instruction;
    if (continues) {
        place[-1].values.push_back(action.values[0]);
    } else {
        actions.insert(place, std::move(action));
    }
}

void InstrumentedGuest::add_count(const tool::Instruction& instruction, tool::Counter counter, u64 amount) {
    const u8 index = index_of(instruction);
    std::vector<Addition>& additions = offered_plan_->additions;
    const auto run = std::ranges::find_if(additions, [&](const Addition& addition) {
        return addition.counter == counter && addition.amount == amount && addition.first + addition.count == index;
    });
    if (run == additions.end()) {
        additions.push_back({counter, index, 1, amount});
    } else {
        ++run->count;
    }
}

const CleanCall& InstrumentedGuest::clean_call(tool::Instruction::Callee callee, bool is_conditional) {
    using Reach = ir::Helper::Reach;
    const auto address = reinterpret_cast<u64>(callee.function);
    // The linker may fold the same code for a Thread and for a Context into one.
    const auto [entry, is_new] =
        calls_.try_emplace(address << 2 | (callee.takes_context ? 2 : 0) | (is_conditional ? 1 : 0));
    if (!is_new) return entry->second;
    const Reach reach = callee.takes_context ? Reach::Slots : Reach::PlainState;
    if (session_.tools.are_several()) return entry->second = {{"clean_call", call_for_one_of_several, reach}, address};
    const std::optional<u64> registers =
        backend_ && !is_conditional ? backend_->registers_of_leaf(address) : std::nullopt;
    return entry->second = registers ? CleanCall{{"leaf", callee.function, reach, registers}}
                                     : CleanCall{{"clean_call", call_guarded, reach}, address};
}

tool::RegisterUse InstrumentedGuest::registers_of(const tool::Instruction& instruction) {
    return describer_.describe_registers(offered_[index_of(instruction)], offered_plan_->mode);
}

bool InstrumentedGuest::may_have_planned(u64 address) {
    if (offered_plan_ && address - offered_plan_->address < max_block_length) return true;
    for (u64 distance = 0; distance < max_block_length; ++distance) {
        if (latest_plans_.find(address - distance)) return true;
    }
    return false;
}

}  // namespace transom::instrument

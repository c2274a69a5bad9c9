#include "engine/translate/translator.h"

#include <algorithm>

#include "engine/hot/hot_lifter.h"
#include "engine/translate/cold_lifter.h"
#include "ir/passes/fuse.h"
#include "ir/passes/redirect.h"
#include "ir/passes/split_extensions.h"
#include "ir/passes/whole_slots.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "support/check.h"
#include "support/output.h"

namespace transom::engine {
namespace {

void relax_order(ir::Function& function) {
    for (ir::Inst& inst : function.insts) {
        if (!is_among(inst.op, {ir::Op::load, ir::Op::store, ir::Op::store_pair})) continue;
        ir::Access access = inst.access();
        access.ordered = false;
        inst.options = std::bit_cast<u16>(access);
    }
}

}  // namespace

Translator::Translator(const guest::Guest& guest, memory::CodeSource& memory, codegen::Backend* backend,
                       CodeCache* cache, const Options& options)
    : guest_(guest),
      backend_(backend),
      cache_(cache),
      options_(options),
      reader_(guest, memory, options.instrumenter),
      survey_(guest, memory, options.instrumenter, builder_.host()) {
    if (cache) plan_.emplace(survey_, *cache, options);
    reader_.offer_calls_to(options.quick_calls);
    if (options.dump_guest) reader_.list_to(&listing_);
}

void Translator::start(u64 pc, guest::Mode mode, CodeReader::Purpose purpose) {
    reader_.start(pc, mode, purpose);
    builder_.start_function(guest_.layout(), pc);
    listing_.clear();
}

bool Translator::lift_uncompiled(u64 pc, guest::Mode mode, u32 max_instructions, CodeReader::Purpose purpose) {
    start(pc, mode, purpose);
    return ColdLifter(builder_, reader_, false).lift_region(0, {max_instructions, false}, branches_);
}

const ir::Function* Translator::lift_unverified(u64 pc, guest::Mode mode, u32 max_instructions) {
    const auto purpose = max_instructions == 1 ? CodeReader::Purpose::Retrying : CodeReader::Purpose::Interpreting;
    if (!lift_uncompiled(pc, mode, max_instructions, purpose)) return nullptr;
    dump("interpreted", {});
    return &function_;
}

const ir::Function* Translator::lift(u64 pc, guest::Mode mode, u32 max_instructions) {
    if (!lift_unverified(pc, mode, max_instructions)) return nullptr;
    if (const auto error = find_error(function_)) internal_error(*error + "\n" + to_string(function_));
    return &function_;
}

const ir::Function* Translator::lift_without_tools(u64 pc, guest::Mode mode, u32 max_instructions) {
    return lift_uncompiled(pc, mode, max_instructions, CodeReader::Purpose::Examining) ? &function_ : nullptr;
}

void Translator::avoid(const KnownSections& sections) {
    sections_ = &sections;
    reader_.avoid(sections);
    survey_.avoid(sections);
}

const ir::Function* Translator::lift_region(Key key, Tier tier) {
    const u64 pc = key.pc;
    branches_.clear();
    start(pc, key.mode, CodeReader::Purpose::Compiling);
    const ColdLifter::Limits limits{max_cold_instructions, options_.tiering == Tiering::Adaptive};
    const bool is_lifted =
        tier == Tier::Hot
            ? lift_hot(key)
            : ColdLifter(builder_, reader_, options_.return_stack).lift_region(key.context, limits, branches_);
    if (is_lifted) return &function_;
    reader_.lift(builder_, pc, key.context);
    return nullptr;
}

const Translation& Translator::compile(Key key, Tier tier) {
    lower(function_, backend_->repertoire(), !redirected_.empty());
    if (!backend_->geometry().has_store_order && !(key.mode & ordered_mode)) relax_order(function_);
    redirect_accesses(function_, redirected_);
    optimize(tier);
    const codegen::Code& code = generate_code();
    dump(tier == Tier::Hot ? "hot" : "cold", code);

    result_.clear();
    const Translation header{.guest_hash = reader_.hash(),
                             .context = key.context,
                             .tier = tier,
                             .mode = key.mode,
                             .guest_instructions = static_cast<u16>(reader_.instruction_count())};
    Translation::assemble(
        header, {reader_.spans(), code.entries, code.exits, branches_, code.side_table, code.relocations, code.bytes},
        result_);
    return *reinterpret_cast<const Translation*>(result_.data());
}

bool Translator::changes_accesses_between(u64 start, u64 end) const {
    const auto meets = [&](const std::set<u64>& places) {
        return places.lower_bound(start) != places.lower_bound(end);
    };
    return meets(redirected_) || meets(misaligned_);
}

bool Translator::changes_accesses_in(const Translation& translation, u64 pc) const {
    return std::ranges::any_of(translation.parts().spans, [&](const GuestSpan& span) {
        const u64 start = pc + span.start, end = start + span.size;
        return (sections_ && sections_->any_between(start, end)) || changes_accesses_between(start, end);
    });
}

bool Translator::lift_hot(Key key) {
    plan_->make(guest_.layout(), key);
    const bool drops_dead_flags = (key.mode & exposed_mode) == 0;
    return HotLifter(builder_, reader_, *plan_, survey_, options_.return_stack, drops_dead_flags)
        .lift_plan(key.context);
}

void Translator::optimize(Tier tier) {
    if (tier == Tier::Hot) {
        control_flow_.analyze(function_);
        control_flow_.place_polls(function_);
    }
    analyze_liveness(function_, liveness_);
    if (tier == Tier::Cold) return;
    fuse(function_, liveness_, builder_.host());
    if (backend_->geometry().sign_extends_words) split_extensions(function_, liveness_);
    if (backend_->repertoire().has_wide_registers()) keep_slots_whole(function_);
    analyze_liveness(function_, liveness_);
    // Forcing the tier is for testing it.
    if (options_.tiering != Tiering::HotOnly) return;
    if (const auto error = find_error(function_)) internal_error(*error + "\n" + to_string(function_));
}

const codegen::Code& Translator::generate_code() {
    const codegen::CompileOptions options{.guest_is_near = cache_->is_near(function_.pc),
                                          .counts_returns = options_.statistics,
                                          .misaligned = &misaligned_};
    if (const codegen::Code& code = backend_->compile(function_, liveness_, options); !code.is_out_of_spills)
        return code;
    // Deferred values keep all their operands alive. Computed at once, they need only their slots' homes.
    analyze_liveness(function_, liveness_, 0);
    const codegen::Code& code = backend_->compile(function_, liveness_, options);
    check(!code.is_out_of_spills, "out of spill cells");
    return code;
}

void Translator::dump(std::string_view kind, const codegen::Code& code) {
    if (!options_.dumps()) return;
    std::string text = "== " + std::string(kind) + " region " + hexadecimal(function_.pc) + "\n";
    if (options_.dump_guest) text += "guest:\n" + listing_;
    if (options_.dump_ir) text += "ir:\n" + to_string(function_);
    if (options_.dump_host && !code.bytes.empty()) text += "host:\n" + backend_->disassemble(code);
    options_.log.write(text);
}

}  // namespace transom::engine

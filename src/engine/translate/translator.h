// The pipeline from guest bytes to a translation: lift, optimise, compile.
#pragma once

#include <set>

#include "engine/hot/hot_plan.h"
#include "engine/options.h"
#include "ir/passes/control_flow.h"

namespace transom::engine {

constexpr u32 max_cold_instructions = 100;

class Translator {
public:
    // Without a back end and its cache, it can only lift.
    Translator(const guest::Guest& guest, memory::CodeSource& memory, codegen::Backend* backend, CodeCache* cache,
               const Options& options);

    // These fail if the first instruction cannot be executed. A result lasts until the next call.
    const ir::Function* lift(u64 pc, guest::Mode mode, u32 max_instructions);
    const ir::Function* lift_unverified(u64 pc, guest::Mode mode, u32 max_instructions);
    const ir::Function* lift_without_tools(u64 pc, guest::Mode mode, u32 max_instructions);
    const ir::Function* lift_region(Key key, Tier tier);
    // Finishes what lift_region() has begun. It reads nothing of the guest's or the cache's, and so needs no lock.
    const Translation& compile(Key key, Tier tier);

    void avoid(const KnownSections& sections);

    // From now on, the instruction there looks for its memory wherever that has been redirected to.
    void redirect_accesses_at(u64 pc) { redirected_.insert(pc); }
    void expect_misalignment_at(u64 pc) { misaligned_.insert(pc); }
    bool changes_accesses() const { return !redirected_.empty() || !misaligned_.empty(); }
    bool changes_accesses_between(u64 start, u64 end) const;
    bool changes_accesses_in(const Translation& translation, u64 pc) const;

    CodeReader& reader() { return reader_; }

private:
    void start(u64 pc, guest::Mode mode, CodeReader::Purpose purpose);
    bool lift_uncompiled(u64 pc, guest::Mode mode, u32 max_instructions, CodeReader::Purpose purpose);
    bool lift_hot(Key key);
    void optimize(Tier tier);
    const codegen::Code& generate_code();
    void dump(std::string_view kind, const codegen::Code& code);

    const guest::Guest& guest_;
    codegen::Backend* backend_;
    CodeCache* cache_;
    const Options& options_;
    const KnownSections* sections_ = nullptr;
    CodeReader reader_;
    ir::Function function_;
    ir::Builder builder_{function_, backend_ ? backend_->geometry().abilities : ir::HostAbilities{}};
    ir::Liveness liveness_;
    ir::ControlFlow control_flow_;
    Survey survey_;
    std::optional<HotPlan> plan_;
    std::vector<CountedBranch> branches_;
    std::set<u64> redirected_;
    std::set<u64> misaligned_;
    std::string listing_;
    std::vector<u8> result_;
};

}  // namespace transom::engine

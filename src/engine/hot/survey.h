// Finds out what guest instructions do, by lifting them into a function that is thrown away.
#pragma once

#include "engine/translate/region_lifter.h"
#include "support/flat_map.h"

namespace transom::engine {

class Survey : RegionLifter {
public:
    // What becomes of the flags, or whatever else the ephemeral slots hold.
    enum class Fate : u8 { Kept, Read, Overwritten, Unknown };

    struct Summary {
        u64 pc = 0;
        u64 target = 0;
        guest::Context context = 0;
        guest::Context next_context = 0;
        guest::Context target_context = 0;
        ir::SlotSet written;
        ir::SlotSet unboxed;  // Read out of a box.
        ir::SlotSet shaped;   // Given a value that ends in a step of the guest's SlotForms.
        guest::Flow::Kind kind = guest::Flow::Kind::Truncated;
        u8 length = 0;
        bool is_prelude = false;
        bool is_direct = false;
        bool is_predicted = false;  // Indirect, and expected to go to `target`.
        bool is_cheap = false;  // Quick integer arithmetic or a direct jump, which does no harm where it is not wanted.
        bool may_stop = false;
        Fate flags = Fate::Unknown;

        u64 next() const { return is_prelude ? pc : pc + length; }
    };

    Survey(const guest::Guest& guest, memory::CodeSource& memory, Instrumenter* instrumenter, ir::HostAbilities host)
        : RegionLifter(scratch_builder_, scratch_reader_, false),
          scratch_builder_(scratch_, host),
          scratch_reader_(guest, memory, instrumenter) {}

    void avoid(const KnownSections& sections) { scratch_reader_.avoid(sections); }
    void start(const ir::StateLayout& layout, u64 pc, guest::Mode mode);
    // The instructions from here on may together make up a jump's target, until this is called again.
    void start_path(u64 pc);
    Summary summarize(u64 pc, guest::Context context);
    using RegionLifter::is_in_reach;
    // Only a target in the same file keeps its distance from one run to the next.
    bool can_predict(u64 pc, u64 target);

    // For code that a region only looks at. Its translation depends on each such instruction.
    const Summary& look_at(u64 pc, guest::Context context);
    std::span<const Summary> looked_at() const { return looked_at_; }

private:
    std::optional<u64> predicted_target(const Step& step);
    std::optional<u64> predict_from_whole_stub(u64 pc, guest::Context context);
    void start_block(u64 pc);
    Fate fate_of_flags(const Step& step, const ir::Builder::Touched& touched);

    ir::Function scratch_;
    ir::Builder scratch_builder_;
    CodeReader scratch_reader_;
    std::vector<Key> path_;  // The instructions since start_path().
    std::vector<Summary> looked_at_;
    FlatMap<u32, Key> index_;
};

}  // namespace transom::engine

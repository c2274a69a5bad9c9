// Makes the cases of the differential test: short pieces of code, and the states to start them in.
#pragma once

#include <functional>
#include <map>

#include "forms.h"
#include "values.h"

namespace transom::differential {

// The flags that the manuals leave undefined at some point: RFLAGS, and above it the x87 status word.
using FlagSet = u64;
constexpr unsigned x87_flags_shift = 32;

// Which NaN a dot product gives is up to the processor.
enum class Precision : u8 { Exact, Reciprocal, Transcendental, DotOfSingles, DotOfDoubles };

// Under an unmasked x87 exception, Transom does as AMD's processors do. A case has one of these only if its oracle is
// Intel's, and then it has no other instruction, which would carry the difference further.
enum class IntelDifference : u8 {
    None,
    CancelledStore,  // Its bad address does not fault.
    TinyRemainder,   // A denormal number that comes back unchanged does not underflow.
};

struct Placement {
    u64 address;
    unsigned faulting_access = 0;  // This one, counted from 1, points where it must not.
};

struct Case {
    Snapshot starting_state(Random& random) const;

    static constexpr size_t exit_size = 9;  // The code ends in two jumps.

    u64 number = 0;
    u64 address = 0;
    std::vector<u8> code;
    std::string title;
    unsigned accesses = 0;  // Those that can be made to fault.
    Element element = Element::I64;
    // Each puts something that the code relies on in a random state.
    std::vector<std::function<void(Snapshot&, Random&)>> preparations;

    std::vector<std::pair<u64, u64>> operands;  // The ranges of memory that it reads.

    struct Point {
        FlagSet undefined = 0;
        bool uses_mmx = false;             // A signal may come before or after the x87's stack is reset.
        bool is_masked = false;            // A fault may name any byte of the operand in its page.
        bool rounds_to_memory = false;     // The store may fault before or after the rounding raises its exceptions.
        bool has_vector_on_stack = false;  // Either its alignment or the segment's limit may be checked first.
        bool repeats_narrowly = false;     // A fault in the first round may clear the top halves of the pointers.
    };
    std::map<u64, Point> points;  // Before each instruction, and at the end.
    Precision precision = Precision::Exact;
    IntelDifference intel_difference = IntelDifference::None;
    // The bits of memory that depend on the processor's model.
    std::map<u64, u8> unspecified_bits;
};

// False if the result depends on the machine or the moment, or is undefined.
bool is_comparable(const Instruction& instruction);

// The forms that sequences are drawn from.
class Repertoire {
public:
    Repertoire(std::span<const Form* const> chosen, std::span<const Form> all);

    bool empty() const { return families_.empty(); }
    Family pick_family(Random& random) const { return random.pick(families_); }
    const Form& pick(Random& random, Family family) const;
    const Form& pick_branch(Random& random) const { return *random.pick(branches_); }

private:
    std::map<Family, std::vector<std::vector<const Form*>>> by_mnemonic_;
    std::vector<Family> families_;
    std::vector<const Form*> branches_;
};

Case single_case(Random& random, Placement placement, const Form& form);
Case sequence_case(Random& random, Placement placement, const Repertoire& repertoire);

}  // namespace transom::differential

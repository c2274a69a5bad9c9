// The IR zero-extends a 32-bit result, and these machines sign-extend it. This finds the results whose upper half
// nobody reads, which may stay as they are, and keeps track of what each register's upper half is known to be.
#pragma once

#include "ir/function.h"

namespace transom::host::flagless {

// Of bits 63 to 32: that they are zeros, copies of bit 31, or both.
enum Upper : u8 { Unknown, Zeros, Signs, ZerosAndSigns };

constexpr Upper operator&(Upper a, Upper b) { return static_cast<Upper>(u8{a} & u8{b}); }
constexpr Upper operator|(Upper a, Upper b) { return static_cast<Upper>(u8{a} | u8{b}); }
constexpr Upper upper_of(i64 number) {
    return (number == static_cast<u32>(number) ? Zeros : Unknown) |
           (number == static_cast<i32>(number) ? Signs : Unknown);
}

class UpperHalves {
public:
    void analyze(const ir::Function& function);

    bool is_read(ir::Value value) const { return facts_[value].is_read; }
    Upper of(ir::Value value) const;
    // Tells what has been computed. If the upper half is not read, it may differ from the IR's.
    void note(ir::Value value, Upper upper) { facts_[value].upper = upper, facts_[value].is_noted = true; }

private:
    struct Facts {
        bool is_read = false;
        bool is_noted = false;
        Upper upper = Unknown;
    };

    void follow_slots();

    const ir::Function* function_ = nullptr;
    std::vector<Facts> facts_;
    std::vector<ir::SlotSet> narrow_slots_;  // For each block, those that it finds zero-extended.
};

}  // namespace transom::host::flagless

// What the x86 front end keeps in the lift context. Each fact is asked for by the first instruction that cares.
#pragma once

#include <bit>

#include "guest/guest.h"

namespace transom::guest::x86 {

// Of the direction flag.
enum class Heading : u8 { Unknown, Forward, Backward };

// What is known of the X87Place.
enum class X87Fact : u8 {
    Unknown,
    InState,
    StaysInState,  // Until the next jump, since doubles would not do.
    NotInState,
    OnHost,
    NotOnHost,
    OnHostWatched,
    InDoubles,
};

// What is known of the x87's control word. The two that are named round to nearest, and mask the inexact exception.
enum class X87Setting : u8 { Unknown, Double, NotDouble, Single, Other };

struct Facts {
    Heading heading : 2 = Heading::Unknown;
    bool is_repeating : 1 = false;  // This string instruction has come back to itself, so its count is not zero.
    bool suits_sse : 1 = false;     // The place is not X87Place::DoublesAlone.
    X87Setting x87_setting : 4 = X87Setting::Unknown;
    X87Fact x87 = X87Fact::Unknown;
    u8 x87_depth = 0;  // Of the stack if it is InDoubles, and the least that it may be if it is NotInState.
    u8 beyond_context = 0;

    static Facts of(Context context) { return std::bit_cast<Facts>(context); }
    Context context() const { return std::bit_cast<Context>(*this); }

    // A fact that is usually true is cheaper to ask for again than to carry into a second version of all that follows.
    Facts after_jump() const {
        const bool holds_values = x87 == X87Fact::InDoubles && x87_depth > 0;
        Facts kept = holds_values ? Facts{.x87_setting = x87_setting, .x87 = x87, .x87_depth = x87_depth} : Facts{};
        if (heading == Heading::Backward) kept.heading = heading;
        return kept;
    }
};

}  // namespace transom::guest::x86

// What a translation takes for granted about floating point.
//
// A task starts out with no checks on its results. A host whose NaNs or underflows differ from Arm's traps on the first
// operation that could show it, and from then on the task runs translations that check. Most programs never get there.
#pragma once

#include "guest/aarch64/state.h"

namespace transom::guest::aarch64 {

enum class FloatMode : u8 {
    Trapping,
    Checking,
    OtherFormats,  // FPCR has FZ, FZ16 or AHP.
    DefaultNan,    // It has DN, and perhaps those too.
};

constexpr FloatMode float_mode_of(const State& state) {
    if (state.fpcr & fpcr::default_nan) return FloatMode::DefaultNan;
    if (state.fpcr & fpcr::changes_formats) return FloatMode::OtherFormats;
    return state.has_met_rare_floats ? FloatMode::Checking : FloatMode::Trapping;
}

constexpr bool has_usual_formats(FloatMode mode) { return mode == FloatMode::Trapping || mode == FloatMode::Checking; }

// The part of the IR's control word that FPCR does not give.
constexpr u16 traps_of(FloatMode mode) {
    return mode == FloatMode::Trapping ? (float_flag::invalid | float_flag::underflow) << float_control::traps_shift
                                       : 0;
}

}  // namespace transom::guest::aarch64

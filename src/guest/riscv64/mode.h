// What the translations of RISC-V code are specialised for.
#pragma once

#include "guest/guest.h"
#include "guest/riscv64/state.h"

namespace transom::guest::riscv64 {

// The four rounding modes that every host has share one translation, which follows the host's control word.
enum class RoundingMode : u8 { Host, NearestAway, Reserved };

struct Modes {
    static constexpr std::array<u8, 3> pointer_masks{0, 7, 16};

    RoundingMode rounding : 2;
    u8 pointer_mask : 2;
    bool vectors_are_off : 1;
    u8 unused : 3 = 0;

    static Modes of(const State& state) {
        constexpr auto nearest_away = static_cast<u8>(Rounding::NearestAway);
        return Modes{.rounding = state.frm < nearest_away    ? RoundingMode::Host
                                 : state.frm == nearest_away ? RoundingMode::NearestAway
                                                             : RoundingMode::Reserved,
                     .pointer_mask = static_cast<u8>(state.masked_pointer_bits / pointer_masks[1]),
                     .vectors_are_off = state.vectors_are_off != 0};
    }

    unsigned masked_pointer_bits() const { return pointer_masks[pointer_mask]; }
};
static_assert(sizeof(Modes) == sizeof(Mode) && Modes::pointer_masks[2] / Modes::pointer_masks[1] == 2);

}  // namespace transom::guest::riscv64

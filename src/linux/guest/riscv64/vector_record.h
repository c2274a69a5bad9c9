// The vector state as Linux lays it out for signal frames, core files and ptrace. The registers follow it.
#pragma once

#include "guest/riscv64/vector/state.h"

namespace transom::os::riscv64 {

struct VectorRecord {
    u64 vstart;
    u64 vl;
    u64 vtype;
    u64 vcsr;
    u64 vlenb;

    static VectorRecord of(const guest::riscv64::VectorState& state) {
        const guest::riscv64::VectorConfiguration& configuration = state.configuration;
        return {configuration.start, configuration.length, configuration.vtype(), state.control(), state.register_size};
    }

    // As vsetvl would take it, so no value is an error.
    void restore(guest::riscv64::VectorState& state) const {
        state.configuration = guest::riscv64::VectorConfiguration::of(vtype, vl, state.register_size);
        state.configuration.start = vstart % (8 * state.register_size);
        state.set_control(vcsr);
    }
};

}  // namespace transom::os::riscv64

// What the differential test's driver and its runner agree on. The runner reads a snapshot, runs the code that it
// points to, and writes the snapshot that results.
#pragma once

#include "support/types.h"

namespace transom::differential {

struct [[gnu::packed]] X87Register {
    u64 significand;
    u16 sign_exponent;
};

// The standard format of xsave, with the x87, SSE and AVX components.
struct alignas(64) FloatImage {
    u16 control;
    u16 status;
    u16 tags;
    u16 opcode;
    u64 instruction_pointer;
    u64 data_pointer;
    u32 mxcsr;
    u32 mxcsr_mask;
    struct {
        X87Register value;
        u8 padding[6];
    } stack[8];
    u64 xmm[16][2];
    u8 reserved[96];
    u64 components;
    u8 header[56];
    u64 ymm_high[16][2];
};

struct Snapshot {
    FloatImage floats;
    u64 registers[16];
    u64 flags;
    u64 pc;  // Where to start; afterwards, where the signal was raised.
    u64 signal;
    u64 signal_code;
    u64 trap_number;
    u64 error_code;
    u64 fault_address;
    u64 padding;
    u8 memory[1024];
};
static_assert(sizeof(Snapshot) == 2048);

// The snapshot's memory ends a writable page. A read-only page and an inaccessible one follow.
constexpr u64 page_size = 4096;
constexpr u64 writable_page = 0x1000'0000;
constexpr u64 read_only_page = writable_page + page_size;
constexpr u64 forbidden_page = read_only_page + page_size;
constexpr u64 snapshot_address = read_only_page - sizeof(Snapshot);
constexpr u64 memory_address = read_only_page - sizeof(Snapshot::memory);

// The code ends by jumping to the address that is stored here.
constexpr u64 exit_pointer = read_only_page + page_size / 2;
constexpr u64 code_address = 0x2000'0000;
constexpr u64 fs_base = 0x1040;
constexpr u64 gs_base = 0x23'0080;

}  // namespace transom::differential

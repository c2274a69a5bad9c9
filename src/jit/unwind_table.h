// Tells an unwinder how to leave each function at each instruction, in the format of an ELF file's .eh_frame.
#pragma once

#include "codegen/frame.h"

namespace transom::jit {

class UnwindTable {
public:
    explicit UnwindTable(const codegen::Abi& abi);

    // The start is an offset in the module's code.
    void add(u64 start, u64 size, const codegen::Frame& frame);
    // Gives the table for code at that address.
    std::vector<u8> finish(u64 address) &&;

private:
    template <typename Number>
    void put(Number number);
    void put_varying(u64 number);
    void start_record(u32 identifier);
    void end_record();

    std::vector<u8> bytes_;
    size_t record_ = 0;
    std::vector<size_t> starts_;  // Where the functions' are.
};

}  // namespace transom::jit

// Finds the memory that guest instructions access, by lifting them into a function that is thrown away.
#pragma once

#include "guest/guest.h"

namespace transom::engine {

class AccessFinder {
public:
    using Access = ir::Builder::ShownAccess;

    explicit AccessFinder(const guest::Guest& guest) : guest_(guest) {}

    void start(u64 pc);
    // Adds to the function and to the accesses.
    guest::Flow lift(u64 pc, std::span<const u8> bytes, guest::Mode mode);
    const ir::Function& function() const { return function_; }
    ir::Builder::Touched take_touched() { return builder_.take_touched(); }
    std::span<const Access> accesses() const { return accesses_; }

    // Starts afresh with one instruction, and builds the address of each of its accesses, as of before it runs. That is
    // 0 for one that does not take place.
    std::vector<ir::Value> build_addresses(ir::Builder& into, u64 pc, std::span<const u8> bytes, guest::Mode mode);

private:
    void add_lanes(const ir::Inst& inst);
    ir::Value copy(ir::Builder& into, ir::Value value) const;

    const guest::Guest& guest_;
    ir::Function function_;
    ir::Builder builder_{function_};
    std::vector<Access> accesses_;
};

}  // namespace transom::engine

#include "engine/hooks/watchpoints.h"

#include <cstring>

#include "ir/interpreter.h"
#include "support/bits.h"

namespace transom::engine {

using ir::Value;

std::vector<Value> WatchChecker::build_hits(ir::Builder& ir, std::span<const Watchpoint> watchpoints, u64 pc,
                                            std::span<const u8> bytes, guest::Mode mode) {
    const std::vector<Value> addresses = finder_.build_addresses(ir, pc, bytes, mode);
    std::vector<Value> hits;
    for (const Watchpoint& watched : watchpoints) {
        Value is_hit = ir.constant(0);
        for (size_t i = 0; const AccessFinder::Access& access : finder_.accesses()) {
            const Value last_byte = ir.add(addresses[i++], access.size - 1);
            if (!(watched.on_read && access.reads) && !(watched.on_write && access.writes)) continue;
            is_hit = ir.bit_or(is_hit, ir.compare(ir::Condition::Below, ir.sub(last_byte, watched.address),
                                                  watched.size + access.size - 1));
        }
        hits.push_back(is_hit);
    }
    return hits;
}

u64 WatchChecker::find_hits(std::span<const Watchpoint> watchpoints, const void* state, std::span<const u8> bytes) {
    const ir::StateLayout& layout = guest_.layout();
    const u64 pc = read_unaligned<u64>(static_cast<const u8*>(state) + layout.pc_offset);
    ir::Function function;
    ir::Builder ir(function);
    ir.start_function(layout, pc);
    ir.start_block(pc);
    Value bits = ir.constant(0);
    for (u64 place = 0; const Value is_hit : build_hits(ir, watchpoints, pc, bytes, guest_.mode(state)))
        bits = ir.bit_or(bits, ir.shl(is_hit, place++));
    ir.stop_if(ir.compare(ir::Condition::NotEqual, bits, 0), ir::StopReason::Tool, bits);
    ir.end_block(ir::Op::jump, {.pc = pc});

    std::vector<u128> copy(layout.size / sizeof(u128) + 1);
    std::memcpy(copy.data(), state, layout.size);
    FloatEnvironment floats{};
    const ir::Stop stop = ir::Interpreter().run(function, copy.data(), floats);
    return stop.reason == ir::StopReason::Tool ? stop.detail : 0;
}

}  // namespace transom::engine

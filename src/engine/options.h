#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "support/log.h"
#include "support/types.h"

namespace transom::codegen {
class Backend;
}

namespace transom::ir {
struct Helper;
}

namespace transom::engine {

class CodeListener;
class Instrumenter;

enum class Tiering : u8 { Adaptive, ColdOnly, HotOnly };

// Where the disk cache is.
struct CachePlace {
    enum class Kind : u8 { None, OwnFolder, CommonFolder, Memory };

    Kind kind = Kind::None;
    std::string path;    // Of a folder; absolute.
    std::string remark;  // Why there is no folder.
};

// System calls that are offered to a helper, where the translator can see their number. It gets two slots and the
// address after the call, and gives the result or `declined`, which leaves the call to the usual stop. The task counts
// as running meanwhile, so the helper must never block, nor take the memory's lock.
struct QuickCalls {
    static constexpr i64 declined = -1;
    struct Call {
        u64 number;
        const ir::Helper* helper;
    };

    std::vector<Call> calls;
    // Of slots, in the state.
    u32 number_offset = 0;
    std::array<u32, 2> argument_offsets{};
    u32 result_offset = 0;
};

struct Options {
    bool dumps() const { return dump_guest || dump_ir || dump_host; }

    bool interpret = false;
    bool return_stack = true;
    bool statistics = false;  // Also count what costs time to count.
    bool dump_guest = false;
    bool dump_ir = false;
    bool dump_host = false;
    Log log;  // For those three.
    Tiering tiering = Tiering::Adaptive;
    i32 hot_threshold = 32000;  // Entries of a cold region. By then it has cost about as much as optimising it will.
    u64 code_cache_bytes = u64{256} << 20;
    CachePlace cache;
    u64 cache_size_limit = u64{2} << 30;
    u64 lowest_image_address = 0;   // Not 0 if the guest needs all addresses below.
    bool saves_everything = false;  // Even what is quicker to translate again.
    // Makes a back end like the engine's, in case a task is killed while it compiles. It is never deleted.
    std::function<codegen::Backend*()> make_spare_backend;
    QuickCalls quick_calls;
    CodeListener* listener = nullptr;
    Instrumenter* instrumenter = nullptr;  // Takes the place of the guest. There must be no disk cache then.
};

}  // namespace transom::engine

#pragma once

#include <functional>
#include <string>

#include "support/types.h"

namespace transom::codegen {
class Backend;
}

namespace transom::engine {

class CodeListener;
class Instrumenter;

enum class Tiering : u8 { Adaptive, ColdOnly, HotOnly };

struct Options {
    bool interpret = false;
    bool return_stack = true;
    bool statistics = false;  // Also count what costs time to count.
    bool dump_guest = false;
    bool dump_ir = false;
    bool dump_host = false;
    Tiering tiering = Tiering::Adaptive;
    i32 hot_threshold = 5000;  // Entries of a cold region. By then it has cost about as much as optimising it will.
    u64 code_cache_bytes = u64{256} << 20;
    std::string cache_folder;  // An absolute path; empty for no disk cache.
    u64 cache_size_limit = u64{2} << 30;
    bool saves_everything = false;  // Even what is quicker to translate again.
    // Makes a back end like the engine's, in case a task is killed while it compiles. It is never deleted.
    std::function<codegen::Backend*()> make_spare_backend;
    CodeListener* listener = nullptr;
    Instrumenter* instrumenter = nullptr;  // Takes the place of the guest, and rules out the disk cache.
};

}  // namespace transom::engine

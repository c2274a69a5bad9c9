#pragma once

#include <memory>
#include <vector>

#include "host/x86_64/backend.h"

namespace transom {

// This machine's back end, with all, some and none of its optional features.
inline std::vector<std::unique_ptr<codegen::Backend>> host_backends() {
    using host::x86_64::Features;
    std::vector<std::unique_ptr<codegen::Backend>> backends;
    for (const Features features : {Features::detect(), Features{.avx = Features::detect().avx}, Features{}}) {
        backends.push_back(host::x86_64::make_backend(features));
    }
    return backends;
}

}  // namespace transom

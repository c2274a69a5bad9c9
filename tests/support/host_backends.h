#pragma once

#include <memory>
#include <vector>

#include "host/native.h"
#include "host/x86_64/backend.h"

namespace transom {

// This machine's back end, with all, some and none of its optional features.
inline std::vector<std::unique_ptr<codegen::Backend>> host_backends() {
    std::vector<std::unique_ptr<codegen::Backend>> backends;
    backends.push_back(host::make_native_backend());
#if defined(__x86_64__)
    backends.push_back(host::x86_64::make_backend({.avx = host::x86_64::Features::detect().avx}));
#else
    backends.push_back(host::make_native_backend(host::Level::V3));
#endif
    backends.push_back(host::make_native_backend(host::Level::V2));
    return backends;
}

}  // namespace transom

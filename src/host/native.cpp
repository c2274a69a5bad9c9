#include "host/native.h"

// The build names the host's folder, if it has one.
#if defined(NATIVE)
#include NATIVE_BACKEND
#endif

namespace transom::host {

std::unique_ptr<codegen::Backend> make_native_backend([[maybe_unused]] Level level,
                                                      [[maybe_unused]] codegen::Purpose purpose) {
#if defined(NATIVE)
#if defined(__riscv)
    const auto features = NATIVE::Features::detect(purpose == codegen::Purpose::Guest);
#else
    const auto features = NATIVE::Features::detect();
#endif
    return NATIVE::make_backend(level == Level::All ? features : features.up_to(static_cast<unsigned>(level)), purpose);
#else
    return nullptr;
#endif
}

}  // namespace transom::host

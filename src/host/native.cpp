#include "host/native.h"

#if defined(__x86_64__)
#include "host/x86_64/backend.h"
#define NATIVE x86_64
#elif defined(__aarch64__)
#include "host/aarch64/backend.h"
#define NATIVE aarch64
#elif defined(__riscv)
#include "host/riscv64/backend.h"
#define NATIVE riscv64
#elif defined(__loongarch64)
#include "host/loongarch64/backend.h"
#define NATIVE loongarch64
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

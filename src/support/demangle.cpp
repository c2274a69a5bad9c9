#include "support/demangle.h"

// From libsupc++. Unlike __cxa_demangle it uses no malloc, which guest threads must not.
extern "C" int __gcclibcxx_demangle_callback(const char* name, void (*take)(const char*, size_t, void*), void* data);

namespace transom {

std::string demangled(std::string_view name) {
    const std::string mangled(name);
    std::string result;
    const auto append = [](const char* piece, size_t size, void* to) {
        static_cast<std::string*>(to)->append(piece, size);
    };
    // The demangler also knows types, and would make "float" of a function called "f".
    const bool is_good = name.starts_with("_Z") && __gcclibcxx_demangle_callback(mangled.c_str(), append, &result) == 0;
    return is_good ? result : mangled;
}

}  // namespace transom

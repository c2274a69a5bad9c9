// Gives ordinary C++ the default floating-point modes for a while, and then restores the modes and flags as they were.
#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace transom {

class DefaultFloats {
public:
    DefaultFloats(const DefaultFloats&) = delete;

#if defined(__x86_64__)
    // <cfenv> would save the x87 too, which is slow, and which code under a tool never uses.
    DefaultFloats() : saved_(_mm_getcsr()) {
        if ((saved_ & ~flags) != default_modes) _mm_setcsr(default_modes);
    }
    ~DefaultFloats() {
        if (_mm_getcsr() != saved_) _mm_setcsr(saved_);
    }

private:
    static constexpr unsigned flags = 0x3f;
    static constexpr unsigned default_modes = 0x1f80;
    unsigned saved_;
#else
    DefaultFloats() {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~DefaultFloats() { std::fesetenv(&saved_); }

private:
    std::fenv_t saved_;
#endif
};

}  // namespace transom

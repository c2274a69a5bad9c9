// Memory for code on a host that forbids pages which are, or once were, both writable and executable.
#pragma once

#include "support/system/pages.h"

namespace transom {

// The same zeroed memory at two addresses. A fork shares it with the child.
struct TwinViews {
    TwinViews() = default;
    TwinViews(u64 size, Pages::Placement placement);

    explicit operator bool() const { return executable && error == 0; }

    Pages executable;
    Pages writable;
    int error = 0;  // ENOMEM if there was no room; any other means that the host forbids this too.
};

}  // namespace transom

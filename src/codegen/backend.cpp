#include "codegen/backend.h"

#include "support/refusal.h"

namespace transom::codegen {

Pages make_code_buffer(Purpose purpose) {
    if (purpose == Purpose::Procedures)
        return Pages(u64{256} << 20, PROT_READ | PROT_WRITE, Pages::Placement::Anywhere);
    constexpr u64 size = u64{16} << 20;
    Pages buffer(size);
    if (!buffer) give_up_for_lack_of(size, "the compiler's buffer");
    return buffer;
}

}  // namespace transom::codegen

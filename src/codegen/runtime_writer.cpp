#include "codegen/runtime_writer.h"

namespace transom::codegen {

Routines RuntimeWriter::write() {
    Routines routines{};
    routines.enter = offset();
    write_enter();

    routines.stop = offset();
    transfer_pinned(true);
    const u32 leave = offset();
    write_leave();

    routines.unlinked_exit = offset();
    jump_with_reason(ir::StopReason::UnlinkedExit, routines.stop);

    routines.return_from_nothing = offset();
    restore_bottom_frame();
    routines.lookup_miss = offset();
    jump_with_reason(ir::StopReason::LookupMiss, routines.stop);

    routines.stop_from_stub = offset();
    note_stub_key();
    routines.capture = offset();
    capture_registers();
    jump_with_reason(ir::StopReason::MemoryFault, leave);

    const u32 keeps_pinned = add_helper_stub(convention_.occupied());
    const u32 keeps_most = add_helper_stub(RegisterSet::all() - extras_);
    routines.call_helper = {keeps_pinned, keeps_most,
                            extras_.empty() ? keeps_most : add_helper_stub(RegisterSet::all())};
    routines.call_helper_wide = offset();
    write_call_helper_wide();
    return routines;
}

void RuntimeWriter::transfer_pinned(bool stores) {
    for (const ir::Slot slot : convention_.residents()) {
        transfer_slot(stores, convention_.register_of(slot), layout_.slots[slot]);
    }
}

u32 RuntimeWriter::add_helper_stub(RegisterSet kept) {
    const u32 start = offset();
    write_call_helper(kept);
    return start;
}

}  // namespace transom::codegen

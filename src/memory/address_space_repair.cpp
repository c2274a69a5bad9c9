// What a process does on finding that another, which shared its memory, was killed while it held the memory's lock.
//
// The table of mappings is the one thing that cannot be made again, and it is kept repairable. A call that was cut
// short is finished or undone, so that the kernel agrees with the table. All translations are thrown away.
#include "memory/address_space.h"

namespace transom::memory {

void AddressSpace::repair() {
    abandon(brought_in_);
    table_.repair();
    abandon(placer_, plan_, table_, host_.page_size());
    abandon(stack_bottoms_);
    watcher_.repair();

    table_.for_each(0, address_limit, [&](const Area& area) {
        if (area.mapping.grows_down && !table_.find(area.start - 1).mapping.present)
            stack_bottoms_.push_back(area.start);
        // The watcher has forgotten which of these pages it had write-protected.
        if (area.mapping.writable() && area.mapping.executable()) restore_protection(area);
    });

    const Change change = change_;
    table_.for_each(change.start, change.end, [&](const Area& area) {
        if (!area.mapping.present) return;
        restore_protection(area);
        // Its contents may no longer be those of the file on record.
        if (change.kind == Change::Replacing) alias(area);
    });
    if (change.kind == Change::Removing) unmap(change.start, change.end);
    change_ = {};
}

void AddressSpace::restore_protection(const Area& area) {
    host_.mprotect(area.start, area.end, area.mapping.host_protection());
}

AddressSpace::ChangeUnderWay::ChangeUnderWay(AddressSpace& space, Change change) : record_(space.change_) {
    record_.kind = change.kind;
    record_.start = change.start;
    keep_stores_in_order();
    record_.end = change.end;
    keep_stores_in_order();
}

AddressSpace::ChangeUnderWay::~ChangeUnderWay() {
    keep_stores_in_order();
    record_.end = 0;
    keep_stores_in_order();
}

}  // namespace transom::memory

// The address space's records and its answers to the engine. The calls that change mappings are in mapping_calls.cpp.
#include "memory/address_space.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <mutex>

#include "memory/large_pages.h"
#include "support/bits.h"
#include "support/system/file_version.h"
#include "support/system/system_call.h"

namespace transom::memory {

AddressSpace::AddressSpace(CodeModel model, u64 page_size, AddressBounds bounds)
    : plan_(bounds),
      own_host_(HostMemory::with_pages_of(std::max(page_size, host_page_size()))),
      placer_(plan_, table_, host_.page_size()),
      watcher_(model, table_, host_) {
    Pages::set_place_near_guest(plan_.code_cache_top);
}

AddressSpace::~AddressSpace() {
    watcher_.set_observer(nullptr);
    unmap(0, address_limit);
}

void AddressSpace::record(const Area& area) {
    if (area.mapping.writable() && area.mapping.executable() && !area.mapping.aliased) {
        if (keeps_writable_code_open_) return alias(area);
        closable_start_ = std::min<u64>(closable_start_, area.start);
        closable_end_ = std::max<u64>(closable_end_, area.end);
    }
    table_.set(area);
    peak_total_ = std::max(peak_total_, table_.usage().total);
}

// Records pages whose earlier contents are gone.
void AddressSpace::record_new(const Area& area) {
    table_.for_each(area.start, area.end, [&](const Area& old) { watcher_.forget(old); });
    record(area);
    placer_.note(area);

    // A stack that has lost its lowest pages grows from the rest.
    std::erase_if(stack_bottoms_, [&](u64 bottom) { return bottom >= area.start && bottom <= area.end; });
    if (table_.usage().stack == 0) return;
    if (!area.mapping.present && table_.find(area.end).mapping.grows_down) stack_bottoms_.push_back(area.end);
    const u64 below = align_down(area.start, host_.page_size()) - guest_page_size;
    if (area.mapping.grows_down && !host_has_mapped(below, below + guest_page_size))
        stack_bottoms_.push_back(area.start);
}

void AddressSpace::attach_file(Area& area, const MapRequest& request) {
    struct stat status{};
    system_call(SYS_fstat, request.descriptor, &status);
    const bool read_only = (system_call(SYS_fcntl, request.descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
    // Until the guest stores to a private page, it shows what is written to the file.
    if (!S_ISCHR(status.st_mode) && (!read_only || status.st_nlink == 0)) area.mapping.aliased = true;
    if (!S_ISREG(status.st_mode)) return;
    if (!read_only) writable_files_.note(identity_of(status));
    if (area.mapping.shared) writable_files_.note_shared(identity_of(status));
    if (!area.mapping.aliased) area.mapping.aliased = can_write_to(identity_of(status), area.mapping.executable());

    const bool is_plain_code = area.mapping.executable() && !area.mapping.writable() && !area.mapping.aliased;
    const Backing backing{identity_of(status), area.start - request.offset, 0,
                          is_plain_code ? version_of_code(request.descriptor, status, area.size()) : 0};
    const Mapping replaced = table_.find(area.start).mapping;
    const Backing old = table_.backing(replaced);
    const bool same = old.file == backing.file && old.base == backing.base && old.version == backing.version;
    area.mapping.backing = same ? replaced.backing : table_.add_backing(backing);
}

// A wrong yes slows only code down, so only code gets a close look.
bool AddressSpace::can_write_to(u64 file, bool is_code) {
    if (!writable_files_.may_have_been_opened(file)) return false;
    if (!is_code) return true;
    bool has_shared_mapping = false;
    table_.for_each(0, writable_files_.may_have_been_shared(file) ? address_limit : 0, [&](const Area& area) {
        has_shared_mapping |= area.mapping.shared && table_.backing(area.mapping).file == file;
    });
    return has_shared_mapping || writable_files_.is_open(file);
}

// The kernel grows stacks without telling anybody.
void AddressSpace::follow_stacks() {
    for (u64& bottom : stack_bottoms_) {
        const Area below = table_.find(bottom - 1);
        if (below.mapping.present) continue;
        const u64 new_bottom = bottom_of_host_mappings(below.start, bottom);
        if (new_bottom == bottom) continue;
        record({new_bottom, bottom, table_.find(bottom).mapping});
        host_.follow_stack(new_bottom, bottom);
        bottom = new_bottom;
    }
}

// Asks the kernel only if the range touches the gap below a stack.
void AddressSpace::follow_stacks_into(u64 start, u64 end) {
    const auto touched = [&](u64 bottom) { return start <= bottom && end > table_.find(bottom - 1).start; };
    if (std::any_of(stack_bottoms_.begin(), stack_bottoms_.end(), touched)) follow_stacks();
}

bool AddressSpace::fits(const Limits& limits, u64 more_total, u64 more_data) {
    if (limits.address_space != Limits().address_space) follow_stacks();
    const Usage& usage = table_.usage();
    return (more_total == 0 || usage.total + more_total <= limits.address_space) &&
           (more_data == 0 || usage.data + more_data <= limits.data);
}

u64 AddressSpace::end_of_mapped(u64 start, u64 end) {
    if (!table_.find(start).mapping.present) follow_stacks_into(start, end);
    while (start < end) {
        const Area area = table_.find(start);
        if (!area.mapping.present) return start;
        start = area.end;
    }
    return end;
}

u64 AddressSpace::mapped_size(u64 address, u64 size) {
    const std::lock_guard guard(mutex_);
    return address < address_limit ? end_of_mapped(address, address + std::min(size, address_limit)) - address : 0;
}

Mapping AddressSpace::mapping_at(u64 address) {
    const std::lock_guard guard(mutex_);
    return end_of_mapped(address, address + 1) != address ? table_.find(address).mapping : Mapping();
}

Layout AddressSpace::totals() {
    const std::lock_guard guard(mutex_);
    follow_stacks();
    return {{}, table_.usage(), peak_total_, heap_start_, heap_end_};
}

std::array<u64, 3> AddressSpace::addresses_for_others() const {
    return {table_.address_for_others(), to_register(&heap_start_), to_register(&heap_end_)};
}

Layout AddressSpace::layout() {
    const std::lock_guard guard(mutex_);
    follow_stacks();
    Layout layout{{}, table_.usage(), peak_total_, heap_start_, heap_end_};
    table_.for_each(0, address_limit, [&](const Area& area) {
        if (area.mapping.present) layout.areas.push_back(area);
    });
    return layout;
}

CodePage AddressSpace::watch_code(u64 address) {
    const u64 page = align_down(address, guest_page_size);
    if (end_of_mapped(page, page + 1) == page) return {};
    const auto [start, end, mapping] = table_.find(page);
    if (!mapping.executable()) return {};
    // The watcher would read such a page at any later time, when it may be missing again.
    if (mapping.has_fault_handler) return brought_in_.contains(page) ? CodePage{CodePage::Kind::Volatile} : CodePage{};
    const CodePage::Kind kind = watcher_.watch(page, mapping);
    if (mapping.once_writable || mapping.aliased) return {kind};
    const Backing backing = table_.backing(mapping);
    // Only its content tells what it is.
    if (mapping.is_loaded_code) {
        Mapping running = mapping;
        running.has_run = true;
        if (!mapping.has_run) record({start, end, running});
        return {kind, backing.file | 1, backing.file ? backing.base : start, 0, start, end, start};
    }
    if (backing.file == 0) return {kind, 0, backing.base, backing.version, start, end, start};
    const HostMemory::Origin origin = host_.origin_at(page);
    const u64 first = std::max(start, origin.start);
    return {kind,
            backing.file,
            backing.base,
            backing.version,
            first,
            std::min(end, origin.end),
            address_in_file_mapping(first)};
}

u64 AddressSpace::address_in_file_mapping(u64 address) const {
    const HostMemory::Origin origin = host_.origin_at(address);
    return origin.in_view != 0 ? origin.in_view + (address - origin.start) : address;
}

void AddressSpace::synchronize_code() {
    const std::lock_guard guard(mutex_);
    watcher_.synchronize();
}

bool AddressSpace::admit_store(u64 address) {
    if (!has_writable_code()) return false;
    const std::lock_guard guard(mutex_);
    const Area area = table_.find(address);
    const u64 page = align_down(address, guest_page_size);
    if (!area.mapping.writable()) return false;
    if (watcher_.admit_store(page)) return true;
    // Opening one page among closed ones takes two more of the kernel's mappings, and opening them all none.
    watcher_.open_all(area);
    return host_.mprotect(area.start, area.end, area.mapping.host_protection()) == 0;
}

void AddressSpace::alias(Area area) {
    if (!area.mapping.present || area.mapping.aliased) return;
    watcher_.open_all(area);
    if (!area.mapping.once_writable) watcher_.forget(area);
    area.mapping.aliased = true;
    record(area);
}

// The pages are never closed again, since the call may block and write at any later time.
void AddressSpace::alias_writable_code(u64 address, u64 size) {
    if (size == 0) return;
    const std::lock_guard guard(mutex_);
    const u64 end = align_up(address + std::min(size, address_limit), guest_page_size);
    alias_writable_code_between(align_down(address, guest_page_size), end);
}

void AddressSpace::alias_writable_code_between(u64 start, u64 end) {
    table_.for_each(start, end, [&](const Area& area) {
        if (area.mapping.writable() && area.mapping.executable()) alias(area);
    });
}

void AddressSpace::lend(u64 address, u64 size, int access) {
    const std::lock_guard guard(mutex_);
    const u64 page = host_.page_size();
    if (access == PROT_WRITE) alias_writable_code_between(align_down(address, page), align_up(address + size, page));
    large_pages()->lend(address, size, access);
}

bool AddressSpace::open_code() {
    if (!has_writable_code()) return false;
    const std::lock_guard guard(mutex_);
    bool opened = false;
    table_.for_each(closable_start_, closable_end_, [&](const Area& area) {
        if (area.mapping.writable()) opened |= watcher_.open_all(area);
    });
    return opened;
}

void AddressSpace::file_became_writable(int descriptor) {
    struct stat status{};
    if (system_call(SYS_fstat, descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return;
    const std::lock_guard guard(mutex_);
    writable_files_.note(identity_of(status));
    table_.for_each(0, address_limit, [&](const Area& area) {
        if (table_.backing(area.mapping).file == identity_of(status)) alias(area);
    });
}

void AddressSpace::all_became_writable() {
    const std::lock_guard guard(mutex_);
    all_aliased_ = true;
    table_.for_each(0, address_limit, [&](const Area& area) { alias(area); });
}

void AddressSpace::after_fork() {
    table_.abandon_trace();
    future_locking_ = 0;
    if (!has_fork_advice_) return;
    table_.for_each(0, address_limit, [&](const Area& area) {
        if (area.mapping.dropped_by_fork) {
            host_.follow_fork_advice(area.start, area.end, MADV_DONTFORK);
            record_new({area.start, area.end});
        } else if (area.mapping.wiped_by_fork) {
            host_.follow_fork_advice(area.start, area.end, MADV_WIPEONFORK);
            watcher_.open_all(area);
            watcher_.forget(area);
        }
    });
}

void AddressSpace::abandon_contents() {
    table_.for_each(0, address_limit, [&](const Area& area) {
        if (area.mapping.present) host_.munmap(area.start, area.end, Strictness::Lenient);
    });
}

void AddressSpace::start_trace(std::string path) {
    const std::lock_guard guard(mutex_);
    table_.start_trace(std::move(path));
}

void AddressSpace::flush_trace() {
    const std::lock_guard guard(mutex_);
    table_.flush_trace();
}

}  // namespace transom::memory

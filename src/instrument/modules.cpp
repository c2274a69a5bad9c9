#include "instrument/modules.h"

#include <algorithm>
#include <array>

#include "linux/loader/pe_file.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/output.h"

namespace transom::instrument {

using memory::RangeMap;

const LoadedModule* Modules::at(u64 address) const { return reinterpret_cast<LoadedModule*>(modules_.get(address)); }

const LoadedModule* Modules::find(u64 pc, const memory::CodePage& page) const {
    const LoadedModule* const module = at(pc);
    if (!module || !module->is_loaded) return nullptr;
    // Code that the guest has patched no longer counts as its file's, but is still part of the module.
    return module->file == page.file || !module->file || !page.file ? module : nullptr;
}

void Modules::note_head_of_file(u64 address) {
    std::array<char, 2> magic{};
    if (!try_copy(&magic, reinterpret_cast<const void*>(address), magic.size()) || magic != std::array{'M', 'Z'})
        return;
    if (const auto image = os::PeFile::open(os::mapped_place(address).path)) {
        pe_images_.set(address, address + image->image_size(), address);
    }
}

std::vector<const LoadedModule*> Modules::unload(u64 start, u64 end) {
    for (u64 next = start; next < end;) {
        const RangeMap::Range image = pe_images_.find(next);
        if (image.value != RangeMap::absent && image.value >= start) pe_images_.unset(image.start, image.end);
        next = image.end;
    }
    std::vector<const LoadedModule*> unloaded;
    for (u64 next = start; next < end; next = modules_.find(next).end) {
        auto* const module = reinterpret_cast<LoadedModule*>(modules_.get(next));
        const bool loses_code = module && module->first_reached >= start && module->first_reached < end;
        if (loses_code && std::exchange(module->is_loaded, false)) unloaded.push_back(module);
    }
    return unloaded;
}

void Modules::repair() {
    modules_.repair();
    pe_images_.repair();
}

const LoadedModule* Modules::add(u64 pc, const memory::CodePage& page) {
    const bool is_pe = pe_images_.get(pc) != RangeMap::absent;
    if (!is_pe && !page.file) return nullptr;
    const os::FilePlace place =
        is_pe ? os::place_of_code(pc) : os::FilePlace{os::mapped_place(pc).path, pc - page.file_base};
    const tool::Module described{count_++, escaped(place.path), is_pe ? pc : page.mapping_start,
                                 is_pe ? pc + 1 : page.mapping_end};
    LoadedModule& module = *new LoadedModule{described, os::FileSymbols(place.path), is_pe ? 0 : page.file, pc};
    module.bias = pc - module.symbols.linked_address(place.offset);
    for (const Elf64_Phdr& segment : module.symbols.segments()) {
        if (segment.p_type != PT_LOAD) continue;
        module.start = std::min(module.start, align_down(module.bias + segment.p_vaddr, memory::guest_page_size));
        module.end = std::max(module.end, module.bias + segment.p_vaddr + segment.p_memsz);
    }
    modules_.set(module.start, module.end, reinterpret_cast<u64>(&module));
    return &module;
}

}  // namespace transom::instrument

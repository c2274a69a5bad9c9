#include "instrument/modules.h"

#include <algorithm>

#include "support/bits.h"
#include "support/output.h"

namespace transom::instrument {

const LoadedModule* Modules::at(u64 address) const {
    const auto found = by_end_.upper_bound(address);
    return found != by_end_.end() && found->second->start <= address ? found->second : nullptr;
}

const LoadedModule* Modules::find(u64 pc, const memory::CodePage& page) const {
    const LoadedModule* const module = at(pc);
    // Code that the guest has patched no longer counts as its file's, but is still part of the module.
    return module && (module->file == page.file || !page.file) ? module : nullptr;
}

const LoadedModule& Modules::add(u64 pc, const memory::CodePage& page) {
    const std::string path = os::mapped_place(pc).path;
    const tool::Module described{static_cast<unsigned>(modules_.size()), escaped(path), page.mapping_start,
                                 page.mapping_end};
    LoadedModule& module = modules_.emplace_back(LoadedModule{described, os::FileSymbols(path), 0, page.file});
    module.bias = pc - module.symbols.linked_address(pc - page.file_base);
    for (const Elf64_Phdr& segment : module.symbols.segments()) {
        if (segment.p_type != PT_LOAD) continue;
        module.start = std::min(module.start, align_down(module.bias + segment.p_vaddr, memory::guest_page_size));
        module.end = std::max(module.end, module.bias + segment.p_vaddr + segment.p_memsz);
    }
    auto replaced = by_end_.upper_bound(module.start);
    while (replaced != by_end_.end() && replaced->second->start < module.end) replaced = by_end_.erase(replaced);
    by_end_[module.end] = &module;
    return module;
}

}  // namespace transom::instrument

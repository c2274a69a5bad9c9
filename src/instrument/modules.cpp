#include "instrument/modules.h"

#include <algorithm>
#include <array>

#include "linux/loader/pe_file.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"
#include "support/output.h"

namespace transom::instrument {

const LoadedModule* Modules::at(u64 address) const {
    const auto found = by_end_.upper_bound(address);
    return found != by_end_.end() && found->second->start <= address ? found->second : nullptr;
}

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
        pe_images_[address] = address + image->image_size();
    }
}

bool Modules::is_in_pe_image(u64 address) const {
    const auto image = pe_images_.lower_bound(address);
    return image != pe_images_.end() && address < image->second;
}

std::vector<const LoadedModule*> Modules::unload(u64 start, u64 end) {
    pe_images_.erase(pe_images_.upper_bound(end), pe_images_.upper_bound(start));
    std::vector<const LoadedModule*> unloaded;
    for (auto next = by_end_.upper_bound(start); next != by_end_.end() && next->second->start < end; ++next) {
        LoadedModule& module = *next->second;
        const bool loses_code = module.first_reached >= start && module.first_reached < end;
        if (loses_code && std::exchange(module.is_loaded, false)) unloaded.push_back(&module);
    }
    return unloaded;
}

const LoadedModule* Modules::add(u64 pc, const memory::CodePage& page) {
    const bool is_pe = is_in_pe_image(pc);
    if (!is_pe && !page.file) return nullptr;
    const os::FilePlace place =
        is_pe ? os::place_of_code(pc) : os::FilePlace{os::mapped_place(pc).path, pc - page.file_base};
    const tool::Module described{static_cast<unsigned>(modules_.size()), escaped(place.path),
                                 is_pe ? pc : page.mapping_start, is_pe ? pc + 1 : page.mapping_end};
    LoadedModule& module =
        modules_.emplace_back(LoadedModule{described, os::FileSymbols(place.path), is_pe ? 0 : page.file, pc});
    module.bias = pc - module.symbols.linked_address(place.offset);
    for (const Elf64_Phdr& segment : module.symbols.segments()) {
        if (segment.p_type != PT_LOAD) continue;
        module.start = std::min(module.start, align_down(module.bias + segment.p_vaddr, memory::guest_page_size));
        module.end = std::max(module.end, module.bias + segment.p_vaddr + segment.p_memsz);
    }
    auto replaced = by_end_.upper_bound(module.start);
    while (replaced != by_end_.end() && replaced->second->start < module.end) replaced = by_end_.erase(replaced);
    return by_end_[module.end] = &module;
}

}  // namespace transom::instrument

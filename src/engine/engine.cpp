#include "engine/engine.h"

#include <fmt/core.h>

#include <chrono>
#include <mutex>

#include "engine/code_listener.h"
#include "engine/disk_cache.h"
#include "engine/translator.h"
#include "support/check.h"
#include "support/system_call.h"

namespace transom::engine {
namespace {

using Clock = std::chrono::steady_clock;

// A task that was killed or stopped on its own, while it shared our memory, never answers.
constexpr std::chrono::seconds patience{5};

}  // namespace

Engine::Engine(const guest::Guest& guest, codegen::Backend* backend, memory::CodeSource& memory, Options options)
    : guest_(guest), backend_(options.interpret ? nullptr : backend), memory_(memory), options_(std::move(options)) {
    if (backend_) cache_ = std::make_unique<CodeCache>(*backend_, guest.layout(), options_.code_cache_bytes);
    translator_ = std::make_unique<Translator>(guest, memory, backend_, cache_.get(), options_);
    const bool dumps = options_.dump_guest || options_.dump_ir || options_.dump_host;
    if (backend_ && !options_.cache_folder.empty() && !dumps) {
        const std::string variant = fmt::format("{} {} {} {} {}", guest.name(), backend_->name(), options_.return_stack,
                                                options_.statistics, static_cast<int>(options_.tiering));
        disk_cache_ = std::make_unique<DiskCache>(options_.cache_folder, options_.cache_size_limit, variant);
    }
    memory.set_observer(this);
}

Engine::~Engine() { memory_.set_observer(nullptr); }

void Engine::after_fork(Cpu& survivor) {
    cpus_.assign(1, &survivor);
    if (disk_cache_) disk_cache_->forget_new();
}

void Engine::save_translations() {
    const std::lock_guard lock(memory_);
    if (disk_cache_) disk_cache_->save();
}

void Engine::expose_state() {
    if (exposure_ || guest_.layout().ephemeral.empty()) return;
    const std::lock_guard lock(memory_);
    exposure_ = exposed_mode;
    recall_tasks();
}

void Engine::code_changed(u64 start, u64 end) {
    if (!cache_ || cache_->discard(start, end)) recall_tasks();
}

bool Engine::recall_tasks() {
    const u64 epoch = ++epoch_;
    for (Cpu* cpu : cpus_) {
        if (cpu->is_running_) cpu->request_poll();
    }
    std::optional<Clock::time_point> deadline;
    for (const Cpu* cpu : cpus_) {
        while (cpu->is_running_ && cpu->epoch_ != epoch) {
            if (!deadline) deadline = Clock::now() + patience;
            if (Clock::now() > *deadline) return false;
            system_call(SYS_sched_yield);
        }
    }
    return true;
}

void Engine::flush() {
    cache_->close();
    while (!recall_tasks()) {
    }
    cache_->clear();
    ++statistics_.flushes;
}

const u8* Engine::find_or_translate(u64 key) {
    if (const u8* code = cache_->find(key)) return code;
    if (revive(key) || (disk_cache_ && load(key))) return cache_->find(key);
    return translate(key, options_.tiering == Tiering::HotOnly ? Tier::Hot : Tier::Cold);
}

// A guest's own compiler withdraws a whole area, by mprotect or a store, to change a few bytes of it.
bool Engine::revive(u64 key) {
    Region* const region = cache_->dormant_region(key);
    if (!region) return false;
    CodeReader& reader = translator_->reader();
    reader.start(region->pc, mode_of(key));
    // On a page that has settled, a new translation does without the checks.
    const auto kind = region->checks_itself ? memory::CodePage::Kind::Volatile : memory::CodePage::Kind::Watched;
    region->can_revive = reader.finds(*region->translation, region->pc, kind);
    if (!region->can_revive) return false;
    cache_->revive(*region);
    ++statistics_.revived_regions;
    return true;
}

bool Engine::load(u64 key) {
    CodeReader& reader = translator_->reader();
    reader.start(pc_of(key), mode_of(key));
    const memory::CodePage page = reader.page(pc_of(key));
    const Translation* const saved = page.file ? disk_cache_->find(page.file, key - page.file_base) : nullptr;
    if (!saved) return false;
    const u64 pc = saved->pc - saved->file_base + page.file_base;
    const bool is_in_place = pc == saved->pc || saved->pc >= ir::fixed_address_limit;
    if (!is_in_place) return false;
    if (!reader.finds(*saved, pc)) {
        disk_cache_->mark_outdated(page.file);
        return false;
    }
    if (!install(*saved, pc, true)) return false;
    ++statistics_.loaded_regions;
    return cache_->find(key) != nullptr;
}

const u8* Engine::translate(u64 key, Tier tier) {
    const auto start = options_.statistics ? Clock::now() : Clock::time_point();
    const Translation* const translation = translator_->translate(key, tier);
    if (!translation) return nullptr;
    Region* const region = install(*translation, pc_of(key), false);
    check(region != nullptr, "a new translation cannot reach its guest code");
    CodeReader& reader = translator_->reader();
    region->checks_itself = reader.met_volatile_code();
    region->can_revive = !region->checks_itself || !reader.met_watched_code();
    if (const u64 file = reader.page(pc_of(key)).file; disk_cache_ && file && !reader.met_volatile_code()) {
        disk_cache_->add(file, *translation);
    }

    const auto index = static_cast<u8>(tier);
    ++statistics_.regions[index];
    statistics_.instructions[index] += translation->guest_instructions;
    if (options_.statistics) statistics_.nanoseconds[index] += std::chrono::nanoseconds(Clock::now() - start).count();
    return cache_->find(key);
}

Region* Engine::install(const Translation& translation, u64 pc, bool is_lasting) {
    if (!cache_->has_room_for(translation) || cache_->is_mostly_garbage()) flush();
    check(cache_->has_room_for(translation), "the code cache is too small for one region");
    statistics_.code_bytes += translation.parts().code.size();
    Region* const region = cache_->install(translation, pc, is_lasting);
    if (region && options_.listener) {
        options_.listener->code_added({{region->code, translation.parts().code.size()},
                                       pc,
                                       translator_->reader().page(pc),
                                       translation.tier == Tier::Hot});
    }
    return region;
}

std::string Engine::statistics() const {
    Statistics all = statistics_;
    for (const Cpu* cpu : cpus_) {
        all.returns += cpu->control().returns;
        all.return_misses += cpu->control().return_misses;
    }
    const auto by_tier = [](const std::array<u64, 2>& counts, u64 unit = 1) {
        return fmt::format("{} (cold {}, hot {})", (counts[0] + counts[1]) / unit, counts[0] / unit, counts[1] / unit);
    };
    return fmt::format(
        "regions translated: {}\n"
        "regions loaded from the disk cache: {}\n"
        "regions revived: {}\n"
        "guest instructions translated: {}\n"
        "microseconds translating: {}\n"
        "code bytes: {}\n"
        "code cache flushes: {}\n"
        "return-stack hits: {} of {}\n",
        by_tier(all.regions), all.loaded_regions, all.revived_regions, by_tier(all.instructions),
        by_tier(all.nanoseconds, 1000), all.code_bytes, all.flushes, all.returns - all.return_misses, all.returns);
}

}  // namespace transom::engine

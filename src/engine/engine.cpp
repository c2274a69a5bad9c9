#include "engine/engine.h"

#include <fmt/core.h>

#include <chrono>
#include <mutex>

#include "engine/cache/miss_log.h"
#include "engine/disk/disk_cache.h"
#include "engine/hooks/code_listener.h"
#include "engine/translate/translator.h"
#include "support/check.h"
#include "support/output.h"
#include "support/system/only_thread.h"
#include "support/system/resource_limit.h"
#include "support/system/system_call.h"

namespace transom::engine {
namespace {

using Clock = std::chrono::steady_clock;

// Retranslating costs the instruction a call at every run, and its file's image must then be copied piece by piece.
constexpr u32 detours_before_retranslating = 64;
constexpr u32 misalignments_before_retranslating = 256;

// Each costs memory, and threads seldom all want new code at once.
constexpr unsigned most_translators_aside = 8;

// A back end gives up if it cannot have its buffer, and under a limit the guest needs the room more.
bool has_memory_to_spare() {
    constexpr u64 ample = 32 << 20;
    return soft_limit_of(RLIMIT_AS) == RLIM_INFINITY && soft_limit_of(RLIMIT_DATA) == RLIM_INFINITY && Pages(ample);
}

std::string describe(const CachePlace& place) {
    using enum CachePlace::Kind;
    if (place.kind == OwnFolder || place.kind == CommonFolder) return "the folder " + escaped(place.path);
    return fmt::format("{}, as {}", place.kind == Memory ? "in memory" : "none", place.remark);
}

}  // namespace

Engine::Engine(const guest::Guest& guest, codegen::Backend* backend, memory::CodeSource& memory, Options options)
    : guest_(options.instrumenter ? *options.instrumenter : guest),
      backend_(options.interpret ? nullptr : backend),
      memory_(memory),
      options_(std::move(options)) {
    if (backend_)
        cache_ =
            std::make_unique<CodeCache>(*backend_, guest_.layout(), options_.code_cache_bytes, options_.hot_threshold);
    translator_ = make_translator(backend_);
    open_disk_cache();
    memory.set_observer(this);
}

std::unique_ptr<Translator> Engine::make_translator(codegen::Backend* backend) {
    auto translator = std::make_unique<Translator>(guest_, memory_, backend, cache_.get(), options_);
    translator->avoid(sections_);
    return translator;
}

codegen::Backend* Engine::start_spare_backend() const {
    codegen::Backend* const backend = options_.make_spare_backend();
    std::vector<u8> unused_routines(backend->geometry().runtime_size);
    backend->start(guest_.layout(), unused_routines.data());
    return backend;
}

void Engine::open_disk_cache() {
    if (!backend_ || options_.cache.kind == CachePlace::Kind::None) return;
    const std::string variant = fmt::format("{} {} {} {} {}", guest_.name(), backend_->name(), options_.return_stack,
                                            options_.statistics, static_cast<int>(options_.tiering));
    disk_cache_ = std::make_unique<DiskCache>(options_, variant, *backend_, *cache_);
}

Engine::~Engine() { memory_.set_observer(nullptr); }

// A shell's children run code that the shell itself never does, and each would translate and link it anew.
void Engine::prepare_for_children() {
    constexpr u32 forks_between_looks = 8;
    const std::lock_guard lock(memory_);
    ++forks_;
    if (disk_cache_ && forks_ % forks_between_looks == 0) {
        for (const auto& [start, end] : disk_cache_->outdated_areas()) code_changed(start, end);
    }
    // Most programs that fork do so only once. Tools and dumps would show code that this process never runs.
    const bool starts_learning = forks_ == 2 && cache_ && !options_.instrumenter && !options_.dumps();
    if (starts_learning) log_of_children_ = std::make_unique<MissLog>(MissLog::create());
    if (log_of_children_) learn_from_children();
}

// Other code than a file's is most likely the child's own.
void Engine::tell_parent_of_miss(Key key, u64 stub) {
    if (log_for_parent_ && log_for_parent_->has_room() && memory_.watch_code(key.pc).file)
        log_for_parent_->add({key.pc, key.mode, stub});
}

void Engine::learn_from_children() {
    for (const MissLog::Miss& miss : log_of_children_->take_repeated()) {
        // Only this process's own exits can be trusted to name a context that makes sense.
        const std::optional<Key> target = cache_->target_if_exit(miss.stub);
        const Key key = target && target->pc == miss.pc ? *target : Key{.pc = miss.pc, .mode = miss.mode};
        if (!cache_->has_table(key.mode) || !memory_.watch_code(key.pc).file || !find_or_translate(key)) continue;
        // Translating may have emptied the cache.
        if (cache_->target_if_exit(miss.stub) == key) cache_->link_exit(miss.stub, key);
        if (miss.stub == 0) cache_->add_to_lookup(key);
    }
}

bool Engine::begin_fork() { return !cache_ || cache_->begin_fork(); }

void Engine::end_fork(bool is_child) {
    if (cache_) cache_->end_fork(is_child);
}

void Engine::after_fork(Cpu& survivor) {
    cpus_.clear();
    cpus_.add(&survivor);
    forks_ = 0;
    if (log_of_children_) log_for_parent_ = std::move(log_of_children_);
    statistics_.regions = statistics_.instructions = statistics_.nanoseconds = {};
    fresh_runs_ = 0;
    if (turns_) abandon(*turns_);
    translators_aside_ = idle_translators_.size();
    if (disk_cache_) disk_cache_->forget_new();
}

bool Engine::save_translations() {
    prepare_translations(~u32{0});
    return write_translations();
}

u64 Engine::prepare_translations(u32 most_milliseconds) {
    const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(most_milliseconds);
    const std::lock_guard lock(memory_);
    if (!disk_cache_) return 0;
    disk_cache_->choose_images();
    disk_cache_->promote_for_later_runs([&](Key key) -> std::optional<Region> {
        if (!options_.saves_everything && Clock::now() > deadline) return std::nullopt;
        const u8* const code = !cache_->is_hot(key) && cache_->cold_region(key) ? translate(key, Tier::Hot) : nullptr;
        return code ? std::optional(cache_->region_at(reinterpret_cast<u64>(code))) : std::nullopt;
    });
    return disk_cache_->bytes_to_save();
}

bool Engine::write_translations() {
    const std::lock_guard lock(memory_);
    return disk_cache_ && disk_cache_->save();
}

void Engine::expose_state() {
    if (!guest_.layout().ephemeral.empty()) enter_mode(exposed_mode);
}

void Engine::keep_store_order() {
    if (backend_ && !backend_->geometry().has_store_order) enter_mode(ordered_mode);
}

void Engine::enter_mode(guest::Mode bit) {
    if (own_mode_ & bit) return;
    const std::lock_guard lock(memory_);
    own_mode_ |= bit;
    recall_tasks();
}

void Engine::note_detour(u64 pc) {
    const std::lock_guard lock(memory_);
    if (++detours_[pc] != detours_before_retranslating) return;
    translator_->redirect_accesses_at(pc);
    retranslate(pc);
}

void Engine::note_misaligned_access(u64 pc) {
    if (!backend_ || !backend_->geometry().traps_misaligned) return;
    const std::lock_guard lock(memory_);
    if (++misalignments_[pc] != misalignments_before_retranslating) return;
    translator_->expect_misalignment_at(pc);
    retranslate(pc);
}

void Engine::retranslate(u64 pc) { withdraw_code(pc, pc + 1, disk_cache_ && disk_cache_->detach(pc)); }

void Engine::code_changed(u64 start, u64 end) {
    sections_.forget_stores(start, end);
    withdraw_code(start, end, disk_cache_ && disk_cache_->discard(start, end));
}

void Engine::withdraw_code(u64 start, u64 end, bool had_image) {
    ++changes_;
    const bool had_code = !cache_ || cache_->discard(start, end) || had_image || fresh_runs_ != 0;
    if (had_code && recall_tasks() && disk_cache_) disk_cache_->unmap_discarded();
}

// An image may have landed in a hole that the guest has made and means to fill.
bool Engine::vacate(u64 start, u64 end) {
    if (!disk_cache_) return false;
    const auto areas = disk_cache_->areas_with_images_in(start, end);
    for (const auto& [first, last] : areas) code_changed(first, last);
    return !areas.empty();
}

bool Engine::recall_tasks() {
    const u64 epoch = ++epoch_;
    cpus_.for_each([](Cpu* cpu) {
        if (cpu->is_running_) cpu->request_poll();
    });
    bool have_all_left = true;
    cpus_.for_each([&](Cpu* cpu) { have_all_left &= cpu->wait_for_epoch(epoch); });
    return have_all_left;
}

void Engine::wait_until_all_have_left() {
    constexpr timespec pause{0, 10'000'000};
    while (!recall_tasks()) system_call(SYS_nanosleep, &pause, nullptr);
}

// What the other tasks use without the lock stays in place: the code memory, its tables and the back end's routines.
void Engine::repair() {
    abandon(detours_);
    abandon(misalignments_);
    abandon(disk_cache_);
    abandon(log_of_children_);
    abandon(idle_translators_);
    abandon(sections_);
    abandon(restless_);
    ++changes_;
    if (cache_) cache_->close();
    wait_until_all_have_left();
    if (cache_) {
        cache_->repair();
        ++statistics_.flushes;
        if (spare_backend_) spare_backend_->drop_buffer();
        spare_backend_ = start_spare_backend();
    }
    abandon(translator_, make_translator(spare_backend_));
    open_disk_cache();
}

bool Engine::flush() {
    if (disk_cache_) {
        disk_cache_->choose_images();
        disk_cache_->save();
        disk_cache_->discard(0, ~u64{0});
    }
    cache_->close();
    if (!recall_tasks()) {
        if (memory_.has_fault_handlers()) return false;
        wait_until_all_have_left();
    }
    if (disk_cache_) disk_cache_->unmap_discarded();
    cache_->clear();
    restless_.clear();
    ++statistics_.flushes;
    return true;
}

const u8* Engine::find_or_translate(Key key, Cpu* waiting) {
    if (const u8* code = cache_->find(key)) return code;
    if (const u8* code = disk_cache_ ? load(key) : nullptr) return code;
    if (revive(key)) return cache_->find(key);
    const bool may_interpret = waiting && options_.tiering == Tiering::Adaptive && !options_.instrumenter;
    if (may_interpret && cache_->was_withdrawn(key) && restless_.note_miss(key.pc)) return nullptr;
    return translate(key, options_.tiering == Tiering::HotOnly ? Tier::Hot : Tier::Cold, waiting);
}

// A guest's own compiler withdraws a whole area, by mprotect or a store, to change a few bytes of it.
bool Engine::revive(Key key) {
    Region* const region = cache_->dormant_region(key);
    if (!region || options_.instrumenter || translator_->changes_accesses_in(*region->translation, region->pc))
        return false;
    CodeReader& reader = translator_->reader();
    reader.start(region->pc, key.mode, CodeReader::Purpose::Compiling);
    // On a page that has settled, a new translation does without the checks.
    const auto kind = region->checks_itself ? memory::CodePage::Kind::Volatile : memory::CodePage::Kind::Watched;
    region->can_revive = reader.finds(*region->translation, region->pc, kind);
    if (!region->can_revive) return false;
    cache_->revive(*region);
    ++statistics_.revived_regions;
    return true;
}

const u8* Engine::load(Key key) {
    const memory::CodePage page = memory_.watch_code(key.pc);
    if (!page.file) return nullptr;
    DiskCache::Area* area = disk_cache_->find(key.pc, page);
    if (!area) {
        area = disk_cache_->open(page, !translator_->changes_accesses_between(page.mapping_start, page.mapping_end));
        if (!area) return nullptr;
        if (area->is_attached) {
            const auto records = area->image.records().first(area->image.trailer().regions_with_code);
            statistics_.loaded_regions += records.size();
            for (const DiskImage::Record& record : options_.listener ? records : records.first(0)) {
                announce(area->image.region(record, area->start()), page);
            }
            if (const u8* code = cache_->find(key)) return code;
        }
    }
    const DiskImage::Entry* entry = area->image ? area->image.find(key, area->start()) : nullptr;
    if (!entry) return nullptr;
    const SavedRegion saved = area->image.saved_region(area->image.record(entry->region));
    if (translator_->changes_accesses_in(*saved.region.translation, area->start() + saved.region.pc)) return nullptr;
    if (needs_flush_for(*saved.region.translation)) {
        flush();
        return nullptr;
    }
    const Region* const region = install(saved, area->start());
    if (!region) return nullptr;
    disk_cache_->note_copied(*area, *region);
    ++statistics_.copied_regions;
    return cache_->find(key);
}

// Tools and dumps keep records of their own, and only the engine's translator knows of special accesses.
bool Engine::can_translate_aside() const {
    if (is_only_thread() || !options_.make_spare_backend) return false;
    if (options_.instrumenter || options_.dumps() || translator_->changes_accesses()) return false;
    return !idle_translators_.empty() || (translators_aside_ < most_translators_aside && has_memory_to_spare());
}

const u8* Engine::translate(Key key, Tier tier, Cpu* waiting) {
    if (!waiting || !can_translate_aside()) return translate_with(*translator_, key, tier, waiting);
    if (idle_translators_.empty()) {
        idle_translators_.push_back(make_translator(start_spare_backend()));
        ++translators_aside_;
    }
    std::unique_ptr<Translator> translator = std::move(idle_translators_.back());
    idle_translators_.pop_back();
    const u8* const code = translate_with(*translator, key, tier, waiting);
    idle_translators_.push_back(std::move(translator));
    if (code) return code;
    // Keeping the lock this time makes sure of progress, however often code changes.
    const bool still_promotes = tier == Tier::Hot && !cache_->is_hot(key) && cache_->cold_region(key);
    if (const u8* const found = still_promotes ? nullptr : cache_->find(key)) return found;
    const bool is_hot = still_promotes || options_.tiering == Tiering::HotOnly;
    return translate_with(*translator_, key, is_hot ? Tier::Hot : Tier::Cold, waiting);
}

// The lifted function is a copy of the guest's code, so any translator but the engine's own compiles it with the lock
// released. That one gives null if some code has changed meanwhile.
const u8* Engine::translate_with(Translator& translator, Key key, Tier tier, Cpu* waiting) {
    const auto start = options_.statistics ? Clock::now() : Clock::time_point();
    if (waiting) learn_sections_without_tools(translator, *waiting);
    const ir::Function* function = translator.lift_region(key, tier);
    while (function && learn_sections_in(*function, waiting)) function = translator.lift_region(key, tier);
    if (!function) return nullptr;

    const bool is_aside = &translator != translator_.get();
    const u64 changes = changes_;
    if (is_aside) memory_.unlock();
    const Translation& translation = translator.compile(key, tier);
    if (is_aside) memory_.lock();
    if (changes != changes_) return nullptr;
    const bool has_lost_race = is_aside && (tier == Tier::Hot ? cache_->is_hot(key) : cache_->find(key) != nullptr);
    const u8* const code = has_lost_race ? cache_->find(key) : keep(translation, translator.reader(), key);

    const auto index = static_cast<u8>(tier);
    ++statistics_.regions[index];
    statistics_.instructions[index] += translation.guest_instructions;
    if (options_.statistics) statistics_.nanoseconds[index] += std::chrono::nanoseconds(Clock::now() - start).count();
    return code;
}

const u8* Engine::keep(const Translation& translation, CodeReader& reader, Key key) {
    if (needs_flush_for(translation) && !flush() && !cache_->has_room_for(translation)) return nullptr;
    check(cache_->has_room_for(translation), "the code cache is too small for one region");
    Region* const region = install({{&translation, key.pc, const_cast<u8*>(translation.parts().code.data())}}, 0);
    check(region != nullptr, "a new translation cannot reach its guest code");
    region->checks_itself = reader.met_volatile_code();
    region->can_revive = !region->checks_itself || !reader.met_watched_code();
    // Other programs that use the file may do well with the plain accesses.
    const bool is_for_later_runs = disk_cache_ && !translator_->changes_accesses_in(translation, region->pc);
    if (DiskCache::Area* area = is_for_later_runs ? disk_cache_->find(region->pc, reader.page(region->pc)) : nullptr) {
        disk_cache_->note_translated(*area, *region);
    }
    return cache_->find(key);
}

std::vector<u64> Engine::translate_ahead(u64 pc, u8 mode) {
    const std::lock_guard lock(memory_);
    const u8* const code = find_or_translate({.pc = pc, .mode = mode});
    if (!code) return {};
    const Region region = cache_->region_at(reinterpret_cast<u64>(code));
    const Translation::Parts parts = region.translation->parts();
    std::vector<u64> successors;
    for (const codegen::Crossing& exit : parts.exits) successors.push_back(region.pc + exit.pc);
    successors.push_back(region.pc + parts.spans.back().start + parts.spans.back().size);
    return successors;
}

bool Engine::needs_flush_for(const Translation& translation) const {
    // A flush fails while a task waits for the handler of a userfaultfd, and garbage alone is not worth trying for.
    return !cache_->has_room_for(translation) || (cache_->is_mostly_garbage() && !memory_.has_fault_handlers());
}

Region* Engine::install(const SavedRegion& saved, u64 guest_start) {
    Region* const region = cache_->install(saved, guest_start);
    if (!region) return nullptr;
    statistics_.code_bytes += region->translation->parts().code.size();
    if (options_.listener) announce(*region, memory_.watch_code(region->pc));
    return region;
}

void Engine::announce(const Region& region, const memory::CodePage& page) const {
    const Translation& translation = *region.translation;
    options_.listener->code_added(
        {{region.code, translation.parts().code.size()}, region.pc, page, translation.tier == Tier::Hot});
}

std::string Engine::statistics() const {
    Statistics all = statistics_;
    cpus_.for_each([&](const Cpu* cpu) {
        all.returns += cpu->control().returns;
        all.return_misses += cpu->control().return_misses;
    });
    const auto by_tier = [](const std::array<u64, 2>& counts, u64 unit = 1) {
        return fmt::format("{} (cold {}, hot {})", (counts[0] + counts[1]) / unit, counts[0] / unit, counts[1] / unit);
    };
    return fmt::format(
        "cache: {}\n"
        "regions translated: {}\n"
        "regions loaded from the disk cache: {} (in place {}, copied {})\n"
        "regions revived: {}\n"
        "guest instructions translated: {}\n"
        "microseconds translating: {}\n"
        "code bytes: {}\n"
        "code cache flushes: {}\n"
        "return-stack hits: {} of {}\n",
        describe(options_.cache), by_tier(all.regions), all.loaded_regions + all.copied_regions, all.loaded_regions,
        all.copied_regions, all.revived_regions, by_tier(all.instructions), by_tier(all.nanoseconds, 1000),
        all.code_bytes, all.flushes, all.returns - all.return_misses, all.returns);
}

}  // namespace transom::engine

// The engine runs guest code for the Linux layer. It sees a guest, a host and memory only through their interfaces.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "codegen/host_registers.h"
#include "engine/cache/restless_code.h"
#include "engine/options.h"
#include "engine/sections/critical_sections.h"
#include "engine/translate/translation.h"
#include "ir/stop.h"
#include "memory/code_source.h"
#include "support/durable.h"
#include "support/flat_map.h"
#include "support/system/pages.h"

namespace transom {
class Lifeline;
}
namespace transom::guest {
class Guest;
}
namespace transom::codegen {
class Backend;
struct ControlBlock;
}  // namespace transom::codegen

namespace transom::engine {

class CodeCache;
class CodeReader;
class Cpu;
class DiskCache;
class MissLog;
class Translator;
struct Key;
struct Region;
struct SavedRegion;
struct Translation;
enum class Tier : u8;

// All translated code of one address space.
class Engine final : memory::CodeObserver {
public:
    // Without a back end, everything is interpreted.
    Engine(const guest::Guest& guest, codegen::Backend* backend, memory::CodeSource& memory, Options options);
    ~Engine();

    // Call before the guest forks. It gets the code that earlier children have missed, and now and then changes to the
    // images that other processes have saved.
    void prepare_for_children();
    // These bracket every fork, with the memory's lock held. If the first finds no memory, there must be none.
    [[nodiscard]] bool begin_fork();
    void end_fork(bool is_child);
    // Call in the child of a fork, which was made with the memory's lock held: forgets every other Cpu.
    void after_fork(Cpu& survivor);
    // Call before exit or exec: publishes new translations to the disk cache. False if that failed.
    bool save_translations();
    // The same in two steps. The first optimises what later runs will need, for at most so long, and gives roughly how
    // many bytes the second will write. The second needs none of the guest's memory.
    u64 prepare_translations(u32 most_milliseconds);
    bool write_translations();
    // Translates the code at `pc` unless that has been done, and gives the addresses that it leads to.
    std::vector<u64> translate_ahead(u64 pc, u8 mode);
    // Call before installing a signal handler that is given the guest's context. Until then, flags that no instruction
    // will read may be stale at a stop.
    void expose_state();
    // Call before another task or process can see the guest's memory. Until then, `ordered` accesses are plain ones.
    void keep_store_order();
    // Call when the instruction there faulted in translated code, and then succeeded by Cpu::step(). If that goes on,
    // it is translated anew to follow the detour of support/access/guarded_access.h.
    void note_detour(u64 pc);
    // Call when it faulted for its alignment. If that goes on, it gets code that works at any address.
    void note_misaligned_access(u64 pc);
    // For an instrumenter that would now lift this code differently. Needs the memory's lock.
    void forget_code(u64 start, u64 end) { code_changed(start, end); }
    // Returns once no task goes on with a critical section that it has begun.
    void abort_all_sections();
    // Takes over the turns that a killed task still holds.
    void recover_locks();
    // The text of --stats.
    std::string statistics() const;

private:
    friend class Cpu;

    struct Statistics {
        std::array<u64, 2> regions{};  // By tier, as are the next two.
        std::array<u64, 2> instructions{};
        std::array<u64, 2> nanoseconds{};
        u64 loaded_regions = 0;
        u64 copied_regions = 0;
        u64 revived_regions = 0;
        u64 code_bytes = 0;
        u64 flushes = 0;
        u64 returns = 0;  // Of the tasks that have ended.
        u64 return_misses = 0;
    };

    void enter_mode(u8 bit);

    // These need the memory's lock.
    void code_changed(u64 start, u64 end) override;
    void repair() override;
    bool vacate(u64 start, u64 end) override;
    void open_disk_cache();
    // Null if the instruction there is left to the interpreter, which also reports one that cannot be executed.
    // Given the Cpu that waits for the code, they may release the lock for a while.
    const u8* find_or_translate(Key key, Cpu* waiting = nullptr);
    const u8* translate(Key key, Tier tier, Cpu* waiting = nullptr);
    const u8* translate_with(Translator& translator, Key key, Tier tier, Cpu* waiting);
    bool can_translate_aside() const;
    std::unique_ptr<Translator> make_translator(codegen::Backend* backend);
    codegen::Backend* start_spare_backend() const;
    const u8* keep(const Translation& translation, CodeReader& reader, Key key);
    // Whether that is news, which withdraws the code there.
    bool learn(const CriticalSection& section);
    bool learn_sections_in(const ir::Function& function, Cpu* about_to_run);
    Turns* turns_if_any();
    void learn_sections_without_tools(Translator& translator, Cpu& about_to_run);
    void tell_parent_of_miss(Key key, u64 stub);
    void learn_from_children();
    bool revive(Key key);
    const u8* load(Key key);
    bool needs_flush_for(const Translation& translation) const;
    Region* install(const SavedRegion& saved, u64 guest_start);
    void announce(const Region& region, const memory::CodePage& page) const;
    void retranslate(u64 pc);
    void withdraw_code(u64 start, u64 end, bool had_image);
    // Makes every task leave translated code and forget the way back in. False if one did not answer.
    bool recall_tasks();
    void wait_until_all_have_left();
    // False if it would have to wait for a task that may itself be waiting for this one.
    bool flush();

    const guest::Guest& guest_;
    codegen::Backend* const backend_;
    codegen::Backend* spare_backend_ = nullptr;  // Compiles in its place, since a repair.
    memory::CodeSource& memory_;
    const Options options_;
    std::unique_ptr<CodeCache> cache_;
    std::unique_ptr<Translator> translator_;
    std::vector<std::unique_ptr<Translator>> idle_translators_;  // For compiling without the lock.
    unsigned translators_aside_ = 0;                             // Those and the busy ones.
    u64 changes_ = 0;                                            // How often code has changed.
    RestlessCode restless_;
    std::atomic<u32> fresh_runs_ = 0;  // Tasks in code that the cache knows nothing of.
    KnownSections sections_;
    std::atomic<bool> has_sections_ = false;  // Or suspects.
    std::unique_ptr<Turns> turns_;            // Comes with the first section.
    std::unique_ptr<DiskCache> disk_cache_;
    std::unique_ptr<MissLog> log_for_parent_;
    std::unique_ptr<MissLog> log_of_children_;
    Roster<Cpu*> cpus_;
    FlatMap<u32> detours_;  // By guest PC, as is the next.
    FlatMap<u32> misalignments_;
    std::atomic<u64> epoch_ = 1;    // Advances whenever code is withdrawn.
    std::atomic<u8> own_mode_ = 0;  // The engine's bits of the mode, which are never cleared.
    u32 forks_ = 0;
    Statistics statistics_;
};

// One guest task's processor. Constructing and destroying it take the memory's lock.
class Cpu {
public:
    // The lifeline is that of the task that will run it, if other processes may share the memory.
    explicit Cpu(Engine& engine, const Lifeline* lifeline = nullptr);
    ~Cpu();
    // False if there was no memory for it.
    explicit operator bool() const { return state_ != nullptr; }

    // The guest's State structure, zeroed at first. It is exact whenever run() is not running, as far as exposed.
    void* state() { return state_; }

    // A word for whoever runs the Cpu, which its helpers can find from the state.
    static void*& owner(void* state);

    // Runs guest code on a stack of its own until something needs the operating system.
    ir::Stop run();
    // Runs one instruction without keeping its translation; gives Interrupt if that went well, with a detail of 1
    // unless an interrupt came first.
    ir::Stop step();

    // Makes the current or next run() return Interrupt soon. Safe in a signal handler and from other threads.
    void interrupt();

    RseqArea rseq_area() const { return rseq_; }
    void set_rseq_area(RseqArea area) { rseq_ = area; }
    // Call before entering a signal handler. False if the PC is in a critical section that lacks its signature.
    [[nodiscard]] bool abort_section();

    // For the SIGSEGV and SIGBUS handler. If translated code faulted, edits the PC and general registers, which the
    // handler must resume with; run() then carries on or returns MemoryFault.
    bool recover_from_fault(codegen::HostRegisters& registers, u64 address);

private:
    friend class Engine;
    class Interpretation;
    // What to interpret: several instructions, or one. Only a step's IR is not kept.
    enum class Stretch : u8 { Run, Step, InSection };

    u64& pc() { return *pc_; }
    codegen::ControlBlock& control() const;
    void request_poll();
    // False if its task may still be in older code, and is not going to leave it soon.
    bool wait_for_epoch(u64 epoch);
    // Bracket the running of guest code, which the first refuses if an interrupt is waiting.
    void complete(const ir::Stop& stop);
    bool begin_running();
    void end_running();
    ir::Stop run_translated();
    ir::Stop run_interpreted(Stretch stretch);
    ir::Stop interpret(Stretch stretch);
    // Lifts a few instructions and runs them once. Takes over the memory's lock.
    ir::Stop interpret_fresh(std::unique_lock<memory::CodeSource> lock);
    ir::Stop run_function(const ir::Function& function, u64 epoch, ir::StopReason if_outdated);
    // Runs the critical section or the suspect store that is at the PC, if one is.
    std::optional<ir::Stop> run_uncompiled();
    // Whether the instruction at the PC is a suspect, even now that its operands are known.
    bool examine_suspect();
    std::optional<CriticalSection> section_here();
    bool may_have_set_pointer(const CriticalSection& section);
    ir::Stop run_section(const CriticalSection& section);
    // Deals with a stop that is the engine's own business, and gives what is left of it.
    ir::Stop find_code(ir::Stop stop, guest::Context context);

    Engine& engine_;
    const Lifeline* const lifeline_;
    Pages memory_;  // A guard page, the return stack, the control block and the state.
    u8* state_ = nullptr;
    u64* pc_ = nullptr;
    std::unique_ptr<Interpretation> interpretation_;
    bool is_interpreting_ = false;
    std::atomic<bool> is_interrupted_ = false;
    std::atomic<bool> is_running_ = false;
    std::atomic<u64> epoch_ = 0;  // The engine's, when it last began running.
    u8 mode_ = 0xff;
    const u8* next_code_ = nullptr;  // For the PC, as of `next_epoch_`.
    guest::Context next_context_ = 0;
    u64 next_epoch_ = 0;
    u64 flushes_ = 0;  // The engine's, when this task last held the lock.
    RseqArea rseq_;
    std::optional<CriticalSection> latest_section_;
    std::optional<Turns::Ticket> latest_turn_;  // Empty until an instruction of the section has run.
    bool is_in_section_ = false;                // Even if the kernel has cleared the pointer to it.
};

}  // namespace transom::engine

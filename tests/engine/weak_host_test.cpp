// What the engine owes a host with weak memory ordering and an instruction cache that does not follow stores. No
// emulator shows either, so this machine's back end runs behind one that keeps watch.
#include <gtest/gtest.h>

#include <set>

#include "engine/engine.h"
#include "guest/x86/guest.h"
#include "guest/x86/state.h"
#include "host/native.h"
#include "support/plain_code.h"

namespace transom::engine {
namespace {

class WeakHost final : public codegen::Backend {
public:
    size_t accesses = 0;
    size_t ordered_accesses = 0;
    mutable size_t live_patches = 0;

    std::string name() const override { return real_->name(); }
    codegen::Abi abi() const override { return {}; }
    codegen::Geometry geometry() const override {
        codegen::Geometry geometry = real_->geometry();
        geometry.has_store_order = false;
        return geometry;
    }
    void start(const ir::StateLayout& layout, u8* runtime) override {
        real_->start(layout, runtime);
        write(runtime, geometry().runtime_size);
    }
    const codegen::Assignment& convention() const override { return real_->convention(); }
    const codegen::Repertoire& repertoire() const override { return real_->repertoire(); }
    const codegen::Code& compile(const ir::Function& function, const ir::Liveness& liveness,
                                 codegen::CompileOptions options) override {
        for (const ir::Inst& inst : function.insts) {
            if ((inst.op != ir::Op::load && inst.op != ir::Op::store) || inst.access().trusted) continue;
            ++accesses;
            ordered_accesses += inst.access().ordered;
        }
        const codegen::Code& code = real_->compile(function, liveness, options);
        code_size_ = code.bytes.size();
        return code;
    }
    bool relocate(u8* code, std::span<const codegen::Relocation> relocations, const codegen::Placement& from,
                  const codegen::Placement& to) const override {
        write(code, code_size_);
        return real_->relocate(code, relocations, from, to);
    }
    std::string disassemble(const codegen::Code& code) const override { return real_->disassemble(code); }

    void publish_code(u8* start, u64 size) const override {
        unpublished_.erase(unpublished_.lower_bound(start), unpublished_.lower_bound(start + size));
        real_->publish_code(start, size);
    }
    void patch_jump(u8* site, const u8* destination) const override {
        patch(site, geometry().jump_size, destination);
        real_->patch_jump(site, destination);
    }
    void write_jump(u8* at, const u8* destination) const override {
        write(at, geometry().jump_size);
        real_->write_jump(at, destination);
    }
    void write_exit_stub(u8* at, const u8* runtime) const override {
        write(at, geometry().exit_stub_size);
        real_->write_exit_stub(at, runtime);
    }
    void write_lookup_miss(u8* at, const u8* runtime) const override {
        write(at, geometry().jump_size);
        real_->write_lookup_miss(at, runtime);
    }
    void write_indirect_entry(u8* at, u64 pc, bool is_relative) const override {
        write(at, geometry().indirect_entry_size);
        real_->write_indirect_entry(at, pc, is_relative);
    }
    void chain_indirect_entry(u8* entry, const u8* otherwise) const override {
        patch(entry, geometry().indirect_entry_size, otherwise);
        real_->chain_indirect_entry(entry, otherwise);
    }

    void run(codegen::ControlBlock& control, const u8* code, u64 pc) const override {
        EXPECT_EQ(unpublished_.size(), 0) << "bytes of code were written and not published";
        real_->run(control, code, pc);
    }
    u64 empty_return_stack(u8* top) const override { return real_->empty_return_stack(top); }
    u64 return_stack_of(const codegen::HostRegisters& registers) const override {
        return real_->return_stack_of(registers);
    }
    void stop_at_fault(codegen::HostRegisters& registers, codegen::ControlBlock& control) const override {
        real_->stop_at_fault(registers, control);
    }
    void switch_return_stack(codegen::HostRegisters& registers, u64 stack) const override {
        real_->switch_return_stack(registers, stack);
    }

private:
    void write(const u8* start, u64 size) const {
        for (u64 n = 0; n < size; ++n) unpublished_.insert(start + n);
    }

    // Another task may take a jump in published code at once.
    void patch(const u8* site, u64 size, const u8* destination) const {
        if (!unpublished_.contains(site)) {
            EXPECT_EQ(unpublished_.size(), 0) << "a live jump to " << destination - site << " comes too early";
            ++live_patches;
        }
        write(site, size);
    }

    std::unique_ptr<codegen::Backend> real_ = host::make_native_backend();
    mutable std::set<const u8*> unpublished_;
    u64 code_size_ = 0;
};

class WeakHostTest : public testing::TestWithParam<Tiering> {
protected:
    static constexpr u64 rounds = 2000;

    void run() {
        using namespace guest::x86;
        std::array<u64, 4> stack{};
        u64 counter = 0;
        auto& state = *static_cast<State*>(cpu.state());
        reset(state);
        state.pc = reinterpret_cast<u64>(code.data());
        state.gpr[rsp] = reinterpret_cast<u64>(&stack.back());
        state.gpr[rdi] = reinterpret_cast<u64>(&counter);
        state.gpr[rsi] = state.pc + 8;
        state.gpr[rcx] = rounds;
        EXPECT_EQ(cpu.run().reason, ir::StopReason::SystemCall);
        EXPECT_EQ(counter, rounds);
    }

    // 0: call rsi; dec ecx; jnz 0; syscall; 8: inc dword [rdi]; ret
    std::array<u8, 64> code{0xff, 0xd6, 0xff, 0xc9, 0x75, 0xfa, 0x0f, 0x05, 0xff, 0x07, 0xc3};
    WeakHost host;
    PlainCode memory;
    Engine engine{guest::x86::guest(), &host, memory, {.tiering = GetParam(), .code_cache_bytes = 1 << 20}};
    Cpu cpu{engine};
};

TEST_P(WeakHostTest, PublishesCodeBeforeAnyJumpLeadsThere) {
    for (const u64 changed : {0, 2, 6, 8, 0}) {
        run();
        memory.report_change(reinterpret_cast<u64>(&code[changed]), reinterpret_cast<u64>(&code[changed + 1]));
    }
    EXPECT_GT(host.live_patches, 0);
}

TEST_P(WeakHostTest, OrdersEveryAccessOnceMemoryIsSharedAndNoneBefore) {
    run();
    EXPECT_GE(std::exchange(host.accesses, 0), 4);
    EXPECT_EQ(host.ordered_accesses, 0);
    engine.keep_store_order();
    run();
    EXPECT_GE(host.accesses, 4);
    EXPECT_EQ(host.ordered_accesses, host.accesses);
}

INSTANTIATE_TEST_SUITE_P(EachTier, WeakHostTest,
                         testing::Values(Tiering::Adaptive, Tiering::ColdOnly, Tiering::HotOnly));

}  // namespace
}  // namespace transom::engine

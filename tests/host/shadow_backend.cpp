// Linked in place of host/native.cpp, this gives a Transom whose `--dump host` shows the code of the host that
// TRANSOM_SHADOW names. x86-64's code is what runs, so the hot tier has a real profile and no emulator is needed.
#include <cstdlib>

#include "host/aarch64/backend.h"
#include "host/loongarch64/backend.h"
#include "host/mips64/backend.h"
#include "host/native.h"
#include "host/riscv64/backend.h"
#include "host/x86_64/backend.h"
#include "support/check.h"

namespace transom::host {
namespace {

using codegen::Backend;
using codegen::Code;
using codegen::ControlBlock;
using codegen::HostRegisters;

class ShadowedBackend final : public Backend {
public:
    explicit ShadowedBackend(std::unique_ptr<Backend> shadow) : shadow_(std::move(shadow)) {}

    std::string name() const override { return real_->name() + "/" + shadow_->name(); }

    // The passes must shape the IR as they would for the other host.
    codegen::Abi abi() const override { return {}; }
    const codegen::Repertoire& repertoire() const override { return shadow_->repertoire(); }
    codegen::Geometry geometry() const override {
        codegen::Geometry geometry = real_->geometry();
        geometry.has_store_order = shadow_->geometry().has_store_order;
        geometry.abilities = shadow_->geometry().abilities;
        geometry.sign_extends_words = shadow_->geometry().sign_extends_words;
        return geometry;
    }

    void start(const ir::StateLayout& layout, u8* runtime) override {
        shadow_->start(layout, unused_runtime_.data());
        real_->start(layout, runtime);
    }

    const Code& compile(const ir::Function& function, const ir::Liveness& liveness,
                        codegen::CompileOptions options) override {
        shadow_code_ = &shadow_->compile(function, liveness, options);
        return real_->compile(function, liveness, options);
    }

    std::string disassemble(const Code&) const override { return shadow_->disassemble(*shadow_code_); }

    const codegen::Assignment& convention() const override { return real_->convention(); }
    bool relocate(u8* code, std::span<const codegen::Relocation> relocations, const codegen::Placement& from,
                  const codegen::Placement& to) const override {
        return real_->relocate(code, relocations, from, to);
    }
    void patch_jump(u8* site, const u8* destination) const override { real_->patch_jump(site, destination); }
    void write_jump(u8* at, const u8* destination) const override { real_->write_jump(at, destination); }
    void write_exit_stub(u8* at, const u8* runtime) const override { real_->write_exit_stub(at, runtime); }
    void write_lookup_miss(u8* at, const u8* runtime) const override { real_->write_lookup_miss(at, runtime); }
    void write_indirect_entry(u8* at, u64 pc, bool is_relative) const override {
        real_->write_indirect_entry(at, pc, is_relative);
    }
    void chain_indirect_entry(u8* entry, const u8* otherwise) const override {
        real_->chain_indirect_entry(entry, otherwise);
    }
    void run(ControlBlock& control, const u8* code, u64 pc) const override { real_->run(control, code, pc); }
    u64 empty_return_stack(u8* top) const override { return real_->empty_return_stack(top); }
    u64 return_stack_of(const HostRegisters& registers) const override { return real_->return_stack_of(registers); }
    void stop_at_fault(HostRegisters& registers, ControlBlock& control) const override {
        real_->stop_at_fault(registers, control);
    }
    void switch_return_stack(HostRegisters& registers, u64 return_stack) const override {
        real_->switch_return_stack(registers, return_stack);
    }

private:
    std::unique_ptr<Backend> real_ = x86_64::make_backend({});
    std::unique_ptr<Backend> shadow_;
    std::vector<u8> unused_runtime_ = std::vector<u8>(shadow_->geometry().runtime_size);
    const Code* shadow_code_ = nullptr;
};

// Each with the features of --host-level v3.
std::unique_ptr<Backend> backend_named(std::string_view host) {
    if (host == "aarch64") return aarch64::make_backend({.crc = true, .aes = true, .lse = true});
    if (host == "riscv64") return riscv64::make_backend({.zba = true, .zbb = true, .zbs = true});
    if (host == "mips64") return mips64::make_backend({.msa = true});
    check(host == "loongarch64", "TRANSOM_SHADOW names no host");
    return loongarch64::make_backend({.lsx = true});
}

}  // namespace

std::unique_ptr<Backend> make_native_backend(Level, codegen::Purpose) {
    const char* const host = std::getenv("TRANSOM_SHADOW");
    return std::make_unique<ShadowedBackend>(backend_named(host ? host : ""));
}

}  // namespace transom::host

#include "host/flagless/backend.h"

#include "codegen/backend_shell.h"
#include "codegen/compiler.h"

namespace transom::host::flagless {
namespace {

using enum Common;

// An indirect entry loads its guest address and branches to its end, over the jump to the next entry and the address.
constexpr u32 entry_chain = 12;
constexpr u32 entry_address = entry_chain + Assembler::patchable_jump_size;
constexpr u32 indirect_entry_size = entry_address + sizeof(u64);

class Backend final : public codegen::BackendShell {
public:
    Backend(std::unique_ptr<Assembler> as, std::unique_ptr<Selector> selector)
        : BackendShell(as->machine.name, {as->machine.stack}), as_(std::move(as)), selector_(std::move(selector)) {}

    codegen::Geometry geometry() const override {
        return {.runtime_size = 4096,
                .exit_stub_size = 12,
                .indirect_entry_size = indirect_entry_size,
                .jump_size = Assembler::patchable_jump_size,
                .code_alignment = 8,
                .guest_reach = u64{3} << 29,
                .abilities = {.static_rounding = as_->machine.has_static_rounding},
                .sign_extends_words = true};
    }

    void drop_buffer() override { as_->drop_buffer(); }

    codegen::Abi abi() const override {
        using codegen::RegisterSet;
        constexpr codegen::Register f0 = codegen::first_vector_register;
        const Machine& machine = as_->machine;
        const RegisterSet all = machine.general.all() | RegisterSet(u64{1} << state | low_mask(float_scratch) << f0);
        const RegisterSet own(u64{1} << second | u64{1} << scratch | u64{15} << (f0 + float_scratch));
        codegen::Abi abi{
            .integer_result = machine.first_argument,
            .float_result = static_cast<codegen::Register>(f0 + machine.first_float_argument),
            .call_target = *(machine.general.temporary - RegisterSet(low_mask(6))),  // Not a link register.
            .changed = all - machine.callee_saved,
            .preserved = all & machine.callee_saved,
            .temporaries = machine.general.temporary | RegisterSet(u64{7} << (f0 + 5)),
            .scratch = (own & machine.callee_saved) | RegisterSet(u64{1} << link),
            .floats_go_to_integers = true,
            .boxes_singles = machine.boxes_singles};
        for (codegen::Register i = 0; i < 8; ++i) {
            abi.integer_arguments.push_back(abi.integer_result + i);
            abi.float_arguments.push_back(abi.float_result + i);
        }
        return abi;
    }

    const codegen::Repertoire& repertoire() const override { return *selector_; }

    const codegen::Code& compile(const ir::Function& function, const ir::Liveness& liveness,
                                 codegen::CompileOptions options) override {
        selector_->analyze(function);
        as_->relaxation.repeat_until_all_fit([&] {
            selector_->start_function(function, options);
            compiler_.compile(function, liveness, code_);
            selector_->finish_function(code_.exits);
            data_start_ = as_->offset();
            as_->place_literals();
        });
        code_.bytes = as_->bytes();
        code_.relocations.swap(as_->relocations);
        return code_;
    }

    std::string disassemble(const codegen::Code& code) const override {
        return flagless::disassemble(*as_, code, data_start_);
    }

    void patch_jump(u8* site, const u8* destination) const override { as_->patch_jump(site, destination); }
    void write_jump(u8* at, const u8* destination) const override { as_->write_patchable_jump(at, destination); }

    void write_exit_stub(u8* at, const u8* runtime) const override {
        write_unaligned(at, as_->encode(add_upper_to_pc, {jump_target}));
        as_->write_relative(at + 4, jump_register, zero, second, runtime + routines_.unlinked_exit - (at + 4));
    }

    void write_indirect_entry(u8* at, u64 pc, bool is_relative) const override {
        const i64 distance = is_relative ? reinterpret_cast<const u8*>(pc) - at : entry_address;
        as_->write_relative(at, is_relative ? addi : ld, scratch, scratch, distance);
        write_unaligned(at + 8, as_->encode(beq, {scratch, jump_target, indirect_entry_size - 8}));
        write_jump(at + entry_chain, at + entry_chain);
        write_unaligned(at + entry_address, is_relative ? 0 : pc);
    }

    void chain_indirect_entry(u8* entry, const u8* otherwise) const override {
        patch_jump(entry + entry_chain, otherwise);
    }

private:
    const codegen::RegisterFile& registers() const override { return selector_->allocator().file(); }

    std::span<const u8> write_routines(const ir::StateLayout& layout) override {
        selector_->convention = convention_;
        as_->restart();
        routines_ = as_->runtime = write_runtime(*as_, layout, convention_);
        return as_->bytes();
    }

    bool move_field(u8* field, const Move& move) const override {
        return as_->shift_relative(field, move.change_of_distance());
    }

    std::unique_ptr<Assembler> as_;
    std::unique_ptr<Selector> selector_;
    codegen::Compiler compiler_{*selector_, selector_->allocator()};
    u32 data_start_ = 0;
};

}  // namespace

std::unique_ptr<codegen::Backend> make_backend(std::unique_ptr<Assembler> as, std::unique_ptr<Selector> selector) {
    return std::make_unique<Backend>(std::move(as), std::move(selector));
}

}  // namespace transom::host::flagless

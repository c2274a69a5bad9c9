#include "host/flagless/backend.h"

#include "codegen/backend_shell.h"
#include "codegen/compiler.h"

namespace transom::host::flagless {
namespace {

class Backend final : public codegen::BackendShell {
public:
    Backend(std::unique_ptr<Assembler> as, std::unique_ptr<Selector> selector)
        : BackendShell(as->machine.name, {as->machine.stack}), as_(std::move(as)), selector_(std::move(selector)) {}

    codegen::Geometry geometry() const override {
        return {.runtime_size = 4096,
                .exit_stub_size = as_->sizes.exit_stub,
                .indirect_entry_size = as_->sizes.indirect_entry,
                .jump_size = as_->sizes.patchable_jump,
                .code_alignment = 8,
                .guest_reach = u64{3} << 29,
                .abilities = {.static_rounding = as_->machine.has_static_rounding},
                .sign_extends_words = true,
                .traps_misaligned = as_->machine.traps_misaligned};
    }

    void drop_buffer() override { as_->drop_buffer(); }

    codegen::Abi abi() const override {
        using codegen::RegisterSet;
        constexpr codegen::Register f0 = codegen::first_vector_register;
        const Machine& machine = as_->machine;
        const RegisterSet all = machine.general.all() | RegisterSet(u64{1} << state | low_mask(float_scratch) << f0);
        const RegisterSet own(u64{1} << second | u64{1} << scratch | u64{15} << (f0 + float_scratch));
        codegen::Abi abi{
            .integer_result = machine.integer_result,
            .float_result = static_cast<codegen::Register>(f0 + machine.float_result),
            .call_target = *(machine.general.temporary - RegisterSet(low_mask(6))),  // Not a link register.
            .changed = all - machine.callee_saved,
            .preserved = all & machine.callee_saved,
            .temporaries = machine.general.temporary | RegisterSet(u64{7} << (f0 + 5)),
            .scratch = (own & machine.callee_saved) | RegisterSet(u64{1} << machine.return_address),
            .floats_go_to_integers = true,
            .boxes_singles = machine.boxes_singles,
            .counts_arguments_together = machine.counts_arguments_together,
            .dwarf = {machine.stack, machine.true_number(machine.return_address), machine.true_number}};
        for (codegen::Register i = 0; i < 8; ++i) {
            abi.integer_arguments.push_back(machine.first_argument + i);
            abi.float_arguments.push_back(f0 + machine.first_float_argument + i);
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
        as_->write_exit_stub(at, runtime + routines_.unlinked_exit);
    }

    void write_indirect_entry(u8* at, u64 pc, bool is_relative) const override {
        as_->write_indirect_entry(at, pc, is_relative);
    }

    void chain_indirect_entry(u8* entry, const u8* otherwise) const override {
        as_->chain_indirect_entry(entry, otherwise);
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

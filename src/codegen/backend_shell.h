// The part of a back end that is the same on every host. It keeps the convention and the shared routines, and builds on
// them: entering code, return stacks, faults, and the arithmetic of relocations.
#pragma once

#include <bit>

#include "codegen/backend.h"
#include "codegen/runtime_writer.h"

namespace transom::codegen {

// The architecture, and a digit for each member of a structure of booleans.
template <typename Features>
std::string name_with_features(std::string name, Features features) {
    name += '/';
    for (const u8 is_present : std::bit_cast<std::array<u8, sizeof features>>(features)) name += is_present ? '1' : '0';
    return name;
}

class BackendShell : public Backend {
public:
    std::string name() const final { return name_; }
    void start(const ir::StateLayout& layout, u8* runtime) final;
    const Assignment& convention() const final { return convention_; }

    bool relocate(u8* code, std::span<const Relocation> relocations, const Placement& from,
                  const Placement& to) const final;
    void write_lookup_miss(u8* at, const u8* runtime) const final { write_jump(at, runtime + routines_.lookup_miss); }

    void run(ControlBlock& control, const u8* code, u64 pc) const override { enter(control, code, pc); }
    u64 empty_return_stack(u8* top) const final;
    u64 return_stack_of(const HostRegisters& registers) const final { return registers.general[stack_.pointer]; }
    void stop_at_fault(HostRegisters& registers, ControlBlock& control) const final;
    void switch_return_stack(HostRegisters& registers, u64 return_stack) const final {
        registers.general[stack_.pointer] = return_stack;
    }

protected:
    // A frame is a guest's return address and the host's.
    struct ReturnStack {
        Register pointer;
        bool has_guest_address_below = false;
    };
    // A field at `from` that leads somewhere by its distance is now at `to`, and what it leads to has moved by `shift`.
    struct Move {
        Relocation::Kind kind;
        u64 from, to, shift;

        i64 change_of_distance() const { return static_cast<i64>(shift - (to - from)); }
    };

    BackendShell(std::string name, ReturnStack stack) : name_(std::move(name)), stack_(stack) {}

    virtual const RegisterFile& registers() const = 0;
    // Sets routines_, and gives their code.
    virtual std::span<const u8> write_routines(const ir::StateLayout& layout) = 0;
    // Fails if the field cannot reach.
    virtual bool move_field(u8* field, const Move& move) const = 0;

    void enter(ControlBlock& control, const u8* code, u64 pc) const {
        reinterpret_cast<void (*)(void*, const u8*, u64)>(runtime_ + routines_.enter)(control.state(), code, pc);
    }

    Assignment convention_;
    Routines routines_{};
    u8* runtime_ = nullptr;
    Code code_;

private:
    std::string name_;
    ReturnStack stack_;
};

}  // namespace transom::codegen

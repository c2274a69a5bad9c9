#include "generator.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "case_builder.h"
#include "x87_statements.h"

#define M(name) ZYDIS_MNEMONIC_##name

namespace transom::differential {
namespace {

// Straight code, forward branches, loops, calls and indirect jumps, so that flags and registers cross every kind of
// edge.
class SequenceWriter {
public:
    SequenceWriter(Random& random, Placement placement, const Repertoire& repertoire)
        : random_(random),
          repertoire_(repertoire),
          builder_(random, placement, false),
          family_(repertoire.pick_family(random)),
          has_statements_(family_ == Family::X87 && random.one_in(2)),
          remaining_(random.between(2, random.pick({4, 12, 40}))) {}

    Case write() {
        while (remaining_ > 0) item();
        Case made = builder_.finish();
        if (has_statements_) made.preparations.emplace_back(make_x87_ordinary);
        return made;
    }

private:
    void item() {
        switch (random_.below(depth_ < 2 ? 24 : 1)) {
            case 1:
            case 2:
            case 3: return forward_branch();
            case 4: return loop();
            case 5: return random_.one_in(2) ? call() : indirect_jump();
            default: return instruction();
        }
    }

    void body() {
        ++depth_;
        for (u64 count = random_.between(1, 5); count > 0; --count) item();
        --depth_;
    }

    void instruction() {
        --remaining_;
        if (has_statements_ && !random_.one_in(5)) {
            remaining_ -= 3;  // It has several instructions.
            return write_x87_statement(random_, builder_);
        }
        const Family family = random_.one_in(4) ? repertoire_.pick_family(random_) : family_;
        for (unsigned attempt = 0; attempt < 20; ++attempt)
            if (builder_.add(repertoire_.pick(random_, family).vary(random_))) return;
    }

    void forward_branch() {
        const Instruction branch = repertoire_.pick_branch(random_).vary(random_);
        if (!builder_.add(branch)) return;
        const u64 end = builder_.here();
        const FlagSet undefined_if_taken = builder_.undefined;
        body();
        builder_.land(end, 32);
        builder_.undefined |= undefined_if_taken;
    }

    void loop() {
        const auto counter = builder_.reserve(random_.one_in(2) ? u64{gpr::rcx} : random_.below(8));
        if (!counter) return;
        builder_.load(*counter, random_.between(1, 4));
        // What may be undefined at the back edge must be assumed so at the top.
        const FlagSet outer = builder_.may_become_undefined;
        const FlagSet assumed =
            random_.pick<FlagSet>({ZYDIS_CPUFLAG_AF, ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_OF, all_flags});
        builder_.undefined |= (assumed | x87_conditions) & outer;
        builder_.may_become_undefined = builder_.undefined & outer;
        const u64 top = builder_.here();
        body();
        Instruction back({.map = 1, .opcode = 0x85});  // jnz
        if (*counter == gpr::rcx) {
            if (!is_32_bit) builder_.emit({0x48});
            builder_.emit({0x8d, 0x49, 0xff});  // lea rcx, [rcx - 1]
            builder_.emit({0xe3, 5});           // jrcxz
            back = Instruction({.opcode = 0xe9});
        } else {
            builder_.emit({0xff, static_cast<u8>(0xc8 | *counter)});  // dec
            builder_.undefined &= ZYDIS_CPUFLAG_CF | x87_conditions;
        }
        back.patch(back.length - 4, 32, top - builder_.here() - back.length);
        builder_.emit(back.code());
        builder_.may_become_undefined = outer;
        builder_.release(*counter);
    }

    void call() {
        builder_.emit({0xe8, 5, 0, 0, 0});
        builder_.emit({0xe9, 0, 0, 0, 0});
        const u64 end = builder_.here();
        const bool outer = std::exchange(builder_.may_use_stack, false);
        body();
        builder_.may_use_stack = outer;
        builder_.emit({0xc3});
        builder_.land(end, 32);
    }

    void indirect_jump() {
        const auto reg = builder_.reserve(random_.below(8));
        if (!reg) return;
        // Through the stack, so that the target is no constant.
        builder_.load(*reg, builder_.here() + (is_32_bit ? 9 : 14));
        for (const unsigned push_and_pop : {0x50, 0x58}) builder_.emit({static_cast<u8>(push_and_pop | *reg)});
        builder_.emit({0xff, static_cast<u8>(0xe0 | *reg)});
        builder_.release(*reg);
    }

    Random& random_;
    const Repertoire& repertoire_;
    CaseBuilder builder_;
    const Family family_;
    const bool has_statements_;
    int remaining_;
    unsigned depth_ = 0;
};

bool writes_segment(const Instruction& instruction) {
    return std::ranges::any_of(instruction.operands(), [](const ZydisDecodedOperand& operand) {
        return operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
               (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0 &&
               ZydisRegisterGetClass(operand.reg.value) == ZYDIS_REGCLASS_SEGMENT;
    });
}

}  // namespace

Snapshot Case::starting_state(Random& random) const {
    Snapshot snapshot = random_snapshot(random, element);
    for (const auto& prepare : preparations) prepare(snapshot, random);
    snapshot.pc = address;
    return snapshot;
}

bool is_comparable(const Instruction& instruction) {
    const bool is_narrow = (instruction.attributes & ZYDIS_ATTRIB_HAS_OPERANDSIZE) != 0;
    if (instruction.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR || writes_segment(instruction)) return false;
    // Intel's processors push only two of the four bytes.
    if (is_32_bit && !is_narrow && instruction.mnemonic == M(PUSH) &&
        instruction.operand_array[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
        ZydisRegisterGetClass(instruction.operand_array[0].reg.value) == ZYDIS_REGCLASS_SEGMENT)
        return false;
    // Intel and AMD disagree about a prefetch of a register, and about these at 16 bits.
    if (instruction.mnemonic == M(NOP) && instruction.opcode == 0x0d && instruction.raw.modrm.mod == 3) return false;
    if (is_narrow && (instruction.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE || instruction.mnemonic == M(BSWAP)))
        return false;
    return !instruction.is_any_of({M(CPUID),   M(XGETBV),   M(RDTSC),   M(RDTSCP), M(WRFSBASE), M(WRGSBASE), M(RDPMC),
                                   M(SYSCALL), M(SYSENTER), M(SYSEXIT), M(IRET),   M(IRETD),    M(IRETQ),    M(SGDT),
                                   M(SIDT),    M(SLDT),     M(SMSW),    M(STR),    M(LAR),      M(LSL),      M(VERR),
                                   M(VERW),    M(RSM),      M(RDPID),   M(RDRAND), M(RDSEED)});
}

Repertoire::Repertoire(std::span<const Form* const> chosen, std::span<const Form> all) {
    std::map<std::pair<Family, ZydisMnemonic>, std::vector<const Form*>> groups;
    for (const Form* form : chosen)
        if (!must_stand_alone(form->example)) groups[{form->family, form->example.mnemonic}].push_back(form);
    for (const auto& [key, forms] : groups) {
        // The plain integer instructions have the most forms, and matter most.
        const size_t weight = key.first == Family::Integer ? (forms.size() + 7) / 8 : 1;
        by_mnemonic_[key.first].insert(by_mnemonic_[key.first].end(), weight, forms);
    }
    for (const auto& [family, forms] : by_mnemonic_)
        families_.insert(families_.end(), family == Family::X87 ? 1 : 3, family);
    for (const Form& form : all)
        if (form.example.raw.imm[0].is_relative && form.encoding.map == 1 && is_comparable(form.example))
            branches_.push_back(&form);
}

const Form& Repertoire::pick(Random& random, Family family) const {
    return *random.pick(random.pick(by_mnemonic_.at(family)));
}

Case single_case(Random& random, Placement placement, const Form& form) {
    for (unsigned attempt = 0; attempt < 1000; ++attempt) {
        CaseBuilder builder(random, placement, true);
        if (!builder.add(form.vary(random))) continue;
        Case made = builder.finish();
        made.title = ZydisMnemonicGetString(form.example.mnemonic);
        return made;
    }
    throw std::logic_error(std::string("cannot arrange the operands of ") +
                           ZydisMnemonicGetString(form.example.mnemonic));
}

Case sequence_case(Random& random, Placement placement, const Repertoire& repertoire) {
    Case made = SequenceWriter(random, placement, repertoire).write();
    made.title = "sequence";
    return made;
}

}  // namespace transom::differential

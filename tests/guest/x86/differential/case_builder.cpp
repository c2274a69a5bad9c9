#include "case_builder.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "support/bits.h"

#define M(name) ZYDIS_MNEMONIC_##name

namespace transom::differential {
namespace {

// Operands stay above the stack, and far enough from both ends for a repeated string instruction.
constexpr u64 stack_top = memory_address + 128;
constexpr u64 first_target = memory_address + 384;
constexpr u64 last_target = read_only_page - 224;
constexpr unsigned most_repeats = 20;
constexpr unsigned most_pinned = 5;
// Even with five levels of page tables, and on a host that ignores the top byte.
constexpr u64 non_canonical_address = u64{0x4040} << 48;

std::optional<unsigned> number_of(ZydisRegister reg) {
    const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    if (ZydisRegisterGetClass(whole) != ZYDIS_REGCLASS_GPR64) return {};
    return ZydisRegisterGetId(whole);
}

bool is_written(const ZydisDecodedOperand& operand) { return (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0; }
bool is_read(const ZydisDecodedOperand& operand) { return (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0; }

bool is_access(const ZydisDecodedOperand& operand) {
    return operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.type != ZYDIS_MEMOP_TYPE_AGEN;
}

bool is_stack_access(const ZydisDecodedOperand& operand) {
    return is_access(operand) && operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
           number_of(operand.mem.base) == gpr::rsp;
}

// Leaves out the stack pointer's movement by a push or pop.
RegisterSet registers_written(const Instruction& instruction) {
    RegisterSet written;
    for (const auto& operand : instruction.operands()) {
        if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER || !is_written(operand)) continue;
        const auto reg = number_of(operand.reg.value);
        if (reg && (reg != gpr::rsp || operand.visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN)) written.set(*reg);
    }
    // Zydis omits the pointers that some string instructions advance.
    for (const auto& operand : instruction.operands())
        if (is_access(operand) && instruction.meta.category == ZYDIS_CATEGORY_STRINGOP)
            written.set(*number_of(operand.mem.base));
    return written;
}

RegisterSet address_registers(const Instruction& instruction) {
    RegisterSet used;
    for (const auto& operand : instruction.operands())
        for (const ZydisRegister reg : {operand.mem.base, operand.mem.index})
            if (is_access(operand) && number_of(reg)) used.set(*number_of(reg));
    return used;
}

FlagSet flags_of(const Instruction& instruction, ZydisAccessedFlagsMask ZydisAccessedFlags::* kind) {
    const u64 conditions = instruction.fpu_flags->*kind;
    return (instruction.cpu_flags->*kind & status_flags) | ((conditions & 7) << 8 | (conditions & 8) << 11)
                                                               << x87_flags_shift;
}

bool is_shift(const Instruction& instruction) {
    return instruction.meta.category == ZYDIS_CATEGORY_SHIFT || instruction.meta.category == ZYDIS_CATEGORY_ROTATE;
}

FlagSet flags_left_undefined(const Instruction& instruction) {
    // The count may exceed a narrow operand's width.
    const bool loses_carry = instruction.is_any_of({M(SHL), M(SHR)}) && instruction.operand_width < 32;
    return flags_of(instruction, &ZydisAccessedFlags::undefined) | (loses_carry ? ZYDIS_CPUFLAG_CF : 0);
}

FlagSet flags_defined(const Instruction& instruction) {
    // A count of zero leaves the flags alone.
    if (instruction.repeats() || (is_shift(instruction) && instruction.opcode >> 1 != 0xd0 >> 1)) return 0;
    return flags_of(instruction, &ZydisAccessedFlags::modified) | flags_of(instruction, &ZydisAccessedFlags::set_0) |
           flags_of(instruction, &ZydisAccessedFlags::set_1);
}

FlagSet flags_read(const Instruction& instruction) {
    if (instruction.mnemonic == M(FNSTSW)) return x87_conditions;
    return flags_of(instruction, &ZydisAccessedFlags::tested);
}

std::optional<Element> element_of(const Instruction& instruction, const ZydisDecodedOperand& operand) {
    if (instruction.is_any_of({M(PCMPESTRI), M(PCMPESTRM), M(PCMPISTRI), M(PCMPISTRM), M(VPCMPESTRI), M(VPCMPESTRM),
                               M(VPCMPISTRI), M(VPCMPISTRM)}))
        return Element::Text;
    switch (operand.element_type) {
        case ZYDIS_ELEMENT_TYPE_FLOAT16: return Element::F16;
        case ZYDIS_ELEMENT_TYPE_FLOAT32: return Element::F32;
        case ZYDIS_ELEMENT_TYPE_FLOAT64: return Element::F64;
        case ZYDIS_ELEMENT_TYPE_FLOAT80: return Element::F80;
        case ZYDIS_ELEMENT_TYPE_LONGBCD: return Element::Decimal;
        case ZYDIS_ELEMENT_TYPE_INT:
        case ZYDIS_ELEMENT_TYPE_UINT:
            return static_cast<Element>(std::min(std::countr_zero(operand.element_size / 8U), 3));
        default: return {};
    }
}

bool is_jump(const Instruction& instruction) { return instruction.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE; }

bool saves_state(const Instruction& instruction) {
    return instruction.is_any_of({M(FXSAVE), M(FXSAVE64), M(XSAVE), M(XSAVE64), M(FNSAVE), M(FNSTENV)});
}

bool restores_state(const Instruction& instruction) {
    return instruction.is_any_of({M(FXRSTOR), M(FXRSTOR64), M(XRSTOR), M(XRSTOR64), M(FRSTOR), M(FLDENV)});
}

Precision precision_of(const Instruction& instruction) {
    if (instruction.is_any_of(
            {M(RCPPS), M(RCPSS), M(RSQRTPS), M(RSQRTSS), M(VRCPPS), M(VRCPSS), M(VRSQRTPS), M(VRSQRTSS)}))
        return Precision::Reciprocal;
    if (instruction.is_any_of({M(FSIN), M(FCOS), M(FSINCOS), M(FPTAN), M(FPATAN), M(F2XM1), M(FYL2X), M(FYL2XP1)}))
        return Precision::Transcendental;
    if (instruction.is_any_of({M(DPPS), M(VDPPS)})) return Precision::DotOfSingles;
    return instruction.is_any_of({M(DPPD), M(VDPPD)}) ? Precision::DotOfDoubles : Precision::Exact;
}

bool is_masked(const Instruction& instruction) {
    return instruction.is_any_of({M(VMASKMOVPS), M(VMASKMOVPD), M(VPMASKMOVD), M(VPMASKMOVQ)});
}

// How much of these is done before a fault, and whether masked-off bytes fault, is up to the processor.
bool faults_predictably(const Instruction& instruction) {
    if (instruction.mnemonic == M(MOVSXD) && instruction.operand_width == 16) return false;  // AMD reads four bytes.
    // A known difference, listed in the docs: a segment's limit counts for lanes that are masked off.
    if (is_32_bit && is_masked(instruction)) return false;
    return !saves_state(instruction) && !restores_state(instruction) &&
           instruction.meta.category != ZYDIS_CATEGORY_AVX2GATHER &&
           !instruction.is_any_of(
               {M(MASKMOVQ), M(MASKMOVDQU), M(VMASKMOVDQU), M(ENTER), M(PUSHA), M(PUSHAD), M(POPA), M(POPAD)});
}

bool is_oracle_intel() {
#ifdef __x86_64__
    return __builtin_cpu_is("intel");
#else
    return false;
#endif
}

IntelDifference intel_difference_of(const Instruction& instruction) {
    if (!is_oracle_intel()) return IntelDifference::None;
    if (instruction.is_any_of({M(FPREM), M(FPREM1)})) return IntelDifference::TinyRemainder;
    const bool stores = instruction.is_any_of({M(FST), M(FSTP), M(FIST), M(FISTP), M(FISTTP), M(FBSTP)});
    return stores && is_access(instruction.operand_array[0]) ? IntelDifference::CancelledStore : IntelDifference::None;
}

u8* byte_at(Snapshot& snapshot, u64 address) { return &snapshot.memory[address - memory_address]; }

}  // namespace

bool must_stand_alone(const Instruction& instruction) {
    return is_jump(instruction) || saves_state(instruction) || restores_state(instruction) ||
           precision_of(instruction) != Precision::Exact ||
           intel_difference_of(instruction) == IntelDifference::TinyRemainder ||
           (instruction.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) != 0 ||
           instruction.meta.category == ZYDIS_CATEGORY_INTERRUPT || instruction.meta.category == ZYDIS_CATEGORY_IO ||
           instruction.meta.category == ZYDIS_CATEGORY_IOSTRINGOP ||
           instruction.is_any_of(
               {M(ENTER), M(LEAVE), M(POPF), M(POPFD), M(POPFQ), M(UD0), M(UD1), M(UD2), M(CLI), M(STI)});
}

CaseBuilder::CaseBuilder(Random& random, Placement placement, bool alone)
    : random_(random), alone_(alone), faulting_access_(placement.faulting_access) {
    case_.address = placement.address;
    if (!alone) hold(gpr::rsp, stack_top);
}

void CaseBuilder::emit(std::span<const u8> code) {
    case_.points[here()].undefined |= undefined;
    case_.code.insert(case_.code.end(), code.begin(), code.end());
}

void CaseBuilder::load(unsigned reg, u64 value) {
    Instruction move(
        {.rex = static_cast<u8>(is_32_bit ? 0 : 8 | reg >> 3), .opcode = static_cast<u8>(0xb8 | (reg & 7))});
    move.patch(move.raw.imm[0].offset, move.raw.imm[0].size, value);
    emit(move.code());
    written_.set(reg);
}

void CaseBuilder::land(u64 end, unsigned bits) {
    const u64 distance = here() - end;
    std::memcpy(&case_.code[end - case_.address - bits / 8], &distance, bits / 8);
}

std::optional<unsigned> CaseBuilder::reserve(unsigned reg) {
    if (pinned_[reg] || reserved_[reg]) return {};
    reserved_.set(reg);
    written_.set(reg);
    return reg;
}

u64 CaseBuilder::hold(unsigned reg, u64 value) {
    if (pinned_[reg]) return *pinned_[reg];
    if (!alone_ && (written_[reg] || std::count(pinned_.begin(), pinned_.end(), std::nullopt) <=
                                         16 - (is_32_bit ? most_pinned / 2 : most_pinned))) {
        load(reg, value);
    } else {
        pinned_[reg] = value;
        case_.preparations.emplace_back([=](Snapshot& snapshot, Random&) { snapshot.registers[reg] = value; });
    }
    return value;
}

bool CaseBuilder::fits(const Instruction& instruction) const {
    const RegisterSet written = registers_written(instruction);
    for (unsigned reg = 0; reg < 16; ++reg)
        if (written[reg] && pinned_[reg]) return false;
    const RegisterSet addressing = address_registers(instruction);
    return ((written | addressing) & reserved_).none() && (may_use_stack || !addressing[gpr::rsp]) &&
           (flags_read(instruction) & undefined) == 0 &&
           (flags_left_undefined(instruction) & ~may_become_undefined) == 0;
}

bool CaseBuilder::arrange_registers(Instruction& instruction) {
    const auto& second = instruction.operand_array[1];
    if (instruction.repeats() && !require(gpr::rcx, random_.below(most_repeats + 1))) return false;
    if (instruction.meta.category == ZYDIS_CATEGORY_XSAVE)
        return require(gpr::rax, random_.pick({7, 7, 7, 6, 5, 4, 3, 2, 1, 0})) && require(gpr::rdx, 0);
    // With REX.B, some processors take it for xchg.
    if (instruction.mnemonic == M(PAUSE)) return instruction.raw.rex.B == 0;
    if (instruction.mnemonic == M(INT)) return instruction.bytes[instruction.length - 1] != 0x80;
    if (instruction.mnemonic == M(ENTER)) return require(gpr::rsp, first_target) && require(gpr::rbp, last_target);

    const auto arrange_count = [&](ZydisRegister reg, u64 value) {
        return !address_registers(instruction)[*number_of(reg)] && !reserved_[*number_of(reg)] &&
               require(*number_of(reg), value);
    };
    if (instruction.is_any_of({M(BT), M(BTS), M(BTR), M(BTC)}) && is_access(instruction.operand_array[0]) &&
        second.type == ZYDIS_OPERAND_TYPE_REGISTER)
        return arrange_count(second.reg.value, random_.between(-600, 600));
    // A count beyond the width leaves the result undefined.
    if (instruction.is_any_of({M(SHLD), M(SHRD)}) && instruction.operand_width == 16) {
        const u64 count = random_.below(16) + 32 * random_.below(8);
        if (instruction.raw.imm[0].size == 0) return arrange_count(ZYDIS_REGISTER_CL, count);
        instruction.patch(instruction.raw.imm[0].offset, 8, count);
    }
    return true;
}

u64 CaseBuilder::choose_target(const Instruction& instruction, const ZydisDecodedOperand& operand, bool faulting) {
    const u64 size = std::max(operand.size / 8, 1);
    if (saves_state(instruction) || restores_state(instruction))
        return memory_address + 64 + (random_.one_in(8) ? random_.pick({1, 8, 16, 32}) : 0);
    const u64 alignment = size == 10 || random_.one_in(alone_ ? 4 : size < 16 ? 8 : 64) ? 1 : std::bit_floor(size);
    // Only Intel's processors insist that these be aligned.
    if (instruction.meta.isa_set == ZYDIS_ISA_SET_SHA && is_oracle_intel())
        return faulting ? forbidden_page : align_down(random_.between(first_target, last_target), size);
    if (!faulting) return align_down(random_.between(first_target, last_target), alignment);

    if (random_.one_in(16)) return non_canonical_address;
    if (random_.one_in(4)) return forbidden_page + 256;
    const u64 boundary = is_written(operand) ? read_only_page : forbidden_page;
    const u64 reach = instruction.repeats() ? size * most_repeats / 2 : size;
    return align_down(boundary - random_.below(reach), random_.one_in(2) ? alignment : 1);
}

u64 CaseBuilder::arrange_index(const Instruction& instruction, const ZydisDecodedOperand& operand) {
    if (operand.mem.type == ZYDIS_MEMOP_TYPE_VSIB) {
        const u8 index = ZydisRegisterGetId(operand.mem.index);
        const u8 high = index >> 3, low = index & 7;
        // vpsrad index, index, 28, and for 64-bit indices vpmovsxdq index, index.
        Encoding encoding{.vex = true,
                          .rex = high,
                          .map = 1,
                          .vex_register = index,
                          .vex_length_and_prefix = 5,
                          .opcode = 0x72,
                          .tail = {static_cast<u8>(0xe0 | low), 28}};
        emit(Instruction(encoding).code());
        encoding = {.vex = true,
                    .rex = static_cast<u8>(high * 5),
                    .map = 2,
                    .vex_length_and_prefix = 5,
                    .opcode = 0x25,
                    .tail = {static_cast<u8>(0xc0 | low * 9)}};
        if ((instruction.opcode & 1) != 0) emit(Instruction(encoding).code());
        return 0;
    }
    const auto index = number_of(operand.mem.index);
    if (!index) return 0;
    return hold(*index, random_.between(instruction.mnemonic == M(XLAT) ? 0 : -9, 9)) * operand.mem.scale;
}

bool CaseBuilder::aim(Instruction& instruction, const ZydisDecodedOperand& operand, u64 target) {
    const auto& memory = operand.mem;
    const auto base = number_of(memory.base);
    if (base && base == number_of(memory.index)) return false;
    const bool is_narrow = instruction.address_width == 32 &&
                           (is_32_bit || (!is_stack_access(operand) && instruction.mnemonic != M(LEAVE)));
    u64 rest = target - arrange_index(instruction, operand);
    rest -= memory.segment == ZYDIS_REGISTER_FS ? fs_base : memory.segment == ZYDIS_REGISTER_GS ? gs_base : 0;
    if (base) {
        // Processors differ in whether a string instruction that does nothing clears these bits.
        const u64 ignored = is_narrow && !instruction.repeats() ? random_.next() << 32 : 0;
        rest -= hold(*base, (rest - memory.disp.value) ^ ignored);
    } else if (memory.base != ZYDIS_REGISTER_NONE) {
        rest -= here() + instruction.length;
    }
    const i64 displacement = is_narrow ? sign_extend(rest, 32) : static_cast<i64>(rest);
    if (!memory.disp.has_displacement) return displacement == 0;
    instruction.patch(instruction.raw.disp.offset, instruction.raw.disp.size, displacement);
    return fits_signed(displacement, instruction.raw.disp.size);
}

void CaseBuilder::arrange_saved_state(const Instruction& instruction, u64 target) {
    const bool is_legacy = instruction.meta.isa_ext == ZYDIS_ISA_EXT_X87;
    if (saves_state(instruction)) {
        const auto ignore = [&](u64 first, u64 last, u8 bits = 0xff) {
            for (u64 offset = first; offset <= last; ++offset) case_.unspecified_bits[target + offset] = bits;
        };
        // The pointers to the last x87 instruction, MXCSR's mask, and which components count as in use.
        if (is_legacy) return instruction.operand_width == 16 ? ignore(6, 13) : ignore(12, 25);
        ignore(6, 23);
        ignore(28, 31);
        if (instruction.meta.category == ZYDIS_CATEGORY_XSAVE) ignore(512, 512, 7);
        return;
    }
    case_.preparations.emplace_back([=](Snapshot& snapshot, Random& random) {
        if (is_legacy) return fill(random, {byte_at(snapshot, target), 108}, Element::I16);
        FloatImage image;
        randomize(random, image, Element::F80);
        image.components = random.below(8);
        if (random.one_in(4)) image.control = random.next();
        if (random.one_in(4)) image.status = random.next();
        if (random.one_in(16)) image.mxcsr |= 1 << 20;
        if (random.one_in(16)) image.components |= u64{1} << 40;
        if (random.one_in(16)) image.header[random.below(16)] = 1;
        std::memcpy(byte_at(snapshot, target), &image, sizeof image);
    });
}

void CaseBuilder::arrange_memory(const Instruction& instruction, const ZydisDecodedOperand& operand, u64 target) {
    if (saves_state(instruction) || restores_state(instruction)) return arrange_saved_state(instruction, target);
    const size_t size = operand.size / 8;
    if (!is_read(operand) || target < memory_address || target + size > read_only_page) return;
    case_.operands.emplace_back(target, target + size);
    const Element element = element_of(instruction, operand).value_or(Element::I16);
    const bool is_flags = instruction.is_any_of({M(POPF), M(POPFD), M(POPFQ)});
    const bool is_expected = instruction.is_any_of({M(CMPXCHG), M(CMPXCHG8B), M(CMPXCHG16B)});
    const size_t half = instruction.mnemonic == M(CMPXCHG) ? size : size / 2;
    case_.preparations.emplace_back([=](Snapshot& snapshot, Random& random) {
        u8* bytes = byte_at(snapshot, target);
        fill(random, {bytes, size}, element);
        if (is_flags) {
            // Alignment checks would outlast the case.
            const u64 flags = random.next() & ~u64{ZYDIS_CPUFLAG_AC};
            std::memcpy(bytes, &flags, size);
        } else if (is_expected && random.one_in(2)) {
            std::memcpy(bytes, &snapshot.registers[gpr::rax], half);
            std::memcpy(bytes + half, &snapshot.registers[gpr::rdx], size - half);
        }
    });
}

// Keeps the operand inside the instruction's domain.
void CaseBuilder::arrange_approximation(const Instruction& instruction) {
    case_.precision = std::max(case_.precision, precision_of(instruction));
    if (!instruction.is_any_of({M(F2XM1), M(FYL2XP1)})) return;
    const u16 largest = instruction.mnemonic == M(F2XM1) ? 0x3ffe : 0x3ffc;
    case_.preparations.emplace_back([=](Snapshot& snapshot, Random& random) {
        X87Register& top = snapshot.floats.stack[0].value;
        const u16 exponent = top.sign_exponent & 0x7fff;
        const bool is_nan = exponent == 0x7fff && top.significand << 1 != 0;
        if (exponent > largest && !is_nan) top.sign_exponent += largest - exponent - random.below(3);
    });
}

// A jump that stands alone skips a marker.
bool CaseBuilder::arrange_jump(Instruction& instruction, std::optional<u64> target) {
    constexpr std::array<u8, 3> not_r15{0x49, 0xf7, 0xd7};
    const std::span<const u8> marker = std::span(not_r15).subspan(is_32_bit ? 1 : 0);
    const auto& operand = instruction.operand_array[0];
    const u64 landing = here() + instruction.length + marker.size();
    if (instruction.raw.imm[0].is_relative) {
        instruction.patch(instruction.raw.imm[0].offset, instruction.raw.imm[0].size, marker.size());
    } else if (instruction.mnemonic != M(RET) && operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
        if (!require(*number_of(operand.reg.value), landing)) return false;
    } else if (target >= memory_address && *target + 8 <= read_only_page) {
        case_.preparations.emplace_back(
            [=](Snapshot& snapshot, Random&) { write_unaligned(byte_at(snapshot, *target), landing); });
    } else if (target < forbidden_page - 7) {
        return false;
    }
    account_for(instruction);
    emit(marker);
    return true;
}

void CaseBuilder::account_for(const Instruction& instruction) {
    Case::Point& point = case_.points[here()];
    for (const auto& operand : instruction.operands()) {
        point.uses_mmx |= operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
                          ZydisRegisterGetClass(operand.reg.value) == ZYDIS_REGCLASS_MMX;
        if (operand.visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN && operand.type == ZYDIS_OPERAND_TYPE_REGISTER &&
            is_read(operand) && !number_of(operand.reg.value))
            case_.element = element_of(instruction, operand).value_or(case_.element);
    }
    point.is_masked = is_masked(instruction);
    point.has_vector_on_stack = std::ranges::any_of(instruction.operands(), [](const ZydisDecodedOperand& operand) {
        return is_32_bit && is_access(operand) && operand.mem.segment == ZYDIS_REGISTER_SS && operand.size >= 128;
    });
    point.rounds_to_memory = instruction.mnemonic == M(VCVTPS2PH) && is_access(instruction.operand_array[0]);
    point.repeats_narrowly = instruction.repeats() && instruction.address_width == 32 && !is_32_bit;
    // Some processors undo an interrupted comparison's flags.
    if (instruction.repeats()) point.undefined |= flags_of(instruction, &ZydisAccessedFlags::modified);
    emit(instruction.code());
    undefined = (undefined & ~flags_defined(instruction)) | flags_left_undefined(instruction);
}

bool CaseBuilder::add(Instruction instruction) {
    if (!alone_ && !fits(instruction)) return false;
    // Intel's processors ignore this bit in 32-bit code, and AMD's refuse it.
    if (is_32_bit && instruction.is_any_of({M(VPEXTRD), M(VPINSRD)}) && instruction.raw.vex.W != 0) return false;
    if (is_32_bit && is_masked(instruction) && (instruction.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_CS) != 0)
        return false;
    // Nothing is mapped where a 16-bit address reaches, and either operand of a comparison may fault first.
    if (instruction.address_width == 16 &&
        (!faults_predictably(instruction) || instruction.is_any_of({M(CMPSB), M(CMPSW), M(CMPSD)})))
        return false;
    written_ |= registers_written(instruction);
    if (!arrange_registers(instruction)) return false;

    const IntelDifference difference = intel_difference_of(instruction);
    if (alone_) case_.intel_difference = difference;
    std::optional<u64> first_access;
    unsigned accesses = case_.accesses;
    for (const auto& operand : instruction.operands()) {
        if (!is_access(operand) || instruction.mnemonic == M(ENTER) || (is_stack_access(operand) && pinned_[gpr::rsp]))
            continue;
        const bool may_fault = faults_predictably(instruction) && (alone_ || difference == IntelDifference::None);
        const bool faults = may_fault && ++accesses == faulting_access_;
        u64 target = choose_target(instruction, operand, faults);
        // A push writes below the stack pointer.
        if (is_stack_access(operand) && is_written(operand)) target += operand.size / 8;
        if (instruction.is_any_of({M(LDMXCSR), M(VLDMXCSR)}) && !faults) {
            Instruction store({.opcode = 0xc7, .tail = {0x04, 0x25}});  // mov dword [target], value
            store.patch(3, 64, target | u64{random_mxcsr(random_) | u32{random_.one_in(16)} << 20} << 32);
            emit(store.code());
        }
        if (!aim(instruction, operand, target)) return false;
        arrange_memory(instruction, operand, target);
        if (!first_access) first_access = target;
    }
    case_.accesses = accesses;
    arrange_approximation(instruction);
    if (alone_ && is_jump(instruction)) return arrange_jump(instruction, first_access);
    account_for(instruction);
    return true;
}

Case CaseBuilder::finish() {
    // A direct jump first, so that a translation may end there.
    emit({0xeb, 0x00});
    Instruction leave({.opcode = 0xff, .tail = {0x24, 0x25}});
    leave.patch(3, 32, exit_pointer);
    emit(leave.code());
    return std::move(case_);
}

}  // namespace transom::differential

// Instructions that describe the processor, or save and restore many of its registers. Helpers move the images. Before
// they do, translated code touches both ends of the area, so that a bad address faults like any other access.
#include "guest/x86/lifter.h"
#include "guest/x86/saved_state.h"
#include "guest/x86/vector/mxcsr.h"
#include "guest/x86/x87/x87_words.h"
#include "support/access/guarded_access.h"

namespace transom::guest::x86 {
namespace {

using ir::Helper;
using ir::Type;
using ir::Value;

// With the requested components, these tell a helper which instruction it serves.
constexpr u64 has_header = 8;
constexpr u64 has_wide_pointers = 16;
constexpr u64 has_eight_registers = 32;

// A helper's result, if the instruction must raise a general protection fault.
constexpr u64 failed = 0x1'0000;
// Beside the float control word, if MXCSR now unmasks an exception.
constexpr u64 unmasks = 0x2'0000;

void cut_pointers(XsaveImage& image, u64 options) {
    if (options & has_wide_pointers) return;
    image.last_instruction = static_cast<u32>(image.last_instruction);
    image.last_operand = static_cast<u32>(image.last_operand);
}

// Calls copy(offset, size) for each part of the image that the components take up.
bool copy_components(u64 options, const auto& copy) {
    struct Part {
        u32 components;
        u16 begin;
        u16 end;
    };
    static constexpr Part parts[] = {
        {component::x87, 0, offsetof(XsaveImage, mxcsr)},
        {component::sse | component::avx, offsetof(XsaveImage, mxcsr), offsetof(XsaveImage, stack)},
        {component::x87, offsetof(XsaveImage, stack), offsetof(XsaveImage, xmm)},
        {component::sse, offsetof(XsaveImage, xmm), offsetof(XsaveImage, reserved)},
        {component::avx, offsetof(XsaveImage, ymm_high), sizeof(XsaveImage)}};
    for (const Part& part : parts) {
        const bool is_halved = (options & has_eight_registers) && part.end - part.begin == sizeof XsaveImage::xmm;
        if ((part.components & options) && !copy(part.begin, (part.end - part.begin) >> is_halved)) return false;
    }
    return true;
}

u64 save_components(void* opaque, u64 address, u64 options, u64 float_flags, u64) {
    const auto& state = *static_cast<const State*>(opaque);
    XsaveImage image;
    save_before_xmm(state, image);
    image.mxcsr |= mxcsr_flags_of(float_flags);
    cut_pointers(image, options);
    u8* area = reinterpret_cast<u8*>(address);
    const auto store = [&](size_t offset, size_t size) {
        if (offset == offsetof(XsaveImage, xmm)) return try_copy(area + offset, xmm_registers(state).data(), size);
        if (offset == offsetof(XsaveImage, ymm_high)) return try_copy(area + offset, state.ymm_high.data(), size);
        return try_copy(area + offset, reinterpret_cast<u8*>(&image) + offset, size);
    };
    if (options & has_header) {
        if (!try_copy(&image.components, area + fxsave_size, sizeof image.components)) return failed;
        image.components |= options & component::all;
        if (!store(fxsave_size, sizeof image.components)) return failed;
    }
    return copy_components(options, store) ? 0 : failed;
}

// Gives the new float control word.
u64 restore_components(void* opaque, u64 address, u64 options, u64 float_flags, u64) {
    auto& state = *static_cast<State*>(opaque);
    XsaveImage image{.components = component::all};
    const auto load = [&](size_t offset, size_t size) {
        return try_copy(reinterpret_cast<u8*>(&image) + offset, reinterpret_cast<u8*>(address) + offset, size);
    };
    if ((options & has_header) && !load(fxsave_size, offsetof(XsaveImage, ymm_high) - fxsave_size)) return failed;
    if (!copy_components(options, load)) return failed;
    cut_pointers(image, options);
    state.mxcsr |= mxcsr_flags_of(float_flags);
    const std::array<XmmHome, 16> xmm = state.xmm;
    const std::array<u128, 16> ymm_high = state.ymm_high;
    if (!restore_image(state, image, options)) return failed;
    for (size_t n = 8; n < xmm.size() && (options & has_eight_registers); ++n) {
        state.xmm[n] = xmm[n];
        state.ymm_high[n] = ymm_high[n];
    }
    return float_control_of(state.mxcsr) | (~state.mxcsr & mxcsr::masks ? unmasks : 0);
}

u64 save_x87(void* state, u64 address, u64 size, u64 initializes, u64) {
    X87State& unit = static_cast<State*>(state)->x87;
    std::array<u8, largest_x87_image> image;
    save_x87_image(unit, {image.data(), size});
    if (!try_copy(reinterpret_cast<void*>(address), image.data(), size)) return failed;
    x87::load_words(unit, unit.control | x87::status::exceptions, x87::status_word(unit));
    if (initializes) x87::initialize(unit);
    return 0;
}

u64 restore_x87(void* state, u64 address, u64 size, u64, u64) {
    std::array<u8, largest_x87_image> image;
    if (!try_copy(image.data(), reinterpret_cast<void*>(address), size)) return failed;
    restore_x87_image(static_cast<State*>(state)->x87, {image.data(), size});
    return 0;
}

u64 identify(void* opaque, u64 level, u64 removed, u64, u64) {
    auto& gpr = static_cast<State*>(opaque)->gpr;
    const CpuidResult result = cpuid({static_cast<Level>(level), removed}, gpr[rax], gpr[rcx]);
    gpr[rax] = result.eax;
    gpr[rbx] = result.ebx;
    gpr[rcx] = result.ecx;
    gpr[rdx] = result.edx;
    return 0;
}

constexpr Helper save_components_helper{"save_components", save_components, Helper::Reach::Slots};
constexpr Helper restore_components_helper{"restore_components", restore_components, Helper::Reach::Slots};
constexpr Helper save_x87_helper{"save_x87", save_x87, Helper::Reach::Slots};
constexpr Helper restore_x87_helper{"restore_x87", restore_x87, Helper::Reach::Slots};
constexpr Helper cpuid_helper{"cpuid", identify, Helper::Reach::Slots};

enum class Direction : u8 { Save, Restore };

void touch_ends(Lifter& lifter, Direction direction, Value first, ir::Operand size) {
    const auto shown_size = static_cast<u16>(size.is_number ? size.number : sizeof(XsaveImage));
    lifter.ir.show_access({{first}, shown_size, direction == Direction::Restore, direction == Direction::Save});
    for (const Value end : {first, lifter.ir.add(first, lifter.ir.sub(size, 1))}) {
        if (direction == Direction::Save) {
            lifter.ir.atomic(ir::AtomicKind::Add, 1, end, 0);
        } else {
            lifter.load(1, {end});
        }
    }
}

void transfer(Lifter& lifter, Direction direction, u64 alignment, Value options, ir::Operand size) {
    ir::Builder& ir = lifter.ir;
    const Value address = lifter.address_value();
    lifter.raise_if(ir.bit_and(address, alignment - 1), Vector::GeneralProtection);
    touch_ends(lifter, direction, address, size);
    const Value result =
        ir.call_helper(direction == Direction::Save ? save_components_helper : restore_components_helper,
                       {address,
                        ir.bit_or(options, !lifter.is_64_bit()        ? has_eight_registers
                                           : lifter.instruction.rex_w ? has_wide_pointers
                                                                      : 0),
                        ir.emit(ir::Op::float_flags, Type::I64)});
    lifter.raise_if(ir.bit_and(result, failed), Vector::GeneralProtection);
    if (direction == Direction::Save) return;
    ir.emit(ir::Op::set_float_flags, Type::I64, {0});
    // If the mode has changed, the instruction runs again in the new one, which does no harm.
    const auto changes = lifter.mode & mode_bit::simd_exceptions ? ir::Condition::NoBits : ir::Condition::AnyBits;
    ir.stop_if(ir.compare(changes, result, unmasks), ir::StopReason::Redispatch);
    ir.emit(ir::Op::set_float_control, Type::I64, {ir.zero_extend(result, 16)});
}

void transfer_legacy(Lifter& lifter, Direction direction) {
    transfer(lifter, direction, 16, lifter.ir.constant(component::x87 | component::sse), fxsave_size);
}

void transfer_extended(Lifter& lifter, Direction direction) {
    ir::Builder& ir = lifter.ir;
    const Value requested = ir.bit_and(ir.get(rax), component::all);
    const Value size =
        ir.select(ir.bit_and(requested, component::avx), sizeof(XsaveImage), offsetof(XsaveImage, ymm_high));
    transfer(lifter, direction, 64, ir.bit_or(requested, has_header), size);
}

void transfer_x87(Lifter& lifter, Direction direction) {
    if (direction == Direction::Restore) raise_pending_x87_error(lifter);
    const Value address = lifter.address_value();
    const unsigned size = lifter.operand(0).size;
    touch_ends(lifter, direction, address, size);
    const Value result = lifter.ir.call_helper(direction == Direction::Save ? save_x87_helper : restore_x87_helper,
                                               {address, size, lifter.instruction.mnemonic == ZYDIS_MNEMONIC_FNSAVE});
    lifter.raise_if(result, Vector::GeneralProtection);
}

void read_extended_control(Lifter& lifter) {
    lifter.raise_if(lifter.ir.zero_extend(lifter.ir.get(rcx), 32), Vector::GeneralProtection);
    lifter.ir.set(rax, component::all);
    lifter.ir.set(rdx, 0);
}

void read_identification(Lifter& lifter) {
    // Programs use it to wait for earlier stores.
    lifter.ir.fence(ir::fence_order::all);
    lifter.ir.call_helper(cpuid_helper, {static_cast<u8>(lifter.model.level), lifter.model.changed});
}

}  // namespace

bool lift_processor_state(Lifter& lifter) {
    using enum Direction;
    switch (lifter.instruction.mnemonic) {
        case ZYDIS_MNEMONIC_CPUID: read_identification(lifter); break;
        case ZYDIS_MNEMONIC_XGETBV: read_extended_control(lifter); break;
        case ZYDIS_MNEMONIC_FXSAVE:
        case ZYDIS_MNEMONIC_FXSAVE64: transfer_legacy(lifter, Save); break;
        case ZYDIS_MNEMONIC_FXRSTOR:
        case ZYDIS_MNEMONIC_FXRSTOR64: transfer_legacy(lifter, Restore); break;
        case ZYDIS_MNEMONIC_XSAVE:
        case ZYDIS_MNEMONIC_XSAVE64: transfer_extended(lifter, Save); break;
        case ZYDIS_MNEMONIC_XRSTOR:
        case ZYDIS_MNEMONIC_XRSTOR64: transfer_extended(lifter, Restore); break;
        case ZYDIS_MNEMONIC_FNSTENV:
        case ZYDIS_MNEMONIC_FNSAVE: transfer_x87(lifter, Save); break;
        case ZYDIS_MNEMONIC_FLDENV:
        case ZYDIS_MNEMONIC_FRSTOR: transfer_x87(lifter, Restore); break;
        default: return false;
    }
    return true;
}

}  // namespace transom::guest::x86

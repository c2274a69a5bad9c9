// The x87's instructions, which the front end has chosen already. Only those that compare change the host's flags.
#include "host/x86_64/selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Op;

// Those of fcmov, in the order of its encodings.
constexpr std::array move_conditions{Flag::Below,      Flag::Equal,    Flag::BelowEqual, Flag::Parity,
                                     Flag::AboveEqual, Flag::NotEqual, Flag::Above,      Flag::NoParity};

bool Selector::select_x87(const ir::Inst& inst) {
    const auto execute = [&] {
        as_.db(static_cast<u8>(inst.immediate >> 8));
        as_.db(static_cast<u8>(inst.immediate));
    };
    switch (inst.op) {
        case Op::x87_wait:
            allocator_.record_stop(ir::StopReason::Exception, inst.args[0]);
            as_.fwait();
            flags_ = flags_before_;
            break;
        case Op::x87_execute:
            execute();
            flags_ = flags_before_;
            break;
        case Op::x87_relate: {
            const Reg64 to = result();
            execute();
            as_.lahf();
            as_.movzx(eax, ah);
            as_.lea(to.cvt32(), ptr[rax - 2]);  // Less the bit that is always set.
            flags_ = {allocator_.current(), ir::Type::I64, KnownFlags::Kind::Relation};
            break;
        }
        case Op::x87_move_if: {
            use_anywhere(inst);
            Flag flag = compare(inst);
            if (std::ranges::find(move_conditions, flag) == move_conditions.end()) {
                as_.set_if(flag, al);
                as_.test(al, al);
                flag = Flag::NotEqual;
                flags_ = {};
            }
            const unsigned number = std::ranges::find(move_conditions, flag) - move_conditions.begin();
            as_.db(0xda | number >> 2);
            as_.db(0xc0 | (number & 3) << 3 | static_cast<u8>(inst.immediate));
            break;
        }
        case Op::x87_status: {
            const Reg64 to = result();
            as_.fnstsw(ax);
            as_.movzx(to.cvt32(), ax);
            flags_ = flags_before_;
            break;
        }
        case Op::x87_load:
        case Op::x87_store: {
            const i64 instruction = definition(inst.args[2]).immediate;
            use_address(inst);
            const Memory memory = memory_of(inst);
            as_.encode(static_cast<Opcode>(instruction >> 8), 32, instruction >> 3 & 7, memory);
            relocate_if_near(memory);
            flags_ = flags_before_;
            break;
        }
        default: return false;
    }
    return true;
}

}  // namespace transom::host::x86_64

// The x87's instructions, which the front end has chosen already. Only those that compare change the host's flags.
#include "host/x86_64/selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Op;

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
            as_.and_(eax, ir::float_relation::unordered);
            as_.mov(to.cvt32(), eax);
            break;
        }
        case Op::x87_move_if:
            allocator_.use_anywhere(inst.args[0]);
            as_.cmp(source(inst.args[0], 64), 0);
            as_.fcmovne(Xbyak::Fpu(static_cast<int>(inst.immediate)));
            break;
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

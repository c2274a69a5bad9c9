#include "linux/guest/abi.h"

#include "linux/guest/riscv64/abi.h"
#include "linux/guest/x86_64/abi.h"

namespace transom::os {

const Abi* find_abi(u16 elf_machine) {
    switch (elf_machine) {
        case EM_RISCV: return &riscv64::linux_abi();
        case EM_X86_64: return &x86_64::linux_abi();
        default: return nullptr;
    }
}

}  // namespace transom::os

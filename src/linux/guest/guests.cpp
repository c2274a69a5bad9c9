#include <elf.h>

#include "linux/abi/guest_abi.h"
#include "linux/guest/aarch64/abi.h"
#include "linux/guest/i686/abi.h"
#include "linux/guest/riscv64/abi.h"
#include "linux/guest/x86_64/abi.h"

namespace transom::os {

std::vector<const Abi*> all_abis() {
    return {&aarch64::linux_abi(), &i686::linux_abi(), &riscv64::linux_abi(), &x86_64::linux_abi()};
}

bool can_run(u16 elf_machine, u16 other_machine) {
    return elf_machine == other_machine || (elf_machine == EM_X86_64 && other_machine == EM_386);
}

const Abi* find_abi(u16 elf_machine) {
    for (const Abi* abi : all_abis()) {
        if (abi->traits.kernel.elf_machine == elf_machine) return abi;
    }
    return nullptr;
}

}  // namespace transom::os

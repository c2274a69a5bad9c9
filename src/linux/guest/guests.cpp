#include "linux/abi/guest_abi.h"
#include "linux/guest/aarch64/abi.h"
#include "linux/guest/riscv64/abi.h"
#include "linux/guest/x86_64/abi.h"

namespace transom::os {

std::vector<const Abi*> all_abis() { return {&aarch64::linux_abi(), &riscv64::linux_abi(), &x86_64::linux_abi()}; }

const Abi* find_abi(u16 elf_machine) {
    for (const Abi* abi : all_abis()) {
        if (abi->traits.kernel.elf_machine == elf_machine) return abi;
    }
    return nullptr;
}

}  // namespace transom::os

#include "linux/guest/register_format.h"

#include <elf.h>

namespace transom::os {

RegisterFormat register_format(u16 elf_machine) {
    return elf_machine == EM_RISCV ? riscv64::register_format() : x86_64::register_format();
}

}  // namespace transom::os

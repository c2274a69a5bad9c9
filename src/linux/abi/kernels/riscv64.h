#pragma once

#include <elf.h>

#include "linux/abi/kernels/generic.h"

namespace transom::os {

constexpr KernelDescription describe_riscv64_kernel() {
    return describe_generic_kernel(EM_RISCV)
        .calls({{258, {CallId::riscv_hwprobe, CallId::riscv_flush_icache}}})
        .clone_takes_tls_first()
        .structure(Structure::Sigaction, action_without_restorer);
}

}  // namespace transom::os

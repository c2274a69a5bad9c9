#include <elf.h>

#include "linux/abi/kernels/generic.h"

namespace transom::os {

constinit const KernelAbi loongarch64_kernel =
    describe_generic_kernel(EM_LOONGARCH).structure(Structure::Sigaction, action_without_restorer).abi();

}  // namespace transom::os

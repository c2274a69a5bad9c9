#include "linux/abi/kernels/riscv64.h"

namespace transom::os {

constinit const KernelAbi riscv64_kernel = describe_riscv64_kernel().abi();

}  // namespace transom::os

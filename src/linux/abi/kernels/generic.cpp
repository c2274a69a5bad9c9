#include "linux/abi/kernels/generic.h"

#include <elf.h>

namespace transom::os {

constinit const KernelAbi generic_kernel = describe_generic_kernel(EM_NONE).abi();

}  // namespace transom::os

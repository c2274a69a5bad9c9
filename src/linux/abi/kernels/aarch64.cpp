#include <elf.h>

#include "linux/abi/kernels/generic.h"

namespace transom::os {

constinit const KernelAbi aarch64_kernel = describe_generic_kernel(EM_AARCH64)
                                               .calls({{38, {CallId::renameat}}})
                                               .clone_takes_tls_first()
                                               .constants({
                                                   {ArgumentKind::OpenFlags, 040000, 0200000},   // O_DIRECT
                                                   {ArgumentKind::OpenFlags, 0100000, 0400000},  // O_LARGEFILE
                                                   {ArgumentKind::OpenFlags, 0200000, 040000},   // O_DIRECTORY
                                                   {ArgumentKind::OpenFlags, 0400000, 0100000},  // O_NOFOLLOW
                                               })
                                               .abi();

}  // namespace transom::os

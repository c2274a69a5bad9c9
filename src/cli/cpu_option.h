// The value of -cpu, in QEMU's form: a model, then properties such as "zba=true", "+avx2" or "-avx512f".
#pragma once

#include <string>
#include <string_view>

#include "linux/abi/guest_abi.h"

namespace transom::cli {

struct CpuChoice {
    const os::Abi* abi;   // The default one if the model is unknown.
    std::string problem;  // Empty if all is as asked.
};

// A property must agree with the model, unless the guest lets that feature be chosen.
CpuChoice choose_cpu(const os::Abi& abi, std::string_view text);

// The answer to "-cpu help".
std::string list_cpu_models();

}  // namespace transom::cli

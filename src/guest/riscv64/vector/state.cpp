#include "guest/riscv64/vector/state.h"

#include <algorithm>

namespace transom::guest::riscv64 {

void VectorState::reset(unsigned size_of_register) {
    configuration = {.is_illegal = 1};
    register_size = size_of_register;
    set_control(0);
    std::fill_n(file.begin(), place_in_file(std::max(32U * register_size, paired_size)), 0);
    std::fill_n(ramp.begin(), largest_group, 0xff);
}

bool VectorState::is_as_reset() const {
    if (configuration != VectorConfiguration{.is_illegal = 1} || control() != 0) return false;
    for (unsigned byte = 0; byte < 32U * register_size; byte += chunk_size) {
        if (read_unaligned<u128>(&file[place_in_file(byte)]) != 0) return false;
    }
    return true;
}

void VectorState::set_control(u64 vcsr) {
    rounding = bit_field(vcsr, 2, 1);
    saturation[1] = bit_field(vcsr, 0, 0);
}

void VectorState::copy_to(u8* registers) const {
    for (unsigned byte = 0; byte < 32U * register_size; byte += chunk_size) {
        std::memcpy(registers + byte, &file[place_in_file(byte)], chunk_size);
    }
}

void VectorState::copy_from(const u8* registers) {
    for (unsigned byte = 0; byte < 32U * register_size; byte += chunk_size) {
        std::memcpy(&file[place_in_file(byte)], registers + byte, chunk_size);
    }
}

}  // namespace transom::guest::riscv64

#include "linux/calls/narrow/device_request.h"

#include <sys/ioctl.h>

#include "linux/abi/guest_access.h"
#include "support/bits.h"
#include "support/check.h"

namespace transom::os {
namespace {

// An ioctl's number is in the generic ABI's form, which is x86's, until the marshaller has seen it.
constexpr unsigned size_shift = 16;
constexpr u32 size_mask = 0x3fff << size_shift;
constexpr u32 kernel_writes = 1U << 31;

}  // namespace

bool DeviceStructure::is_named_by(u32 request) const {
    return DeviceRequest::Placed(narrow, sizeof(u32)).size << size_shift == (request & size_mask);
}

DeviceRequest::Placed::Placed(std::string_view description, size_t word_size) {
    size = lay_out_fields(description, word_size, word_size,
                          [&](std::string_view name, const Field& field) { fields.emplace_back(name, field); });
}

const Field& DeviceRequest::Placed::operator[](std::string_view name) const {
    const auto found = std::ranges::find(fields, name, [](const auto& entry) { return entry.first; });
    check(found != fields.end(), "a device's structure lacks a field");
    return found->second;
}

void DeviceRequest::copy_fields(const Placed& from, const std::vector<u8>& source, const Placed& to,
                                std::vector<u8>& target) {
    for (const auto& [name, field] : from.fields) {
        const Field& other = to[name];
        for (size_t i = 0; i < std::min(field.count, other.count); ++i) {
            other.write(target.data(), field.read(source.data(), i), i);
        }
    }
}

DeviceRequest::DeviceRequest(const NarrowCall& call, const DeviceStructure& structure)
    : call_(call),
      narrow_(structure.narrow, sizeof(u32)),
      wide_(structure.wide, sizeof(u64)),
      given_(narrow_.size),
      copy_(wide_.size),
      refusal_(copy_from_guest(given_.data(), call[2], given_.size())) {
    copy_fields(narrow_, given_, wide_, copy_);
}

u64 DeviceRequest::get(std::string_view name, size_t index) const { return wide_[name].read(copy_.data(), index); }
void DeviceRequest::set(std::string_view name, u64 value) { wide_[name].write(copy_.data(), value); }

i64 DeviceRequest::make() {
    if (refusal_) return refusal_;
    return call_.widened({call_[0], (call_[1] & ~size_mask) | wide_.size << size_shift, address_of(copy_[0])});
}

// Some drivers write although their request says that they only read.
i64 DeviceRequest::write_back() {
    std::vector<u8> changed = given_;
    copy_fields(wide_, copy_, narrow_, changed);
    return changed == given_ && !(call_[1] & kernel_writes) ? 0
                                                            : copy_to_guest(call_[2], changed.data(), changed.size());
}

i64 DeviceRequest::carry_out() {
    const i64 result = make();
    if (refusal_ || result == call_postponed) return result;
    const i64 error = write_back();
    return result >= 0 && error ? error : result;
}

i64 control_by_rows(const NarrowCall& call, std::span<const DeviceRow> rows) {
    const u16 number = call[1];
    bool has_other_size = false;
    for (const DeviceRow& row : rows) {
        if (number < row.first || number > row.last) continue;
        if (row.structure.narrow.empty()) return has_other_size ? -ENOTTY : call.as_usual();
        if (row.structure.is_named_by(call[1])) return DeviceRequest(call, row.structure).carry_out();
        has_other_size = true;
    }
    return -ENOTTY;
}

}  // namespace transom::os

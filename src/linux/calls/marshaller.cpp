#include "linux/calls/marshaller.h"

#include <algorithm>
#include <climits>
#include <cstring>

#include "linux/abi/guest_access.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// A call that fills an array may always give fewer elements than there is room for.
constexpr u64 most_filled_at_once = 1024;
// In place of an input that cannot be read. The kernel then finds its errors in its own order, or never looks.
constexpr u64 bad_address = ~u64{0} << 16;

}  // namespace

Marshaller::Marshaller(const Request& request, const KernelAbi& target)
    : request_(request), target_(target), arguments_(request.arguments) {
    for (size_t i = 0; i < arguments_.size(); ++i) {
        const Parameter type = parameter_of(request, i);
        if (!type.is_pointer()) {
            arguments_[i] = convert_constants(type.kind, arguments_[i], request.kernel, target);
        } else if (arguments_[i] != 0 && (set_of(type.element) & structures_to_convert(request.kernel, target))) {
            copy_in(i, buffer_of(request, i));
        }
    }
}

void Marshaller::copy_in(size_t index, Buffer buffer) {
    const Layout from = request_.kernel.layout_of(buffer.type.element);
    const Layout to = target_.layout_of(buffer.type.element);
    if (buffer.type.direction == Direction::Filled && buffer.count > most_filled_at_once) {
        u64& count = arguments_[counting_argument(buffer.type, index).value_or(0)];
        if (static_cast<u32>(count) > INT_MAX / from.size) refusal_ = -EINVAL;
        count = buffer.count = most_filled_at_once;
    }
    Copy& copy = copies_[index];
    copy.original = buffer;
    copy.bytes.reset(new u8[buffer.count * to.size]);
    arguments_[index] = to_register(copy.bytes.get());
    if (buffer.type.direction == Direction::Out) std::memset(copy.bytes.get(), 0, buffer.count * to.size);

    std::array<u8, largest_structure> element;
    for (u64 i = 0; is_read(buffer.type.direction) && i < buffer.count; ++i) {
        if (copy_from_guest(element.data(), buffer.address + i * from.size, from.size)) {
            arguments_[index] = bad_address;
            return copy.bytes.reset();
        }
        convert_structure(from, element.data(), to, &copy.bytes[i * to.size]);
    }
}

u64 Marshaller::copy_out(const Copy& copy, u64 count) const {
    const Layout from = target_.layout_of(copy.original.type.element);
    const Layout to = request_.kernel.layout_of(copy.original.type.element);
    std::array<u8, largest_structure> element;
    for (u64 i = 0; i < count; ++i) {
        convert_structure(from, &copy.bytes[i * from.size], to, element.data());
        if (copy_to_guest(copy.original.address + i * to.size, element.data(), to.size)) return i;
    }
    return count;
}

i64 Marshaller::finish(i64 result) const {
    if (result == call_postponed) return result;
    for (const Copy& copy : copies_) {
        if (!copy.bytes || is_error(result)) continue;
        const Direction direction = copy.original.type.direction;
        if (direction == Direction::Filled && result > 0) {
            const u64 written = copy_out(copy, result);
            result = written > 0 ? static_cast<i64>(written) : -EFAULT;
        } else if (direction == Direction::Out || direction == Direction::InOut) {
            if (copy_out(copy, copy.original.count) != copy.original.count) result = -EFAULT;
        }
    }
    if (is_error(result))
        return -static_cast<i64>(convert_constants(ArgumentKind::Error, -result, target_, request_.kernel));
    return convert_constants(kind_of_result(request_), result, target_, request_.kernel);
}

}  // namespace transom::os

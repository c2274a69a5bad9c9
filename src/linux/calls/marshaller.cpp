#include "linux/calls/marshaller.h"

#include <algorithm>
#include <climits>
#include <cstring>
#include <utility>

#include "linux/abi/conversion.h"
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
            // The host may have more signals than the guest.
            if (type.kind == ArgumentKind::Signal && static_cast<int>(arguments_[i]) > signal_count)
                arguments_[i] = INT_MAX;
        } else if (arguments_[i] != 0 && (set_of(type.element) & structures_to_convert(request.kernel, target))) {
            copy_in(i, buffer_of(request, i));
        }
    }
}

bool Marshaller::is_needed_for_command(const Request& request) {
    KindSet kinds = set_of(kind_of_result(request));
    StructureSet structures = 0;
    for (size_t i = 0; i < request.arguments.size(); ++i) {
        const Parameter type = parameter_of(request, i);
        kinds |= set_of(type.kind);
        structures |= set_of(type.element);
    }
    return differ_in(request.kernel, kinds, structures);
}

void Marshaller::copy_in(size_t index, Buffer buffer) {
    const Layout from = request_.kernel.layout_of(buffer.type.element);
    const Layout to = target_.layout_of(buffer.type.element);
    if (buffer.type.direction == Direction::Filled && buffer.count > most_filled_at_once) {
        u64& count = arguments_[counting_argument(buffer.type, index).value_or(0)];
        if (static_cast<u32>(count) > INT_MAX / from.size) refusal_ = -EINVAL;
        count = buffer.count = most_filled_at_once;
    }
    const Direction direction = buffer.type.direction;
    Copy& copy = copies_[index];
    copy.original = buffer;
    copy.size = buffer.type.element == Structure::BitWord ? align_up(buffer.size, to.size) : buffer.count * to.size;
    copy.bytes.reset(new u8[direction == Direction::InOut ? 2 * copy.size : copy.size]);
    arguments_[index] = to_register(copy.bytes.get());
    if (direction == Direction::Out) std::memset(copy.bytes.get(), 0, copy.size);
    if (is_read(direction) && !read_elements(copy)) {
        arguments_[index] = bad_address;
        return copy.bytes.reset();
    }
    if (direction == Direction::InOut) std::memcpy(&copy.bytes[copy.size], copy.bytes.get(), copy.size);
}

// A set of bits differs only in how far it is padded.
bool Marshaller::read_elements(const Copy& copy) const {
    const Buffer& buffer = copy.original;
    const Structure structure = buffer.type.element;
    if (structure == Structure::BitWord) {
        std::memset(copy.bytes.get(), 0, copy.size);
        return copy_from_guest(copy.bytes.get(), buffer.address, buffer.size) == 0;
    }
    const u64 from = request_.kernel.layout_of(structure).size, to = target_.layout_of(structure).size;
    std::array<u8, largest_structure> element;
    for (u64 i = 0; i < buffer.count; ++i) {
        if (copy_from_guest(element.data(), buffer.address + i * from, from)) return false;
        convert(structure, request_.kernel, element.data(), target_, &copy.bytes[i * to]);
    }
    return true;
}

i64 Marshaller::copy_out(const Copy& copy, u64 count) const {
    const Buffer& buffer = copy.original;
    const Structure structure = buffer.type.element;
    if (structure == Structure::BitWord)
        return copy_to_guest(buffer.address, copy.bytes.get(), buffer.size) ? -EFAULT : static_cast<i64>(count);
    const u64 from = target_.layout_of(structure).size, to = request_.kernel.layout_of(structure).size;
    std::array<u8, largest_structure> element;
    for (u64 i = 0; i < count; ++i) {
        i64 error = convert(structure, target_, &copy.bytes[i * from], request_.kernel, element.data());
        if (!error) error = copy_to_guest(buffer.address + i * to, element.data(), to);
        if (error) return i > 0 ? static_cast<i64>(i) : error;
    }
    return static_cast<i64>(count);
}

// What the kernel has changed goes back even if the call has failed, as the time that is left does.
i64 Marshaller::finish(i64 result) const {
    for (const Copy& copy : copies_) {
        if (!copy.bytes) continue;
        const Direction direction = copy.original.type.direction;
        const bool has_failed = result == call_postponed || is_error(result);
        const bool is_whole = direction == Direction::InOut
                                  ? std::memcmp(copy.bytes.get(), &copy.bytes[copy.size], copy.size) != 0
                                  : direction == Direction::Out && !has_failed;
        if (direction == Direction::Filled && result > 0) {
            // With no room, the result only says how much is needed.
            if (copy.original.count != 0) result = copy_out(copy, result);
        } else if (is_whole) {
            const i64 written = copy_out(copy, copy.original.count);
            if (!has_failed && std::cmp_not_equal(written, copy.original.count))
                result = written < 0 ? written : -EFAULT;
        }
    }
    if (result == call_postponed || is_error(result)) return result;
    return convert_constants(kind_of_result(request_), result, target_, request_.kernel);
}

}  // namespace transom::os

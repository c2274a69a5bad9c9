#include "linux/abi/buffers.h"

#include <algorithm>
#include <climits>

#include "linux/abi/guest_access.h"
#include "linux/abi/structure_description.h"
#include "support/bits.h"

namespace transom::os {
namespace {

// No call moves more at once.
constexpr u64 largest_transfer = u64{1} << 31;
// The pointers alone of more strings exceed the 6 MiB that an exec allows.
constexpr u64 most_strings = (6 << 20) / sizeof(u64);
// Too large a guess costs a retranslation at worst.
constexpr u64 opaque_size = 1024;

// A field that points to more memory.
struct Reference {
    Structure holder;
    u8 pointer;
    std::optional<u8> count;
    Parameter target;  // With no direction, it has the holder's payload's.

    constexpr Reference(Structure of, std::string_view pointer_name, std::string_view count_name, Parameter to)
        : holder(of), pointer(field_index(of, pointer_name)), target(to) {
        if (!count_name.empty()) count = field_index(of, count_name);
    }
};

constexpr auto references = [] {
    using enum Structure;
    constexpr auto payload = [](Structure element) { return Parameter(Direction::None, element); };
    return std::array{
        Reference(Iovec, "iov_base", "iov_len", payload(Byte)),
        Reference(Message, "name", "name_size", payload(SocketAddress)),
        Reference(Message, "pieces", "piece_count", notation::In<Iovec>),
        Reference(Message, "control", "control_size", payload(Blob)),
        Reference(CountedMessage, "name", "name_size", payload(SocketAddress)),
        Reference(CountedMessage, "pieces", "piece_count", notation::In<Iovec>),
        Reference(CountedMessage, "control", "control_size", payload(Blob)),
        Reference(AttributeValue, "value", "size", payload(Byte)),
        Reference(SizedSignalMask, "mask", "", notation::In<SignalMask>),
        Reference(FutexWaiter, "uaddr", "", ArgumentKind::Futex),
        Reference(StringPointer, "value", "", ArgumentKind::String),
    };
}();

Buffer make_buffer(const KernelAbi& kernel, const Parameter& type, u64 address, u64 count) {
    using enum ArgumentKind;
    if (type.kind == Path || type.kind == Link || type.kind == String) count = PATH_MAX;
    if (type.kind == Opaque) count += opaque_size;
    const u64 element_size = kernel.layout_of(type.element).size;
    count = std::min(count, largest_transfer / element_size);
    return {type, address, count, count * element_size};
}

// As the kernel reads it. A negative count is an error, which touches no memory.
u64 count_in(const Request& request, size_t index) {
    const u64 value = request.arguments[index];
    switch (call_info(request.id).parameters[index].kind) {
        case ArgumentKind::Int: return std::max(static_cast<int>(value), 0);
        case ArgumentKind::Unsigned: return static_cast<u32>(value);
        default: return value;
    }
}

u64 count_to_terminator(u64 address, u64 pointer_size) {
    for (u64 count = 0; count < most_strings; ++count) {
        u64 pointer = 0;
        if (copy_from_guest(&pointer, address + count * pointer_size, pointer_size) || pointer == 0) return count + 1;
    }
    return most_strings;
}

u64 count_of(const Request& request, const Parameter& type, size_t index) {
    const u64 element_size = request.kernel.layout_of(type.element).size;
    switch (type.count.source) {
        case Count::Source::Fixed: return type.count.value;
        case Count::Source::NextArgument:
        case Count::Source::PreviousArgument:
        case Count::Source::Argument: return count_in(request, counting_argument(type, index).value_or(0));
        case Count::Source::BitsInArgument: {
            const u64 bits = std::min(count_in(request, type.count.value), largest_transfer);
            return align_up(bits, element_size * CHAR_BIT) / (element_size * CHAR_BIT);
        }
        case Count::Source::AtNextArgument:
            return std::max(read_guest<int>(request.arguments[index + 1]).value_or(0), 0);
        case Count::Source::Terminator: return count_to_terminator(request.arguments[index], element_size);
    }
    return 0;
}

}  // namespace

std::optional<size_t> counting_argument(const Parameter& array, size_t index) {
    switch (array.count.source) {
        case Count::Source::NextArgument: return index + 1;
        case Count::Source::PreviousArgument: return index - 1;
        case Count::Source::Argument: return array.count.value;
        default: return std::nullopt;
    }
}

Buffer buffer_of(const Request& request, size_t index) {
    const Buffer plain{parameter_of(request, index), request.arguments[index]};
    if (!plain.is_memory()) return plain;
    return make_buffer(request.kernel, plain.type, plain.address, count_of(request, plain.type, index));
}

u64 inner_buffers_reach(const KernelAbi& kernel, const Buffer& outer) {
    const Structure holder = outer.type.element;
    const u64 count = holder == Structure::StringPointer ? outer.count : std::min<u64>(outer.count, IOV_MAX);
    return count * kernel.layout_of(holder).size;
}

std::vector<InnerBuffer> inner_buffers(const KernelAbi& kernel, const Buffer& outer) {
    const Structure holder = outer.type.element;
    const bool has_references = std::ranges::find(references, holder, &Reference::holder) != references.end();
    if (!has_references || outer.type.payload == Direction::None) return {};
    const Layout layout = kernel.layout_of(holder);
    const u64 reach = inner_buffers_reach(kernel, outer);
    std::vector<InnerBuffer> found;
    std::array<u8, largest_structure> bytes;
    for (u64 offset = 0; offset < reach; offset += layout.size) {
        if (copy_from_guest(bytes.data(), outer.address + offset, layout.size)) break;
        for (const Reference& reference : references) {
            if (reference.holder != holder) continue;
            const Field& pointer = layout.fields[reference.pointer];
            const u64 address = pointer.read(bytes.data());
            if (address == 0) continue;
            Parameter type = reference.target;
            type.payload = outer.type.payload;
            if (!type.is_pointer()) type.direction = type.payload;
            const i64 elements = reference.count ? layout.fields[*reference.count].read(bytes.data()) : 1;
            found.push_back({make_buffer(kernel, type, address, std::max<i64>(elements, 0)), offset + pointer.offset});
        }
    }
    return found;
}

std::optional<std::vector<iovec>> read_vector(const KernelAbi& caller, u64 address, u64 count) {
    std::vector<iovec> pieces(count);
    if (!caller.is_narrow()) {
        return copy_from_guest(pieces.data(), address, count * sizeof(iovec)) ? std::nullopt : std::optional(pieces);
    }
    std::vector<std::array<u32, 2>> narrow(count);
    if (copy_from_guest(narrow.data(), address, count * sizeof narrow[0])) return std::nullopt;
    // A size that is negative in 32 bits must stay so.
    for (u64 i = 0; i < count; ++i)
        pieces[i] = {reinterpret_cast<void*>(u64{narrow[i][0]}), static_cast<u64>(sign_extend(narrow[i][1], 32))};
    return pieces;
}

}  // namespace transom::os

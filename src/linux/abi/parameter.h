// The type of one argument of a system call.
#pragma once

#include "linux/abi/structures.h"

namespace transom::os {

enum class ArgumentKind : u8 {
    None,

    // Numbers
    Int,
    Unsigned,
    Size,
    Offset,
    Flags,
    Mode,
    Fd,
    Folder,  // The descriptor that the next argument is relative to.
    Signal,
    Error,
    MaskSize,  // Of a set of signals, in bytes.
    Place,     // An address that matters as such: the call does not touch what is there.

    // Numbers and flags that have names
    AtFlags,      // AT_SYMLINK_NOFOLLOW makes the call's Path a Link.
    FollowFlags,  // AT_SYMLINK_FOLLOW makes the call's first Link a Path.
    UnlinkFlags,
    OpenFlags,
    DescriptorFlags,  // The open flags that say nothing about a file, such as O_CLOEXEC.
    Access,
    Advice,
    Clock,
    CloneFlags,
    EpollChange,
    Family,
    FileCommand,
    FutexOperation,
    IoRequest,
    MapFlags,
    MaskChange,
    MessageFlags,
    ProcessOption,
    Protection,
    Resource,
    SocketLevel,
    SocketOption,  // At the level SOL_SOCKET.
    SocketType,
    WaitFlags,
    Whence,

    // Numbers and flags inside others
    ActionFlags,
    IoDirection,
    LocalModes,
    ModemFlags,
    PollEvents,
    SignalCode,
    // Pointers
    Path,  // A final symbolic link is followed.
    Link,  // A final symbolic link is the subject.
    String,
    Array,   // Of structures, or just one.
    Futex,   // A word that the kernel knows by its address.
    Opaque,  // Only a driver or a subsystem knows how much is there, or whether this is a pointer at all.

    Varies,  // Another argument decides; see commands.h.
};

using KindSet = u64;

// Kinds that share their constants count as one.
constexpr ArgumentKind family_of(ArgumentKind kind) {
    using enum ArgumentKind;
    if (kind == DescriptorFlags) return OpenFlags;
    if (kind == CloneFlags) return Signal;
    return kind == FollowFlags || kind == UnlinkFlags ? AtFlags : kind;
}

constexpr KindSet set_of(ArgumentKind kind) { return u64{1} << static_cast<u8>(family_of(kind)); }

// What the kernel does with memory.
enum class Direction : u8 {
    None,
    In,
    Out,
    InOut,
    Filled,  // Out, and the call's result counts the elements that it has written.
};

constexpr bool is_read(Direction direction) { return direction == Direction::In || direction == Direction::InOut; }
constexpr bool is_written(Direction direction) { return direction != Direction::None && direction != Direction::In; }

// How many elements an array has.
struct Count {
    enum class Source : u8 {
        Fixed,
        NextArgument,
        PreviousArgument,
        Argument,        // The one that `value` numbers.
        BitsInArgument,  // Likewise, but it counts bits.
        AtNextArgument,  // The next argument points to an int, as for a socket's address.
        Terminator,      // A null pointer ends it.
    };

    Source source = Source::Fixed;
    u32 value = 1;
};

struct Parameter {
    ArgumentKind kind;
    Direction direction = Direction::None;
    Structure element = Structure::Byte;
    Direction payload = Direction::In;  // For the memory that the elements point to in turn.
    Count count{};

    constexpr Parameter(ArgumentKind plain = ArgumentKind::None) : kind(plain) {
        using enum ArgumentKind;
        if (kind == Path || kind == Link || kind == String) direction = Direction::In;
        if (kind == Futex || kind == Opaque) direction = Direction::InOut;
        if (kind == Futex) element = Structure::Int32;
    }
    constexpr Parameter(Direction way, Structure structure, Direction payloads_way = Direction::In)
        : kind(ArgumentKind::Array), direction(way), element(structure), payload(payloads_way) {}

    constexpr Parameter operator[](Count elements) const {
        Parameter array = *this;
        array.count = elements;
        return array;
    }
    constexpr Parameter operator[](u32 elements) const { return (*this)[Count{Count::Source::Fixed, elements}]; }

    constexpr bool is_pointer() const { return direction != Direction::None; }
};

// The notation of call_table.inc.
namespace notation {

using enum ArgumentKind;
using enum Structure;

template <Structure element>
constexpr Parameter In{Direction::In, element};
template <Structure element>
constexpr Parameter Out{Direction::Out, element};
template <Structure element>
constexpr Parameter InOut{Direction::InOut, element};
template <Structure element>
constexpr Parameter Filled{Direction::Filled, element};

constexpr Count Next{Count::Source::NextArgument};
constexpr Count Previous{Count::Source::PreviousArgument};
constexpr Count AtNext{Count::Source::AtNextArgument};
template <u32 index>
constexpr Count Argument{Count::Source::Argument, index};
template <u32 index>
constexpr Count BitsIn{Count::Source::BitsInArgument, index};

constexpr Parameter Strings = In<StringPointer>[Count{Count::Source::Terminator}];
constexpr Parameter Environment = Strings;
constexpr Parameter InVector = In<Iovec>[Next];
constexpr Parameter RemoteVector = Parameter(Direction::In, Iovec, Direction::None)[Next];
constexpr Parameter OutVector = Parameter(Direction::In, Iovec, Direction::Out)[Next];
constexpr Parameter OutMessage{Direction::InOut, Message, Direction::Out};
constexpr Parameter OutMessages = Parameter(Direction::InOut, CountedMessage, Direction::Out)[Next];
constexpr Parameter OutAttribute{Direction::In, AttributeValue, Direction::Out};
constexpr Parameter DescriptorSet = InOut<BitWord>[BitsIn<0>];

}  // namespace notation

}  // namespace transom::os

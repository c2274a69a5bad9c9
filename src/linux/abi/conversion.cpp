#include "linux/abi/conversion.h"

#include <poll.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <utility>

#include "linux/abi/structure_description.h"
#include "support/bit_set.h"
#include "support/bits.h"

namespace transom::os {
namespace {

using enum Structure;

#define FIELD(of, name) std::integral_constant<size_t, field_index(of, name)>::value

constexpr std::array<u8, 2> event{4, 6};

// Where the words of a 32-bit siginfo's union are in the 64-bit one, which depends on what has sent the signal.
std::span<const u8> places_of_words(int signal, int code) {
    static constexpr std::array<u8, 1> fault{4};
    static constexpr std::array<u8, 3> sender{4, 5, 6}, call{4, 6, 7};
    static constexpr std::array<u8, 5> child{4, 5, 6, 8, 10};
    if (code == SI_SIGIO) return event;
    if (code <= SI_USER || code >= SI_KERNEL) return sender;
    switch (signal) {
        case SIGILL:
        case SIGFPE:
        case SIGSEGV:
        case SIGBUS:
        case SIGTRAP: return fault;
        case SIGCHLD: return child;
        case SIGSYS: return call;
        default: return event;
    }
}

// What the kernel says of a child or a descriptor has constants in it.
void convert_signal_info(const KernelAbi& from, const u8* source, const KernelAbi& to, u8* target) {
    using enum ArgumentKind;
    using Words = std::array<i32, sizeof(siginfo_t) / sizeof(i32)>;
    constexpr std::array header{Signal, Error, SignalCode};
    constexpr size_t band = 4, status = 6;
    const auto in_host_terms = [&](size_t field) {
        const u64 value = from.layout_of(Siginfo).fields[field].read(source);
        return static_cast<int>(convert_constants(header[field], value, from, host::kernel));
    };
    const int signal = in_host_terms(0), code = in_host_terms(2);
    const std::span<const u8> places = places_of_words(signal, code);
    auto wide = read_unaligned<Words>(source);
    if (from.is_narrow()) {
        const Words narrow = std::exchange(wide, {});
        for (size_t i = 0; i < places.size(); ++i) wide[places[i]] = narrow[header.size() + i];
    }
    if (signal == SIGCHLD && code > CLD_EXITED && code < SI_KERNEL) {
        wide[status] = static_cast<i32>(convert_constants(Signal, wide[status], from, to));
    } else if (places.data() == event.data() && from.has_own(PollEvents)) {
        wide[band] = events_in_terms_of(to, wide[band], ~u32{0}, from);
    }
    Words made = to.is_narrow() ? Words{} : wide;
    for (size_t i = 0; to.is_narrow() && i < places.size(); ++i) made[header.size() + i] = wide[places[i]];
    write_unaligned(target, made);
    for (size_t i = 0; i < header.size(); ++i) {
        to.layout_of(Siginfo).fields[i].write(target, convert_constants(header[i], in_host_terms(i), host::kernel, to));
    }
}

// A signal that has ended the child is in the lowest bits, and one that has stopped it in the second byte.
u32 convert_wait_status(u32 status, const KernelAbi& from, const KernelAbi& to) {
    constexpr u32 signal_bits = 0x7f;
    const unsigned shift = (status & signal_bits) == signal_bits ? 8 : 0;
    const u32 signal = convert_constants(ArgumentKind::Signal, status >> shift & signal_bits, from, to);
    return (status & ~(signal_bits << shift)) | signal << shift;
}

void convert_inner_constants(Structure structure, const KernelAbi& from, const KernelAbi& to, u8* target) {
    using enum ArgumentKind;
    const std::span<const Field> fields = to.layout_of(structure).fields;
    const auto exchange = [&](const Field& field, ArgumentKind kind) {
        field.write(target, convert_constants(kind, field.read(target), from, to));
    };
    switch (structure) {
        case SignalNumber: return exchange(fields[0], Signal);
        case ModemLines: return exchange(fields[0], ModemFlags);
        case SignalMask: return fields[0].write(target, convert_signal_set(fields[0].read(target), from, to));
        case WaitStatus: return fields[0].write(target, convert_wait_status(fields[0].read(target), from, to));
        case QueueAttributes: return exchange(fields[FIELD(QueueAttributes, "mq_flags")], OpenFlags);
        case Termio:
        case Termios:
        case Termios2: return exchange(fields[FIELD(Termios, "c_lflag")], LocalModes);
        case Sigevent:
            // For a thread, the kernel takes a socket there.
            if (fields[FIELD(Sigevent, "how")].read(target) == SIGEV_THREAD) return;
            return exchange(fields[FIELD(Sigevent, "signal")], Signal);
        default: return;
    }
}

u64 greatest_in(const Field& field) { return ~u64{0} >> (64 - 8 * field.size + field.is_signed); }

// Counts memory in pages if bytes would not fit.
struct sysinfo with_larger_unit(struct sysinfo info) {
    if ((info.totalram | info.totalswap) >> 32 == 0) return info;
    const u32 factor = 4096 / info.mem_unit;
    for (auto* amount : {&info.totalram, &info.freeram, &info.sharedram, &info.bufferram, &info.totalswap,
                         &info.freeswap, &info.totalhigh, &info.freehigh}) {
        *amount /= factor;
    }
    info.mem_unit *= factor;
    return info;
}

i64 make_fit(Structure structure, const Layout& from, const u8* source, const Layout& to, u8* target) {
    const auto value = [&](size_t field) { return from.fields[field].read(source); };
    const auto fits = [&](size_t field) { return value(field) <= greatest_in(to.fields[field]); };
    const auto shorten_id = [&](size_t field) {
        if (to.fields[field].size == 2) to.fields[field].write(target, as_short_id(value(field)));
    };
    switch (structure) {
        case UserId: shorten_id(0); return 0;
        case Rlimit:
            for (const size_t field : {0, 1}) {
                if (!fits(field)) to.fields[field].write(target, greatest_in(to.fields[field]));
            }
            return 0;
        case Sysinfo: {
            const struct sysinfo scaled = with_larger_unit(read_unaligned<struct sysinfo>(source));
            convert_structure(from, reinterpret_cast<const u8*>(&scaled), to, target);
            return 0;
        }
        case Stat: {
            constexpr size_t short_inode_offset = 12;  // stat64 has the number twice.
            if (to.fields[FIELD(Stat, "st_ino")].size == 8)
                write_unaligned<u32>(target + short_inode_offset, value(FIELD(Stat, "st_ino")));
            shorten_id(FIELD(Stat, "st_uid"));
            shorten_id(FIELD(Stat, "st_gid"));
            return fits(FIELD(Stat, "st_ino")) && fits(FIELD(Stat, "st_nlink")) && fits(FIELD(Stat, "st_size"))
                       ? 0
                       : -EOVERFLOW;
        }
        case Statfs:
            return to.fields[FIELD(Statfs, "f_blocks")].size == 8 || value(FIELD(Statfs, "f_blocks")) >> 32 == 0
                       ? 0
                       : -EOVERFLOW;
        case Flock: {
            constexpr size_t length = FIELD(Flock, "l_len");
            if (static_cast<i64>(value(length)) > 0 && !fits(length))
                to.fields[length].write(target, greatest_in(to.fields[length]));
            return static_cast<i64>(value(FIELD(Flock, "l_start"))) < 0 || fits(FIELD(Flock, "l_start")) ? 0
                                                                                                         : -EOVERFLOW;
        }
        default: return 0;
    }
}

#undef FIELD

}  // namespace

i64 convert(Structure structure, const KernelAbi& from, const u8* source, const KernelAbi& to, u8* target) {
    const Layout given = from.layout_of(structure), wanted = to.layout_of(structure);
    if (structure == Siginfo) {
        convert_signal_info(from, source, to, target);
        return 0;
    }
    convert_structure(given, source, wanted, target);
    convert_inner_constants(structure, from, to, target);
    if (to.is_narrow()) return make_fit(structure, given, source, wanted, target);
    if (structure == Rlimit && from.is_narrow()) {
        for (const Field& field : wanted.fields) {
            if (field.read(target) == ~u32{0}) field.write(target, ~u64{0});
        }
    }
    return 0;
}

u16 events_in_terms_of(const KernelAbi& asker, u32 events, u32 asked, const KernelAbi& kernel) {
    u16 found = 0;
    for (const unsigned bit : BitSet<u32>((asked | POLLERR | POLLHUP | POLLNVAL) & 0xffff)) {
        const u32 own = convert_constants(ArgumentKind::PollEvents, 1U << bit, asker, kernel);
        if (events & own) found |= 1U << bit;
    }
    return found;
}

}  // namespace transom::os

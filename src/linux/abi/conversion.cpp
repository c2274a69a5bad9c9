#include "linux/abi/conversion.h"

#include <sys/sysinfo.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "linux/abi/structure_description.h"
#include "support/bits.h"

namespace transom::os {
namespace {

using enum Structure;

// Where the words of a 32-bit siginfo's union are in the 64-bit one, which depends on what has sent the signal.
std::span<const u8> places_of_words(int signal, int code) {
    static constexpr std::array<u8, 1> fault{4};
    static constexpr std::array<u8, 2> event{4, 6};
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

void convert_signal_info(const u8* source, u8* target, bool narrows) {
    using Words = std::array<i32, sizeof(siginfo_t) / sizeof(i32)>;
    const auto given = read_unaligned<Words>(source);
    Words made{given[0], given[1], given[2]};
    for (size_t narrow = 3; const u8 wide : places_of_words(given[0], given[2])) {
        made[narrows ? narrow : wide] = given[narrows ? wide : narrow];
        ++narrow;
    }
    write_unaligned(target, made);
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
#define FIELD(of, name) std::integral_constant<size_t, field_index(of, name)>::value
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
#undef FIELD
}

}  // namespace

i64 convert(Structure structure, const KernelAbi& from, const u8* source, const KernelAbi& to, u8* target) {
    const Layout given = from.layout_of(structure), wanted = to.layout_of(structure);
    if (structure == Siginfo && from.word_size != to.word_size) {
        convert_signal_info(source, target, to.is_narrow());
        return 0;
    }
    convert_structure(given, source, wanted, target);
    if (to.is_narrow()) return make_fit(structure, given, source, wanted, target);
    if (structure == Rlimit && from.is_narrow()) {
        for (const Field& field : wanted.fields) {
            if (field.read(target) == ~u32{0}) field.write(target, ~u64{0});
        }
    }
    return 0;
}

}  // namespace transom::os

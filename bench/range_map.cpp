// Replays traces of range map operations against the range map, std::map and absl::btree_map.
// Usage: range_map_bench [TRACE...], with files from --trace-ranges. With none, it makes up two.
#include "memory/range_map.h"

#include <absl/container/btree_map.h>
#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <map>
#include <random>

namespace {

using transom::u64;
using transom::memory::RangeMap;

struct Operation {
    enum Kind { Find, Set, Gap } kind = Find;
    std::array<u64, 3> operands{};
};

struct Trace {
    std::string name;
    std::vector<Operation> setup;  // Not timed.
    std::vector<Operation> operations;
};

// The same interface over an ordered map from start to end and value. It caches the last hit too.
template <template <typename...> typename Map>
class OrderedRanges {
public:
    RangeMap::Range find(u64 address) {
        if (address - last_hit_.start < last_hit_.end - last_hit_.start) return last_hit_;
        const auto next = map_.upper_bound(address);
        last_hit_ = {0, next == map_.end() ? RangeMap::no_end : next->first};
        if (next == map_.begin()) return last_hit_;
        const auto& [start, entry] = *std::prev(next);
        last_hit_.start = entry.end;
        if (address < entry.end) last_hit_ = {start, entry.end, entry.value};
        return last_hit_;
    }

    void set(u64 start, u64 end, u64 value) {
        last_hit_ = {};
        auto next = map_.lower_bound(start);
        if (next != map_.begin() && std::prev(next)->second.end >= start) --next;
        while (next != map_.end() && next->first <= end) {
            const auto [old_start, old] = *next;
            if (old.value == value) {
                start = std::min(start, old_start);
                end = std::max(end, old.end);
            }
            if (old_start == end) break;
            if (old_start < start) {
                next++->second.end = start;
            } else {
                next = map_.erase(next);
            }
            if (old.end > end) next = map_.emplace_hint(next, end, old);
        }
        if (value != RangeMap::absent) map_.emplace_hint(next, start, Entry{end, value});
    }

    std::optional<u64> first_gap(u64 low, u64 high, u64 size) {
        auto next = map_.upper_bound(low);
        if (next != map_.begin()) low = std::max(low, std::prev(next)->second.end);
        for (; next != map_.end() && low < high && next->first - low < size; ++next) low = next->second.end;
        return low < high && high - low >= size ? std::optional(low) : std::nullopt;
    }

    size_t size() const { return map_.size(); }

private:
    struct Entry {
        u64 end;
        u64 value;
    };

    Map<u64, Entry> map_;
    RangeMap::Range last_hit_;
};

// Returns a digest of all the answers.
template <typename Ranges>
u64 replay(Ranges& ranges, const std::vector<Operation>& operations) {
    u64 digest = 0;
    for (const auto& [kind, operands] : operations) {
        if (kind == Operation::Find) {
            const RangeMap::Range range = ranges.find(operands[0]);
            digest = digest * 3 + (range.start ^ range.end ^ range.value);
        } else if (kind == Operation::Set) {
            ranges.set(operands[0], operands[1], operands[2]);
        } else {
            digest += ranges.first_gap(operands[0], operands[1], operands[2]).value_or(0);
        }
    }
    return digest;
}

size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

double cpu_nanoseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec);
}

// The best of several replays, each on a fresh map that has seen `setup`.
template <typename Ranges>
double nanoseconds_each(const std::vector<Operation>& setup, const std::vector<Operation>& operations, u64& digest) {
    double best = 1e9;
    for (int round = 0; round < 7; round++) {
        Ranges ranges;
        replay(ranges, setup);
        const double start = cpu_nanoseconds();
        digest += replay(ranges, operations);
        best = std::min(best, (cpu_nanoseconds() - start) / static_cast<double>(operations.size()));
    }
    return best;
}

template <typename Ranges>
u64 report(const Trace& trace, const char* container) {
    std::vector<Operation> everything = trace.setup;
    everything.insert(everything.end(), trace.operations.begin(), trace.operations.end());
    std::vector<Operation> lookups = trace.operations;
    std::erase_if(lookups, [](const Operation& operation) { return operation.kind != Operation::Find; });

    u64 digest = 0;
    const double mixed = nanoseconds_each<Ranges>(trace.setup, trace.operations, digest);
    const double lookup = nanoseconds_each<Ranges>(everything, lookups, digest);

    // Many copies, so that what malloc keeps cached does not count.
    std::vector<Ranges> copies(everything.size() < 500'000 ? 32 : 1);
    const size_t before = heap_bytes();
    for (Ranges& copy : copies) replay(copy, everything);
    const size_t ranges = copies[0].size();
    const size_t bytes = (heap_bytes() - before) / std::max<size_t>(ranges * copies.size(), 1);
    fmt::print("| {} | {} | {} | {:.1f} | {:.1f} | {} |\n", trace.name, ranges, container, mixed, lookup, bytes);
    return digest;
}

std::optional<Trace> read_trace(const std::string& path) {
    Trace trace{path.substr(path.rfind('/') + 1)};
    std::ifstream file(path);
    for (std::string word; file >> word;) {
        if (word != "find" && word != "set" && word != "gap") return std::nullopt;
        Operation operation{word == "find" ? Operation::Find : word == "set" ? Operation::Set : Operation::Gap};
        file >> std::hex >> operation.operands[0];
        if (operation.kind != Operation::Find) file >> operation.operands[1] >> operation.operands[2];
        if (!file) return std::nullopt;
        trace.operations.push_back(operation);
    }
    return trace.operations.empty() ? std::nullopt : std::optional(trace);
}

// Eight uniformly random lookups to each update, over ranges that were made in random order.
Trace synthetic_trace(u64 ranges) {
    constexpr u64 slot = 0x10000;
    std::mt19937_64 random(ranges);
    const auto set = [&](u64 index, u64 value) {
        return Operation{Operation::Set, {index * slot, index * slot + slot * 3 / 4, value}};
    };
    Trace trace{"synthetic"};
    for (u64 index = 0; index < ranges; index++) trace.setup.push_back(set(index, 1));
    std::shuffle(trace.setup.begin(), trace.setup.end(), random);
    for (int round = 0; round < 50'000; round++) {
        const u64 index = random() % ranges;
        for (const u64 value : {RangeMap::absent, 1 + random() % 7}) {
            trace.operations.push_back(set(index, value));
            for (int lookup = 0; lookup < 8; lookup++) {
                trace.operations.push_back({Operation::Find, {random() % (ranges * slot)}});
            }
        }
    }
    return trace;
}

}  // namespace

int main(int count, char** arguments) {
    std::vector<Trace> traces;
    for (int index = 1; index < count; index++) {
        std::optional<Trace> trace = read_trace(arguments[index]);
        if (!trace) {
            fmt::print(stderr, "{}: not a readable trace from --trace-ranges\n", arguments[index]);
            return 1;
        }
        traces.push_back(std::move(*trace));
    }
    if (traces.empty()) traces = {synthetic_trace(8'000), synthetic_trace(80'000)};

    fmt::print("| Trace | Ranges | Container | ns per operation | ns per lookup | Bytes per range |\n");
    fmt::print("|---|---:|---|---:|---:|---:|\n");
    for (const Trace& trace : traces) {
        const u64 digest = report<RangeMap>(trace, "range map");
        if (report<OrderedRanges<std::map>>(trace, "std::map") != digest ||
            report<OrderedRanges<absl::btree_map>>(trace, "absl::btree_map") != digest) {
            fmt::print(stderr, "{}: the containers gave different answers\n", trace.name);
            return 1;
        }
    }
}

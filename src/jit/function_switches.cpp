// The members of Function that choose among many blocks. Both end in a dispatch, which jumps through a table.
//
// A switch's cases are cut into clusters of close values. Comparisons search for the cluster by halves, and one of
// several cases then has a table.
#include "jit/recorder.h"
#include "support/bits.h"

namespace transom::jit {
namespace {

// So a table takes at most 64 bytes for each case.
constexpr u64 widest_gap = 8;
// Fewer are found as quickly by comparing.
constexpr size_t fewest_in_table = 4;

using Case = Function::Case;
using Cluster = std::span<const Case>;

u64 distance(const Case& from, const Case& to) { return static_cast<u64>(to.value) - static_cast<u64>(from.value); }

std::vector<Cluster> find_clusters(std::span<const Case> sorted) {
    std::vector<Cluster> clusters;
    while (!sorted.empty()) {
        size_t count = 1;
        while (count < sorted.size() && distance(sorted[count - 1], sorted[count]) <= widest_gap) ++count;
        if (count < fewest_in_table) count = 1;
        clusters.push_back(sorted.first(count));
        sorted = sorted.subspan(count);
    }
    return clusters;
}

struct Search {
    Function& f;
    Recorder& recorder;
    Value value;
    Block otherwise;
    Heat heat;

    void among(std::span<const Cluster> clusters) {
        if (clusters.size() == 1) return within(clusters[0]);
        const size_t half = clusters.size() / 2;
        const Block lower = f.block(heat), upper = f.block(heat);
        f.branch(f.compare(Condition::Less, value, clusters[half].front().value), lower, upper);
        f.start(lower);
        among(clusters.first(half));
        f.start(upper);
        among(clusters.subspan(half));
    }

    void within(Cluster cases) {
        const Case& first = cases.front();
        if (cases.size() == 1)
            return f.branch(f.compare(Condition::Equal, value, first.value), first.target, otherwise);
        std::vector<BlockId> table(distance(first, cases.back()) + 1, recorder.id_of(otherwise));
        for (const Case& each : cases) table[distance(first, each)] = recorder.id_of(each.target);
        const Value index = first.value == 0 ? value : f.sub(value, first.value);
        const Block in_range = f.block(heat);
        f.branch(f.compare(Condition::Below, index, table.size()), in_range, otherwise);
        f.start(in_range);
        recorder.end_with_dispatch(index, std::move(table));
    }
};

}  // namespace

void Function::switch_on(Value value, const std::vector<Case>& cases, Block otherwise) {
    Recorder recorder(*this, __func__);
    const unsigned width = bits_in(ir_type(recorder.integer_type(value)));
    recorder.require_open_block();
    recorder.id_of(otherwise);
    if (cases.empty()) return jump(otherwise);

    std::vector<Case> sorted = cases;
    for (Case& each : sorted) {
        recorder.id_of(each.target);
        each.value = sign_extend(body_->locals[recorder.local(each.value, type(value))].bits, width);
    }
    std::ranges::sort(sorted, {}, &Case::value);
    if (const auto twin = std::ranges::adjacent_find(sorted, {}, &Case::value); twin != sorted.end()) {
        body_->fail(fmt::format("switch_on: two cases have the value {}", twin->value));
    }
    const Heat heat = body_->blocks[body_->current].is_cold ? Heat::Cold : Heat::Hot;
    Search{*this, recorder, value, otherwise, heat}.among(find_clusters(sorted));
}

u32 Function::label(Block block) {
    return body_->labels.emplace(index_of(block, __func__), body_->labels.size()).first->second;
}

void Function::jump_indirect(Value label, const std::vector<Block>& targets) {
    Recorder recorder(*this, __func__);
    recorder.require(!targets.empty(), "it has no targets");
    std::vector<BlockId> table;
    for (const Block target : targets) {
        const BlockId id = recorder.id_of(target);
        const size_t number = this->label(target);
        // The labels of other blocks never come here, so any target may fill their places.
        table.resize(std::max(table.size(), number + 1), id);
        table[number] = id;
    }
    recorder.end_with_dispatch(label, std::move(table));
}

}  // namespace transom::jit

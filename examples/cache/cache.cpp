// Simulates a data cache of 32 KiB for each thread, and lists the functions that miss it most.
#include <transom/tool.h>

#include <algorithm>
#include <array>
#include <map>

using namespace transom::tool;

namespace {

constexpr uint64_t line_size = 64, way_count = 8, set_count = 64;
constexpr unsigned size_bits = 12;

class Cache {
public:
    bool hits(uint64_t line) {
        // A set keeps its lines in the order of their last use.
        std::array<uint64_t, way_count>& set = sets_[line % set_count];
        auto* const way = std::find(set.begin(), set.end() - 1, line);
        const bool is_there = std::exchange(*way, line) == line;
        std::rotate(set.begin(), way, way + 1);
        return is_there;
    }

private:
    std::array<std::array<uint64_t, way_count>, set_count> sets_{};
};

class Simulator : public Tool {
public:
    // Appending is far cheaper than a call for each access, and the simulation then runs in batches.
    void on_block(Block& block) override {
        for (Instruction& instruction : block.instructions) {
            for (size_t i = 0; i < instruction.accesses.size(); ++i) {
                instruction.append(instruction.address << size_bits | instruction.accesses[i].size);
                instruction.append(access_address(i));
            }
        }
    }

    void on_buffer(Thread& thread, std::span<const uint64_t> words) override {
        Cache& cache = caches_[thread.id];
        for (size_t i = 0; i < words.size(); i += 2) {
            const uint64_t pc = words[i] >> size_bits, size = words[i] % (1 << size_bits), address = words[i + 1];
            if (address == 0) continue;  // The access did not take place.
            bool hits = true;
            for (uint64_t line = address / line_size; line <= (address + size - 1) / line_size; ++line) {
                hits &= cache.hits(line);
            }
            ++accesses_;
            if (!hits) ++misses_[pc];
        }
    }

    void on_thread_exit(Context& context) override { caches_.erase(context.id); }

    void on_fork(Context& /*context*/) override {
        accesses_ = 0;
        misses_.clear();
    }

    void on_exit() override {
        std::map<std::string, uint64_t> by_function;
        for (const auto& [pc, count] : misses_) by_function[function_name(pc)] += count;
        std::multimap<uint64_t, std::string, std::greater<>> ranked;
        for (const auto& [name, count] : by_function) ranked.emplace(count, name);
        std::string text = std::to_string(accesses_) + " accesses\n";
        for (unsigned left = 10; const auto& [count, name] : ranked) {
            if (left-- == 0) break;
            text += std::to_string(count) + " misses in " + name + "\n";
        }
        write(text);
    }

private:
    std::map<int, Cache> caches_;
    uint64_t accesses_ = 0;
    std::map<uint64_t, uint64_t> misses_;  // By instruction.
};

}  // namespace

std::unique_ptr<Tool> transom::tool::make_tool(std::string_view /*options*/) { return std::make_unique<Simulator>(); }

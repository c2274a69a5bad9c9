// Records memory accesses: all of them, or those of some functions or modules, or a stretch of those.
#include "tools/memtrace.h"

#include <algorithm>
#include <charconv>

#include "support/durable.h"
#include "tools/built_in.h"

namespace transom::tools {
namespace {

using namespace tool;

constexpr std::string_view magic = "transom memtrace 1\n";
// In the buffer an access is two words: its PC above its size and kind, and its address.
constexpr unsigned shape_bits = 12;

void put(std::string& bytes, uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
}

uint64_t zigzag(uint64_t distance) { return distance << 1 ^ -(distance >> 63); }
uint64_t unzigzag(uint64_t number) { return number >> 1 ^ -(number & 1); }

uint64_t number_in(std::string_view option, std::string_view text) {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end()) {
        fail("--tool: memtrace's " + std::string(option) + " takes a number, not '" + std::string(text) + "'");
    }
    return number;
}

// A C++ function may be named without its parameters.
bool has_name(const Symbol& symbol, const std::string& name) {
    const std::string demangled = symbol.demangled_name();
    return symbol.name == name || demangled == name || demangled.starts_with(name + "(");
}

class MemoryTrace final : public Tool {
public:
    explicit MemoryTrace(const Options& options) {
        for (const std::string_view option : options) {
            const std::string_view name = option.substr(0, option.find('=')), value = option.substr(name.size() + 1);
            if (name == "function") functions_.emplace_back(value);
            if (name == "module") modules_.emplace_back(value);
            if (name == "skip") skipped_ = number_in(name, value);
            if (name == "count") wanted_ = number_in(name, value);
        }
    }

    std::string default_output() const override { return "transom.memtrace"; }

    void on_module(const Module& module) override {
        for (const std::string& name : functions_) {
            if (const std::optional<Symbol> symbol = module.find_symbol(name)) aliases_.add(symbol->address);
        }
    }

    void on_unload(const Module& module) override {
        aliases_.for_each([&](uint64_t address) {
            if (address >= module.start && address < module.end) aliases_.remove(address);
        });
    }

    void on_thread_start(Context& /*context*/) override {
        if (!std::exchange(has_started_, true)) write(magic);
    }

    void on_block(Block& block) override {
        if (!is_chosen(block)) return;
        for (Instruction& instruction : block.instructions) {
            for (size_t i = 0; const Access& access : instruction.accesses) {
                instruction.append(instruction.address << shape_bits | access.size << 2 | (access.writes ? 2 : 0) |
                                   (access.reads ? 1 : 0));
                instruction.append(access_address(i++));
            }
        }
    }

    void on_buffer(Thread& thread, std::span<const uint64_t> words) override {
        std::string accesses;
        uint64_t count = 0;
        for (uint64_t i = 0, pc = 0, address = 0; i < words.size(); i += 2) {
            if (words[i + 1] == 0) continue;
            const uint64_t number = seen_++;
            if (number < skipped_ || number - skipped_ >= wanted_) continue;
            put(accesses, zigzag((words[i] >> shape_bits) - pc));
            put(accesses, words[i] % (1 << shape_bits));
            put(accesses, zigzag(words[i + 1] - address));
            pc = words[i] >> shape_bits;
            address = words[i + 1];
            ++count;
        }
        if (seen_ >= skipped_ && seen_ - skipped_ >= wanted_) set_instrumenting(false);
        if (count == 0) return;
        std::string chunk;
        put(chunk, thread.id);
        put(chunk, count);
        write(chunk + accesses);
    }

    void on_fork(Context& /*context*/) override {
        write(magic);
        seen_ = 0;
        set_instrumenting(true);
    }

private:
    bool is_chosen(const Block& block) const {
        if (functions_.empty() && modules_.empty()) return true;
        if (!block.module) return false;
        const auto is_module = [&](const std::string& name) {
            return ("/" + block.module->path).ends_with("/" + name);
        };
        if (std::ranges::any_of(modules_, is_module)) return true;
        const std::optional<Symbol> symbol = block.module->symbol_at(block.address);
        return symbol &&
               (aliases_.contains(symbol->address) ||
                std::ranges::any_of(functions_, [&](const std::string& name) { return has_name(*symbol, name); }));
    }

    bool has_started_ = false;
    std::vector<std::string> functions_;
    Roster<uint64_t> aliases_;  // Their addresses, since symbol_at gives only one of a function's names.
    std::vector<std::string> modules_;
    uint64_t skipped_ = 0;
    uint64_t wanted_ = UINT64_MAX;
    uint64_t seen_ = 0;
};

}  // namespace

std::unique_ptr<Tool> make_memtrace(const Options& options) { return std::make_unique<MemoryTrace>(options); }

bool print_memtrace(std::span<const uint8_t> trace, const std::function<void(std::string_view)>& print) {
    constexpr size_t batch_size = 1 << 16;
    constexpr const char* kinds[] = {" - ", " read ", " write ", " update "};
    if (trace.size() < magic.size() || !std::ranges::equal(trace.first(magic.size()), magic)) return false;
    size_t position = magic.size();
    bool is_whole = true;
    const auto take = [&] {
        uint64_t number = 0;
        for (unsigned shift = 0; shift < 64 && position < trace.size(); shift += 7) {
            number |= uint64_t{trace[position] & 0x7fU} << shift;
            if (trace[position++] < 0x80) return number;
        }
        is_whole = false;
        return number;
    };
    std::string text;
    while (is_whole && position < trace.size()) {
        const std::string thread = std::to_string(take()) + " ";
        for (uint64_t left = take(), pc = 0, address = 0; left > 0; --left) {
            pc += unzigzag(take());
            const uint64_t shape = take();
            address += unzigzag(take());
            if (!is_whole) break;
            text += thread + hex(pc) + kinds[shape & 3] + std::to_string(shape >> 2) + " " + hex(address) + "\n";
            if (text.size() > batch_size) {
                print(text);
                text.clear();
            }
        }
    }
    print(text);
    return is_whole;
}

}  // namespace transom::tools

// The guest's stack is a mapping that grows down, so the host's kernel extends it, up to whatever RLIMIT_STACK is then.
#include "linux/loader/initial_stack.h"

#include <sys/auxv.h>

#include "support/bits.h"
#include "support/guest_random.h"
#include "support/output.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr u64 mapped_in_advance = u64{128} << 10;
constexpr u64 size_without_growth = u64{8} << 20;
constexpr u64 guard_size = u64{1} << 20;

u64 size_of(const std::vector<std::string_view>& strings) {
    u64 size = 0;
    for (const std::string_view text : strings) size += text.size() + 1;
    return size;
}

// The translator has no stack protector, so its own random bytes are as good as unused.
std::array<u64, 2> random_words() {
    if (is_guest_random_seeded()) return {guest_random(), guest_random()};
    return read_unaligned<std::array<u64, 2>>(reinterpret_cast<const void*>(getauxval(AT_RANDOM)));
}

// Gives the top of the stack.
i64 map_stack(memory::AddressSpace& memory, u64 size, int protection, const memory::Limits& limits) {
    constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_GROWSDOWN | MAP_STACK;
    const memory::AddressPlan& plan = memory.plan();
    if (!plan.stacks_grow) size += guard_size + size_without_growth;
    const i64 bottom = memory.mmap({plan.stack_top - std::min(size, plan.stack_top), size, protection, flags}, limits);
    if (is_error(bottom)) return bottom;
    if (!plan.stacks_grow) memory.mprotect(bottom, guard_size, PROT_NONE, limits);
    return bottom + size;
}

// Fills fresh, zeroed memory from the top down.
class StackWriter {
public:
    explicit StackWriter(u64 top) : position_(top) {}

    u64 push(const void* data, u64 size, u64 alignment = 1) {
        position_ = align_down(position_ - size, alignment);
        if (size != 0) std::memcpy(reinterpret_cast<void*>(position_), data, size);
        return position_;
    }

    u64 push_string(std::string_view text) {
        position_--;
        return push(text.data(), text.size());
    }

    Extent push_strings(const std::vector<std::string_view>& strings) {
        const u64 end = position_;
        for (size_t index = strings.size(); index-- > 0;) push_string(strings[index]);
        return {position_, end};
    }

private:
    u64 position_;
};

void append_pointers(std::vector<u64>& words, u64 address, const std::vector<std::string_view>& strings) {
    for (const std::string_view text : strings) {
        words.push_back(address);
        address += text.size() + 1;
    }
    words.push_back(0);
}

}  // namespace

LoadError build_initial_stack(memory::AddressSpace& memory, const Invocation& invocation, bool executable,
                              Program& program) {
    const u64 pointers = invocation.arguments.size() + invocation.environment.size() + 2 * program.auxiliary.size();
    const u64 contents = size_of(invocation.arguments) + size_of(invocation.environment) + invocation.name.size() +
                         invocation.platform.size() + pointers * sizeof(u64);
    const u64 size = align_up(contents, memory::guest_page_size) + mapped_in_advance;
    const i64 top = map_stack(memory, size, PROT_READ | PROT_WRITE | (executable ? PROT_EXEC : 0), invocation.limits);
    if (is_error(top)) return {ENOMEM, "cannot map its stack: " + std::string(error_text(-top))};

    StackWriter stack(top - sizeof(u64));
    const u64 name = stack.push_string(invocation.name);
    program.environment = stack.push_strings(invocation.environment);
    program.arguments = stack.push_strings(invocation.arguments);
    if (!invocation.platform.empty())
        program.auxiliary.push_back({AT_PLATFORM, stack.push_string(invocation.platform)});
    const std::array<u64, 2> random = random_words();
    program.auxiliary.push_back({AT_RANDOM, stack.push(&random, sizeof random)});
    program.auxiliary.push_back({AT_EXECFN, name});
    program.auxiliary.push_back({AT_NULL, 0});

    std::vector<u64> words{invocation.arguments.size()};
    append_pointers(words, program.arguments.start, invocation.arguments);
    append_pointers(words, program.environment.start, invocation.environment);
    const std::string table = pack_words(words, program.word_size) + program.auxiliary_bytes();
    program.stack_pointer = stack.push(table.data(), table.size(), 16);
    return {};
}

}  // namespace transom::os

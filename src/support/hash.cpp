#include "support/hash.h"

#define XXH_INLINE_ALL
#include <sys/random.h>
#include <xxhash.h>

#include "support/system/system_call.h"

namespace transom {

u64 hash_bytes(std::span<const u8> bytes, u64 seed) { return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed); }

u64 hash_numbers(std::initializer_list<u64> numbers) {
    return XXH3_64bits(numbers.begin(), numbers.size() * sizeof(u64));
}

u64 random_number() {
    u64 number = 0;
    system_call(SYS_getrandom, &number, sizeof number, GRND_NONBLOCK);
    return number;
}

}  // namespace transom

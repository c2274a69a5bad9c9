#include "support/guest_random.h"

#include <atomic>
#include <optional>

#include "support/hash.h"
#include "support/system/system_call.h"

namespace transom {
namespace {

constinit std::optional<u64> chosen_seed;
constinit std::atomic<u64> numbers_given = 0;

}  // namespace

void seed_guest_random(u64 seed) { chosen_seed = seed; }
bool is_guest_random_seeded() { return chosen_seed.has_value(); }

u64 guest_random() {
    if (chosen_seed) return hash_numbers({*chosen_seed, numbers_given++});
    u64 number = 0;
    system_call(SYS_getrandom, &number, sizeof number, 0);
    return number;
}

}  // namespace transom

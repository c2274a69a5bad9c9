#include "guest/x86/x87/x87_host.h"

#include "guest/x86/saved_state.h"
#include "guest/x86/x87/x87_words.h"
#include "support/check.h"

namespace transom::guest::x86::x87 {
namespace {

using Image = std::array<u8, largest_x87_image>;

#if defined(__x86_64__)
void load_host(const Image& image) { asm volatile("frstor %0" : : "m"(image)); }
void save_host(Image& image) { asm volatile("fnsave %0" : "=m"(image)); }
#else
void load_host(const Image&) { internal_error("this host has no x87"); }
void save_host(Image&) { internal_error("this host has no x87"); }
#endif

}  // namespace

void lend_to_host(X87State& unit) {
    Image image;
    save_x87_image(unit, image);
    load_host(image);
    unit.place = ~unit.control & status::exceptions ? X87Place::HostWatched : X87Place::Host;
}

void take_from_host(X87State& unit) {
    Image image;
    save_host(image);
    // The host's pointers to the last instruction are to translated code.
    X87State found{};
    restore_x87_image(found, image);
    unit.registers = found.registers;
    unit.words = found.words;
    unit.place = X87Place::State;
}

}  // namespace transom::guest::x86::x87

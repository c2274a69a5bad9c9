// The files that the guest may have open for writing. A write to one shows in its private mappings too, so code there
// can change with no store and no mapping call.
#pragma once

#include <sys/stat.h>

#include <bitset>

#include "support/types.h"

namespace transom::memory {

// A hash of device and inode, never 0.
inline u64 identity_of(const struct stat& status) {
    return (status.st_dev * 0x9e3779b97f4a7c15 + status.st_ino) * 2 + 1;
}

class WritableFiles {
public:
    void note(u64 file) {
        filter_.set(place_of(file));
        if (file == known_closed_) known_closed_ = 0;
    }
    // Quick, and wrong only in saying yes. Descriptors that the process inherited count too.
    bool may_have_been_opened(u64 file);
    // The same for shared mappings.
    void note_shared(u64 file) { shared_filter_.set(place_of(file)); }
    bool may_have_been_shared(u64 file) const { return shared_filter_.test(place_of(file)); }
    // Looks at every descriptor, unless it has just done so for this file.
    bool is_open(u64 file);

private:
    static constexpr size_t filter_size = 1 << 12;
    static size_t place_of(u64 file) { return (file >> 1) % filter_size; }

    std::bitset<filter_size> filter_;
    std::bitset<filter_size> shared_filter_;
    u64 known_closed_ = 0;  // A program that writes code to a file may then map it in many pieces.
    bool knows_inherited_ = false;
};

}  // namespace transom::memory

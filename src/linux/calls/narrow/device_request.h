// An ioctl whose structure has longs or pointers. It is described in the notation of structures.inc, widened into a
// copy, and narrowed again after the call. What its pointers lead to is the same in both widths.
#pragma once

#include <string_view>
#include <vector>

#include "linux/abi/structure_description.h"
#include "linux/calls/narrow/narrow_calls.h"

namespace transom::os {

struct DeviceStructure {
    std::string_view narrow;
    std::string_view wide = narrow;  // With the same names.

    // A request's number has the size of its structure in it.
    bool is_named_by(u32 request) const;
};

class DeviceRequest {
public:
    DeviceRequest(const NarrowCall& call, const DeviceStructure& structure);

    // The copy's fields, which must exist.
    u64 get(std::string_view name, size_t index = 0) const;
    void set(std::string_view name, u64 value);

    // The third is the other two.
    i64 make();
    i64 write_back();
    i64 carry_out();

private:
    struct Placed {
        size_t size = 0;
        std::vector<std::pair<std::string_view, Field>> fields;

        Placed(std::string_view description, size_t word_size);
        const Field& operator[](std::string_view name) const;
    };
    friend DeviceStructure;

    static void copy_fields(const Placed& from, const std::vector<u8>& source, const Placed& to,
                            std::vector<u8>& target);

    const NarrowCall& call_;
    const Placed narrow_, wide_;
    std::vector<u8> given_, copy_;
    i64 refusal_ = 0;
};

// For requests that a table leads to. Those with a structure are converted, and the others passed on.
struct DeviceRow {
    u16 first;  // Type and number.
    u16 last;
    DeviceStructure structure{};
};

// By the first row that fits; ENOTTY if none does.
i64 control_by_rows(const NarrowCall& call, std::span<const DeviceRow> rows);

}  // namespace transom::os

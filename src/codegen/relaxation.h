// For hosts whose jumps have a short reach. Each jump starts in its shortest form; those that turn out too short are
// lengthened, and the function is compiled again. Every pass must emit the same jumps in the same order.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "codegen/emitter.h"

namespace transom::codegen {

class Relaxation {
public:
    template <typename Pass>
    void repeat_until_all_fit(Pass pass) {
        forms_.clear();
        do {
            sites_.clear();
            pass();
        } while (std::exchange(was_lengthened_, false));
    }

    // Notes the jump that starts here, and tells its form: 0 is the shortest.
    unsigned add(Site site) {
        sites_.push_back(site);
        return sites_.size() <= forms_.size() ? forms_[sites_.size() - 1] : 0;
    }

    // These take any offset within the jump.
    unsigned form_of(Site site) const { return number_of(site) < forms_.size() ? forms_[number_of(site)] : 0; }
    void lengthen(Site site) {
        forms_.resize(std::max(forms_.size(), sites_.size()));
        ++forms_[number_of(site)];
        was_lengthened_ = true;
    }

private:
    size_t number_of(Site site) const { return std::ranges::upper_bound(sites_, site) - sites_.begin() - 1; }

    std::vector<Site> sites_;
    std::vector<u8> forms_;
    bool was_lengthened_ = false;
};

}  // namespace transom::codegen

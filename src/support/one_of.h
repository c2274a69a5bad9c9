#pragma once

namespace transom {

template <typename Value, typename... Choices>
constexpr bool is_one_of(Value value, Choices... choices) {
    return ((value == choices) || ...);
}

}  // namespace transom

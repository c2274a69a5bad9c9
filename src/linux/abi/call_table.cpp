#include "linux/abi/call_table.h"

#include <string_view>

namespace transom::os {
namespace notation {
namespace {

constexpr CallInfo summarised(CallInfo info) {
    for (const Parameter& parameter : info.parameters) {
        const bool may_be_anything = parameter.kind == Varies;
        info.kinds |= may_be_anything ? ~KindSet{0} : set_of(parameter.kind);
        info.structures |= may_be_anything ? ~StructureSet{0} : set_of(parameter.element);
    }
    info.is_for_vdso = std::string_view(info.name.data()).starts_with("vdso_");
    return info;
}

constexpr std::array<CallInfo, call_count> rows{
    CallInfo{{"unknown"}, {Flags, Flags, Flags, Flags, Flags, Flags}},
#define SYSCALL(name, handler, ...) summarised({{#name}, {__VA_ARGS__}}),
#include "linux/abi/call_table.inc"
#undef SYSCALL
};

}  // namespace
}  // namespace notation

constinit const std::array<CallInfo, call_count> call_table = notation::rows;

}  // namespace transom::os

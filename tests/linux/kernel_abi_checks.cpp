// Prints a C file that compiles only if this host's description agrees with its kernel's headers.
#include <fmt/core.h>

#include "linux/abi/structure_description.h"
#include "linux/host/host.h"

namespace transom::os {
namespace {

constexpr std::string_view headers = R"(
#include <stddef.h>
#include <asm/signal.h>
#include <asm/siginfo.h>
#include <asm/stat.h>
#include <asm/statfs.h>
#include <asm/termios.h>
#include <asm/unistd.h>
#include <linux/aio_abi.h>
#include <linux/capability.h>
#include <linux/eventpoll.h>
#include <linux/futex.h>
#include <linux/mman.h>
#include <linux/mqueue.h>
#include <linux/msg.h>
#include <linux/poll.h>
#include <linux/resource.h>
#include <linux/sem.h>
#include <linux/shm.h>
#include <linux/stat.h>
#include <linux/sysinfo.h>
#include <linux/times.h>
#include <linux/timex.h>
#include <linux/uio.h>
#include <linux/utime.h>
#include <linux/utsname.h>
)";

void expect(const std::string& expression, u64 value) {
    fmt::print("_Static_assert({0} == {1}, \"{0} is not {1}\");\n", expression, value);
}

// The headers may be older than the table.
void check_number(CallId id) {
    fmt::print("#ifdef __NR_{}\n", call_info(id).name.data());
    expect(fmt::format("__NR_{}", call_info(id).name.data()), host::kernel.number_of(id));
    fmt::print("#endif\n");
}

void check_structure(Structure structure, std::string_view type) {
    if (type.empty()) return;
    const Layout layout = host::kernel.layout_of(structure);
    fmt::print("#if {}\n", type.starts_with("struct cachestat") ? "defined __NR_cachestat" : "1");
    expect(fmt::format("sizeof({})", type), layout.size);
    for_each_described_field(description_of(structure), [&](const DescribedField& described) {
        if (described.is_padding() || described.name == "value") return;
        const Field& field = layout.fields[field_index(structure, described.name)];
        if (field.size == 0) return;
        expect(fmt::format("offsetof({}, {})", type, described.name), field.offset);
        expect(fmt::format("sizeof((({}*)0)->{})", type, described.name), u64{field.size} * field.count);
    });
    fmt::print("#endif\n");
}

void check_open_flag(const std::string& name, u32 generic) {
    expect(name, convert_constants(ArgumentKind::OpenFlags, generic, riscv64_kernel, host::kernel));
}

}  // namespace
}  // namespace transom::os

int main() {
    using namespace transom::os;
    fmt::print("{}", headers);
    expect("sizeof(long)", sizeof(long));
    for (size_t id = 0; id < call_count; ++id) check_number(CallId(id));
#define STRUCTURE(name, type, fields) check_structure(Structure::name, type);
#include "linux/abi/structures.inc"
#undef STRUCTURE
    check_open_flag("O_DIRECT", 040000);
    check_open_flag("O_LARGEFILE", 0100000);
    check_open_flag("O_NOFOLLOW", 0400000);
    check_open_flag("O_TMPFILE", 020200000);
    check_open_flag("(O_RDWR | O_CREAT | O_NONBLOCK | O_CLOEXEC)", 02004102);
}

// Prints a C file that compiles only if this host's description agrees with its kernel's headers.
// With --convert, it reads lines of a kind and a generic value instead, and prints the host's values.
#include <elf.h>
#include <fmt/core.h>

#include <iostream>
#include <map>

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
    // The translator may get `stat` in the C library's form, where that has wider fields.
    if (type.empty() || (structure == Structure::Stat && host::kernel.elf_machine == EM_MIPS)) return;
    const Layout layout = host::kernel.layout_of(structure);
    fmt::print("#if {}\n", type.starts_with("struct cachestat") ? "defined __NR_cachestat" : "1");
    expect(fmt::format("sizeof({})", type), layout.size);
    for_each_described_field(description_of(structure), [&](const DescribedField& described) {
        if (described.is_padding() || described.name == "value") return;
        const Field& field = layout.fields[field_index(structure, described.name)];
        if (field.size == 0) return;
        expect(fmt::format("offsetof({}, {})", type, described.name), field.offset);
        const u64 count = described.name.ends_with(']') ? 1 : field.count;  // A run that starts at this element.
        expect(fmt::format("sizeof((({}*)0)->{})", type, described.name), field.size * count);
    });
    fmt::print("#endif\n");
}

int convert_lines() {
#define KIND(name) {#name, ArgumentKind::name}
    const std::map<std::string, ArgumentKind> kinds{
        KIND(Error),       KIND(Signal),     KIND(SignalCode), KIND(ActionFlags), KIND(MaskChange),  KIND(OpenFlags),
        KIND(FileCommand), KIND(Protection), KIND(MapFlags),   KIND(Resource),    KIND(SocketLevel), KIND(SocketOption),
        KIND(SocketType),  KIND(PollEvents), KIND(LocalModes), KIND(ModemFlags),  KIND(IoRequest)};
#undef KIND
    std::string kind;
    for (u64 value = 0; std::cin >> kind >> value;) {
        fmt::print("{}\n", convert_constants(kinds.at(kind), value, x86_64_kernel, host::kernel));
    }
    return 0;
}

}  // namespace
}  // namespace transom::os

int main(int count, char**) {
    using namespace transom::os;
    if (count > 1) return convert_lines();
    fmt::print("{}", headers);
    expect("sizeof(long)", sizeof(long));
    for (size_t id = 0; id < call_count; ++id) check_number(CallId(id));
#define STRUCTURE(name, type, fields) check_structure(Structure::name, type);
#include "linux/abi/structures.inc"
#undef STRUCTURE
}

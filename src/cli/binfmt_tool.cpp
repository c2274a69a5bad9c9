// The kernel tries the newest rule first. So QEMU's rules are taken over by adding Transom's after them, and given back
// by removing those again. Tools such as mmdebstrap look for a rule with QEMU's name, so Transom has one under that
// name too, unless QEMU does.
#include "cli/binfmt_tool.h"

#include <elf.h>
#include <fmt/core.h>
#include <sys/mount.h>
#include <unistd.h>

#include <algorithm>

#include "cli/failure.h"
#include "cli/value.h"
#include "linux/abi/guest_abi.h"
#include "linux/files/proc_text.h"
#include "linux/host/host.h"
#include "support/output.h"
#include "support/system/file.h"

namespace transom::cli {
namespace {

constexpr std::string_view help =
    "Usage: transom-binfmt install [--credentials] [--wait] | remove | status | write FOLDER PATH\n"
    "Has the kernel start foreign programs through Transom, in place of QEMU.\n\n"
    "  install                   register Transom for every foreign guest\n"
    "    --credentials           let set-user-ID guests, such as sudo, gain their privileges\n"
    "    --wait                  then keep running, which keeps binfmt_misc mounted\n"
    "  remove                    undo that; any rules of QEMU's apply again\n"
    "  status                    print what runs each guest; fails unless that is Transom\n"
    "  write FOLDER PATH         write the rules for a Transom at PATH, as files for binfmt.d\n\n"
    "With systemd, install and remove also hold after a reboot.\n";

constexpr const char* registry = "/proc/sys/fs/binfmt_misc";

u8 elf_class_of(const os::Abi& abi) { return abi.traits.kernel.is_narrow() ? ELFCLASS32 : ELFCLASS64; }

// One registered rule, as the kernel prints it.
class Entry {
public:
    explicit Entry(const std::string& name) : text_("\n" + File::open(registry + ("/" + name)).read_all()) {}

    bool exists() const { return !interpreter().empty(); }
    std::string_view interpreter() const { return field("interpreter "); }
    std::string_view flags() const { return field("flags: "); }
    bool is_transom() const { return interpreter().ends_with("/transom") || interpreter() == own_path(); }

    bool applies_to(const os::Abi& abi) const {
        const Elf64_Ehdr program{
            .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, elf_class_of(abi), ELFDATA2LSB, EV_CURRENT},
            .e_type = ET_DYN,
            .e_machine = abi.traits.kernel.elf_machine};
        const std::string_view magic = field("magic "), mask = field("mask ");
        const u64 offset = os::leading_number(field("offset "));
        if (!text_.starts_with("\nenabled") || magic.empty() || offset + magic.size() / 2 > sizeof program)
            return false;
        for (size_t i = 0; i < magic.size(); i += 2) {
            const u64 difference =
                os::leading_number(magic.substr(i, 2), 16) ^ static_cast<u8>(bytes_of(program)[offset + i / 2]);
            if (difference & (mask.empty() ? 0xff : os::leading_number(mask.substr(i, 2), 16))) return false;
        }
        return true;
    }

    static std::string own_path() { return read_link("/proc/self/exe"); }

private:
    std::string_view field(const std::string& label) const {
        const size_t start = text_.find("\n" + label);
        if (start == std::string::npos) return {};
        std::string_view rest = std::string_view(text_).substr(start + 1 + label.size());
        return os::take_until(rest, '\n');
    }

    std::string text_;
};

struct Rule {
    std::string name;
    std::string file;  // In binfmt.d. That with QEMU's name sorts first, so QEMU's own rule replaces it.
    std::string text;
};

// A rule for the host's own programs would catch the translator too, and then nothing could start.
std::vector<const os::Abi*> foreign_guests() {
    std::vector<const os::Abi*> abis = os::all_abis();
    std::erase_if(abis, [](const os::Abi* abi) {
        return os::can_run(os::host::kernel.elf_machine, abi->traits.kernel.elf_machine);
    });
    return abis;
}

// For little-endian ELF files of any operating system's ABI, with a fixed address or not.
std::string rule_text(std::string_view name, const os::Abi& abi, std::string_view interpreter, std::string_view flags) {
    const u16 machine = abi.traits.kernel.elf_machine;
    const std::string magic =
        fmt::format(R"(\x7fELF\x{:02x}\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00)", elf_class_of(abi));
    constexpr std::string_view mask =
        R"(\xff\xff\xff\xff\xff\xff\xff\x00\x00\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff)";
    return fmt::format(":{}:M::{}\\x{:02x}\\x{:02x}:{}:{}:{}\n", name, magic, machine & 0xff, machine >> 8, mask,
                       interpreter, flags);
}

std::vector<Rule> all_rules(const std::string& path, bool with_credentials) {
    if (!path.starts_with('/') || path.find_first_of(":\n") != std::string::npos)
        fail(ExitCode::Failed, "a rule cannot name the path " + quoted(path));
    std::vector<Rule> rules;
    for (const os::Abi* abi : foreign_guests()) {
        const std::string guest(abi->traits.machine), alias(abi->traits.qemu_name);
        for (const auto& [name, file] : {std::pair("qemu-" + alias, "00-transom-as-qemu-" + alias),
                                         std::pair("transom-" + guest, "transom-" + guest)}) {
            const std::string_view flags = with_credentials ? "OPFC" : "OPF";
            rules.push_back({name, file + ".conf", rule_text(name, *abi, path, flags)});
        }
    }
    return rules;
}

[[noreturn]] void cannot(const std::string& action) {
    const bool lacks_rights = errno == EACCES || errno == EPERM;
    fail(ExitCode::Failed, fmt::format("cannot {}: {}{}", action, error_text(errno),
                                       lacks_rights ? "; run it as root, or in a privileged container" : ""));
}

void write_file(const std::string& path, std::string_view text, int flags = 0) {
    const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0644);
    if (file < 0 || write(file, text.data(), text.size()) != std::ssize(text)) cannot("write " + path);
    close(file);
}

bool is_mounted() { return access((registry + std::string("/register")).c_str(), F_OK) == 0; }

void mount_registry() {
    if (!is_mounted() && mount("binfmt_misc", registry, "binfmt_misc", 0, nullptr) != 0) cannot("mount binfmt_misc");
}

// Gives false if the name is somebody else's.
bool unregister(const Rule& rule) {
    const Entry entry(rule.name);
    if (!entry.exists()) return true;
    if (!entry.is_transom() && !rule.name.starts_with("transom-")) return false;
    write_file(registry + ("/" + rule.name), "-1");
    return true;
}

// A file in /etc overrides the one of that name that was installed with Transom, and an empty one turns that off.
void keep_for_next_boot(const Rule& rule, std::string_view text) {
    const bool has_all_users = File::open("/proc/self/uid_map").read_all().ends_with(" 4294967295\n");
    if (access("/run/systemd/system", F_OK) != 0 || !has_all_users) return;
    std::string installed = File::open("/usr/local/lib/binfmt.d/" + rule.file).read_all();
    if (installed.empty()) installed = File::open("/usr/lib/binfmt.d/" + rule.file).read_all();
    const std::string path = "/etc/binfmt.d/" + rule.file;
    unlink(path.c_str());
    if (text == installed) return;
    mkdir("/etc/binfmt.d", 0755);
    write_file(path, text, O_CREAT);
}

// Gives whether Transom runs them all.
bool print_status() {
    const bool is_enabled = File::open(registry + std::string("/status")).read_all() == "enabled\n";
    // The kernel lists the newest first.
    std::vector<std::string> names = is_enabled ? names_in(File::open(registry)) : std::vector<std::string>{};
    std::erase(names, "register");
    bool runs_all = true;
    for (const os::Abi* abi : foreign_guests()) {
        const auto name = std::ranges::find_if(names, [&](const auto& each) { return Entry(each).applies_to(*abi); });
        std::string status = is_enabled     ? "no rule"
                             : is_mounted() ? "binfmt_misc is disabled"
                                            : "binfmt_misc is not mounted";
        if (name != names.end()) {
            const Entry entry(*name);
            status = fmt::format("{} (rule {}, flags {})", escaped(entry.interpreter()), escaped(*name), entry.flags());
        }
        runs_all &= name != names.end() && Entry(*name).is_transom();
        write_all(standard_output, fmt::format("{}: {}\n", abi->traits.machine, status));
    }
    return runs_all;
}

}  // namespace

void run_binfmt_tool(std::span<char*> words) {
    std::vector<std::string_view> rest(words.begin() + 1, words.end());
    if (std::ranges::count(rest, "--help") + std::ranges::count(rest, "-h") != 0) print_and_exit(help);
    if (rest.empty()) fail(ExitCode::BadUsage, "no command given; see transom-binfmt --help");
    if (rest[0] == "write" && rest.size() == 3) {
        for (const Rule& rule : all_rules(std::string(rest[2]), false)) {
            write_file(fmt::format("{}/{}", rest[1], rule.file), rule.text, O_CREAT | O_TRUNC);
        }
        _exit(0);
    }
    const bool installs = std::ranges::count(rest, "install") != 0;
    const bool with_credentials = installs && std::erase(rest, "--credentials") != 0;
    const bool waits = installs && std::erase(rest, "--wait") != 0;
    const std::string_view command = rest[0];
    if (rest.size() > 1 || !(installs || command == "remove" || command == "status"))
        fail(ExitCode::BadUsage, "unexpected word " + quoted(rest.back()) + "; see transom-binfmt --help");
    if (command == "status") _exit(print_status() ? 0 : 1);

    mount_registry();
    for (const Rule& rule : all_rules(Entry::own_path(), with_credentials)) {
        if (unregister(rule) && installs) write_file(registry + std::string("/register"), rule.text);
        keep_for_next_boot(rule, installs ? rule.text : "");
    }
    const bool runs_all = print_status();
    if (installs && !runs_all) fail(ExitCode::Failed, "the rules are registered, but the kernel does not apply them");
    if (!waits) _exit(0);

    // The first process of a container dies of no signal that it has not asked for.
    sigset_t ending;
    sigemptyset(&ending);
    for (const int signal : {SIGINT, SIGTERM}) sigaddset(&ending, signal);
    sigprocmask(SIG_BLOCK, &ending, nullptr);
    while (sigwaitinfo(&ending, nullptr) < 0) continue;
    _exit(0);
}

}  // namespace transom::cli

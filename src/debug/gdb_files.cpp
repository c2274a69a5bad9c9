#include "debug/gdb_files.h"

#include <fmt/core.h>

#include <cerrno>

#include "debug/gdb_connection.h"
#include "linux/files/proc_self.h"
#include "linux/files/proc_text.h"
#include "support/bits.h"
#include "support/system/system_call.h"

namespace transom::debug {
namespace {

// The protocol's error numbers are Linux's, as far as they go.
std::string result(i64 value) { return value < 0 ? fmt::format("F-1,{:x}", -value) : fmt::format("F{:x}", value); }

std::string with_data(std::string_view data) { return result(std::ssize(data)) + ";" + std::string(data); }

// Of the protocol's 64 big-endian bytes, gdb needs the mode and the size.
std::string status_of(const File& file) {
    constexpr size_t mode_offset = 8, size_offset = 28;
    struct statx status{};
    system_call(SYS_statx, file.descriptor(), "", AT_EMPTY_PATH, STATX_MODE | STATX_SIZE, &status);
    std::string bytes(64, '\0');
    write_unaligned(&bytes[mode_offset], __builtin_bswap32(status.stx_mode));
    write_unaligned(&bytes[size_offset], __builtin_bswap64(status.stx_size));
    return bytes;
}

}  // namespace

std::string GdbFiles::answer(std::string_view request) {
    const std::string_view operation = os::take_until(request, ':');
    if (operation == "setfs") return result(0);
    if (operation == "open") return open(request);
    if (operation == "readlink") return read_link(request);
    if (operation != "close" && operation != "fstat" && operation != "pread") return "";
    const auto file = files_.find(take_number(request).value_or(~u64{0}));
    if (file == files_.end()) return result(-EBADF);
    if (operation == "fstat") return with_data(status_of(file->second));
    if (operation == "close") {
        files_.erase(file);
        return result(0);
    }
    std::string data(std::min(take_number(request).value_or(0), GdbConnection::max_packet_size), '\0');
    const i64 size =
        system_call(SYS_pread64, file->second.descriptor(), data.data(), data.size(), take_number(request).value_or(0));
    return size < 0 ? result(size) : with_data(std::string_view(data).substr(0, size));
}

std::string GdbFiles::read_link(std::string_view arguments) const {
    const std::string path = from_hex(arguments).value_or("");
    const bool is_program = os::identify_proc_file(AT_FDCWD, path) == os::ProcFile::Exe;
    const std::string target = is_program ? os::program_name(process_.program) : transom::read_link(path);
    return target.empty() ? result(-EINVAL) : with_data(target);
}

// The process's files in /proc describe the guest.
File GdbFiles::open_as_guest(const std::string& path) const {
    const os::ProcFile kind = os::identify_proc_file(AT_FDCWD, path);
    File file = File::open(process_.paths.resolve(path), O_RDONLY | O_NONBLOCK | O_NOCTTY);
    if (!file || kind == os::ProcFile::None || is_link(kind)) return file;
    const os::ProcSubject subject{process_.memory, process_.program, process_.abi, process_.settings.kernel_release};
    os::ViewOrigin unused;
    return File(substitute_proc_file(kind, file.release(), O_RDONLY, subject, unused));
}

std::string GdbFiles::open(std::string_view arguments) {
    const std::optional<std::string> path = from_hex(os::take_until(arguments, ','));
    if (!path) return result(-EINVAL);
    if (take_number(arguments) != 0) return result(-EACCES);
    File file = open_as_guest(*path);
    const int descriptor = file.descriptor();
    if (file) files_.emplace(descriptor, std::move(file));
    return result(descriptor);
}

}  // namespace transom::debug

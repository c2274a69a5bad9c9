#include "linux/report/crash_report.h"

#include <fmt/core.h>

#include "linux/abi/instruction_bytes.h"
#include "linux/loader/symbols.h"
#include "linux/report/strace.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/report.h"

namespace transom::os {
namespace {

// Such as ": c5 fc 58 c0 (vaddps ymm0, ymm0, ymm0) needs AVX, which the emulated processor lacks".
std::string describe_illegal(const guest::Guest& guest, u64 pc) {
    const InstructionBytes code(pc);
    const guest::IllegalInstruction instruction = guest.describe_illegal(pc, code.bytes());
    if (instruction.length == 0) return {};
    std::string text = ":";
    for (const u8 byte : code.bytes().first(instruction.length)) text += fmt::format(" {:02x}", byte);
    text += fmt::format(" ({})", instruction.text.empty() ? "not a known instruction" : instruction.text);
    if (instruction.extension.empty()) return text;
    return fmt::format("{} needs {}, which the emulated processor lacks", text, instruction.extension);
}

}  // namespace

void report_crash(Task& task, const Fault& fault) {
    const u64 pc = task.abi.pc(task.state());
    std::string line = fmt::format("transom: {} at guest PC {:#x}", signal_name(fault.signal), pc);
    const std::string place = describe_address(task.process.memory.address_in_file_mapping(pc));
    if (!place.empty()) line += " (" + place + ")";
    if (fault.signal == SIGSEGV || fault.signal == SIGBUS) line += fmt::format(", address {:#x}", fault.address);
    if (fault.signal == SIGILL) line += describe_illegal(task.abi.guest(), pc);
    report(line + "\n");
}

}  // namespace transom::os

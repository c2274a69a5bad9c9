// The guest program of the differential test: `runner CODE [plain] < snapshots > snapshots`. It uses no C library, so
// the code under test may do as it likes with every register. With `plain`, its signal handler does not ask for
// SA_SIGINFO.
#include <asm/prctl.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include <csignal>
#include <initializer_list>

#include "snapshot.h"

using namespace transom;
using namespace transom::differential;

extern "C" {
void run_snapshot();
void leave_code();
void leave_after_signal();
void return_from_handler();
[[noreturn]] void run(const u64* initial_stack);
}

asm(R"(
    .set floats, 0x10000800
    .set registers, floats + 832
    .set flags, registers + 128
    .set pc, flags + 8
    .lcomm own_stack, 8

    .macro each_register action
    .set slot, registers
    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
    \action %\name
    .set slot, slot + 8
    .endr
    .endm
    .macro load_register name
    mov slot, \name
    .endm
    .macro store_register name
    mov \name, slot
    .endm

    .text
    .globl _start
_start:
    mov %rsp, %rdi
    call run

run_snapshot:
    .irp name, rbx, rbp, r12, r13, r14, r15
    push %\name
    .endr
    mov %rsp, own_stack
    mov $7, %eax
    xor %edx, %edx
    xrstor64 floats
    pushq flags
    popfq
    each_register load_register
    jmp *pc

leave_code:
    each_register store_register
    mov own_stack, %rsp
    pushfq
    popq flags
    mov $7, %eax
    xor %edx, %edx
    xsave64 floats
leave_after_signal:
    mov own_stack, %rsp
    cld
    .irp name, r15, r14, r13, r12, rbp, rbx
    pop %\name
    .endr
    ret

return_from_handler:
    mov $15, %eax
    syscall
)");
static_assert(snapshot_address == 0x1000'0800 && offsetof(Snapshot, pc) == 832 + 128 + 8 && SYS_rt_sigreturn == 15);

namespace {

// Ends the program if the call fails.
i64 call(long number, auto a, auto b, u64 c = 0, u64 d = 0, u64 e = 0) {
    register u64 r10 asm("r10") = d;
    register u64 r8 asm("r8") = e;
    register u64 r9 asm("r9") = 0;
    i64 result = number;
    asm volatile("syscall"
                 : "+a"(result)
                 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                 : "rcx", "r11", "memory");
    if (result < 0) asm volatile("syscall" : : "a"(SYS_exit_group), "D"(1));
    return result;
}

void record_signal(int number, siginfo_t* info, ucontext_t* context) {
    auto& snapshot = *reinterpret_cast<Snapshot*>(snapshot_address);
    greg_t* saved = context->uc_mcontext.gregs;
    static constexpr int order[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    for (unsigned i = 0; i < 16; ++i) snapshot.registers[i] = saved[order[i]];
    snapshot.floats = *reinterpret_cast<const FloatImage*>(context->uc_mcontext.fpregs);
    snapshot.flags = saved[REG_EFL];
    snapshot.pc = saved[REG_RIP];
    snapshot.signal = number;
    snapshot.signal_code = info->si_code;
    snapshot.trap_number = saved[REG_TRAPNO];
    snapshot.error_code = saved[REG_ERR];
    snapshot.fault_address = reinterpret_cast<u64>(info->si_addr);
    constexpr greg_t trap_flag = 0x100;
    saved[REG_EFL] &= ~trap_flag;
    saved[REG_RIP] = reinterpret_cast<greg_t>(leave_after_signal);
}

void catch_signals(u64 info_flag) {
    constexpr u64 has_restorer = 0x0400'0000;
    static u8 handler_stack[1 << 16];
    const stack_t stack{handler_stack, 0, sizeof handler_stack};
    call(SYS_sigaltstack, &stack, 0L);
    const u64 action[] = {reinterpret_cast<u64>(record_signal), info_flag | SA_ONSTACK | has_restorer,
                          reinterpret_cast<u64>(return_from_handler), 0};
    for (const long number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP}) call(SYS_rt_sigaction, number, action, 0, 8);
}

void map_memory(u64 code_path) {
    const i64 code = call(SYS_open, code_path, O_RDONLY);
    const i64 size = call(SYS_lseek, code, 0L, SEEK_END);
    call(SYS_mmap, code_address, size, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, code);
    call(SYS_mmap, writable_page, 3 * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS);
    // No byte has the bit that would turn on alignment checks if popf read it.
    for (u64 at = read_only_page; at < forbidden_page; at += 8)
        *reinterpret_cast<u64*>(at) = at * 0x9e37'79b9'7f4a'7c15 & ~0x0404'0404'0404'0404;
    *reinterpret_cast<u64*>(exit_pointer) = reinterpret_cast<u64>(leave_code);
    call(SYS_mprotect, read_only_page, page_size, PROT_READ);
    call(SYS_mprotect, forbidden_page, page_size, PROT_NONE);
}

}  // namespace

void run(const u64* initial_stack) {
    map_memory(initial_stack[2]);
    catch_signals(initial_stack[0] > 2 ? 0 : SA_SIGINFO);
    call(SYS_arch_prctl, ARCH_SET_FS, fs_base);
    call(SYS_arch_prctl, ARCH_SET_GS, gs_base);
    while (call(SYS_read, 0, snapshot_address, sizeof(Snapshot)) == sizeof(Snapshot)) {
        run_snapshot();
        call(SYS_write, 1, snapshot_address, sizeof(Snapshot));
    }
    call(SYS_exit_group, 0, 0);
    __builtin_unreachable();
}

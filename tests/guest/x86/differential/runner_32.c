/* runner.cpp for 32-bit code, with the layout of snapshot.h. It leaves alone what only 64-bit code can see.
 * With IS_SEGMENTED, the data and stack segments end where the inaccessible page begins. */
#include <asm/ldt.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { PAGE = 4096, WRITABLE = 0x10000000, READ_ONLY = WRITABLE + PAGE, FORBIDDEN = READ_ONLY + PAGE };
typedef unsigned long long u64;

struct snapshot {
    struct {
        char x87_and_xmm[288], more_xmm[128], header[160], ymm_high[128], more_ymm_high[128];
    } floats;
    struct {
        unsigned low, high;
    } registers[16];
    u64 flags, pc, signal, signal_code, trap_number, error_code, fault_address;
};
#define SNAPSHOT ((struct snapshot*)0x10000800)

void run_snapshot(void), leave_code(void), leave_after_signal(void);
void plain_handler(void), return_from_plain_handler(void), return_from_handler(void);

__asm__(
    ".set floats, 0x10000800\n .set registers, floats + 832\n .set flags, registers + 128\n .set pc, flags + 8\n"
    ".lcomm own_stack, 4\n .lcomm stack, 65536\n"
    ".macro each_register action\n .set slot, registers\n"
    ".irp name, eax, ecx, edx, ebx, esp, ebp, esi, edi\n \\action %\\name\n .set slot, slot + 8\n .endr\n .endm\n"
    ".macro load_register name\n mov slot, \\name\n .endm\n"
    ".macro store_register name\n mov \\name, slot\n .endm\n"
    ".text\n .globl _start\n"
    "_start: mov %esp, %eax\n mov $stack + 65520, %esp\n push %eax\n call run\n"
    "run_snapshot: pusha\n mov %esp, own_stack\n mov $7, %eax\n xor %edx, %edx\n xrstor floats\n"
    "pushl flags\n popf\n each_register load_register\n jmp *pc\n"
    "leave_code: each_register store_register\n mov own_stack, %esp\n pushf\n popl flags\n"
    "mov $7, %eax\n xor %edx, %edx\n xsave floats\n"
    "leave_after_signal: mov own_stack, %esp\n cld\n popa\n ret\n"
    "plain_handler: lea 8(%esp), %ecx\n push %ecx\n push %eax\n call record\n add $8, %esp\n ret\n"
    "return_from_plain_handler: pop %eax\n mov $119, %eax\n int $0x80\n"
    "return_from_handler: mov $173, %eax\n int $0x80\n");

/* Ends the program if the call fails. */
static long call(long number, long a, long b, long c, long d) {
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(a), "c"(b), "d"(c), "S"(d) : "memory");
    if (number < 0) __asm__ volatile("int $0x80" : : "a"(SYS_exit_group), "b"(1));
    return number;
}

static void map(long address, long size, long protection, long flags, long file) {
    const long arguments[] = {address, size, protection, flags | MAP_PRIVATE | MAP_FIXED, file, 0};
    call(SYS_mmap, (long)arguments, 0, 0, 0);
}

void record(int number, struct sigcontext* saved) {
    const __typeof__(SNAPSHOT->floats)* floats = (const void*)((char*)saved->fpstate + 112);
    for (int i = 0; i < 8; i++) SNAPSHOT->registers[i].low = (&saved->eax)[-i];
    __builtin_memcpy(SNAPSHOT->floats.x87_and_xmm, floats->x87_and_xmm, sizeof floats->x87_and_xmm);
    __builtin_memcpy(SNAPSHOT->floats.ymm_high, floats->ymm_high, sizeof floats->ymm_high);
    SNAPSHOT->flags = saved->eflags;
    SNAPSHOT->pc = saved->eip;
    SNAPSHOT->signal = number;
    SNAPSHOT->trap_number = saved->trapno;
    SNAPSHOT->error_code = saved->err;
    SNAPSHOT->fault_address = saved->cr2;
    saved->eflags &= ~0x100;
    saved->eip = (long)leave_after_signal;
}

static void handler(int number, siginfo_t* info, ucontext_t* context) {
    record(number, (struct sigcontext*)&context->uc_mcontext);
    SNAPSHOT->signal_code = info->si_code;
    SNAPSHOT->fault_address = (unsigned long)info->si_addr;
}

static void catch_signals(int is_plain) {
    enum { HAS_RESTORER = 0x04000000 };
    static char handler_stack[1 << 16];
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
    call(SYS_sigaltstack, (long)&(stack_t){handler_stack, 0, sizeof handler_stack}, 0, 0, 0);
    const long action[5] = {is_plain ? (long)plain_handler : (long)handler,
                            (is_plain ? 0 : SA_SIGINFO) | SA_ONSTACK | HAS_RESTORER,
                            (long)(is_plain ? return_from_plain_handler : return_from_handler)};
    for (int i = 0; i < 5; i++) call(SYS_rt_sigaction, numbers[i], (long)action, 0, 8);
}

static int make_segment(unsigned base, unsigned pages) {
    struct user_desc area = {-1, base, pages - 1, .seg_32bit = 1, .limit_in_pages = 1};
    call(SYS_set_thread_area, (long)&area, 0, 0, 0);
    return area.entry_number << 3 | 3;
}

void run(const long* initial_stack) {
    const long code = call(SYS_open, initial_stack[2], O_RDONLY, 0, 0);
    map(0x20000000, call(SYS_lseek, code, 0, 2, 0), PROT_READ | PROT_EXEC, 0, code);
    map(WRITABLE, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_ANONYMOUS, -1);
    for (unsigned at = READ_ONLY; at < FORBIDDEN; at += 4) *(unsigned*)at = at * 0x9e3779b9 & ~0x04040404;
    *(void**)(READ_ONLY + PAGE / 2) = leave_code;
    call(SYS_mprotect, READ_ONLY, PAGE, PROT_READ, 0);
    call(SYS_mprotect, FORBIDDEN, PAGE, PROT_NONE, 0);
    catch_signals(initial_stack[0] > 2);
    __asm__ volatile("mov %0, %%fs" : : "r"(make_segment(0x1040, 1 << 20)));
    __asm__ volatile("mov %0, %%gs" : : "r"(make_segment(0x230080, 1 << 20)));
#ifdef IS_SEGMENTED
    __asm__ volatile("mov %0, %%ds\n mov %0, %%es\n mov %0, %%ss" : : "r"(make_segment(0, FORBIDDEN / PAGE)) : "memory");
#endif
    while (call(SYS_read, 0, (long)SNAPSHOT, 2048, 0) == 2048) {
        run_snapshot();
        call(SYS_write, 1, (long)SNAPSHOT, 2048, 0);
    }
    call(SYS_exit_group, 0, 0, 0, 0);
}

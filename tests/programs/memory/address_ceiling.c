// However a program gets memory, it lies below the end of the address space that its architecture has, and a fault
// there has the right address. Usage: address_ceiling [CEILING]
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/shm.h>
#include <sys/syscall.h>

#include "check.h"
#include "generated_code.h"

#ifdef __aarch64__
static unsigned long ceiling = 1UL << 48;
#else
static unsigned long ceiling = 1UL << 47;
#endif
static sigjmp_buf back;
static siginfo_t seen;

#define EXPECT_BELOW(address)                                                           \
    do {                                                                                \
        const unsigned long address_ = (unsigned long)(address);                        \
        CHECK(address_ < ceiling, "line %d: %s is %#lx", __LINE__, #address, address_); \
    } while (0)

static void note_fault(int signal, siginfo_t* info, void* context) {
    seen = *info;
    siglongjmp(back, 1);
}

static void* own_stack(void* unused) { return __builtin_frame_address(0); }

static void check_what_the_kernel_places(void) {
    pthread_t thread;
    void* thread_stack;
    EXPECT(pthread_create(&thread, NULL, own_stack, NULL) == 0 && pthread_join(thread, &thread_stack) == 0);
    EXPECT_BELOW(thread_stack);
    EXPECT_BELOW(&thread);
    EXPECT_BELOW(sbrk(PAGE));
    EXPECT_BELOW(getauxval(AT_SYSINFO_EHDR));
    EXPECT_BELOW(mmap((void*)ceiling, PAGE, RW, ANONYMOUS, -1, 0));
    EXPECT_BELOW(mmap(NULL, PAGE, PROT_READ, MAP_SHARED, open((char*)getauxval(AT_EXECFN), O_RDONLY), 0));

    char* pair = map_anonymous(2 * PAGE, RW);
    EXPECT_BELOW(mremap(pair, PAGE, 1 << 20, MREMAP_MAYMOVE));
    EXPECT_BELOW(mremap(pair + PAGE, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL));

    const int segment = shmget(IPC_PRIVATE, PAGE, 0600);
    EXPECT_BELOW(shmat(segment, NULL, 0));
    shmctl(segment, IPC_RMID, NULL);
}

// The kernel maps the ring, and then it is the program's like any other mapping.
static void check_event_ring(void) {
    aio_context_t context = 0;
    unsigned char is_resident;
    char byte;
    struct io_event event;
    EXPECT_EQUAL(syscall(SYS_io_setup, 8, &context), 0);
    EXPECT_BELOW(context);
    EXPECT_EQUAL(mincore((void*)context, PAGE, &is_resident), 0);
    struct iocb request = {.aio_data = 42,
                           .aio_lio_opcode = IOCB_CMD_PREAD,
                           .aio_fildes = open((char*)getauxval(AT_EXECFN), O_RDONLY),
                           .aio_buf = (unsigned long)&byte,
                           .aio_nbytes = 1};
    EXPECT_EQUAL(syscall(SYS_io_submit, context, 1, &(struct iocb*){&request}), 1);
    EXPECT(syscall(SYS_io_getevents, context, 1, 1, &event, NULL) == 1 && event.data == 42 && byte == 0x7f);
    EXPECT_EQUAL(((volatile unsigned*)context)[3], 1);  // The ring's tail.
    EXPECT_EQUAL(syscall(SYS_io_destroy, context), 0);
    EXPECT_ERROR(mincore((void*)context, PAGE, &is_resident), ENOMEM);
}

static void check_fault_address(void) {
    char* volatile page = map_anonymous(PAGE, PROT_NONE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO}, NULL);
    if (!sigsetjmp(back, 1)) *(volatile char*)page = 1;
    EXPECT(seen.si_addr == page && seen.si_code == SEGV_ACCERR);
#ifdef __x86_64__
    enum { ARCH_SET_GS = 0x1001 };
    EXPECT_EQUAL(syscall(SYS_arch_prctl, ARCH_SET_GS, page), 0);
#endif
}

// Most of the address space can be had, in one piece or another, and is free again afterwards.
static void check_room(void) {
    static char* pieces[64];
    int count = 0;
    const unsigned long host_top = 1UL << 47;  // On x86-64 and RISC-V.
    const unsigned long size = (ceiling < host_top ? ceiling : host_top) / 64;
    while (count < 64 && (pieces[count] = map_anonymous(size, PROT_NONE)) != MAP_FAILED) {
        EXPECT_BELOW(pieces[count] + size - 1);
        count++;
    }
    CHECK(count >= 32, "there was room for %d sixty-fourths", count);
    while (count-- > 0) munmap(pieces[count], size);
    EXPECT(map_anonymous(4 * size, PROT_NONE) != MAP_FAILED);
}

int main(int count, char** words) {
    if (count > 1) {
        ceiling = strtoul(words[1], NULL, 0);
        EXPECT_ERROR(mmap((void*)ceiling, PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0), ENOMEM);
        EXPECT_ERROR(mmap((void*)(ceiling - PAGE), 2 * PAGE, RW, ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0), ENOMEM);
#ifdef __riscv
        long probe[2] = {7};  // The highest address.
        EXPECT(syscall(258, probe, 1, 0, NULL, 0) == 0 && probe[1] == (long)ceiling);
#endif
    }
    check_what_the_kernel_places();
    check_event_ring();
    check_fault_address();
    check_room();
    return verdict();
}

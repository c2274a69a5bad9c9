// The entries into the kernel that C++ cannot express; linux/host/host.h describes them.
#if defined(__x86_64__)

#include <asm/unistd.h>

#include "linux/host/entries.inc"

.macro load_arguments array
    mov (\array), %rdi
    mov 8(\array), %rsi
    mov 16(\array), %rdx
    mov 24(\array), %r10
    mov 32(\array), %r8
    mov 40(\array), %r9
.endm

    .text

// (attention, number, arguments, result if postponed)
function transom_windowed_call
    .cfi_startproc
    mov %rcx, -8(%rsp)
    mov %rdi, %r11
    mov %rsi, %rax
    mov %rdx, %rcx
    load_arguments %rcx
label transom_window_start
    cmpb $0, (%r11)
    jne transom_window_closed
    syscall
label transom_window_end
    ret
label transom_window_closed
    mov -8(%rsp), %rax
    ret
    .cfi_endproc

// (number, arguments, entry, argument)
function transom_clone_and_call
    push %rbx
    push %r12
    mov %rdx, %rbx
    mov %rcx, %r12
    mov %rdi, %rax
    mov %rsi, %rcx
    load_arguments %rcx
    syscall
    test %rax, %rax
    jz 1f
    pop %r12
    pop %rbx
    ret
1:  xor %ebp, %ebp
    mov %r12, %rdi
    call *%rbx
    ud2

// (flag, number, status)
function transom_leave_stack_and_exit
    movb $1, (%rdi)
    mov %rsi, %rax
    mov %edx, %edi
    syscall
    ud2

// Debuggers and unwinders recognise a signal frame by exactly these bytes.
function transom_signal_return
    mov $__NR_rt_sigreturn, %rax
    syscall

#endif

    .section .note.GNU-stack, "", %progbits

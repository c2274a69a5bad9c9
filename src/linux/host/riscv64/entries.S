// The entries into the kernel that C++ cannot express; linux/host/host.h describes them.
#if defined(__riscv)

#include "linux/host/entries.inc"

.macro load_arguments array
    ld a0, (\array)
    ld a1, 8(\array)
    ld a2, 16(\array)
    ld a3, 24(\array)
    ld a4, 32(\array)
    ld a5, 40(\array)
.endm

    .text

// (attention, number, arguments, result if postponed)
function transom_windowed_call
    .cfi_startproc
    mv t0, a0
    mv a7, a1
    mv t1, a2
    mv t2, a3
    load_arguments t1
label transom_window_start
    lbu t1, (t0)
    bnez t1, 1f
    ecall
label transom_window_end
    ret
label transom_window_closed
1:  mv a0, t2
    ret
    .cfi_endproc

// (number, arguments, entry, argument)
function transom_clone_and_call
    mv a7, a0
    mv t0, a1
    mv t1, a2
    mv t2, a3
    load_arguments t0
    ecall
    beqz a0, 1f
    ret
1:  li fp, 0
    mv a0, t2
    jalr t1
    unimp

// (flag, number, status)
function transom_leave_stack_and_exit
    li t0, 1
    fence rw, w
    sb t0, (a0)
    mv a7, a1
    mv a0, a2
    ecall
    unimp

#endif

    .section .note.GNU-stack, "", %progbits

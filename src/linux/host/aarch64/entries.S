// The entries into the kernel that C++ cannot express; linux/host/host.h describes them.
#if defined(__aarch64__)

#include "linux/host/entries.inc"

.macro load_arguments array
    ldp x0, x1, [\array]
    ldp x2, x3, [\array, 16]
    ldp x4, x5, [\array, 32]
.endm

    .text

// (attention, number, arguments, result if postponed)
function transom_windowed_call
    .cfi_startproc
    mov x9, x0
    mov x8, x1
    mov x10, x2
    mov x11, x3
    load_arguments x10
label transom_window_start
    ldrb w10, [x9]
    cbnz w10, transom_window_closed
    svc 0
label transom_window_end
    ret
label transom_window_closed
    mov x0, x11
    ret
    .cfi_endproc

// (number, arguments, entry, argument)
function transom_clone_and_call
    mov x8, x0
    mov x9, x1
    mov x10, x2
    mov x11, x3
    load_arguments x9
    svc 0
    cbz x0, 1f
    ret
1:  mov x29, 0
    mov x0, x11
    blr x10
    udf 0

// (flag, number, status)
function transom_leave_stack_and_exit
    mov w3, 1
    stlrb w3, [x0]
    mov x8, x1
    mov w0, w2
    svc 0
    udf 0

#endif

    .section .note.GNU-stack, "", %progbits

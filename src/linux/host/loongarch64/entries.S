// The entries into the kernel that C++ cannot express; linux/host/host.h describes them.
// The kernel may change every t register, so what must outlast a call is in an a register.
#if defined(__loongarch64)

#include "linux/host/entries.inc"

.macro load_arguments array
    ld.d $a0, \array, 0
    ld.d $a1, \array, 8
    ld.d $a2, \array, 16
    ld.d $a3, \array, 24
    ld.d $a4, \array, 32
    ld.d $a5, \array, 40
.endm

    .text

// (attention, number, arguments, result if postponed)
function transom_windowed_call
    .cfi_startproc
    move $t0, $a0
    move $a7, $a1
    move $t1, $a2
    move $a6, $a3
    load_arguments $t1
label transom_window_start
    ld.bu $t1, $t0, 0
    bnez $t1, 1f
    syscall 0
label transom_window_end
    ret
label transom_window_closed
1:  move $a0, $a6
    ret
    .cfi_endproc

// (number, arguments, entry, argument). Neither kind of clone has a sixth argument.
function transom_clone_and_call
    move $a7, $a0
    move $t0, $a1
    move $t1, $a2
    move $a6, $a3
    load_arguments $t0
    move $a5, $t1
    syscall 0
    beqz $a0, 1f
    ret
1:  move $fp, $zero
    move $a0, $a6
    jirl $ra, $a5, 0
    break 0

// (flag, number, status)
function transom_leave_stack_and_exit
    li.d $t0, 1
    dbar 0
    st.b $t0, $a0, 0
    move $a7, $a1
    move $a0, $a2
    syscall 0
    break 0

#endif

    .section .note.GNU-stack, "", %progbits

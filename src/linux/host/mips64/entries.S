// The entries into the kernel that C++ cannot express; linux/host/host.h describes them.
// The kernel sets $7 if $2 is an error number, and restores the other registers of arguments.
#if defined(__mips64)
#include <asm/unistd.h>

#include "linux/host/entries.inc"

.macro load_arguments array
    ld $4, 0(\array)
    ld $5, 8(\array)
    ld $6, 16(\array)
    ld $7, 24(\array)
    ld $8, 32(\array)
    ld $9, 40(\array)
.endm

.macro return_result
    dnegu $3, $2
    jr $31
    movn $2, $3, $7
.endm

    .text
    .set noreorder

// (attention, number, arguments, result if postponed)
function transom_windowed_call
    .cfi_startproc
.irp adapted, __NR_fstat, __NR_newfstatat, __NR_semctl, __NR_msgctl, __NR_shmctl
    xori $12, $5, \adapted
    beqz $12, .Ladapt
.endr
    move $2, $5
    move $12, $4
    move $13, $6
    daddiu $sp, -16
    .cfi_def_cfa_offset 16
    sd $7, 0($sp)  // A call that is to be restarted has lost the other registers.
    load_arguments $13
label transom_window_start
    lbu $13, 0($12)
    bnez $13, transom_window_closed
    nop
    syscall
label transom_window_end
    daddiu $sp, 16
    return_result
label transom_window_closed
    ld $2, 0($sp)
    jr $31
    daddiu $sp, 16
.Ladapt:
    .cfi_def_cfa_offset 0
    lui $12, %hi(%neg(%gp_rel(transom_windowed_call)))
    daddu $12, $25
    daddiu $12, %lo(%neg(%gp_rel(transom_windowed_call)))
    ld $25, %got_disp(transom_enter_kernel)($12)
    move $4, $5
    jr $25
    move $5, $6
    .cfi_endproc

// (number, arguments, entry, argument)
function transom_clone_and_call
    daddiu $sp, -16
    sd $16, 0($sp)
    sd $17, 8($sp)
    move $2, $4
    move $13, $5
    move $16, $6
    move $17, $7
    load_arguments $13
    syscall
    or $12, $2, $7
    beqz $12, 1f
    move $25, $16
    ld $16, 0($sp)
    ld $17, 8($sp)
    daddiu $sp, 16
    return_result
1:  move $fp, $0
    jalr $25
    move $4, $17
    break

// (flag, number, status)
function transom_leave_stack_and_exit
    li $12, 1
    sync
    sb $12, 0($4)
    move $2, $5
    move $4, $6
    syscall
    break
#endif

    .section .note.GNU-stack, "", %progbits

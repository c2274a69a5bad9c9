// The AArch64 routines behind guarded_access.cpp.
#if defined(__aarch64__)
    .text
    .p2align 4
    .globl transom_guarded_begin, transom_guarded_end, transom_guarded_recovery
    .globl transom_guarded_copy, transom_guarded_fill, transom_guarded_exchange_granule

.macro copy_by size, register
1:  cmp x2, \size
    b.lo 2f
    ldr \register, [x1], \size
    str \register, [x0], \size
    sub x2, x2, \size
    b 1b
2:
.endm

transom_guarded_begin:

// x0: to, x1: from, x2: size
transom_guarded_copy:
    copy_by 16, q0
    copy_by 8, d0
    copy_by 4, s0
    copy_by 2, h0
    copy_by 1, b0
    b .Lsucceed

// x0: to, x1: pattern, x2: size
transom_guarded_fill:
    cmp x2, 8
    b.lo 1f
    str x1, [x0], 8
    sub x2, x2, 8
    b transom_guarded_fill
1:  cbz x2, .Lsucceed
    strb w1, [x0], 1
    lsr x1, x1, 8
    sub x2, x2, 1
    b 1b

// x0: address, x1: &expected, x2: &desired
transom_guarded_exchange_granule:
    ldp x3, x4, [x1]
    ldp x5, x6, [x2]
1:  ldxp x7, x8, [x0]
    cmp x7, x3
    ccmp x8, x4, 0, eq
    csel x9, x5, x7, eq
    csel x10, x6, x8, eq
    stxp w11, x9, x10, [x0]
    cbnz w11, 1b
    stp x7, x8, [x1]

transom_guarded_end:

.Lsucceed:
    mov w0, 1
    ret

transom_guarded_recovery:
    mov w0, 0
    ret
#endif

    .section .note.GNU-stack, "", %progbits

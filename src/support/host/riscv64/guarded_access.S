// The RISC-V routines behind guarded_access.cpp.
#if defined(__riscv)
    .text
    .p2align 2
    .globl transom_guarded_begin, transom_guarded_end, transom_guarded_recovery
    .globl transom_guarded_copy, transom_guarded_fill, transom_guarded_exchange_granule, transom_guarded_exchange_pair

.macro copy_by size, load, store
    li t0, \size
1:  bltu a2, t0, 2f
    \load t1, (a1)
    \store t1, (a0)
    addi a0, a0, \size
    addi a1, a1, \size
    addi a2, a2, -\size
    j 1b
2:
.endm

transom_guarded_begin:

// a0: to, a1: from, a2: size
transom_guarded_copy:
    copy_by 8, ld, sd
    copy_by 4, lw, sw
    copy_by 2, lh, sh
    copy_by 1, lb, sb
    j .Lsucceed

// a0: to, a1: pattern, a2: size
transom_guarded_fill:
    li t0, 8
1:  bltu a2, t0, 2f
    sd a1, (a0)
    addi a0, a0, 8
    addi a2, a2, -8
    j 1b
2:  beqz a2, .Lsucceed
    sb a1, (a0)
    srli a1, a1, 8
    addi a0, a0, 1
    addi a2, a2, -1
    j 2b

// a0: address, a1: &expected, a2: &desired. Needs Zacas.
transom_guarded_exchange_pair:
    ld t1, (a1)
    ld t2, 8(a1)
    ld t3, (a2)
    ld t4, 8(a2)
    .insn r AMO, 4, 0x14, t1, a0, t3  // amocas.q t1, t3, (a0)
    sd t1, (a1)
    sd t2, 8(a1)
    j .Lsucceed

// a0: address, a1: &expected, a2: &desired. The processor promises progress only to a loop with no other access in it.
transom_guarded_exchange_granule:
    ld t0, (a1)
    ld t3, (a2)
1:  lr.d t1, (a0)
    mv t2, t3
    beq t1, t0, 2f
    mv t2, t1
2:  sc.d t2, t2, (a0)
    bnez t2, 1b
    sd t1, (a1)

transom_guarded_end:

.Lsucceed:
    li a0, 1
    ret

transom_guarded_recovery:
    li a0, 0
    ret
#endif

    .section .note.GNU-stack, "", %progbits

// The LoongArch routines behind guarded_access.cpp.
#if defined(__loongarch64)
    .text
    .p2align 4
    .globl transom_guarded_begin, transom_guarded_end, transom_guarded_recovery
    .globl transom_guarded_copy, transom_guarded_fill, transom_guarded_exchange_granule

.macro copy_by size, load, store
    li.d $t0, \size
1:  bltu $a2, $t0, 2f
    \load $t1, $a1, 0
    \store $t1, $a0, 0
    addi.d $a0, $a0, \size
    addi.d $a1, $a1, \size
    addi.d $a2, $a2, -\size
    b 1b
2:
.endm

transom_guarded_begin:

// a0: to, a1: from, a2: size
transom_guarded_copy:
    copy_by 8, ld.d, st.d
    copy_by 4, ld.w, st.w
    copy_by 2, ld.h, st.h
    copy_by 1, ld.b, st.b
    b .Lsucceed

// a0: to, a1: pattern, a2: size
transom_guarded_fill:
    li.d $t0, 8
1:  bltu $a2, $t0, 2f
    st.d $a1, $a0, 0
    addi.d $a0, $a0, 8
    addi.d $a2, $a2, -8
    b 1b
2:  beqz $a2, .Lsucceed
    st.b $a1, $a0, 0
    srli.d $a1, $a1, 8
    addi.d $a0, $a0, 1
    addi.d $a2, $a2, -1
    b 2b

// a0: address, a1: &expected, a2: &desired. The processor promises progress only to a loop with no other access in it.
transom_guarded_exchange_granule:
    ld.d $t0, $a1, 0
    ld.d $t3, $a2, 0
1:  ll.d $t1, $a0, 0
    move $t2, $t3
    beq $t1, $t0, 2f
    move $t2, $t1
2:  sc.d $t2, $a0, 0
    beqz $t2, 1b
    st.d $t1, $a1, 0

transom_guarded_end:

.Lsucceed:
    li.d $a0, 1
    ret

transom_guarded_recovery:
    li.d $a0, 0
    ret
#endif

    .section .note.GNU-stack, "", %progbits

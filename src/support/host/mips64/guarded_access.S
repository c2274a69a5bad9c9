// The MIPS64 routines behind guarded_access.cpp. No access is misaligned, and none is in a delay slot.
#if defined(__mips64)
    .text
    .set noreorder
    .p2align 4
    .globl transom_guarded_begin, transom_guarded_end, transom_guarded_recovery
    .globl transom_guarded_copy, transom_guarded_fill, transom_guarded_exchange_granule

// Either half of a pair moves all of an aligned word. A second load does no harm, but a second store would.
.macro store_word size, right, left
    andi $14, $4, \size - 1
    \right $13, 0($4)
    beqz $14, 3f
    nop
    \left $13, \size - 1($4)
3:  daddiu $4, \size
.endm

.macro copy_by size, load_right, load_left, store_right, store_left
1:  sltiu $12, $6, \size
    bnez $12, 2f
    nop
    \load_right $13, 0($5)
    \load_left $13, \size - 1($5)
    store_word \size, \store_right, \store_left
    daddiu $5, \size
    b 1b
    daddiu $6, -\size
2:
.endm

// Stores back what the aligned word holds.
.macro try_writing word
1:  sync
    ll $13, 0(\word)
    sc $13, 0(\word)
    beqz $13, 1b
    nop
.endm

transom_guarded_begin:

// $4: to, $5: from, $6: size. One store of a guest's that spans two pages must change neither if one refuses.
transom_guarded_copy:
    daddiu $14, $6, -1
    sltiu $12, $14, 32
    daddu $14, $4
    xor $15, $14, $4
    dsrl $15, 12
    movz $12, $0, $15
    beqz $12, .Lcopy
    move $15, $4
    dins $15, $0, 0, 2
    dins $14, $0, 0, 12
    try_writing $15
    try_writing $14
.Lcopy:
    copy_by 8, ldr, ldl, sdr, sdl
    copy_by 4, lwr, lwl, swr, swl
    andi $12, $6, 2
    beqz $12, .Lcopy_bytes
    or $12, $4, $5
    andi $12, 1
    beqz $12, 1f
    nop
    lb $13, 0($5)  // Both come first, as the operands may overlap.
    lb $14, 1($5)
    sb $13, 0($4)
    sb $14, 1($4)
    b 2f
    nop
1:  lh $13, 0($5)
    sh $13, 0($4)
2:  daddiu $4, 2
    daddiu $5, 2
    daddiu $6, -2
.Lcopy_bytes:
    beqz $6, .Lsucceed
    daddiu $6, -1
    lb $13, 0($5)
    sb $13, 0($4)
    daddiu $4, 1
    b .Lcopy_bytes
    daddiu $5, 1

// $4: to, $5: pattern, $6: size
transom_guarded_fill:
    sltiu $12, $6, 8
    bnez $12, .Lfill_bytes
    move $13, $5
    store_word 8, sdr, sdl
    b transom_guarded_fill
    daddiu $6, -8
.Lfill_bytes:
    beqz $6, .Lsucceed
    daddiu $6, -1
    sb $5, 0($4)
    dsrl $5, 8
    b .Lfill_bytes
    daddiu $4, 1

// $4: address, $5: &expected, $6: &desired. Loongson 3 needs a barrier before each attempt.
transom_guarded_exchange_granule:
    ld $12, 0($5)
    ld $15, 0($6)
1:  sync
    lld $13, 0($4)
    xor $2, $13, $12
    move $14, $13
    movz $14, $15, $2
    scd $14, 0($4)
    beqz $14, 1b
    nop
    sd $13, 0($5)

transom_guarded_end:
.Lsucceed:
    jr $31
    li $2, 1

transom_guarded_recovery:
    jr $31
    li $2, 0
#endif

    .section .note.GNU-stack, "", %progbits

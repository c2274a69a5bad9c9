# What the snippets of ../../x86_64/code/x86_64.s become on mips64 with --host-level v3.

#= cold code
#> cold region at snippet + 0x0
#>      nal
#>      lui $1, counter
#>      daddu $1, $1, $31
#>      daddiu $1, $1, counter
#>      lw $25, 0($1)
#>      daddiu $25, $25, -1
#>      sw $25, 0($1)
#>      bltz $25, L2
#>      nop
#>      sd $10, -8($4)
#>      daddiu $12, $4, 0
#>      daddiu $4, $4, -8
#>      lw $2, 4($7)
#>      addiu $2, $2, 1
#>      dext $2, $2, 0, 32
#>      daddiu $24, $2, 0
#>      lui $23, 1
#>      beq $2, $0, L0
#>      ori $23, $23, 44032
#>      nal
#>      lui $1, counter
#>      daddu $1, $1, $31
#>      daddiu $1, $1, counter
#>      lw $25, 0($1)
#>      daddiu $25, $25, 1
#>      sw $25, 0($1)
#>      sw $2, 4($7)
#>      ld $10, -8($12)
#>      ld $15, 0($12)
#>      daddiu $4, $12, 8
#>      ld $25, 8($29)
#>      bne $25, $15, L1
#>      ld $31, 0($29)
#>      jr $31
#>      daddiu $29, $29, 16
#> L0:  exit to guest +0xc
#> L1:  ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L2:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= sum of an array of ints
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      dlsa $30, $6, $7, 2
#>      lw $12, 0($30)
#>      daddu $2, $2, $12
#>      daddiu $12, $6, -1
#>      sll $25, $12, 0
#>      beq $25, $0, L1
#>      dext $13, $12, 0, 32
#>      dlsa $30, $13, $7, 2
#>      lw $13, 0($30)
#>      daddu $2, $2, $13
#>      dext $2, $2, 0, 32
#>      daddiu $12, $6, -2
#>      sll $25, $12, 0
#>      bne $25, $0, L0
#>      dext $6, $12, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0x8
#>      daddiu $24, $6, 0
#> L1:  dext $14, $2, 0, 32
#>      daddiu $2, $14, 0
#>      daddiu $6, $13, 0
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0x8
#>      daddiu $24, $13, 0
#> L2:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= counting bytes
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L6
#>      nop
#>      daddu $30, $7, $6
#>      lbu $2, 0($30)
#>      dlsa $30, $2, $7, 2
#>      lw $12, 8192($30)
#>      daddiu $25, $30, 8195
#>      andi $1, $25, 2044
#>      bne $1, $0, L2
#>      addiu $12, $12, 1
#>      daddiu $1, $25, 1
#>      andi $1, $1, 3
#>      beq $1, $0, L2
#>      nop
#>      lb $1, 8192($30)
#>      sb $1, 8192($30)
#>      andi $1, $25, 3
#>      dsubu $25, $25, $1
#> L1:  sync 0
#>      ll $1, 0($25)
#>      sc $1, 0($25)
#>      beq $1, $0, L1
#>      nop
#> L2:  sw $12, 8192($30)
#>      daddiu $12, $6, -1
#>      sll $25, $12, 0
#>      beq $25, $0, L5
#>      dext $13, $12, 0, 32
#>      daddu $30, $7, $13
#>      lbu $2, 0($30)
#>      dlsa $30, $2, $7, 2
#>      lw $12, 8192($30)
#>      daddiu $25, $30, 8195
#>      andi $1, $25, 2044
#>      bne $1, $0, L4
#>      addiu $12, $12, 1
#>      daddiu $1, $25, 1
#>      andi $1, $1, 3
#>      beq $1, $0, L4
#>      nop
#>      lb $1, 8192($30)
#>      sb $1, 8192($30)
#>      andi $1, $25, 3
#>      dsubu $25, $25, $1
#> L3:  sync 0
#>      ll $1, 0($25)
#>      sc $1, 0($25)
#>      beq $1, $0, L3
#>      nop
#> L4:  sw $12, 8192($30)
#>      daddiu $12, $6, -2
#>      sll $25, $12, 0
#>      bne $25, $0, L0
#>      dext $6, $12, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0x11
#>      daddiu $24, $6, 0
#> L5:  daddiu $6, $13, 0
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0x11
#>      daddiu $24, $13, 0
#> L6:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= conditional move and set
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      dlsa $30, $6, $7, 2
#>      lwu $2, 0($30)
#>      sll $25, $2, 0
#>      sll $1, $8, 0
#>      slt $25, $1, $25
#>      daddiu $12, $8, 0
#>      movn $12, $2, $25
#>      dext $13, $12, 0, 32
#>      dext $1, $8, 0, 32
#>      xor $14, $2, $1
#>      sltiu $14, $14, 1
#>      dins $5, $14, 0..7
#>      daddiu $14, $6, -1
#>      sll $25, $14, 0
#>      beq $25, $0, L1
#>      dext $15, $14, 0, 32
#>      dlsa $30, $15, $7, 2
#>      lwu $2, 0($30)
#>      sll $25, $2, 0
#>      sll $1, $12, 0
#>      slt $25, $1, $25
#>      daddiu $8, $13, 0
#>      movn $8, $2, $25
#>      dext $1, $12, 0, 32
#>      xor $12, $2, $1
#>      sltiu $12, $12, 1
#>      dins $5, $12, 0..7
#>      daddiu $12, $6, -2
#>      sll $25, $12, 0
#>      bne $25, $0, L0
#>      dext $6, $12, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0x10
#>      daddiu $24, $6, 0
#> L1:  daddiu $6, $15, 0
#>      daddiu $8, $13, 0
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0x10
#>      daddiu $24, $15, 0
#> L2:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= a chain of carries
#> hot region at snippet + 0x0
#>      sd $9, 520($28)
#>      sd $4, 544($28)
#>      sd $10, 552($28)
#>      ld $9, 656($28)
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      ld $4, 0($7)
#>      daddu $2, $2, $4
#>      sltu $10, $2, $4
#>      ld $12, 8($7)
#>      daddu $5, $5, $12
#>      daddu $5, $5, $10
#>      dsubu $4, $5, $10
#>      sltu $4, $4, $12
#>      sltu $10, $5, $10
#>      or $4, $4, $10
#>      daddu $19, $19, $4
#>      daddiu $4, $6, -1
#>      sll $25, $4, 0
#>      beq $25, $0, L1
#>      nop
#>      ld $10, 0($7)
#>      daddu $2, $2, $10
#>      sltu $12, $2, $10
#>      ld $13, 8($7)
#>      daddu $5, $5, $13
#>      daddu $5, $5, $12
#>      dsubu $4, $5, $12
#>      sltu $4, $4, $13
#>      sltu $12, $5, $12
#>      or $4, $4, $12
#>      daddu $19, $19, $4
#>      daddiu $4, $6, -2
#>      sll $25, $4, 0
#>      bne $25, $0, L0
#>      dext $6, $4, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $6, 0
#>      ld $9, 520($28)
#>      ld $4, 544($28)
#>      exit to guest +0x10
#>      ld $10, 552($28)
#> L1:  dext $10, $4, 0, 32
#>      ld $9, 520($28)
#>      daddiu $6, $10, 0
#>      ld $4, 544($28)
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $10, 0
#>      exit to guest +0x10
#>      ld $10, 552($28)
#> L2:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= shifts and a rotation
#> hot region at snippet + 0x0
#>      sllv $12, $6, $9
#>      sll $25, $8, 0
#>      rotr $8, $25, 19
#>      daddiu $2, $6, -1
#>      sll $25, $2, 0
#>      beq $25, $0, L1
#>      xor $8, $8, $12
#>      sllv $2, $2, $9
#>      dext $2, $2, 0, 32
#>      rotr $8, $8, 19
#>      xor $8, $8, $2
#>      dext $8, $8, 0, 32
#>      daddiu $12, $6, -2
#>      dext $6, $12, 0, 32
#>      sll $25, $12, 0
#>      beq $25, $0, L2
#>      daddiu $24, $6, 0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L4
#>      nop
#>      sllv $12, $6, $9
#>      sll $25, $8, 0
#>      rotr $8, $25, 19
#>      daddiu $2, $6, -1
#>      sll $25, $2, 0
#>      beq $25, $0, L3
#>      xor $8, $8, $12
#>      sllv $2, $2, $9
#>      dext $2, $2, 0, 32
#>      rotr $8, $8, 19
#>      xor $8, $8, $2
#>      dext $8, $8, 0, 32
#>      daddiu $12, $6, -2
#>      dext $6, $12, 0, 32
#>      daddiu $24, $6, 0
#>      lui $23, 1
#>      sll $25, $12, 0
#>      bne $25, $0, L0
#>      ori $23, $23, 41984
#>      exit to guest +0xe
#> L1:  dext $13, $12, 0, 32
#>      dext $14, $2, 0, 32
#>      dext $15, $8, 0, 32
#>      daddiu $2, $13, 0
#>      daddiu $6, $14, 0
#>      daddiu $8, $15, 0
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0xe
#>      daddiu $24, $14, 0
#> L2:  lui $23, 1
#>      exit to guest +0xe
#>      ori $23, $23, 41984
#> L3:  dext $13, $12, 0, 32
#>      dext $14, $2, 0, 32
#>      dext $15, $8, 0, 32
#>      daddiu $2, $13, 0
#>      daddiu $6, $14, 0
#>      daddiu $8, $15, 0
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0xe
#>      daddiu $24, $14, 0
#> L4:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= division
#> hot region at snippet + 0x0
#>      sd $4, 544($28)
#>      sd $10, 552($28)
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L10
#>      nop
#>      sll $25, $9, 0
#>      beq $25, $0, L11
#>      nop
#>      sll $30, $9, 0
#>      beq $30, $0, L6
#>      sll $1, $6, 0
#>      daddiu $25, $30, 1
#>      beq $25, $0, L6
#>      nop
#>      ddiv $0, $1, $30
#>      mflo $4
#>      dext $4, $4, 0, 32
#> L1:  and $10, $6, $9
#>      and $10, $10, $4
#>      sll $25, $10, 0
#>      bltz $25, L12
#>      nop
#>      beq $9, $0, L13
#>      nop
#>      daddiu $4, $6, -1
#>      sll $25, $4, 0
#>      beq $25, $0, L4
#>      dext $10, $4, 0, 32
#>      sll $25, $9, 0
#>      beq $25, $0, L14
#>      nop
#>      sll $30, $9, 0
#>      beq $30, $0, L7
#>      sll $1, $4, 0
#>      daddiu $25, $30, 1
#>      beq $25, $0, L7
#>      nop
#>      ddiv $0, $1, $30
#>      mflo $12
#>      dext $12, $12, 0, 32
#> L2:  and $13, $4, $9
#>      and $13, $13, $12
#>      sll $25, $13, 0
#>      bltz $25, L15
#>      nop
#>      beq $9, $0, L16
#>      nop
#>      beq $9, $0, L8
#>      nop
#>      ddivu $0, $10, $9
#>      mflo $2
#> L3:  dmultu $2, $9
#>      mflo $4
#>      dsubu $5, $10, $4
#>      daddiu $4, $6, -2
#>      sll $25, $4, 0
#>      bne $25, $0, L0
#>      dext $6, $4, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $6, 0
#>      ld $4, 544($28)
#>      exit to guest +0x12
#>      ld $10, 552($28)
#> L4:  beq $9, $0, L9
#>      nop
#>      ddivu $0, $6, $9
#>      mflo $12
#> L5:  dmultu $12, $9
#>      mflo $13
#>      dsubu $14, $6, $13
#>      daddiu $2, $12, 0
#>      daddiu $5, $14, 0
#>      daddiu $6, $10, 0
#>      ld $4, 544($28)
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $10, 0
#>      exit to guest +0x12
#>      ld $10, 552($28)
#> L6:  daddiu $25, $0, 271
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sd $6, 320($28)
#>      sd $9, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L1
#>      ld $4, 320($28)
#> L7:  daddiu $25, $0, 271
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sd $4, 320($28)
#>      sd $9, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L2
#>      ld $12, 320($28)
#> L8:  daddiu $25, $0, 16
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sd $10, 320($28)
#>      sd $9, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L3
#>      ld $2, 320($28)
#> L9:  daddiu $25, $0, 16
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sd $6, 320($28)
#>      sd $9, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L5
#>      ld $12, 320($28)
#> L10: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L11: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L12: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L13: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L14: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L15: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L16: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= a call of a leaf
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L4
#>      nop
#>      nal
#>      lui $12, guest
#>      daddu $12, $12, $31
#>      daddiu $12, $12, guest
#>      sd $12, -8($4)
#>      ld $12, -8($4)
#>      nal
#>      lui $13, guest
#>      daddu $13, $13, $31
#>      daddiu $13, $13, guest
#>      bne $12, $13, L1
#>      nop
#>      daddiu $12, $6, -1
#>      lui $23, 1
#>      sll $25, $12, 0
#>      beq $25, $0, L2
#>      ori $23, $23, 41984
#>      nal
#>      lui $13, guest
#>      daddu $13, $13, $31
#>      daddiu $13, $13, guest
#>      sd $13, -8($4)
#>      daddiu $8, $8, 14
#>      dext $8, $8, 0, 32
#>      ld $13, -8($4)
#>      nal
#>      lui $14, guest
#>      daddu $14, $14, $31
#>      daddiu $14, $14, guest
#>      bne $13, $14, L3
#>      nop
#>      daddiu $12, $6, -2
#>      dext $6, $12, 0, 32
#>      sll $25, $12, 0
#>      bne $25, $0, L0
#>      daddiu $24, $6, 0
#>      exit to guest +0xa
#> L1:  daddiu $14, $8, 7
#>      dext $15, $14, 0, 32
#>      daddiu $8, $15, 0
#>      daddiu $15, $12, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L2:  dext $13, $12, 0, 32
#>      daddiu $14, $8, 7
#>      dext $15, $14, 0, 32
#>      daddiu $6, $13, 0
#>      daddiu $8, $15, 0
#>      exit to guest +0xa
#>      daddiu $24, $13, 0
#> L3:  dext $15, $12, 0, 32
#>      daddiu $6, $15, 0
#>      daddiu $24, $15, 0
#>      daddiu $15, $13, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L4:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= a call through the PLT
#> hot region at snippet + 0x19
#>      nal
#>      lui $25, guest
#>      daddu $25, $25, $31
#>      ld $12, guest($25)
#>      nal
#>      lui $13, guest
#>      daddu $13, $13, $31
#>      daddiu $13, $13, guest
#>      bne $12, $13, L0
#>      nop
#>      daddiu $8, $8, 7
#>      dext $8, $8, 0, 32
#>      ld $15, 0($4)
#>      daddiu $4, $4, 8
#>      ld $25, 8($29)
#>      bne $25, $15, L1
#>      ld $31, 0($29)
#>      jr $31
#>      daddiu $29, $29, 16
#> L0:  daddiu $15, $12, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L1:  ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> hot region at snippet + 0xe
#>      sd $2, 512($28)
#>      sd $9, 520($28)
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L6
#>      nop
#>      nal
#>      lui $2, guest
#>      daddu $2, $2, $31
#>      daddiu $2, $2, guest
#>      sd $2, -8($4)
#>      nal
#>      lui $25, guest
#>      daddu $25, $25, $31
#>      ld $2, guest($25)
#>      nal
#>      lui $9, guest
#>      daddu $9, $9, $31
#>      daddiu $9, $9, guest
#>      bne $2, $9, L1
#>      nop
#>      ld $2, -8($4)
#>      nal
#>      lui $9, guest
#>      daddu $9, $9, $31
#>      daddiu $9, $9, guest
#>      bne $2, $9, L2
#>      nop
#>      daddiu $2, $6, -1
#>      lui $23, 1
#>      sll $25, $2, 0
#>      beq $25, $0, L3
#>      ori $23, $23, 41984
#>      nal
#>      lui $9, guest
#>      daddu $9, $9, $31
#>      daddiu $9, $9, guest
#>      sd $9, -8($4)
#>      nal
#>      lui $25, guest
#>      daddu $25, $25, $31
#>      ld $9, guest($25)
#>      nal
#>      lui $12, guest
#>      daddu $12, $12, $31
#>      daddiu $12, $12, guest
#>      bne $9, $12, L4
#>      nop
#>      daddiu $8, $8, 14
#>      dext $8, $8, 0, 32
#>      ld $9, -8($4)
#>      nal
#>      lui $12, guest
#>      daddu $12, $12, $31
#>      daddiu $12, $12, guest
#>      bne $9, $12, L5
#>      nop
#>      daddiu $2, $6, -2
#>      dext $6, $2, 0, 32
#>      sll $25, $2, 0
#>      bne $25, $0, L0
#>      daddiu $24, $6, 0
#>      ld $2, 512($28)
#>      exit to guest +0xa
#>      ld $9, 520($28)
#> L1:  daddiu $12, $4, -8
#>      ld $9, 520($28)
#>      daddiu $4, $12, 0
#>      daddiu $15, $2, 0
#>      ld $2, 512($28)
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L2:  daddiu $12, $8, 7
#>      dext $13, $12, 0, 32
#>      ld $9, 520($28)
#>      daddiu $8, $13, 0
#>      daddiu $15, $2, 0
#>      ld $2, 512($28)
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L3:  dext $9, $2, 0, 32
#>      daddiu $12, $8, 7
#>      dext $13, $12, 0, 32
#>      ld $2, 512($28)
#>      daddiu $6, $9, 0
#>      daddiu $8, $13, 0
#>      daddiu $24, $9, 0
#>      exit to guest +0xa
#>      ld $9, 520($28)
#> L4:  dext $13, $2, 0, 32
#>      daddiu $14, $4, -8
#>      daddiu $15, $8, 7
#>      dext $24, $15, 0, 32
#>      ld $2, 512($28)
#>      daddiu $6, $13, 0
#>      daddiu $4, $14, 0
#>      daddiu $8, $24, 0
#>      daddiu $24, $13, 0
#>      daddiu $15, $9, 0
#>      ld $9, 520($28)
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L5:  dext $13, $2, 0, 32
#>      ld $2, 512($28)
#>      daddiu $6, $13, 0
#>      daddiu $24, $13, 0
#>      daddiu $15, $9, 0
#>      ld $9, 520($28)
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L6:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= recursion
#> hot region at snippet + 0x5
#>      lbu $25, 490($28)
#>      bne $25, $0, L4
#>      nop
#>      sd $6, -8($4)
#>      daddiu $12, $4, 0
#>      daddiu $4, $4, -8
#>      dext $6, $8, 0, 32
#>      daddiu $24, $8, 0
#>      lui $23, 2
#>      sll $25, $8, 0
#>      slti $1, $25, 3
#>      bne $1, $0, L0
#>      ori $23, $23, 39936
#>      daddiu $8, $6, -1
#>      dext $8, $8, 0, 32
#>      nal
#>      lui $13, guest
#>      daddu $13, $13, $31
#>      daddiu $13, $13, guest
#>      sd $13, -16($12)
#>      daddiu $4, $12, -16
#>      sd $13, -8($29)
#>      bal L1
#>      daddiu $29, $29, -16
#>      daddiu $8, $6, -2
#>      dext $8, $8, 0, 32
#>      nal
#>      lui $12, guest
#>      daddu $12, $12, $31
#>      daddiu $12, $12, guest
#>      sd $12, -8($4)
#>      daddiu $4, $4, -8
#>      sd $12, -8($29)
#>      bal L2
#>      daddiu $29, $29, -16
#> L0:  ld $6, 0($4)
#>      ld $15, 8($4)
#>      daddiu $4, $4, 16
#>      ld $25, 8($29)
#>      bne $25, $15, L3
#>      ld $31, 0($29)
#>      jr $31
#>      daddiu $29, $29, 16
#> L1:  exit to guest +0x0
#>      sd $31, 0($29)
#> L2:  exit to guest +0x0
#>      sd $31, 0($29)
#> L3:  ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L4:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= an interpreter's dispatch
#> hot region at snippet + 0x7
#>      andi $2, $6, 1
#>      dlsa $30, $2, $5, 2
#>      lw $2, 0($30)
#>      daddu $2, $2, $5
#>      daddiu $24, $2, 0
#>      sd $5, 656($28)
#>      daddiu $23, $0, 11776
#>      daddiu $15, $24, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> hot region at snippet + 0x15
#>      daddiu $8, $8, 1
#>      dext $8, $8, 0, 32
#>      daddiu $12, $6, -1
#>      sll $25, $12, 0
#>      beq $25, $0, L0
#>      dext $6, $12, 0, 32
#>      andi $2, $12, 1
#>      dlsa $30, $2, $5, 2
#>      lw $2, 0($30)
#>      daddu $2, $2, $5
#>      daddiu $24, $2, 0
#>      sd $5, 656($28)
#>      daddiu $23, $0, 11776
#>      daddiu $15, $24, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L0:  lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0x8
#>      daddiu $24, $6, 0
#> hot region at snippet + 0x1e
#>      daddu $8, $8, $8
#>      dext $8, $8, 0, 32
#>      daddiu $12, $6, -1
#>      sll $25, $12, 0
#>      beq $25, $0, L0
#>      dext $6, $12, 0, 32
#>      andi $2, $12, 1
#>      dlsa $30, $2, $5, 2
#>      lw $2, 0($30)
#>      daddu $2, $2, $5
#>      daddiu $24, $2, 0
#>      sd $5, 656($28)
#>      daddiu $23, $0, 11776
#>      daddiu $15, $24, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L0:  lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0x7
#>      daddiu $24, $6, 0

#= double-precision arithmetic and a comparison
#> hot region at snippet + 0x0
#>      sd $2, 512($28)
#>      sd $9, 520($28)
#>      st.d $w3, 800($28)
#>      st.d $w4, 832($28)
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L26
#>      nop
#>      dlsa $30, $6, $7, 3
#>      ldc1 $f1, 0($30)
#>      xor.v $w29, $w29, $w29
#>      nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      ld.b $w28, 0($25)
#>      vshf.b $w28, $w29, $w1
#>      or.v $w1, $w28, $w28
#>      fclass.d $w31, $w1
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w0
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L16
#>      nop
#>      mul.d $f31, $f1, $f0
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L1
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L16
#>      nop
#> L1:  insve.d $w1[0], $w31[0]
#> L2:  fclass.d $w31, $w2
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w1
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L17
#>      nop
#>      add.d $f31, $f2, $f1
#>      fclass.d $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L17
#>      nop
#>      insve.d $w2[0], $w31[0]
#> L3:  fclass.d $w31, $w1
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w0
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L18
#>      nop
#> L4:  bne $1, $0, L19
#>      nop
#>      c.ole.d $fcc0, $f1, $f0
#>      daddiu $1, $0, 1
#>      movf $1, $0, $fcc0
#> L5:  beq $1, $0, L11
#>      nop
#>      daddiu $2, $6, -1
#>      sll $25, $2, 0
#>      beq $25, $0, L13
#>      dext $9, $2, 0, 32
#>      dlsa $30, $9, $7, 3
#>      ldc1 $f1, 0($30)
#>      xor.v $w29, $w29, $w29
#>      nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      ld.b $w28, 0($25)
#>      vshf.b $w28, $w29, $w1
#>      or.v $w1, $w28, $w28
#>      fclass.d $w31, $w1
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w0
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L20
#>      nop
#>      mul.d $f31, $f1, $f0
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L6
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L20
#>      nop
#> L6:  insve.d $w1[0], $w31[0]
#> L7:  fclass.d $w31, $w2
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w1
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L21
#>      nop
#>      add.d $f31, $f2, $f1
#>      fclass.d $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L21
#>      nop
#>      insve.d $w2[0], $w31[0]
#> L8:  fclass.d $w31, $w1
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w0
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L22
#>      nop
#> L9:  bne $1, $0, L23
#>      nop
#>      c.ole.d $fcc0, $f1, $f0
#>      daddiu $1, $0, 1
#>      movf $1, $0, $fcc0
#> L10: beq $1, $0, L14
#>      nop
#>      daddiu $2, $6, -2
#>      sll $25, $2, 0
#>      bne $25, $0, L0
#>      dext $6, $2, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $6, 0
#>      ld $2, 512($28)
#>      ld $9, 520($28)
#>      ld.d $w3, 800($28)
#>      ld.d $w4, 832($28)
#>      exit to guest +0x18
#> L11: fclass.d $w31, $w1
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w0
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L24
#>      nop
#>      c.eq.d $fcc0, $f1, $f0
#>      daddiu $1, $0, 1
#>      movf $1, $0, $fcc0
#>      c.olt.d $fcc0, $f1, $f0
#>      daddiu $2, $0, 1
#>      movf $2, $0, $fcc0
#>      dsll $1, $1, 6
#>      or $2, $2, $1
#> L12: ld $9, 520($28)
#>      daddiu $23, $0, 0
#>      daddiu $24, $2, 0
#>      ld $2, 512($28)
#>      ld.d $w3, 800($28)
#>      ld.d $w4, 832($28)
#>      exit to guest +0x18
#> L13: ld $2, 512($28)
#>      daddiu $6, $9, 0
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $9, 0
#>      ld $9, 520($28)
#>      ld.d $w3, 800($28)
#>      ld.d $w4, 832($28)
#>      exit to guest +0x18
#> L14: fclass.d $w31, $w1
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w0
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L25
#>      nop
#>      c.eq.d $fcc0, $f1, $f0
#>      daddiu $1, $0, 1
#>      movf $1, $0, $fcc0
#>      c.olt.d $fcc0, $f1, $f0
#>      daddiu $2, $0, 1
#>      movf $2, $0, $fcc0
#>      dsll $1, $1, 6
#>      or $2, $2, $1
#> L15: daddiu $6, $9, 0
#>      ld $9, 520($28)
#>      daddiu $23, $0, 0
#>      daddiu $24, $2, 0
#>      ld $2, 512($28)
#>      ld.d $w3, 800($28)
#>      ld.d $w4, 832($28)
#>      exit to guest +0x18
#> L16: lui $25, 1287
#>      ori $25, $25, 1179
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w1, 320($28)
#>      st.b $w0, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld.b $w1, 320($28)
#>      b L2
#>      nop
#> L17: lui $25, 1287
#>      ori $25, $25, 1177
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w2, 320($28)
#>      st.b $w1, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld.b $w2, 320($28)
#>      b L3
#>      nop
#> L18: lui $25, 1319
#>      ori $25, $25, 825
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w1, 320($28)
#>      st.b $w0, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L4
#>      nop
#> L19: lui $25, 1031
#>      ori $25, $25, 826
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w1, 320($28)
#>      st.b $w0, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld $1, 320($28)
#>      b L5
#>      andi $1, $1, 65
#> L20: lui $25, 1287
#>      ori $25, $25, 1179
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w1, 320($28)
#>      st.b $w0, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld.b $w1, 320($28)
#>      b L7
#>      nop
#> L21: lui $25, 1287
#>      ori $25, $25, 1177
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w2, 320($28)
#>      st.b $w1, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld.b $w2, 320($28)
#>      b L8
#>      nop
#> L22: lui $25, 1319
#>      ori $25, $25, 825
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w1, 320($28)
#>      st.b $w0, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L9
#>      nop
#> L23: lui $25, 1031
#>      ori $25, $25, 826
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w1, 320($28)
#>      st.b $w0, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld $1, 320($28)
#>      b L10
#>      andi $1, $1, 65
#> L24: lui $25, 1031
#>      ori $25, $25, 826
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w1, 320($28)
#>      st.b $w0, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L12
#>      ld $2, 320($28)
#> L25: lui $25, 1031
#>      ori $25, $25, 826
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w1, 320($28)
#>      st.b $w0, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L15
#>      ld $2, 320($28)
#> L26: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= searching with SSE2
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      andi $25, $7, 15
#>      bne $25, $0, L3
#>      nop
#>      ld.b $w1, 0($7)
#>      daddiu $12, $6, -1
#>      sll $25, $12, 0
#>      beq $25, $0, L1
#>      nop
#>      andi $25, $7, 15
#>      bne $25, $0, L4
#>      nop
#>      ld.b $w1, 16($7)
#>      ceq.b $w1, $w1, $w0
#>      srli.b $w28, $w1, 7
#>      srli.h $w31, $w28, 7
#>      or.v $w28, $w28, $w31
#>      srli.w $w31, $w28, 14
#>      or.v $w28, $w28, $w31
#>      srli.d $w31, $w28, 28
#>      or.v $w28, $w28, $w31
#>      copy_u.b $2, $w28[0]
#>      copy_u.b $3, $w28[8]
#>      dins $2, $3, 8..15
#>      daddiu $7, $7, 32
#>      daddiu $12, $6, -2
#>      sll $25, $12, 0
#>      bne $25, $0, L0
#>      dext $6, $12, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0x15
#>      daddiu $24, $6, 0
#> L1:  ceq.b $w16, $w1, $w0
#>      srli.b $w28, $w16, 7
#>      srli.h $w31, $w28, 7
#>      or.v $w28, $w28, $w31
#>      srli.w $w31, $w28, 14
#>      or.v $w28, $w28, $w31
#>      srli.d $w31, $w28, 28
#>      or.v $w28, $w28, $w31
#>      copy_u.b $13, $w28[0]
#>      copy_u.b $3, $w28[8]
#>      dins $13, $3, 8..15
#>      dext $14, $12, 0, 32
#>      daddiu $15, $7, 16
#>      daddiu $2, $13, 0
#>      daddiu $6, $14, 0
#>      daddiu $7, $15, 0
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $14, 0
#>      or.v $w1, $w16, $w16
#>      exit to guest +0x15
#> L2:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L3:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L4:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= AVX2 and fused multiplication
#> hot region at snippet + 0x0
#>      sd $2, 512($28)
#>      sd $9, 520($28)
#>      st.d $w0, 704($28)
#>      st.d $w5, 864($28)
#>      st.d $w6, 896($28)
#>      st.d $w7, 928($28)
#>      st.d $w8, 960($28)
#>      st.d $w9, 992($28)
#>      ld.d $w6, 1232($28)
#>      ld.d $w0, 1248($28)
#>      ld.d $w7, 1264($28)
#>      ld.d $w5, 1280($28)
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L26
#>      nop
#>      ld.b $w8, 0($7)
#>      ld.b $w6, 16($7)
#>      st.b $w8, 320($28)
#>      st.b $w3, 336($28)
#>      st.b $w2, 352($28)
#>      lwc1 $f28, 320($28)
#>      lwc1 $f29, 336($28)
#>      lwc1 $f30, 352($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L22
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L1
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L22
#>      nop
#> L1:  swc1 $f31, 368($28)
#>      lwc1 $f28, 324($28)
#>      lwc1 $f29, 340($28)
#>      lwc1 $f30, 356($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L22
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L2
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L22
#>      nop
#> L2:  swc1 $f31, 372($28)
#>      lwc1 $f28, 328($28)
#>      lwc1 $f29, 344($28)
#>      lwc1 $f30, 360($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L22
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L3
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L22
#>      nop
#> L3:  swc1 $f31, 376($28)
#>      lwc1 $f28, 332($28)
#>      lwc1 $f29, 348($28)
#>      lwc1 $f30, 364($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L22
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L4
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L22
#>      nop
#> L4:  swc1 $f31, 380($28)
#>      ld.b $w2, 368($28)
#> L5:  st.b $w6, 320($28)
#>      st.b $w7, 336($28)
#>      st.b $w0, 352($28)
#>      lwc1 $f28, 320($28)
#>      lwc1 $f29, 336($28)
#>      lwc1 $f30, 352($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L23
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L6
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L23
#>      nop
#> L6:  swc1 $f31, 368($28)
#>      lwc1 $f28, 324($28)
#>      lwc1 $f29, 340($28)
#>      lwc1 $f30, 356($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L23
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L7
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L23
#>      nop
#> L7:  swc1 $f31, 372($28)
#>      lwc1 $f28, 328($28)
#>      lwc1 $f29, 344($28)
#>      lwc1 $f30, 360($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L23
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L8
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L23
#>      nop
#> L8:  swc1 $f31, 376($28)
#>      lwc1 $f28, 332($28)
#>      lwc1 $f29, 348($28)
#>      lwc1 $f30, 364($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L23
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L9
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L23
#>      nop
#> L9:  swc1 $f31, 380($28)
#>      ld.b $w0, 368($28)
#> L10: addv.w $w4, $w4, $w8
#>      addv.w $w5, $w5, $w6
#>      daddiu $2, $6, -1
#>      sll $25, $2, 0
#>      beq $25, $0, L21
#>      nop
#>      ld.b $w1, 32($7)
#>      ld.b $w6, 48($7)
#>      st.b $w1, 320($28)
#>      st.b $w3, 336($28)
#>      st.b $w2, 352($28)
#>      lwc1 $f28, 320($28)
#>      lwc1 $f29, 336($28)
#>      lwc1 $f30, 352($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L24
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L11
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L24
#>      nop
#> L11: swc1 $f31, 368($28)
#>      lwc1 $f28, 324($28)
#>      lwc1 $f29, 340($28)
#>      lwc1 $f30, 356($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L24
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L12
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L24
#>      nop
#> L12: swc1 $f31, 372($28)
#>      lwc1 $f28, 328($28)
#>      lwc1 $f29, 344($28)
#>      lwc1 $f30, 360($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L24
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L13
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L24
#>      nop
#> L13: swc1 $f31, 376($28)
#>      lwc1 $f28, 332($28)
#>      lwc1 $f29, 348($28)
#>      lwc1 $f30, 364($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L24
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L14
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L24
#>      nop
#> L14: swc1 $f31, 380($28)
#>      ld.b $w2, 368($28)
#> L15: st.b $w6, 320($28)
#>      st.b $w7, 336($28)
#>      st.b $w0, 352($28)
#>      lwc1 $f28, 320($28)
#>      lwc1 $f29, 336($28)
#>      lwc1 $f30, 352($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L25
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L16
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L25
#>      nop
#> L16: swc1 $f31, 368($28)
#>      lwc1 $f28, 324($28)
#>      lwc1 $f29, 340($28)
#>      lwc1 $f30, 356($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L25
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L17
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L25
#>      nop
#> L17: swc1 $f31, 372($28)
#>      lwc1 $f28, 328($28)
#>      lwc1 $f29, 344($28)
#>      lwc1 $f30, 360($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L25
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L18
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L25
#>      nop
#> L18: swc1 $f31, 376($28)
#>      lwc1 $f28, 332($28)
#>      lwc1 $f29, 348($28)
#>      lwc1 $f30, 364($28)
#>      fclass.w $w31, $w28
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w29
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.w $w31, $w30
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L25
#>      nop
#>      splati.w $w28, $w28[0]
#>      splati.w $w29, $w29[0]
#>      splati.w $w30, $w30[0]
#>      fmadd.w $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      mfc1 $25, $f31
#>      dsrl $1, $25, 23
#>      daddiu $1, $1, 1
#>      andi $1, $1, 252
#>      bne $1, $0, L19
#>      nop
#>      dsll $1, $25, 33
#>      bne $1, $0, L25
#>      nop
#> L19: swc1 $f31, 380($28)
#>      ld.b $w0, 368($28)
#> L20: addv.w $w4, $w4, $w1
#>      addv.w $w5, $w5, $w6
#>      daddiu $7, $7, 64
#>      daddiu $2, $6, -2
#>      sll $25, $2, 0
#>      bne $25, $0, L0
#>      dext $6, $2, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $6, 0
#>      ld $2, 512($28)
#>      ld $9, 520($28)
#>      ld.d $w7, 928($28)
#>      ld.d $w8, 960($28)
#>      ld.d $w9, 992($28)
#>      st.d $w6, 1232($28)
#>      ld.d $w6, 896($28)
#>      st.d $w0, 1248($28)
#>      ld.d $w0, 704($28)
#>      st.d $w5, 1280($28)
#>      ld.d $w5, 864($28)
#>      exit to guest +0x16
#> L21: dext $9, $2, 0, 32
#>      daddiu $12, $7, 32
#>      ld $2, 512($28)
#>      daddiu $6, $9, 0
#>      daddiu $7, $12, 0
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $9, 0
#>      ld $9, 520($28)
#>      or.v $w1, $w8, $w8
#>      ld.d $w7, 928($28)
#>      ld.d $w8, 960($28)
#>      ld.d $w9, 992($28)
#>      st.d $w6, 1232($28)
#>      ld.d $w6, 896($28)
#>      st.d $w0, 1248($28)
#>      ld.d $w0, 704($28)
#>      st.d $w5, 1280($28)
#>      ld.d $w5, 864($28)
#>      exit to guest +0x16
#> L22: lui $25, 1031
#>      ori $25, $25, 1075
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w8, 320($28)
#>      st.b $w3, 336($28)
#>      st.b $w2, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld.b $w2, 320($28)
#>      b L5
#>      nop
#> L23: lui $25, 1031
#>      ori $25, $25, 1075
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w6, 320($28)
#>      st.b $w7, 336($28)
#>      st.b $w0, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld.b $w0, 320($28)
#>      b L10
#>      nop
#> L24: lui $25, 1031
#>      ori $25, $25, 1075
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w1, 320($28)
#>      st.b $w3, 336($28)
#>      st.b $w2, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld.b $w2, 320($28)
#>      b L15
#>      nop
#> L25: lui $25, 1031
#>      ori $25, $25, 1075
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      st.b $w6, 320($28)
#>      st.b $w7, 336($28)
#>      st.b $w0, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ld.b $w0, 320($28)
#>      b L20
#>      nop
#> L26: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= locked instructions
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L18
#>      nop
#>      lb $1, 0($7)
#>      sync 0
#> L1:  lw $12, 0($7)
#>      dext $13, $12, 0, 32
#>      daddu $1, $13, $8
#> L2:  sync 0
#>      ll $25, 0($7)
#>      bne $25, $12, L3
#>      nop
#>      daddiu $25, $1, 0
#>      sc $25, 0($7)
#>      beq $25, $0, L2
#>      nop
#>      b L4
#>      nop
#> L3:  sync 0
#>      b L1
#>      nop
#> L4:  sync 0
#>      daddiu $8, $13, 0
#>      dext $8, $8, 0, 32
#>      daddiu $12, $7, 8
#>      lb $1, 0($12)
#>      sync 0
#> L5:  ld $13, 0($12)
#>      daddiu $14, $13, 0
#>      daddiu $25, $2, 0
#>      bne $25, $14, L6
#>      daddiu $1, $14, 0
#>      daddiu $1, $9, 0
#> L6:  sync 0
#>      lld $25, 0($12)
#>      bne $25, $13, L7
#>      nop
#>      daddiu $25, $1, 0
#>      scd $25, 0($12)
#>      beq $25, $0, L6
#>      nop
#>      b L8
#>      nop
#> L7:  sync 0
#>      b L5
#>      nop
#> L8:  sync 0
#>      daddiu $12, $6, -1
#>      sll $25, $12, 0
#>      beq $25, $0, L17
#>      daddiu $2, $14, 0
#>      lb $1, 0($7)
#>      sync 0
#> L9:  lw $13, 0($7)
#>      dext $14, $13, 0, 32
#>      daddu $1, $14, $8
#> L10: sync 0
#>      ll $25, 0($7)
#>      bne $25, $13, L11
#>      nop
#>      daddiu $25, $1, 0
#>      sc $25, 0($7)
#>      beq $25, $0, L10
#>      nop
#>      b L12
#>      nop
#> L11: sync 0
#>      b L9
#>      nop
#> L12: sync 0
#>      daddiu $8, $14, 0
#>      dext $8, $8, 0, 32
#>      daddiu $13, $7, 8
#>      lb $1, 0($13)
#>      sync 0
#> L13: ld $14, 0($13)
#>      daddiu $15, $14, 0
#>      daddiu $25, $2, 0
#>      bne $25, $15, L14
#>      daddiu $1, $15, 0
#>      daddiu $1, $9, 0
#> L14: sync 0
#>      lld $25, 0($13)
#>      bne $25, $14, L15
#>      nop
#>      daddiu $25, $1, 0
#>      scd $25, 0($13)
#>      beq $25, $0, L14
#>      nop
#>      b L16
#>      nop
#> L15: sync 0
#>      b L13
#>      nop
#> L16: sync 0
#>      daddiu $2, $15, 0
#>      daddiu $12, $6, -2
#>      sll $25, $12, 0
#>      bne $25, $0, L0
#>      dext $6, $12, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0xf
#>      daddiu $24, $6, 0
#> L17: dext $13, $12, 0, 32
#>      daddiu $6, $13, 0
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      exit to guest +0xf
#>      daddiu $24, $13, 0
#> L18: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= the x87, lent to the host's
#> hot region at snippet + 0x2
#>      sd $2, 512($28)
#>      sd $9, 520($28)
#>      sd $5, 528($28)
#>      sd $4, 544($28)
#>      sd $10, 552($28)
#>      ld $2, 1608($28)
#>      ld $9, 1616($28)
#>      ld $5, 1624($28)
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      lhu $4, 1600($28)
#>      andi $25, $4, 32896
#>      bne $25, $0, L3
#>      nop
#>      dlsa $30, $6, $7, 2
#>      lwu $4, 0($30)
#>      lui $25, 4
#>      ori $25, $25, 512
#>      sd $25, 320($28)
#>      sd $4, 336($28)
#>      sd $0, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      daddiu $4, $25, 0
#>      lhu $4, 1604($28)
#>      andi $25, $4, 256
#>      sltiu $10, $25, 1
#>      sb $10, 1753($28)
#>      andi $25, $4, 256
#>      beq $25, $0, L4
#>      nop
#>      lhu $4, 1600($28)
#>      andi $25, $4, 32896
#>      bne $25, $0, L5
#>      nop
#>      daddiu $25, $0, 10
#>      sd $25, 320($28)
#>      sd $0, 336($28)
#>      sd $0, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      daddiu $4, $25, 0
#>      lhu $4, 1600($28)
#>      andi $25, $4, 32896
#>      bne $25, $0, L6
#>      nop
#>      nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      ld $25, here($25)
#>      sd $25, 320($28)
#>      sd $0, 336($28)
#>      sd $0, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      daddiu $4, $25, 0
#>      daddiu $4, $6, -1
#>      sll $25, $4, 0
#>      beq $25, $0, L1
#>      dext $10, $4, 0, 32
#>      lhu $4, 1600($28)
#>      andi $25, $4, 32896
#>      bne $25, $0, L7
#>      nop
#>      dlsa $30, $10, $7, 2
#>      lwu $4, 0($30)
#>      lui $25, 4
#>      ori $25, $25, 512
#>      sd $25, 320($28)
#>      sd $4, 336($28)
#>      sd $0, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      daddiu $4, $25, 0
#>      dlsa $5, $10, $7, 2
#>      lhu $4, 1604($28)
#>      andi $25, $4, 256
#>      sltiu $12, $25, 1
#>      sb $12, 1753($28)
#>      andi $25, $4, 256
#>      beq $25, $0, L8
#>      nop
#>      lhu $4, 1600($28)
#>      andi $25, $4, 32896
#>      bne $25, $0, L9
#>      nop
#>      daddiu $25, $0, 10
#>      sd $25, 320($28)
#>      sd $0, 336($28)
#>      sd $0, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      daddiu $4, $25, 0
#>      lhu $4, 1600($28)
#>      andi $25, $4, 32896
#>      bne $25, $0, L10
#>      nop
#>      nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      ld $25, here($25)
#>      sd $25, 320($28)
#>      sd $0, 336($28)
#>      sd $0, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      daddiu $4, $25, 0
#>      daddiu $2, $0, 1729
#>      nal
#>      lui $9, guest
#>      daddu $9, $9, $31
#>      daddiu $9, $9, guest
#>      daddiu $4, $6, -2
#>      sll $25, $4, 0
#>      bne $25, $0, L0
#>      dext $6, $4, 0, 32
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $6, 0
#>      ld $4, 544($28)
#>      ld $10, 552($28)
#>      sd $2, 1608($28)
#>      ld $2, 512($28)
#>      sd $9, 1616($28)
#>      ld $9, 520($28)
#>      sd $5, 1624($28)
#>      exit to guest +0xc
#>      ld $5, 528($28)
#> L1:  dlsa $12, $6, $7, 2
#>      sd $12, 1624($28)
#>      ld $2, 512($28)
#>      ld $9, 520($28)
#>      ld $5, 528($28)
#>      daddiu $6, $10, 0
#>      ld $4, 544($28)
#>      lui $23, 1
#>      ori $23, $23, 41984
#>      daddiu $24, $10, 0
#>      ld $10, 552($28)
#>      daddiu $25, $0, 1729
#>      sd $25, 1608($28)
#>      nal
#>      lui $25, guest
#>      daddu $25, $25, $31
#>      daddiu $25, $25, guest
#>      exit to guest +0xc
#>      sd $25, 1616($28)
#> L2:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L3:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L4:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L5:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L6:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L7:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L8:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L9:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> L10: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= a backward string instruction
#> hot region at snippet + 0xe
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      lbu $12, 0($8)
#>      sb $12, 0($7)
#>      daddiu $12, $9, -1
#>      beq $12, $0, L1
#>      nop
#>      lbu $13, -1($8)
#>      sb $13, -1($7)
#>      daddiu $8, $8, -2
#>      daddiu $9, $9, -2
#>      bne $9, $0, L0
#>      daddiu $7, $7, -2
#>      exit to guest +0x2
#> L1:  daddiu $13, $8, -1
#>      daddiu $14, $7, -1
#>      daddiu $9, $12, 0
#>      daddiu $8, $13, 0
#>      exit to guest +0x2
#>      daddiu $7, $14, 0
#> L2:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

# What the snippets of ../../x86_64/code/riscv64.s become on mips64 with --host-level v3.

#= cold code
#> cold region at snippet + 0x0
#>      nal
#>      lui $1, counter
#>      daddu $1, $1, $31
#>      daddiu $1, $1, counter
#>      lw $25, 0($1)
#>      daddiu $25, $25, -1
#>      sw $25, 0($1)
#>      bltz $25, L1
#>      nop
#>      daddiu $9, $9, -16
#>      sd $16, 8($9)
#>      lw $2, 4($5)
#>      addiu $2, $2, 1
#>      beq $2, $0, L0
#>      nop
#>      nal
#>      lui $1, counter
#>      daddu $1, $1, $31
#>      daddiu $1, $1, counter
#>      lw $25, 0($1)
#>      daddiu $25, $25, 1
#>      sw $25, 0($1)
#>      exit to guest +0xa
#> L0:  exit to guest +0xc
#> L1:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
#> cold region at snippet + 0xa
#>      nal
#>      lui $1, counter
#>      daddu $1, $1, $31
#>      daddiu $1, $1, counter
#>      lw $25, 0($1)
#>      daddiu $25, $25, -1
#>      sw $25, 0($1)
#>      bltz $25, L1
#>      nop
#>      sw $2, 4($5)
#>      ld $16, 8($9)
#>      daddiu $9, $9, 16
#>      ld $25, 8($29)
#>      bne $25, $16, L0
#>      ld $31, 0($29)
#>      jr $31
#>      daddiu $29, $29, 16
#> L0:  daddiu $15, $16, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L1:  nal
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
#>      lw $2, 0($5)
#>      daddiu $12, $10, -1
#>      beq $12, $0, L1
#>      daddu $8, $8, $2
#>      lw $2, 4($5)
#>      daddiu $5, $5, 8
#>      daddu $8, $8, $2
#>      daddiu $10, $10, -2
#>      bne $10, $0, L0
#>      sll $8, $8, 0
#>      exit to guest +0xa
#> L1:  daddiu $13, $5, 4
#>      sll $14, $8, 0
#>      daddiu $10, $12, 0
#>      daddiu $5, $13, 0
#>      exit to guest +0xa
#>      daddiu $8, $14, 0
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

#= indexing by an unsigned int
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L1
#>      nop
#>      dext $12, $8, 0, 32
#>      dlsa $2, $12, $5, 2
#>      lw $4, 0($2)
#>      addiu $4, $4, 1
#>      sw $4, 0($2)
#>      daddiu $8, $8, 1
#>      daddiu $10, $10, -1
#>      bne $10, $0, L0
#>      sll $8, $8, 0
#>      exit to guest +0x14
#> L1:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= 32-bit hashing with a rotation
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L1
#>      nop
#>      lbu $12, 0($5)
#>      daddiu $5, $5, 1
#>      xor $8, $8, $12
#>      dmultu $8, $7
#>      mflo $8
#>      sll $2, $8, 13
#>      dext $8, $8, 19, 13
#>      daddiu $10, $10, -1
#>      bne $10, $0, L0
#>      or $8, $8, $2
#>      exit to guest +0x1a
#> L1:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= bit manipulation
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L1
#>      nop
#>      andi $12, $10, 255
#>      dlsa $2, $12, $5, 3
#>      ld $4, 0($2)
#>      drotr $4, $4, 7
#>      nor $25, $7, $0
#>      and $4, $4, $25
#>      sltu $25, $4, $8
#>      movz $8, $4, $25
#>      daddiu $3, $8, -1
#>      nor $6, $8, $0
#>      and $6, $6, $3
#>      dclz $6, $6
#>      daddiu $3, $0, 64
#>      daddiu $10, $10, -1
#>      bne $10, $0, L0
#>      dsubu $6, $3, $6
#>      exit to guest +0x1e
#> L1:  nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= a short branch that goes both ways
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      daddiu $12, $8, 5
#>      andi $25, $10, 1
#>      movn $8, $12, $25
#>      daddiu $12, $10, -1
#>      beq $12, $0, L1
#>      nop
#>      andi $2, $12, 1
#>      daddiu $12, $8, 5
#>      daddiu $10, $10, -2
#>      bne $10, $0, L0
#>      movn $8, $12, $2
#>      exit to guest +0xc
#> L1:  andi $13, $10, 1
#>      daddiu $10, $12, 0
#>      exit to guest +0xc
#>      daddiu $2, $13, 0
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

#= constants and a global variable
#> hot region at snippet + 0x0
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L1
#>      nop
#>      lui $2, 4660
#>      ori $2, $2, 22136
#>      nal
#>      lui $25, guest
#>      daddu $25, $25, $31
#>      ld $4, guest($25)
#>      lui $1, 4660
#>      ori $1, $1, 22136
#>      daddu $4, $4, $1
#>      nal
#>      lui $6, guest
#>      daddu $6, $6, $31
#>      daddiu $6, $6, guest
#>      nal
#>      lui $25, guest
#>      daddu $25, $25, $31
#>      sd $4, guest($25)
#>      daddiu $10, $10, -1
#>      bne $10, $0, L0
#>      nop
#>      exit to guest +0x1e
#> L1:  nal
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
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L10
#>      nop
#>      daddiu $12, $10, -1
#>      beq $12, $0, L3
#>      daddiu $2, $0, 10
#>      sll $30, $7, 0
#>      beq $30, $0, L6
#>      sll $1, $12, 0
#>      daddiu $25, $30, 1
#>      beq $25, $0, L6
#>      nop
#>      ddiv $0, $1, $30
#>      mflo $4
#>      dext $4, $4, 0, 32
#> L1:  beq $2, $0, L7
#>      sll $4, $4, 0
#>      ddivu $0, $12, $2
#>      mfhi $6
#> L2:  daddiu $10, $10, -2
#>      bne $10, $0, L0
#>      nop
#>      exit to guest +0xe
#> L3:  beq $2, $0, L8
#>      nop
#>      ddivu $0, $10, $2
#>      mfhi $13
#> L4:  sll $30, $7, 0
#>      beq $30, $0, L9
#>      sll $1, $10, 0
#>      daddiu $25, $30, 1
#>      beq $25, $0, L9
#>      nop
#>      ddiv $0, $1, $30
#>      mflo $14
#>      dext $14, $14, 0, 32
#> L5:  sll $15, $14, 0
#>      daddiu $10, $12, 0
#>      daddiu $6, $13, 0
#>      exit to guest +0xe
#>      daddiu $4, $15, 0
#> L6:  daddiu $25, $0, 271
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sd $12, 320($28)
#>      sd $7, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L1
#>      ld $4, 320($28)
#> L7:  daddiu $25, $0, 18
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sd $12, 320($28)
#>      sd $2, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L2
#>      ld $6, 320($28)
#> L8:  daddiu $25, $0, 18
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sd $10, 320($28)
#>      sd $2, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L4
#>      ld $13, 320($28)
#> L9:  daddiu $25, $0, 271
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sd $10, 320($28)
#>      sd $7, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L5
#>      ld $14, 320($28)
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

#= registers that are not pinned
#> hot region at snippet + 0x0
#>      sd $16, 520($28)
#>      sd $9, 528($28)
#>      sd $23, 560($28)
#>      sd $11, 584($28)
#>      ld $11, 696($28)
#>      ld $16, 704($28)
#>      ld $9, 712($28)
#>      ld $23, 752($28)
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      daddu $11, $11, $16
#>      xor $16, $16, $9
#>      dsubu $9, $9, $23
#>      daddiu $12, $10, -1
#>      beq $12, $0, L1
#>      daddu $23, $23, $11
#>      daddu $11, $11, $16
#>      xor $16, $16, $9
#>      dsubu $9, $9, $23
#>      daddiu $10, $10, -2
#>      bne $10, $0, L0
#>      daddu $23, $23, $11
#>      sd $11, 696($28)
#>      ld $11, 584($28)
#>      sd $16, 704($28)
#>      ld $16, 520($28)
#>      sd $9, 712($28)
#>      ld $9, 528($28)
#>      sd $23, 752($28)
#>      exit to guest +0x10
#>      ld $23, 560($28)
#> L1:  daddiu $10, $12, 0
#>      sd $11, 696($28)
#>      ld $11, 584($28)
#>      sd $16, 704($28)
#>      ld $16, 520($28)
#>      sd $9, 712($28)
#>      ld $9, 528($28)
#>      sd $23, 752($28)
#>      exit to guest +0x10
#>      ld $23, 560($28)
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

#= a call of a leaf
#> hot region at snippet + 0x12
#>      daddiu $8, $8, 7
#>      ld $25, 8($29)
#>      bne $25, $16, L0
#>      ld $31, 0($29)
#>      jr $31
#>      daddiu $29, $29, 16
#> L0:  daddiu $15, $16, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> hot region at snippet + 0x2
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      daddiu $12, $10, -1
#>      beq $12, $0, L1
#>      nop
#>      nal
#>      lui $16, guest
#>      daddu $16, $16, $31
#>      daddiu $16, $16, guest
#>      daddiu $10, $10, -2
#>      bne $10, $0, L0
#>      daddiu $8, $8, 14
#>      exit to guest +0xc
#> L1:  daddiu $13, $8, 7
#>      nal
#>      lui $16, guest
#>      daddu $16, $16, $31
#>      daddiu $16, $16, guest
#>      daddiu $10, $12, 0
#>      exit to guest +0xc
#>      daddiu $8, $13, 0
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

#= a call through the PLT
#> hot region at snippet + 0x22
#>      nal
#>      lui $25, guest
#>      daddu $25, $25, $31
#>      ld $12, guest($25)
#>      sd $12, 736($28)
#>      nal
#>      lui $23, guest
#>      daddu $23, $23, $31
#>      daddiu $23, $23, guest
#>      nal
#>      lui $13, guest
#>      daddu $13, $13, $31
#>      daddiu $13, $13, guest
#>      bne $12, $13, L0
#>      nop
#>      daddiu $8, $8, 7
#>      ld $25, 8($29)
#>      bne $25, $16, L1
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
#> L1:  daddiu $15, $16, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> hot region at snippet + 0x12
#>      sd $9, 528($28)
#>      ld $9, 736($28)
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L2
#>      nop
#>      nal
#>      lui $16, guest
#>      daddu $16, $16, $31
#>      daddiu $16, $16, guest
#>      nal
#>      lui $25, guest
#>      daddu $25, $25, $31
#>      ld $9, guest($25)
#>      nal
#>      lui $23, guest
#>      daddu $23, $23, $31
#>      daddiu $23, $23, guest
#>      nal
#>      lui $12, guest
#>      daddu $12, $12, $31
#>      daddiu $12, $12, guest
#>      bne $9, $12, L1
#>      nop
#>      daddiu $10, $10, -1
#>      bne $10, $0, L0
#>      daddiu $8, $8, 7
#>      sd $9, 736($28)
#>      exit to guest +0xc
#>      ld $9, 528($28)
#> L1:  sd $9, 736($28)
#>      daddiu $15, $9, 0
#>      ld $9, 528($28)
#>      ld $30, 496($28)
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

#= recursion
#> hot region at snippet + 0x2
#>      lbu $25, 490($28)
#>      bne $25, $0, L4
#>      nop
#>      daddiu $9, $9, -32
#>      sd $16, 24($9)
#>      sd $10, 16($9)
#>      slt $3, $8, $7
#>      bne $3, $0, L0
#>      daddiu $10, $8, 0
#>      daddiu $8, $8, -1
#>      sll $8, $8, 0
#>      nal
#>      lui $16, guest
#>      daddu $16, $16, $31
#>      daddiu $16, $16, guest
#>      sd $16, -8($29)
#>      bal L1
#>      daddiu $29, $29, -16
#>      daddiu $8, $10, -2
#>      sll $8, $8, 0
#>      nal
#>      lui $16, guest
#>      daddu $16, $16, $31
#>      daddiu $16, $16, guest
#>      sd $16, -8($29)
#>      bal L2
#>      daddiu $29, $29, -16
#> L0:  ld $16, 24($9)
#>      ld $10, 16($9)
#>      daddiu $9, $9, 32
#>      ld $25, 8($29)
#>      bne $25, $16, L3
#>      ld $31, 0($29)
#>      jr $31
#>      daddiu $29, $29, 16
#> L1:  exit to guest +0x0
#>      sd $31, 0($29)
#> L2:  exit to guest +0x0
#>      sd $31, 0($29)
#> L3:  daddiu $15, $16, 0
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

#= an interpreter's dispatch
#> hot region at snippet + 0x8
#>      andi $12, $10, 1
#>      dlsa $30, $12, $6, 2
#>      lw $2, 0($30)
#>      daddu $2, $2, $6
#>      daddiu $15, $2, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> hot region at snippet + 0x16
#>      daddiu $10, $10, -1
#>      beq $10, $0, L0
#>      daddiu $8, $8, 1
#>      andi $12, $10, 1
#>      dlsa $30, $12, $6, 2
#>      lw $2, 0($30)
#>      daddu $2, $2, $6
#>      daddiu $15, $2, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L0:  exit to guest +0x6
#> hot region at snippet + 0x1e
#>      daddiu $10, $10, -1
#>      beq $10, $0, L0
#>      dsll $8, $8, 1
#>      andi $12, $10, 1
#>      dlsa $30, $12, $6, 2
#>      lw $2, 0($30)
#>      daddu $2, $2, $6
#>      daddiu $15, $2, 0
#>      ld $30, 496($28)
#>      dsrl $25, $15, 16
#>      xor $25, $25, $15
#>      dext $25, $25, 0, 16
#>      dlsa $25, $25, $30, 2
#>      lw $25, 4096($25)
#>      daddu $25, $25, $30
#>      jr $25
#>      nop
#> L0:  exit to guest +0x6

#= double-precision arithmetic
#> hot region at snippet + 0x0
#>      ldc1 $f16, 0($5)
#>      fclass.d $w31, $w16
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L29
#>      nop
#>      mul.d $f31, $f16, $f3
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L0
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L29
#>      nop
#> L0:  mov.d $f16, $f31
#> L1:  fclass.d $w31, $w16
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w5
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L30
#>      nop
#>      add.d $f31, $f16, $f5
#>      fclass.d $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L30
#>      nop
#>      mov.d $f16, $f31
#> L2:  fclass.d $w31, $w16
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L31
#>      nop
#>      mov.d $f0, $f16
#> L3:  fclass.d $w31, $w16
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w5
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.d $w31, $w1
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L32
#>      nop
#>      splati.d $w28, $w16[0]
#>      splati.d $w29, $w5[0]
#>      splati.d $w30, $w1[0]
#>      fmadd.d $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L4
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L32
#>      nop
#> L4:  mov.d $f1, $f31
#> L5:  sdc1 $f0, 0($5)
#>      daddiu $12, $10, -1
#>      beq $12, $0, L26
#>      nop
#>      ldc1 $f0, 8($5)
#>      fclass.d $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L33
#>      nop
#>      mul.d $f31, $f0, $f3
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L6
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L33
#>      nop
#> L6:  mov.d $f0, $f31
#> L7:  fclass.d $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w5
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L34
#>      nop
#>      add.d $f31, $f0, $f5
#>      fclass.d $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L34
#>      nop
#>      mov.d $f0, $f31
#> L8:  fclass.d $w31, $w0
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L35
#>      nop
#>      mov.d $f16, $f0
#> L9:  fclass.d $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w5
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.d $w31, $w1
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L36
#>      nop
#>      splati.d $w28, $w0[0]
#>      splati.d $w29, $w5[0]
#>      splati.d $w30, $w1[0]
#>      fmadd.d $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L10
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L36
#>      nop
#> L10: mov.d $f1, $f31
#> L11: sdc1 $f16, 8($5)
#>      daddiu $10, $10, -2
#>      beq $10, $0, L27
#>      daddiu $5, $5, 16
#>      sd $16, 520($28)
#>      sd $9, 528($28)
#>      sdc1 $f7, 768($28)
#>      sdc1 $f9, 776($28)
#> L12: lbu $25, 490($28)
#>      bne $25, $0, L46
#>      nop
#>      ldc1 $f7, 0($5)
#>      fclass.d $w31, $w7
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L37
#>      nop
#>      mul.d $f31, $f7, $f3
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L13
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L37
#>      nop
#> L13: mov.d $f7, $f31
#> L14: fclass.d $w31, $w7
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w5
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L38
#>      nop
#>      add.d $f31, $f7, $f5
#>      fclass.d $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L38
#>      nop
#>      mov.d $f7, $f31
#> L15: fclass.d $w31, $w7
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L39
#>      nop
#>      mov.d $f0, $f7
#> L16: fclass.d $w31, $w7
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w5
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.d $w31, $w1
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L40
#>      nop
#>      splati.d $w28, $w7[0]
#>      splati.d $w29, $w5[0]
#>      splati.d $w30, $w1[0]
#>      fmadd.d $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L17
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L40
#>      nop
#> L17: mov.d $f1, $f31
#> L18: sdc1 $f0, 0($5)
#>      daddiu $9, $10, -1
#>      beq $9, $0, L28
#>      nop
#>      ldc1 $f0, 8($5)
#>      fclass.d $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L41
#>      nop
#>      mul.d $f31, $f0, $f3
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L19
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L41
#>      nop
#> L19: mov.d $f0, $f31
#> L20: fclass.d $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w5
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L42
#>      nop
#>      add.d $f31, $f0, $f5
#>      fclass.d $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L42
#>      nop
#>      mov.d $f0, $f31
#> L21: fclass.d $w31, $w0
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L43
#>      nop
#>      mov.d $f7, $f0
#> L22: fclass.d $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.d $w31, $w5
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      fclass.d $w31, $w1
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L44
#>      nop
#>      splati.d $w28, $w0[0]
#>      splati.d $w29, $w5[0]
#>      splati.d $w30, $w1[0]
#>      fmadd.d $w30, $w28, $w29
#>      mov.d $f31, $f30
#>      dmfc1 $25, $f31
#>      dsrl $1, $25, 52
#>      daddiu $1, $1, 1
#>      andi $1, $1, 2044
#>      bne $1, $0, L23
#>      nop
#>      dsll $1, $25, 1
#>      bne $1, $0, L44
#>      nop
#> L23: mov.d $f1, $f31
#> L24: sdc1 $f7, 8($5)
#>      daddiu $10, $10, -2
#>      bne $10, $0, L12
#>      daddiu $5, $5, 16
#>      fclass.d $w31, $w0
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L45
#>      nop
#> L25: ld $16, 520($28)
#>      ld $9, 528($28)
#>      ldc1 $f7, 768($28)
#>      ldc1 $f9, 776($28)
#>      exit to guest +0x16
#> L26: daddiu $13, $5, 8
#>      daddiu $10, $12, 0
#>      exit to guest +0x16
#>      daddiu $5, $13, 0
#> L27: mov.d $f0, $f16
#>      exit to guest +0x16
#> L28: daddiu $12, $5, 8
#>      ld $16, 520($28)
#>      daddiu $10, $9, 0
#>      ld $9, 528($28)
#>      daddiu $5, $12, 0
#>      ldc1 $f7, 768($28)
#>      ldc1 $f9, 776($28)
#>      exit to guest +0x16
#> L29: lui $25, 1039
#>      ori $25, $25, 816
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f16, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f16, 320($28)
#>      b L1
#>      nop
#> L30: lui $25, 1039
#>      ori $25, $25, 814
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f16, 320($28)
#>      sdc1 $f5, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f16, 320($28)
#>      b L2
#>      nop
#> L31: daddiu $25, $0, 4095
#>      dsll $25, $25, 51
#>      dmtc1 $25, $f0
#>      b L3
#>      nop
#> L32: lui $25, 1031
#>      ori $25, $25, 819
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f16, 320($28)
#>      sdc1 $f5, 336($28)
#>      sdc1 $f1, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f1, 320($28)
#>      b L5
#>      nop
#> L33: lui $25, 1039
#>      ori $25, $25, 816
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f0, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f0, 320($28)
#>      b L7
#>      nop
#> L34: lui $25, 1039
#>      ori $25, $25, 814
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f0, 320($28)
#>      sdc1 $f5, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f0, 320($28)
#>      b L8
#>      nop
#> L35: daddiu $25, $0, 4095
#>      dsll $25, $25, 51
#>      dmtc1 $25, $f16
#>      b L9
#>      nop
#> L36: lui $25, 1031
#>      ori $25, $25, 819
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f0, 320($28)
#>      sdc1 $f5, 336($28)
#>      sdc1 $f1, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f1, 320($28)
#>      b L11
#>      nop
#> L37: lui $25, 1039
#>      ori $25, $25, 816
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f7, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f7, 320($28)
#>      b L14
#>      nop
#> L38: lui $25, 1039
#>      ori $25, $25, 814
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f7, 320($28)
#>      sdc1 $f5, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f7, 320($28)
#>      b L15
#>      nop
#> L39: daddiu $25, $0, 4095
#>      dsll $25, $25, 51
#>      dmtc1 $25, $f0
#>      b L16
#>      nop
#> L40: lui $25, 1031
#>      ori $25, $25, 819
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f7, 320($28)
#>      sdc1 $f5, 336($28)
#>      sdc1 $f1, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f1, 320($28)
#>      b L18
#>      nop
#> L41: lui $25, 1039
#>      ori $25, $25, 816
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f0, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f0, 320($28)
#>      b L20
#>      nop
#> L42: lui $25, 1039
#>      ori $25, $25, 814
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f0, 320($28)
#>      sdc1 $f5, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f0, 320($28)
#>      b L21
#>      nop
#> L43: daddiu $25, $0, 4095
#>      dsll $25, $25, 51
#>      dmtc1 $25, $f7
#>      b L22
#>      nop
#> L44: lui $25, 1031
#>      ori $25, $25, 819
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f0, 320($28)
#>      sdc1 $f5, 336($28)
#>      sdc1 $f1, 352($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      ldc1 $f1, 320($28)
#>      b L24
#>      nop
#> L45: daddiu $25, $0, 4095
#>      dsll $25, $25, 51
#>      dmtc1 $25, $f0
#>      b L25
#>      nop
#> L46: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= single precision, a comparison and a conversion
#> hot region at snippet + 0x4
#>      lwc1 $f16, 0($5)
#>      dmfc1 $12, $f3
#>      dsrl $12, $12, 32
#>      sll $25, $12, 0
#>      daddiu $1, $0, -1
#>      bne $25, $1, L23
#>      nop
#>      fclass.w $w31, $w16
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L31
#>      nop
#>      add.s $f31, $f16, $f3
#>      fclass.w $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L31
#>      nop
#>      mov.d $f16, $f31
#> L0:  fclass.w $w31, $w16
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L32
#>      nop
#>      mov.d $f17, $f16
#> L1:  fclass.w $w31, $w16
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L33
#>      nop
#>      c.olt.s $fcc0, $f16, $f3
#>      daddiu $2, $0, 1
#>      movf $2, $0, $fcc0
#> L2:  bne $2, $0, L24
#>      nop
#>      fclass.w $w31, $w16
#>      mfc1 $1, $f31
#>      andi $1, $1, 275
#>      bne $1, $0, L34
#>      nop
#>      mfc1 $1, $f16
#>      dext $1, $1, 23, 8
#>      sltiu $1, $1, 158
#>      beq $1, $0, L34
#>      nop
#>      trunc.l.s $f31, $f16
#>      dmfc1 $4, $f31
#>      dext $4, $4, 0, 32
#> L3:  swc1 $f17, 0($5)
#>      daddiu $12, $10, -1
#>      beq $12, $0, L25
#>      nop
#>      lwc1 $f0, 0($5)
#>      fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L35
#>      nop
#>      add.s $f31, $f0, $f3
#>      fclass.w $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L35
#>      nop
#>      mov.d $f0, $f31
#> L4:  fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L36
#>      nop
#>      mov.d $f16, $f0
#> L5:  fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L37
#>      nop
#>      c.olt.s $fcc0, $f0, $f3
#>      daddiu $2, $0, 1
#>      movf $2, $0, $fcc0
#> L6:  bne $2, $0, L26
#>      nop
#>      fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      andi $1, $1, 275
#>      bne $1, $0, L38
#>      nop
#>      mfc1 $1, $f0
#>      dext $1, $1, 23, 8
#>      sltiu $1, $1, 158
#>      beq $1, $0, L38
#>      nop
#>      trunc.l.s $f31, $f0
#>      dmfc1 $4, $f31
#>      dext $4, $4, 0, 32
#> L7:  sll $4, $4, 0
#>      swc1 $f16, 0($5)
#>      daddiu $10, $10, -2
#>      beq $10, $0, L27
#>      nop
#>      sd $16, 520($28)
#>      sd $9, 528($28)
#>      sdc1 $f7, 768($28)
#>      sdc1 $f9, 776($28)
#> L8:  lbu $25, 490($28)
#>      bne $25, $0, L52
#>      nop
#>      lwc1 $f7, 0($5)
#>      fclass.w $w31, $w7
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L39
#>      nop
#>      add.s $f31, $f7, $f3
#>      fclass.w $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L39
#>      nop
#>      mov.d $f7, $f31
#> L9:  fclass.w $w31, $w7
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L40
#>      nop
#>      mov.d $f9, $f7
#> L10: fclass.w $w31, $w7
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L41
#>      nop
#>      c.olt.s $fcc0, $f7, $f3
#>      daddiu $2, $0, 1
#>      movf $2, $0, $fcc0
#> L11: bne $2, $0, L28
#>      nop
#>      fclass.w $w31, $w7
#>      mfc1 $1, $f31
#>      andi $1, $1, 275
#>      bne $1, $0, L42
#>      nop
#>      mfc1 $1, $f7
#>      dext $1, $1, 23, 8
#>      sltiu $1, $1, 158
#>      beq $1, $0, L42
#>      nop
#>      trunc.l.s $f31, $f7
#>      dmfc1 $4, $f31
#>      dext $4, $4, 0, 32
#> L12: swc1 $f9, 0($5)
#>      daddiu $9, $10, -1
#>      beq $9, $0, L29
#>      nop
#>      lwc1 $f0, 0($5)
#>      fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L43
#>      nop
#>      add.s $f31, $f0, $f3
#>      fclass.w $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L43
#>      nop
#>      mov.d $f0, $f31
#> L13: fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L44
#>      nop
#>      mov.d $f7, $f0
#> L14: fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w3
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L45
#>      nop
#>      c.olt.s $fcc0, $f0, $f3
#>      daddiu $2, $0, 1
#>      movf $2, $0, $fcc0
#> L15: bne $2, $0, L30
#>      nop
#>      fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      andi $1, $1, 275
#>      bne $1, $0, L46
#>      nop
#>      mfc1 $1, $f0
#>      dext $1, $1, 23, 8
#>      sltiu $1, $1, 158
#>      beq $1, $0, L46
#>      nop
#>      trunc.l.s $f31, $f0
#>      dmfc1 $4, $f31
#>      dext $4, $4, 0, 32
#> L16: sll $4, $4, 0
#>      swc1 $f7, 0($5)
#>      daddiu $10, $10, -2
#>      bne $10, $0, L8
#>      nop
#>      fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L47
#>      nop
#> L17: daddiu $25, $0, -1
#>      mfc1 $30, $f0
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f0
#>      ld $16, 520($28)
#>      ld $9, 528($28)
#>      ldc1 $f7, 768($28)
#>      ldc1 $f9, 776($28)
#>      exit to guest +0x1a
#> L18: dmfc1 $25, $f0
#>      dsra $25, $25, 32
#>      daddiu $25, $25, 1
#>      bne $25, $0, L48
#>      nop
#> L19: dmfc1 $25, $f3
#>      dsra $25, $25, 32
#>      daddiu $25, $25, 1
#>      bne $25, $0, L49
#>      nop
#>      mov.d $f16, $f3
#> L20: fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      fclass.w $w31, $w16
#>      mfc1 $25, $f31
#>      or $1, $1, $25
#>      andi $1, $1, 275
#>      bne $1, $0, L50
#>      nop
#>      add.s $f31, $f0, $f16
#>      fclass.w $w30, $w31
#>      mfc1 $1, $f30
#>      andi $1, $1, 275
#>      bne $1, $0, L50
#>      nop
#>      mov.d $f0, $f31
#> L21: fclass.w $w31, $w0
#>      mfc1 $1, $f31
#>      andi $1, $1, 3
#>      bne $1, $0, L51
#>      nop
#> L22: daddiu $25, $0, -1
#>      mfc1 $30, $f0
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f0
#>      exit to guest +0x8
#> L23: daddiu $25, $0, -1
#>      mfc1 $30, $f16
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f17
#>      mov.d $f0, $f17
#>      b L18
#>      nop
#> L24: daddiu $25, $0, -1
#>      mfc1 $30, $f17
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f18
#>      mov.d $f0, $f18
#>      exit to guest +0x1a
#> L25: sll $13, $4, 0
#>      daddiu $25, $0, -1
#>      mfc1 $30, $f17
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f16
#>      daddiu $10, $12, 0
#>      daddiu $4, $13, 0
#>      mov.d $f0, $f16
#>      exit to guest +0x1a
#> L26: sll $13, $4, 0
#>      daddiu $25, $0, -1
#>      mfc1 $30, $f16
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f17
#>      daddiu $10, $12, 0
#>      daddiu $4, $13, 0
#>      mov.d $f0, $f17
#>      exit to guest +0x1a
#> L27: daddiu $25, $0, -1
#>      mfc1 $30, $f16
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f17
#>      mov.d $f0, $f17
#>      exit to guest +0x1a
#> L28: daddiu $25, $0, -1
#>      mfc1 $30, $f9
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f16
#>      ld $16, 520($28)
#>      ld $9, 528($28)
#>      ldc1 $f7, 768($28)
#>      ldc1 $f9, 776($28)
#>      mov.d $f0, $f16
#>      exit to guest +0x1a
#> L29: sll $12, $4, 0
#>      daddiu $25, $0, -1
#>      mfc1 $30, $f9
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f7
#>      ld $16, 520($28)
#>      daddiu $10, $9, 0
#>      ld $9, 528($28)
#>      daddiu $4, $12, 0
#>      ldc1 $f9, 776($28)
#>      mov.d $f0, $f7
#>      ldc1 $f7, 768($28)
#>      exit to guest +0x1a
#> L30: sll $12, $4, 0
#>      daddiu $25, $0, -1
#>      mfc1 $30, $f7
#>      dins $25, $30, 0..31
#>      dmtc1 $25, $f9
#>      ld $16, 520($28)
#>      daddiu $10, $9, 0
#>      ld $9, 528($28)
#>      daddiu $4, $12, 0
#>      ldc1 $f7, 768($28)
#>      mov.d $f0, $f9
#>      ldc1 $f9, 776($28)
#>      exit to guest +0x1a
#> L31: lui $25, 1039
#>      ori $25, $25, 558
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      swc1 $f16, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      lwc1 $f16, 320($28)
#>      b L0
#>      nop
#> L32: lui $25, 32704
#>      mtc1 $25, $f17
#>      b L1
#>      nop
#> L33: lui $25, 1063
#>      ori $25, $25, 568
#>      sd $25, 384($28)
#>      daddiu $25, $0, 1
#>      sd $25, 408($28)
#>      swc1 $f16, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L2
#>      ld $2, 320($28)
#> L34: lui $25, 1025
#>      ori $25, $25, 571
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      swc1 $f16, 320($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L3
#>      ld $4, 320($28)
#> L35: lui $25, 1039
#>      ori $25, $25, 558
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      swc1 $f0, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      lwc1 $f0, 320($28)
#>      b L4
#>      nop
#> L36: lui $25, 32704
#>      mtc1 $25, $f16
#>      b L5
#>      nop
#> L37: lui $25, 1063
#>      ori $25, $25, 568
#>      sd $25, 384($28)
#>      daddiu $25, $0, 1
#>      sd $25, 408($28)
#>      swc1 $f0, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L6
#>      ld $2, 320($28)
#> L38: lui $25, 1025
#>      ori $25, $25, 571
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      swc1 $f0, 320($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L7
#>      ld $4, 320($28)
#> L39: lui $25, 1039
#>      ori $25, $25, 558
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      swc1 $f7, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      lwc1 $f7, 320($28)
#>      b L9
#>      nop
#> L40: lui $25, 32704
#>      mtc1 $25, $f9
#>      b L10
#>      nop
#> L41: lui $25, 1063
#>      ori $25, $25, 568
#>      sd $25, 384($28)
#>      daddiu $25, $0, 1
#>      sd $25, 408($28)
#>      swc1 $f7, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L11
#>      ld $2, 320($28)
#> L42: lui $25, 1025
#>      ori $25, $25, 571
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      swc1 $f7, 320($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L12
#>      ld $4, 320($28)
#> L43: lui $25, 1039
#>      ori $25, $25, 558
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      swc1 $f0, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      lwc1 $f0, 320($28)
#>      b L13
#>      nop
#> L44: lui $25, 32704
#>      mtc1 $25, $f7
#>      b L14
#>      nop
#> L45: lui $25, 1063
#>      ori $25, $25, 568
#>      sd $25, 384($28)
#>      daddiu $25, $0, 1
#>      sd $25, 408($28)
#>      swc1 $f0, 320($28)
#>      sdc1 $f3, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L15
#>      ld $2, 320($28)
#> L46: lui $25, 1025
#>      ori $25, $25, 571
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      swc1 $f0, 320($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      b L16
#>      ld $4, 320($28)
#> L47: lui $25, 32704
#>      mtc1 $25, $f0
#>      b L17
#>      nop
#> L48: daddiu $25, $0, 575
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f0, 320($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      lwc1 $f0, 320($28)
#>      b L19
#>      nop
#> L49: daddiu $25, $0, 575
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      sdc1 $f3, 320($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      lwc1 $f16, 320($28)
#>      b L20
#>      nop
#> L50: lui $25, 1039
#>      ori $25, $25, 558
#>      sd $25, 384($28)
#>      sd $0, 408($28)
#>      swc1 $f0, 320($28)
#>      swc1 $f16, 336($28)
#>      (the helper's number)
#>      nal
#>      lui $1, runtime
#>      daddu $1, $1, $31
#>      daddiu $1, $1, runtime
#>      jalr $31, $1
#>      nop
#>      lwc1 $f0, 320($28)
#>      b L21
#>      nop
#> L51: lui $25, 32704
#>      mtc1 $25, $f0
#>      b L22
#>      nop
#> L52: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop

#= compare and swap
#> hot region at snippet + 0x0
#>      sd $16, 520($28)
#>      sd $9, 528($28)
#> L0:  lbu $25, 490($28)
#>      bne $25, $0, L14
#>      nop
#>      andi $25, $5, 3
#>      bne $25, $0, L15
#>      nop
#>      lwu $4, 0($5)
#>      sync 17
#>      sd $5, 1048($28)
#>      sd $4, 1056($28)
#>      daddiu $9, $4, 1
#>      sll $9, $9, 0
#>      andi $25, $5, 3
#>      bne $25, $0, L16
#>      nop
#>      ld $12, 1048($28)
#>      bne $5, $12, L9
#>      sd $0, 1048($28)
#>      lwu $12, 1056($28)
#>      lb $1, 0($5)
#>      sync 0
#> L1:  lw $13, 0($5)
#>      dext $14, $13, 0, 32
#>      dext $25, $12, 0, 32
#>      bne $25, $14, L2
#>      daddiu $1, $14, 0
#>      daddiu $1, $9, 0
#> L2:  sync 0
#>      ll $25, 0($5)
#>      bne $25, $13, L3
#>      nop
#>      daddiu $25, $1, 0
#>      sc $25, 0($5)
#>      beq $25, $0, L2
#>      nop
#>      b L4
#>      nop
#> L3:  sync 0
#>      b L1
#>      nop
#> L4:  sync 0
#>      daddiu $15, $14, 0
#>      bne $15, $12, L10
#>      nop
#>      daddiu $13, $10, -1
#>      beq $13, $0, L11
#>      nop
#>      andi $25, $5, 3
#>      bne $25, $0, L17
#>      nop
#>      lwu $2, 0($5)
#>      sync 17
#>      sd $5, 1048($28)
#>      sd $2, 1056($28)
#>      sll $2, $2, 0
#>      addiu $4, $2, 1
#>      andi $25, $5, 3
#>      bne $25, $0, L18
#>      nop
#>      ld $9, 1048($28)
#>      bne $5, $9, L12
#>      sd $0, 1048($28)
#>      lwu $9, 1056($28)
#>      lb $1, 0($5)
#>      sync 0
#> L5:  lw $14, 0($5)
#>      dext $16, $14, 0, 32
#>      dext $25, $9, 0, 32
#>      bne $25, $16, L6
#>      daddiu $1, $16, 0
#>      daddiu $1, $4, 0
#> L6:  sync 0
#>      ll $25, 0($5)
#>      bne $25, $14, L7
#>      nop
#>      daddiu $25, $1, 0
#>      sc $25, 0($5)
#>      beq $25, $0, L6
#>      nop
#>      b L8
#>      nop
#> L7:  sync 0
#>      b L5
#>      nop
#> L8:  sync 0
#>      daddiu $6, $16, 0
#>      daddiu $12, $6, 0
#>      xor $6, $6, $9
#>      bne $12, $9, L13
#>      sltu $6, $0, $6
#>      daddiu $10, $10, -2
#>      bne $10, $0, L0
#>      nop
#>      ld $16, 520($28)
#>      exit to guest +0x12
#>      ld $9, 528($28)
#> L9:  sll $13, $4, 0
#>      ld $16, 520($28)
#>      daddiu $6, $0, 1
#>      daddiu $4, $9, 0
#>      ld $9, 528($28)
#>      exit to guest +0xc
#>      daddiu $2, $13, 0
#> L10: xor $13, $15, $12
#>      sltu $13, $0, $13
#>      sll $14, $4, 0
#>      daddiu $6, $13, 0
#>      daddiu $4, $9, 0
#>      b L0
#>      daddiu $2, $14, 0
#> L11: xor $14, $15, $12
#>      sltu $14, $0, $14
#>      sll $16, $4, 0
#>      daddiu $10, $13, 0
#>      daddiu $6, $14, 0
#>      daddiu $4, $9, 0
#>      ld $9, 528($28)
#>      daddiu $2, $16, 0
#>      exit to guest +0x12
#>      ld $16, 520($28)
#> L12: ld $16, 520($28)
#>      ld $9, 528($28)
#>      daddiu $10, $13, 0
#>      exit to guest +0xc
#>      daddiu $6, $0, 1
#> L13: b L0
#>      daddiu $10, $13, 0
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
#> L17: nal
#>      lui $25, here
#>      daddu $25, $25, $31
#>      daddiu $25, $25, here
#>      nal
#>      lui $30, runtime
#>      daddu $30, $30, $31
#>      daddiu $30, $30, runtime
#>      jr $30
#>      nop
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

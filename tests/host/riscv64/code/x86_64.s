# What the snippets of ../../x86_64/code/x86_64.s become on riscv64 with --host-level v3.

#= cold code
#> cold region at snippet + 0x0
#>      auipc x1, counter
#>      addi x1, x1, counter
#>      lw x31, 0(x1)
#>      c.addi x31, -1
#>      sw x31, 0(x1)
#>      blt x31, x0, L2
#>      sd x16, -8(x9)
#>      c.mv x5, x9
#>      c.addi x9, -8
#>      c.lw x8, 4(x12)
#>      c.addiw x8, 1
#>      add.uw x8, x8, x0
#>      c.mv x26, x8
#>      lui x25, 27
#>      addiw x25, x25, -1024
#>      beq x8, x0, L0
#>      auipc x1, counter
#>      addi x1, x1, counter
#>      lw x31, 0(x1)
#>      c.addi x31, 1
#>      sw x31, 0(x1)
#>      c.sw x8, 4(x12)
#>      ld x16, -8(x5)
#>      ld x15, 0(x5)
#>      addi x9, x5, 8
#>      c.ldsp x31, 8(x2)
#>      c.ldsp x1, 0(x2)
#>      bne x31, x15, L1
#>      c.addi x2, 16
#>      c.jr x1
#> L0:  exit to guest +0xc
#> L1:  ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= sum of an array of ints
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      sh2add x30, x11, x12
#>      lw x5, 0(x30)
#>      addw x8, x8, x5
#>      addiw x5, x11, -1
#>      add.uw x6, x5, x0
#>      beq x5, x0, L1
#>      sh2add x30, x6, x12
#>      lw x6, 0(x30)
#>      addw x8, x8, x6
#>      add.uw x8, x8, x0
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      exit to guest +0x8
#> L1:  add.uw x7, x8, x0
#>      c.mv x8, x7
#>      c.mv x11, x6
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x6
#>      exit to guest +0x8
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= counting bytes
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L4
#>      add x30, x12, x11
#>      lbu x8, 0(x30)
#>      lui x30, 2
#>      c.add x30, x12
#>      sh2add x30, x8, x30
#>      lw x5, 0(x30)
#>      c.addiw x5, 1
#>      addi x31, x30, 3
#>      andi x1, x31, 2044
#>      bne x1, x0, L1
#>      addi x1, x31, 1
#>      andi x1, x1, 3
#>      beq x1, x0, L1
#>      lb x1, 0(x30)
#>      sb x1, 0(x30)
#>      andi x1, x31, 3
#>      sub x31, x31, x1
#>      amoor.w.aqrl x1, x0, (x31)
#> L1:  sw x5, 0(x30)
#>      addiw x5, x11, -1
#>      add.uw x6, x5, x0
#>      beq x5, x0, L3
#>      add x30, x12, x6
#>      lbu x8, 0(x30)
#>      lui x30, 2
#>      c.add x30, x12
#>      sh2add x30, x8, x30
#>      lw x5, 0(x30)
#>      c.addiw x5, 1
#>      addi x31, x30, 3
#>      andi x1, x31, 2044
#>      bne x1, x0, L2
#>      addi x1, x31, 1
#>      andi x1, x1, 3
#>      beq x1, x0, L2
#>      lb x1, 0(x30)
#>      sb x1, 0(x30)
#>      andi x1, x31, 3
#>      sub x31, x31, x1
#>      amoor.w.aqrl x1, x0, (x31)
#> L2:  sw x5, 0(x30)
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      exit to guest +0x11
#> L3:  c.mv x11, x6
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x6
#>      exit to guest +0x11
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= conditional move and set
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L4
#>      sh2add x30, x11, x12
#>      lwu x8, 0(x30)
#>      addiw x31, x8, 0
#>      addiw x1, x13, 0
#>      c.mv x5, x8
#>      blt x1, x31, L1
#>      c.mv x5, x13
#> L1:  add.uw x6, x5, x0
#>      subw x31, x8, x13
#>      sltiu x7, x31, 1
#>      andi x31, x10, -256
#>      or x10, x31, x7
#>      addiw x7, x11, -1
#>      add.uw x15, x7, x0
#>      beq x7, x0, L3
#>      sh2add x30, x15, x12
#>      lwu x8, 0(x30)
#>      addiw x31, x8, 0
#>      addiw x1, x5, 0
#>      c.mv x13, x8
#>      blt x1, x31, L2
#>      c.mv x13, x6
#> L2:  subw x31, x8, x5
#>      sltiu x5, x31, 1
#>      andi x31, x10, -256
#>      or x10, x31, x5
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      exit to guest +0x10
#> L3:  c.mv x11, x15
#>      c.mv x13, x6
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x15
#>      exit to guest +0x10
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= a chain of carries
#> hot region at snippet + 0x0
#>      sd x14, 520(x27)
#>      sd x9, 544(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      ld x5, 0(x12)
#>      c.add x8, x5
#>      sltu x6, x8, x5
#>      ld x7, 8(x12)
#>      c.add x10, x7
#>      c.add x10, x6
#>      sub x5, x10, x6
#>      sltu x5, x5, x7
#>      sltu x6, x10, x6
#>      or x5, x5, x6
#>      c.add x21, x5
#>      addiw x5, x11, -1
#>      beq x5, x0, L1
#>      ld x6, 0(x12)
#>      c.add x8, x6
#>      sltu x7, x8, x6
#>      c.ld x9, 8(x12)
#>      c.add x10, x9
#>      c.add x10, x7
#>      sub x5, x10, x7
#>      sltu x5, x5, x9
#>      sltu x7, x10, x7
#>      or x5, x5, x7
#>      c.add x21, x5
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x14, 520(x27)
#>      ld x9, 544(x27)
#>      exit to guest +0x10
#> L1:  add.uw x6, x5, x0
#>      ld x14, 520(x27)
#>      c.mv x11, x6
#>      ld x9, 544(x27)
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x6
#>      exit to guest +0x10
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= shifts and a rotation
#> hot region at snippet + 0x0
#>      sllw x5, x11, x14
#>      roriw x13, x13, 19
#>      xor x13, x13, x5
#>      addiw x8, x11, -1
#>      beq x8, x0, L1
#>      sllw x8, x8, x14
#>      add.uw x8, x8, x0
#>      roriw x13, x13, 19
#>      c.xor x13, x8
#>      add.uw x13, x13, x0
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      c.mv x26, x11
#>      beq x5, x0, L2
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L4
#>      sllw x5, x11, x14
#>      roriw x13, x13, 19
#>      xor x13, x13, x5
#>      addiw x8, x11, -1
#>      beq x8, x0, L3
#>      sllw x8, x8, x14
#>      add.uw x8, x8, x0
#>      roriw x13, x13, 19
#>      c.xor x13, x8
#>      add.uw x13, x13, x0
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      c.mv x26, x11
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      bne x5, x0, L0
#>      exit to guest +0xe
#> L1:  add.uw x6, x5, x0
#>      add.uw x7, x8, x0
#>      add.uw x15, x13, x0
#>      c.mv x8, x6
#>      c.mv x11, x7
#>      c.mv x13, x15
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x7
#>      exit to guest +0xe
#> L2:  lui x25, 26
#>      addiw x25, x25, 1024
#>      exit to guest +0xe
#> L3:  add.uw x6, x5, x0
#>      add.uw x7, x8, x0
#>      add.uw x15, x13, x0
#>      c.mv x8, x6
#>      c.mv x11, x7
#>      c.mv x13, x15
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x7
#>      exit to guest +0xe
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= division
#> hot region at snippet + 0x0
#>      sd x9, 544(x27)
#>      sd x16, 552(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      addiw x31, x14, 0
#>      beq x31, x0, L3
#>      divw x5, x11, x14
#>      and x6, x11, x14
#>      and x6, x6, x5
#>      addiw x31, x6, 0
#>      blt x31, x0, L4
#>      beq x14, x0, L5
#>      addiw x5, x11, -1
#>      add.uw x6, x5, x0
#>      beq x5, x0, L1
#>      addiw x31, x14, 0
#>      beq x31, x0, L6
#>      divw x7, x5, x14
#>      and x9, x5, x14
#>      and x9, x9, x7
#>      addiw x31, x9, 0
#>      blt x31, x0, L7
#>      beq x14, x0, L8
#>      divu x8, x6, x14
#>      mul x5, x8, x14
#>      sub x10, x6, x5
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x9, 544(x27)
#>      ld x16, 552(x27)
#>      exit to guest +0x12
#> L1:  divu x7, x11, x14
#>      mul x9, x7, x14
#>      sub x15, x11, x9
#>      c.mv x8, x7
#>      c.mv x10, x15
#>      c.mv x11, x6
#>      ld x9, 544(x27)
#>      ld x16, 552(x27)
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x6
#>      exit to guest +0x12
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L3:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L5:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L6:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L7:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L8:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= a call of a leaf
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L4
#>      auipc x5, guest
#>      addi x5, x5, guest
#>      sd x5, -8(x9)
#>      ld x5, -8(x9)
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      bne x5, x6, L1
#>      addiw x5, x11, -1
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      beq x5, x0, L2
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      sd x6, -8(x9)
#>      c.addiw x13, 14
#>      add.uw x13, x13, x0
#>      ld x6, -8(x9)
#>      auipc x7, guest
#>      addi x7, x7, guest
#>      bne x6, x7, L3
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      c.mv x26, x11
#>      bne x5, x0, L0
#>      exit to guest +0xa
#> L1:  addiw x7, x13, 7
#>      add.uw x15, x7, x0
#>      c.mv x13, x15
#>      c.mv x15, x5
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L2:  add.uw x6, x5, x0
#>      addiw x7, x13, 7
#>      add.uw x15, x7, x0
#>      c.mv x11, x6
#>      c.mv x13, x15
#>      c.mv x26, x6
#>      exit to guest +0xa
#> L3:  add.uw x15, x5, x0
#>      c.mv x11, x15
#>      c.mv x26, x15
#>      c.mv x15, x6
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= a call through the PLT
#> hot region at snippet + 0x19
#>      auipc x31, guest
#>      ld x5, guest(x31)
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      bne x5, x6, L0
#>      c.addiw x13, 7
#>      add.uw x13, x13, x0
#>      c.ld x15, 0(x9)
#>      c.addi x9, 8
#>      c.ldsp x31, 8(x2)
#>      c.ldsp x1, 0(x2)
#>      bne x31, x15, L1
#>      c.addi x2, 16
#>      c.jr x1
#> L0:  c.mv x15, x5
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L1:  ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> hot region at snippet + 0xe
#>      sd x8, 512(x27)
#>      sd x14, 520(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L6
#>      auipc x5, guest
#>      addi x5, x5, guest
#>      sd x5, -8(x9)
#>      auipc x31, guest
#>      ld x5, guest(x31)
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      bne x5, x6, L1
#>      ld x5, -8(x9)
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      bne x5, x6, L2
#>      addiw x5, x11, -1
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      beq x5, x0, L3
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      sd x6, -8(x9)
#>      auipc x31, guest
#>      ld x6, guest(x31)
#>      auipc x7, guest
#>      addi x7, x7, guest
#>      bne x6, x7, L4
#>      c.addiw x13, 14
#>      add.uw x13, x13, x0
#>      ld x6, -8(x9)
#>      auipc x7, guest
#>      addi x7, x7, guest
#>      bne x6, x7, L5
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      c.mv x26, x11
#>      bne x5, x0, L0
#>      ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      exit to guest +0xa
#> L1:  addi x7, x9, -8
#>      ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      c.mv x9, x7
#>      c.mv x15, x5
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L2:  addiw x7, x13, 7
#>      add.uw x8, x7, x0
#>      ld x14, 520(x27)
#>      c.mv x13, x8
#>      ld x8, 512(x27)
#>      c.mv x15, x5
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L3:  add.uw x6, x5, x0
#>      addiw x7, x13, 7
#>      add.uw x8, x7, x0
#>      ld x14, 520(x27)
#>      c.mv x11, x6
#>      c.mv x13, x8
#>      ld x8, 512(x27)
#>      c.mv x26, x6
#>      exit to guest +0xa
#> L4:  add.uw x8, x5, x0
#>      addi x14, x9, -8
#>      addiw x15, x13, 7
#>      add.uw x26, x15, x0
#>      c.mv x11, x8
#>      c.mv x9, x14
#>      ld x14, 520(x27)
#>      c.mv x13, x26
#>      c.mv x26, x8
#>      ld x8, 512(x27)
#>      c.mv x15, x6
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L5:  add.uw x8, x5, x0
#>      ld x14, 520(x27)
#>      c.mv x11, x8
#>      c.mv x26, x8
#>      ld x8, 512(x27)
#>      c.mv x15, x6
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L6:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= recursion
#> hot region at snippet + 0x5
#>      lbu x31, 490(x27)
#>      bne x31, x0, L4
#>      sd x11, -8(x9)
#>      c.mv x5, x9
#>      c.addi x9, -8
#>      add.uw x11, x13, x0
#>      c.mv x26, x13
#>      lui x25, 42
#>      addiw x25, x25, -1024
#>      addiw x31, x13, 0
#>      c.li x1, 2
#>      bge x1, x31, L0
#>      addiw x13, x11, -1
#>      add.uw x13, x13, x0
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      sd x6, -16(x5)
#>      addi x9, x5, -16
#>      sd x6, -8(x2)
#>      c.addi x2, -16
#>      jal x1, L1
#>      addiw x13, x11, -2
#>      add.uw x13, x13, x0
#>      auipc x5, guest
#>      addi x5, x5, guest
#>      sd x5, -8(x9)
#>      c.addi x9, -8
#>      sd x5, -8(x2)
#>      c.addi x2, -16
#>      jal x1, L2
#> L0:  c.ld x11, 0(x9)
#>      c.ld x15, 8(x9)
#>      c.addi x9, 16
#>      c.ldsp x31, 8(x2)
#>      c.ldsp x1, 0(x2)
#>      bne x31, x15, L3
#>      c.addi x2, 16
#>      c.jr x1
#> L1:  sd x1, 0(x2)
#>      exit to guest +0x0
#> L2:  sd x1, 0(x2)
#>      exit to guest +0x0
#> L3:  ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= an interpreter's dispatch
#> hot region at snippet + 0x7
#>      andi x8, x11, 1
#>      sh2add x30, x8, x10
#>      lw x8, 0(x30)
#>      c.add x8, x10
#>      c.mv x26, x8
#>      c.mv x28, x10
#>      lui x25, 3
#>      addiw x25, x25, -512
#>      c.mv x15, x26
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> hot region at snippet + 0x15
#>      c.addiw x13, 1
#>      add.uw x13, x13, x0
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      beq x5, x0, L0
#>      andi x8, x5, 1
#>      sh2add x30, x8, x10
#>      lw x8, 0(x30)
#>      c.add x8, x10
#>      c.mv x26, x8
#>      c.mv x28, x10
#>      lui x25, 3
#>      addiw x25, x25, -512
#>      c.mv x15, x26
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L0:  lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      exit to guest +0x8
#> hot region at snippet + 0x1e
#>      c.addw x13, x13
#>      add.uw x13, x13, x0
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      beq x5, x0, L0
#>      andi x8, x5, 1
#>      sh2add x30, x8, x10
#>      lw x8, 0(x30)
#>      c.add x8, x10
#>      c.mv x26, x8
#>      c.mv x28, x10
#>      lui x25, 3
#>      addiw x25, x25, -512
#>      c.mv x15, x26
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L0:  lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      exit to guest +0x7

#= double-precision arithmetic and a comparison
#> hot region at snippet + 0x0
#>      sd x8, 512(x27)
#>      sd x14, 520(x27)
#>      fsd f3, 800(x27)
#>      fsd f17, 808(x27)
#>      fsd f4, 832(x27)
#>      fsd f18, 840(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L26
#>      sh3add x30, x11, x12
#>      fld f1, 0(x30)
#>      fmv.d.x f15, x0
#>      fclass.d x1, f1
#>      fclass.d x31, f0
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L16
#>      fmul.d f31, f1, f0, dyn
#>      fmv.x.d x31, f31
#>      srli x1, x31, 52
#>      c.addi x1, 1
#>      andi x1, x1, 2044
#>      bne x1, x0, L1
#>      slli x1, x31, 1
#>      bne x1, x0, L16
#> L1:  fsgnj.d f1, f31, f31
#> L2:  fclass.d x1, f2
#>      fclass.d x31, f1
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L17
#>      fadd.d f31, f2, f1, dyn
#>      fclass.d x1, f31
#>      andi x1, x1, 804
#>      bne x1, x0, L17
#>      fsgnj.d f2, f31, f31
#> L3:  fclass.d x1, f1
#>      fclass.d x31, f0
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L18
#> L4:  bne x1, x0, L19
#>      fle.d x1, f1, f0
#> L5:  beq x1, x0, L11
#>      addiw x5, x11, -1
#>      add.uw x6, x5, x0
#>      beq x5, x0, L13
#>      sh3add x30, x6, x12
#>      fld f1, 0(x30)
#>      fmv.d.x f15, x0
#>      fclass.d x1, f1
#>      fclass.d x31, f0
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L20
#>      fmul.d f31, f1, f0, dyn
#>      fmv.x.d x31, f31
#>      srli x1, x31, 52
#>      c.addi x1, 1
#>      andi x1, x1, 2044
#>      bne x1, x0, L6
#>      slli x1, x31, 1
#>      bne x1, x0, L20
#> L6:  fsgnj.d f1, f31, f31
#> L7:  fclass.d x1, f2
#>      fclass.d x31, f1
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L21
#>      fadd.d f31, f2, f1, dyn
#>      fclass.d x1, f31
#>      andi x1, x1, 804
#>      bne x1, x0, L21
#>      fsgnj.d f2, f31, f31
#> L8:  fclass.d x1, f1
#>      fclass.d x31, f0
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L22
#> L9:  bne x1, x0, L23
#>      fle.d x1, f1, f0
#> L10: beq x1, x0, L14
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      fld f3, 800(x27)
#>      fld f17, 808(x27)
#>      fld f4, 832(x27)
#>      fld f18, 840(x27)
#>      exit to guest +0x18
#> L11: fclass.d x1, f1
#>      fclass.d x31, f0
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L24
#>      feq.d x1, f1, f0
#>      flt.d x5, f1, f0
#>      c.slli x1, 6
#>      or x5, x5, x1
#> L12: ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      c.li x25, 0
#>      c.mv x26, x5
#>      fld f3, 800(x27)
#>      fld f17, 808(x27)
#>      fld f4, 832(x27)
#>      fld f18, 840(x27)
#>      exit to guest +0x18
#> L13: ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      c.mv x11, x6
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x6
#>      fld f3, 800(x27)
#>      fld f17, 808(x27)
#>      fld f4, 832(x27)
#>      fld f18, 840(x27)
#>      exit to guest +0x18
#> L14: fclass.d x1, f1
#>      fclass.d x31, f0
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L25
#>      feq.d x1, f1, f0
#>      flt.d x5, f1, f0
#>      c.slli x1, 6
#>      or x5, x5, x1
#> L15: ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      c.mv x11, x6
#>      c.li x25, 0
#>      c.mv x26, x5
#>      fld f3, 800(x27)
#>      fld f17, 808(x27)
#>      fld f4, 832(x27)
#>      fld f18, 840(x27)
#>      exit to guest +0x18
#> L16: lui x31, 20592
#>      addiw x31, x31, 1179
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f0, 336(x27)
#>      fsd f14, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f1, 320(x27)
#>      fld f15, 328(x27)
#>      jal x0, L2
#> L17: lui x31, 20592
#>      addiw x31, x31, 1177
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f2, 320(x27)
#>      fsd f16, 328(x27)
#>      fsd f1, 336(x27)
#>      fsd f15, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f2, 320(x27)
#>      fld f16, 328(x27)
#>      jal x0, L3
#> L18: lui x31, 21104
#>      addiw x31, x31, 825
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f0, 336(x27)
#>      fsd f14, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      jal x0, L4
#> L19: lui x31, 16496
#>      addiw x31, x31, 826
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f0, 336(x27)
#>      fsd f14, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x1, 320(x27)
#>      andi x1, x1, 65
#>      jal x0, L5
#> L20: lui x31, 20592
#>      addiw x31, x31, 1179
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f0, 336(x27)
#>      fsd f14, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f1, 320(x27)
#>      fld f15, 328(x27)
#>      jal x0, L7
#> L21: lui x31, 20592
#>      addiw x31, x31, 1177
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f2, 320(x27)
#>      fsd f16, 328(x27)
#>      fsd f1, 336(x27)
#>      fsd f15, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f2, 320(x27)
#>      fld f16, 328(x27)
#>      jal x0, L8
#> L22: lui x31, 21104
#>      addiw x31, x31, 825
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f0, 336(x27)
#>      fsd f14, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      jal x0, L9
#> L23: lui x31, 16496
#>      addiw x31, x31, 826
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f0, 336(x27)
#>      fsd f14, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x1, 320(x27)
#>      andi x1, x1, 65
#>      jal x0, L10
#> L24: lui x31, 16496
#>      addiw x31, x31, 826
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f0, 336(x27)
#>      fsd f14, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x5, 320(x27)
#>      jal x0, L12
#> L25: lui x31, 16496
#>      addiw x31, x31, 826
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f0, 336(x27)
#>      fsd f14, 344(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x5, 320(x27)
#>      jal x0, L15
#> L26: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= searching with SSE2
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      andi x31, x12, 15
#>      bne x31, x0, L3
#>      fld f28, 0(x12)
#>      fld f15, 8(x12)
#>      fsgnj.d f1, f28, f28
#>      addiw x5, x11, -1
#>      beq x5, x0, L1
#>      andi x31, x12, 15
#>      bne x31, x0, L4
#>      fld f28, 16(x12)
#>      fld f15, 24(x12)
#>      fsgnj.d f1, f28, f28
#>      fmv.x.d x31, f1
#>      fmv.x.d x30, f0
#>      xor x31, x31, x30
#>      orc.b x31, x31
#>      xori x31, x31, -1
#>      fmv.d.x f1, x31
#>      fmv.x.d x31, f15
#>      fmv.x.d x30, f14
#>      xor x31, x31, x30
#>      orc.b x31, x31
#>      xori x31, x31, -1
#>      fmv.d.x f15, x31
#>      auipc x1, here
#>      ld x1, here(x1)
#>      auipc x30, here
#>      ld x30, here(x30)
#>      fmv.x.d x8, f1
#>      and x8, x8, x1
#>      mul x8, x8, x30
#>      c.srli x8, 56
#>      fmv.x.d x31, f15
#>      and x31, x31, x1
#>      mul x31, x31, x30
#>      srli x31, x31, 56
#>      c.slli x31, 8
#>      c.add x8, x31
#>      addi x12, x12, 32
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      exit to guest +0x15
#> L1:  fmv.x.d x31, f1
#>      fmv.x.d x30, f0
#>      xor x31, x31, x30
#>      orc.b x31, x31
#>      xori x31, x31, -1
#>      fmv.d.x f11, x31
#>      fmv.x.d x31, f15
#>      fmv.x.d x30, f14
#>      xor x31, x31, x30
#>      orc.b x31, x31
#>      xori x31, x31, -1
#>      fmv.d.x f25, x31
#>      auipc x1, here
#>      ld x1, here(x1)
#>      auipc x30, here
#>      ld x30, here(x30)
#>      fmv.x.d x6, f11
#>      and x6, x6, x1
#>      mul x6, x6, x30
#>      srli x6, x6, 56
#>      fmv.x.d x31, f25
#>      and x31, x31, x1
#>      mul x31, x31, x30
#>      srli x31, x31, 56
#>      c.slli x31, 8
#>      c.add x6, x31
#>      add.uw x7, x5, x0
#>      addi x15, x12, 16
#>      c.mv x8, x6
#>      c.mv x11, x7
#>      c.mv x12, x15
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x7
#>      fsgnj.d f1, f11, f11
#>      fsgnj.d f15, f25, f25
#>      exit to guest +0x15
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L3:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= AVX2 and fused multiplication
#> hot region at snippet + 0x0
#>      sd x8, 512(x27)
#>      sd x14, 520(x27)
#>      fsd f0, 704(x27)
#>      fsd f14, 712(x27)
#>      fsd f5, 864(x27)
#>      fsd f19, 872(x27)
#>      fsd f6, 896(x27)
#>      fsd f20, 904(x27)
#>      fsd f7, 928(x27)
#>      fsd f21, 936(x27)
#>      fsd f8, 960(x27)
#>      fsd f22, 968(x27)
#>      fsd f9, 992(x27)
#>      fsd f23, 1000(x27)
#>      fld f6, 1232(x27)
#>      fld f20, 1240(x27)
#>      fld f0, 1248(x27)
#>      fld f14, 1256(x27)
#>      fld f7, 1264(x27)
#>      fld f21, 1272(x27)
#>      fld f5, 1280(x27)
#>      fld f19, 1288(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L26
#>      fld f28, 0(x12)
#>      fld f22, 8(x12)
#>      fsgnj.d f8, f28, f28
#>      fld f28, 16(x12)
#>      fld f20, 24(x12)
#>      fsgnj.d f6, f28, f28
#>      fsd f8, 320(x27)
#>      fsd f22, 328(x27)
#>      fsd f3, 336(x27)
#>      fsd f17, 344(x27)
#>      fsd f2, 352(x27)
#>      fsd f16, 360(x27)
#>      flw f28, 320(x27)
#>      flw f29, 336(x27)
#>      flw f30, 352(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L22
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L1
#>      slli x1, x31, 33
#>      bne x1, x0, L22
#> L1:  fsw f31, 368(x27)
#>      flw f28, 324(x27)
#>      flw f29, 340(x27)
#>      flw f30, 356(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L22
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L2
#>      slli x1, x31, 33
#>      bne x1, x0, L22
#> L2:  fsw f31, 372(x27)
#>      flw f28, 328(x27)
#>      flw f29, 344(x27)
#>      flw f30, 360(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L22
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L3
#>      slli x1, x31, 33
#>      bne x1, x0, L22
#> L3:  fsw f31, 376(x27)
#>      flw f28, 332(x27)
#>      flw f29, 348(x27)
#>      flw f30, 364(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L22
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L4
#>      slli x1, x31, 33
#>      bne x1, x0, L22
#> L4:  fsw f31, 380(x27)
#>      fld f2, 368(x27)
#>      fld f16, 376(x27)
#> L5:  fsd f6, 320(x27)
#>      fsd f20, 328(x27)
#>      fsd f7, 336(x27)
#>      fsd f21, 344(x27)
#>      fsd f0, 352(x27)
#>      fsd f14, 360(x27)
#>      flw f28, 320(x27)
#>      flw f29, 336(x27)
#>      flw f30, 352(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L23
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L6
#>      slli x1, x31, 33
#>      bne x1, x0, L23
#> L6:  fsw f31, 368(x27)
#>      flw f28, 324(x27)
#>      flw f29, 340(x27)
#>      flw f30, 356(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L23
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L7
#>      slli x1, x31, 33
#>      bne x1, x0, L23
#> L7:  fsw f31, 372(x27)
#>      flw f28, 328(x27)
#>      flw f29, 344(x27)
#>      flw f30, 360(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L23
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L8
#>      slli x1, x31, 33
#>      bne x1, x0, L23
#> L8:  fsw f31, 376(x27)
#>      flw f28, 332(x27)
#>      flw f29, 348(x27)
#>      flw f30, 364(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L23
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L9
#>      slli x1, x31, 33
#>      bne x1, x0, L23
#> L9:  fsw f31, 380(x27)
#>      fld f0, 368(x27)
#>      fld f14, 376(x27)
#> L10: auipc x5, here
#>      ld x5, here(x5)
#>      xori x6, x5, -1
#>      fmv.x.d x31, f4
#>      fmv.x.d x30, f8
#>      xor x7, x31, x30
#>      and x7, x7, x5
#>      and x31, x31, x6
#>      and x30, x30, x6
#>      c.add x31, x30
#>      xor x31, x31, x7
#>      fmv.d.x f4, x31
#>      fmv.x.d x31, f18
#>      fmv.x.d x30, f22
#>      xor x7, x31, x30
#>      and x7, x7, x5
#>      and x31, x31, x6
#>      and x30, x30, x6
#>      c.add x31, x30
#>      xor x31, x31, x7
#>      fmv.d.x f18, x31
#>      auipc x5, here
#>      ld x5, here(x5)
#>      xori x6, x5, -1
#>      fmv.x.d x31, f5
#>      fmv.x.d x30, f6
#>      xor x7, x31, x30
#>      and x7, x7, x5
#>      and x31, x31, x6
#>      and x30, x30, x6
#>      c.add x31, x30
#>      xor x31, x31, x7
#>      fmv.d.x f5, x31
#>      fmv.x.d x31, f19
#>      fmv.x.d x30, f20
#>      xor x7, x31, x30
#>      and x7, x7, x5
#>      and x31, x31, x6
#>      and x30, x30, x6
#>      c.add x31, x30
#>      xor x31, x31, x7
#>      fmv.d.x f19, x31
#>      addiw x5, x11, -1
#>      beq x5, x0, L21
#>      fld f28, 32(x12)
#>      fld f15, 40(x12)
#>      fsgnj.d f1, f28, f28
#>      fld f28, 48(x12)
#>      fld f20, 56(x12)
#>      fsgnj.d f6, f28, f28
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f3, 336(x27)
#>      fsd f17, 344(x27)
#>      fsd f2, 352(x27)
#>      fsd f16, 360(x27)
#>      flw f28, 320(x27)
#>      flw f29, 336(x27)
#>      flw f30, 352(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L24
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L11
#>      slli x1, x31, 33
#>      bne x1, x0, L24
#> L11: fsw f31, 368(x27)
#>      flw f28, 324(x27)
#>      flw f29, 340(x27)
#>      flw f30, 356(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L24
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L12
#>      slli x1, x31, 33
#>      bne x1, x0, L24
#> L12: fsw f31, 372(x27)
#>      flw f28, 328(x27)
#>      flw f29, 344(x27)
#>      flw f30, 360(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L24
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L13
#>      slli x1, x31, 33
#>      bne x1, x0, L24
#> L13: fsw f31, 376(x27)
#>      flw f28, 332(x27)
#>      flw f29, 348(x27)
#>      flw f30, 364(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L24
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L14
#>      slli x1, x31, 33
#>      bne x1, x0, L24
#> L14: fsw f31, 380(x27)
#>      fld f2, 368(x27)
#>      fld f16, 376(x27)
#> L15: fsd f6, 320(x27)
#>      fsd f20, 328(x27)
#>      fsd f7, 336(x27)
#>      fsd f21, 344(x27)
#>      fsd f0, 352(x27)
#>      fsd f14, 360(x27)
#>      flw f28, 320(x27)
#>      flw f29, 336(x27)
#>      flw f30, 352(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L25
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L16
#>      slli x1, x31, 33
#>      bne x1, x0, L25
#> L16: fsw f31, 368(x27)
#>      flw f28, 324(x27)
#>      flw f29, 340(x27)
#>      flw f30, 356(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L25
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L17
#>      slli x1, x31, 33
#>      bne x1, x0, L25
#> L17: fsw f31, 372(x27)
#>      flw f28, 328(x27)
#>      flw f29, 344(x27)
#>      flw f30, 360(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L25
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L18
#>      slli x1, x31, 33
#>      bne x1, x0, L25
#> L18: fsw f31, 376(x27)
#>      flw f28, 332(x27)
#>      flw f29, 348(x27)
#>      flw f30, 364(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L25
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L19
#>      slli x1, x31, 33
#>      bne x1, x0, L25
#> L19: fsw f31, 380(x27)
#>      fld f0, 368(x27)
#>      fld f14, 376(x27)
#> L20: auipc x5, here
#>      ld x5, here(x5)
#>      xori x6, x5, -1
#>      fmv.x.d x31, f4
#>      fmv.x.d x30, f1
#>      xor x7, x31, x30
#>      and x7, x7, x5
#>      and x31, x31, x6
#>      and x30, x30, x6
#>      c.add x31, x30
#>      xor x31, x31, x7
#>      fmv.d.x f4, x31
#>      fmv.x.d x31, f18
#>      fmv.x.d x30, f15
#>      xor x7, x31, x30
#>      and x7, x7, x5
#>      and x31, x31, x6
#>      and x30, x30, x6
#>      c.add x31, x30
#>      xor x31, x31, x7
#>      fmv.d.x f18, x31
#>      auipc x5, here
#>      ld x5, here(x5)
#>      xori x6, x5, -1
#>      fmv.x.d x31, f5
#>      fmv.x.d x30, f6
#>      xor x7, x31, x30
#>      and x7, x7, x5
#>      and x31, x31, x6
#>      and x30, x30, x6
#>      c.add x31, x30
#>      xor x31, x31, x7
#>      fmv.d.x f5, x31
#>      fmv.x.d x31, f19
#>      fmv.x.d x30, f20
#>      xor x7, x31, x30
#>      and x7, x7, x5
#>      and x31, x31, x6
#>      and x30, x30, x6
#>      c.add x31, x30
#>      xor x31, x31, x7
#>      fmv.d.x f19, x31
#>      addi x12, x12, 64
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      fld f7, 928(x27)
#>      fld f21, 936(x27)
#>      fld f8, 960(x27)
#>      fld f22, 968(x27)
#>      fld f9, 992(x27)
#>      fld f23, 1000(x27)
#>      fsd f6, 1232(x27)
#>      fsd f20, 1240(x27)
#>      fld f6, 896(x27)
#>      fld f20, 904(x27)
#>      fsd f0, 1248(x27)
#>      fsd f14, 1256(x27)
#>      fld f0, 704(x27)
#>      fld f14, 712(x27)
#>      fsd f5, 1280(x27)
#>      fsd f19, 1288(x27)
#>      fld f5, 864(x27)
#>      fld f19, 872(x27)
#>      exit to guest +0x16
#> L21: add.uw x6, x5, x0
#>      addi x7, x12, 32
#>      ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      c.mv x11, x6
#>      c.mv x12, x7
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x6
#>      fsgnj.d f1, f8, f8
#>      fsgnj.d f15, f22, f22
#>      fld f7, 928(x27)
#>      fld f21, 936(x27)
#>      fld f8, 960(x27)
#>      fld f22, 968(x27)
#>      fld f9, 992(x27)
#>      fld f23, 1000(x27)
#>      fsd f6, 1232(x27)
#>      fsd f20, 1240(x27)
#>      fld f6, 896(x27)
#>      fld f20, 904(x27)
#>      fsd f0, 1248(x27)
#>      fsd f14, 1256(x27)
#>      fld f0, 704(x27)
#>      fld f14, 712(x27)
#>      fsd f5, 1280(x27)
#>      fsd f19, 1288(x27)
#>      fld f5, 864(x27)
#>      fld f19, 872(x27)
#>      exit to guest +0x16
#> L22: lui x31, 16496
#>      addiw x31, x31, 1075
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f8, 320(x27)
#>      fsd f22, 328(x27)
#>      fsd f3, 336(x27)
#>      fsd f17, 344(x27)
#>      fsd f2, 352(x27)
#>      fsd f16, 360(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f2, 320(x27)
#>      fld f16, 328(x27)
#>      jal x0, L5
#> L23: lui x31, 16496
#>      addiw x31, x31, 1075
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f6, 320(x27)
#>      fsd f20, 328(x27)
#>      fsd f7, 336(x27)
#>      fsd f21, 344(x27)
#>      fsd f0, 352(x27)
#>      fsd f14, 360(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f0, 320(x27)
#>      fld f14, 328(x27)
#>      jal x0, L10
#> L24: lui x31, 16496
#>      addiw x31, x31, 1075
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f1, 320(x27)
#>      fsd f15, 328(x27)
#>      fsd f3, 336(x27)
#>      fsd f17, 344(x27)
#>      fsd f2, 352(x27)
#>      fsd f16, 360(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f2, 320(x27)
#>      fld f16, 328(x27)
#>      jal x0, L15
#> L25: lui x31, 16496
#>      addiw x31, x31, 1075
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsd f6, 320(x27)
#>      fsd f20, 328(x27)
#>      fsd f7, 336(x27)
#>      fsd f21, 344(x27)
#>      fsd f0, 352(x27)
#>      fsd f14, 360(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f0, 320(x27)
#>      fld f14, 328(x27)
#>      jal x0, L20
#> L26: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= locked instructions
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L10
#>      amoadd.w.aqrl x31, x13, (x12)
#>      add.uw x13, x31, x0
#>      add.uw x13, x13, x0
#>      addi x5, x12, 8
#>      lb x1, 0(x5)
#> L1:  ld x6, 0(x5)
#>      c.mv x7, x6
#>      c.mv x31, x8
#>      c.mv x1, x7
#>      bne x31, x7, L2
#>      c.mv x1, x14
#> L2:  lr.d.aqrl x31, (x5)
#>      bne x31, x6, L3
#>      c.mv x31, x1
#>      sc.d.aqrl x31, x31, (x5)
#>      bne x31, x0, L2
#>      jal x0, L4
#> L3:  jal x0, L1
#> L4:  c.mv x8, x7
#>      addiw x5, x11, -1
#>      beq x5, x0, L9
#>      amoadd.w.aqrl x31, x13, (x12)
#>      add.uw x13, x31, x0
#>      add.uw x13, x13, x0
#>      addi x6, x12, 8
#>      lb x1, 0(x6)
#> L5:  ld x7, 0(x6)
#>      c.mv x15, x7
#>      c.mv x31, x8
#>      c.mv x1, x15
#>      bne x31, x15, L6
#>      c.mv x1, x14
#> L6:  lr.d.aqrl x31, (x6)
#>      bne x31, x7, L7
#>      c.mv x31, x1
#>      sc.d.aqrl x31, x31, (x6)
#>      bne x31, x0, L6
#>      jal x0, L8
#> L7:  jal x0, L5
#> L8:  c.mv x8, x15
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      exit to guest +0xf
#> L9:  add.uw x6, x5, x0
#>      c.mv x11, x6
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x6
#>      exit to guest +0xf
#> L10: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= the x87, lent to the host's
#> hot region at snippet + 0x2
#>      sd x8, 512(x27)
#>      sd x14, 520(x27)
#>      sd x10, 528(x27)
#>      sd x9, 544(x27)
#>      sd x16, 552(x27)
#>      ld x8, 1608(x27)
#>      ld x14, 1616(x27)
#>      ld x10, 1624(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      lhu x5, 1600(x27)
#>      lui x31, 8
#>      addiw x31, x31, 128
#>      and x31, x31, x5
#>      bne x31, x0, L3
#>      sh2add x30, x11, x12
#>      lwu x5, 0(x30)
#>      lui x31, 64
#>      addiw x31, x31, 512
#>      sd x31, 320(x27)
#>      sd x5, 336(x27)
#>      sd x0, 352(x27)
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      c.mv x5, x31
#>      lhu x5, 1604(x27)
#>      andi x31, x5, 256
#>      sltiu x6, x31, 1
#>      sb x6, 1753(x27)
#>      andi x31, x5, 256
#>      beq x31, x0, L4
#>      lhu x5, 1600(x27)
#>      lui x31, 8
#>      addiw x31, x31, 128
#>      and x31, x31, x5
#>      bne x31, x0, L5
#>      c.li x31, 10
#>      sd x31, 320(x27)
#>      sd x0, 336(x27)
#>      sd x0, 352(x27)
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      c.mv x5, x31
#>      lhu x5, 1600(x27)
#>      lui x31, 8
#>      addiw x31, x31, 128
#>      and x31, x31, x5
#>      bne x31, x0, L6
#>      auipc x31, here
#>      ld x31, here(x31)
#>      sd x31, 320(x27)
#>      sd x0, 336(x27)
#>      sd x0, 352(x27)
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      c.mv x5, x31
#>      addiw x5, x11, -1
#>      add.uw x6, x5, x0
#>      beq x5, x0, L1
#>      lhu x5, 1600(x27)
#>      lui x31, 8
#>      addiw x31, x31, 128
#>      and x31, x31, x5
#>      bne x31, x0, L7
#>      sh2add x30, x6, x12
#>      lwu x5, 0(x30)
#>      sd x6, 536(x27)
#>      lui x31, 64
#>      addiw x31, x31, 512
#>      sd x31, 320(x27)
#>      sd x5, 336(x27)
#>      sd x0, 352(x27)
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      c.mv x5, x31
#>      ld x5, 536(x27)
#>      sh2add x10, x5, x12
#>      lhu x5, 1604(x27)
#>      andi x31, x5, 256
#>      sltiu x6, x31, 1
#>      sb x6, 1753(x27)
#>      andi x31, x5, 256
#>      beq x31, x0, L8
#>      lhu x5, 1600(x27)
#>      lui x31, 8
#>      addiw x31, x31, 128
#>      and x31, x31, x5
#>      bne x31, x0, L9
#>      c.li x31, 10
#>      sd x31, 320(x27)
#>      sd x0, 336(x27)
#>      sd x0, 352(x27)
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      c.mv x5, x31
#>      lhu x5, 1600(x27)
#>      lui x31, 8
#>      addiw x31, x31, 128
#>      and x31, x31, x5
#>      bne x31, x0, L10
#>      auipc x31, here
#>      ld x31, here(x31)
#>      sd x31, 320(x27)
#>      sd x0, 336(x27)
#>      sd x0, 352(x27)
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      c.mv x5, x31
#>      addi x8, x0, 1729
#>      auipc x14, guest
#>      addi x14, x14, guest
#>      addiw x5, x11, -2
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x9, 544(x27)
#>      ld x16, 552(x27)
#>      sd x8, 1608(x27)
#>      ld x8, 512(x27)
#>      sd x14, 1616(x27)
#>      ld x14, 520(x27)
#>      sd x10, 1624(x27)
#>      ld x10, 528(x27)
#>      exit to guest +0xc
#> L1:  sh2add x7, x11, x12
#>      sd x7, 1624(x27)
#>      ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      ld x10, 528(x27)
#>      c.mv x11, x6
#>      ld x9, 544(x27)
#>      ld x16, 552(x27)
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x6
#>      addi x31, x0, 1729
#>      sd x31, 1608(x27)
#>      auipc x31, guest
#>      addi x31, x31, guest
#>      sd x31, 1616(x27)
#>      exit to guest +0xc
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L3:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L5:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L6:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L7:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L8:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L9:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L10: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= a backward string instruction
#> hot region at snippet + 0xe
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      lbu x5, 0(x13)
#>      sb x5, 0(x12)
#>      addi x5, x14, -1
#>      beq x5, x0, L1
#>      lbu x6, -1(x13)
#>      sb x6, -1(x12)
#>      c.addi x13, -2
#>      c.addi x12, -2
#>      c.addi x14, -2
#>      bne x14, x0, L0
#>      exit to guest +0x2
#> L1:  addi x6, x13, -1
#>      addi x7, x12, -1
#>      c.mv x14, x5
#>      c.mv x13, x6
#>      c.mv x12, x7
#>      exit to guest +0x2
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

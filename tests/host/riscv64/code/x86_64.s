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
#>      sd x14, 520(x27)
#>      sd x10, 528(x27)
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L1
#>      sh2add x30, x11, x12
#>      lw x5, 0(x30)
#>      addw x8, x8, x5
#>      add.uw x8, x8, x0
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x14, 520(x27)
#>      ld x10, 528(x27)
#>      exit to guest +0x8
#> L1:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= counting bytes
#> hot region at snippet + 0x0
#>      sd x14, 520(x27)
#>      sd x10, 528(x27)
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L2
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
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x14, 520(x27)
#>      ld x10, 528(x27)
#>      exit to guest +0x11
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= conditional move and set
#> hot region at snippet + 0x0
#>      sd x14, 520(x27)
#>      sd x9, 544(x27)
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L2
#>      sh2add x30, x11, x12
#>      lwu x8, 0(x30)
#>      c.mv x5, x13
#>      addiw x31, x8, 0
#>      addiw x1, x13, 0
#>      bge x1, x31, L1
#>      c.mv x13, x8
#> L1:  add.uw x13, x13, x0
#>      subw x31, x8, x5
#>      sltiu x5, x31, 1
#>      andi x31, x10, -256
#>      or x10, x31, x5
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x14, 520(x27)
#>      ld x9, 544(x27)
#>      exit to guest +0x10
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= a chain of carries
#> hot region at snippet + 0x0
#>      sd x14, 520(x27)
#>      sd x9, 544(x27)
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L1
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
#>      c.add x18, x5
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x14, 520(x27)
#>      ld x9, 544(x27)
#>      exit to guest +0x10
#> L1:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= shifts and a rotation
#> hot region at snippet + 0x0
#>      sllw x8, x11, x14
#>      add.uw x8, x8, x0
#>      roriw x13, x13, 19
#>      c.xor x13, x8
#>      add.uw x13, x13, x0
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      c.mv x26, x11
#>      beq x5, x0, L1
#>      sd x10, 528(x27)
#>      sd x9, 544(x27)
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L2
#>      sllw x8, x11, x14
#>      add.uw x8, x8, x0
#>      roriw x13, x13, 19
#>      c.xor x13, x8
#>      add.uw x13, x13, x0
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      c.mv x26, x11
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      bne x5, x0, L0
#>      ld x10, 528(x27)
#>      ld x9, 544(x27)
#>      exit to guest +0xe
#> L1:  lui x25, 26
#>      addiw x25, x25, 1024
#>      exit to guest +0xe
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= division
#> hot region at snippet + 0x0
#>      sd x9, 544(x27)
#>      sd x16, 552(x27)
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L1
#>      addiw x31, x14, 0
#>      beq x31, x0, L2
#>      divw x5, x11, x14
#>      and x6, x11, x14
#>      and x6, x6, x5
#>      addiw x31, x6, 0
#>      blt x31, x0, L3
#>      beq x14, x0, L4
#>      divu x8, x11, x14
#>      mul x5, x8, x14
#>      sub x10, x11, x5
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x9, 544(x27)
#>      ld x16, 552(x27)
#>      exit to guest +0x12
#> L1:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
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

#= a call of a leaf
#> hot region at snippet + 0x0
#>      sd x8, 512(x27)
#>      sd x14, 520(x27)
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L2
#>      auipc x5, guest
#>      addi x5, x5, guest
#>      sd x5, -8(x9)
#>      c.addiw x13, 7
#>      add.uw x13, x13, x0
#>      ld x5, -8(x9)
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      bne x5, x6, L1
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      c.mv x26, x11
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      bne x5, x0, L0
#>      ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      exit to guest +0xa
#> L1:  ld x8, 512(x27)
#>      ld x14, 520(x27)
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
#> L2:  auipc x31, here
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
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L3
#>      auipc x5, guest
#>      addi x5, x5, guest
#>      sd x5, -8(x9)
#>      auipc x31, guest
#>      ld x5, guest(x31)
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      bne x5, x6, L1
#>      c.addiw x13, 7
#>      add.uw x13, x13, x0
#>      ld x5, -8(x9)
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      bne x5, x6, L2
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      c.mv x26, x11
#>      lui x25, 26
#>      addiw x25, x25, 1024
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
#> L2:  ld x8, 512(x27)
#>      ld x14, 520(x27)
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
#> L3:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= recursion
#> hot region at snippet + 0x5
#>      lbu x31, 494(x27)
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
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L13
#>      sh3add x30, x11, x12
#>      fld f1, 0(x30)
#>      fmv.d.x f15, x0
#>      fclass.d x1, f1
#>      fclass.d x31, f0
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L8
#>      fmul.d f31, f1, f0, dyn
#>      fmv.x.d x31, f31
#>      srli x1, x31, 52
#>      c.addi x1, 1
#>      andi x1, x1, 2044
#>      bne x1, x0, L1
#>      slli x1, x31, 1
#>      bne x1, x0, L8
#> L1:  fsgnj.d f1, f31, f31
#> L2:  fclass.d x1, f2
#>      fclass.d x31, f1
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L9
#>      fadd.d f31, f2, f1, dyn
#>      fclass.d x1, f31
#>      andi x1, x1, 804
#>      bne x1, x0, L9
#>      fsgnj.d f2, f31, f31
#> L3:  fclass.d x1, f1
#>      fclass.d x31, f0
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L10
#> L4:  bne x1, x0, L11
#>      fle.d x1, f1, f0
#> L5:  beq x1, x0, L6
#>      addiw x5, x11, -1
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
#> L6:  fclass.d x1, f1
#>      fclass.d x31, f0
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L12
#>      feq.d x1, f1, f0
#>      flt.d x5, f1, f0
#>      c.slli x1, 6
#>      or x5, x5, x1
#> L7:  ld x8, 512(x27)
#>      ld x14, 520(x27)
#>      c.li x25, 0
#>      c.mv x26, x5
#>      fld f3, 800(x27)
#>      fld f17, 808(x27)
#>      fld f4, 832(x27)
#>      fld f18, 840(x27)
#>      exit to guest +0x18
#> L8:  lui x31, 20720
#>      addiw x31, x31, 1176
#>      sd x31, 400(x27)
#>      addi x31, x0, 48
#>      sd x31, 424(x27)
#>      fsd f1, 336(x27)
#>      fsd f15, 344(x27)
#>      fsd f1, 352(x27)
#>      fsd f15, 360(x27)
#>      fsd f0, 368(x27)
#>      fsd f14, 376(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f1, 336(x27)
#>      fld f15, 344(x27)
#>      jal x0, L2
#> L9:  lui x31, 20720
#>      addiw x31, x31, 1176
#>      sd x31, 400(x27)
#>      addi x31, x0, 46
#>      sd x31, 424(x27)
#>      fsd f2, 336(x27)
#>      fsd f16, 344(x27)
#>      fsd f2, 352(x27)
#>      fsd f16, 360(x27)
#>      fsd f1, 368(x27)
#>      fsd f15, 376(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f2, 336(x27)
#>      fld f16, 344(x27)
#>      jal x0, L3
#> L10: lui x31, 21232
#>      addiw x31, x31, 825
#>      sd x31, 400(x27)
#>      sd x0, 424(x27)
#>      fsd f1, 336(x27)
#>      fsd f15, 344(x27)
#>      fsd f0, 352(x27)
#>      fsd f14, 360(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      jal x0, L4
#> L11: lui x31, 16496
#>      addiw x31, x31, 826
#>      sd x31, 400(x27)
#>      sd x0, 424(x27)
#>      fsd f1, 336(x27)
#>      fsd f15, 344(x27)
#>      fsd f0, 352(x27)
#>      fsd f14, 360(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x1, 336(x27)
#>      andi x1, x1, 65
#>      jal x0, L5
#> L12: lui x31, 16624
#>      addiw x31, x31, 826
#>      sd x31, 400(x27)
#>      sd x0, 424(x27)
#>      fsd f1, 336(x27)
#>      fsd f15, 344(x27)
#>      fsd f0, 352(x27)
#>      fsd f14, 360(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x5, 336(x27)
#>      jal x0, L7
#> L13: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= searching with SSE2
#> hot region at snippet + 0x0
#>      sd x14, 520(x27)
#>      sd x10, 528(x27)
#>      fsd f2, 768(x27)
#>      fsd f16, 776(x27)
#>      fsd f3, 800(x27)
#>      fsd f17, 808(x27)
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L1
#>      andi x31, x12, 15
#>      bne x31, x0, L2
#>      fld f28, 0(x12)
#>      fld f15, 8(x12)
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
#>      c.addi x12, 16
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x14, 520(x27)
#>      ld x10, 528(x27)
#>      fld f2, 768(x27)
#>      fld f16, 776(x27)
#>      fld f3, 800(x27)
#>      fld f17, 808(x27)
#>      exit to guest +0x15
#> L1:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L2:  auipc x31, here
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
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L13
#>      fld f28, 0(x12)
#>      fld f22, 8(x12)
#>      fsgnj.d f8, f28, f28
#>      fld f28, 16(x12)
#>      fld f20, 24(x12)
#>      fsgnj.d f6, f28, f28
#>      fsgnj.d f1, f8, f8
#>      fsgnj.d f15, f22, f22
#>      fsd f1, 336(x27)
#>      fsd f15, 344(x27)
#>      fsd f3, 352(x27)
#>      fsd f17, 360(x27)
#>      fsd f2, 368(x27)
#>      fsd f16, 376(x27)
#>      flw f28, 336(x27)
#>      flw f29, 352(x27)
#>      flw f30, 368(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L11
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L1
#>      slli x1, x31, 33
#>      bne x1, x0, L11
#> L1:  fsw f31, 384(x27)
#>      flw f28, 340(x27)
#>      flw f29, 356(x27)
#>      flw f30, 372(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L11
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L2
#>      slli x1, x31, 33
#>      bne x1, x0, L11
#> L2:  fsw f31, 388(x27)
#>      flw f28, 344(x27)
#>      flw f29, 360(x27)
#>      flw f30, 376(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L11
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L3
#>      slli x1, x31, 33
#>      bne x1, x0, L11
#> L3:  fsw f31, 392(x27)
#>      flw f28, 348(x27)
#>      flw f29, 364(x27)
#>      flw f30, 380(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L11
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L4
#>      slli x1, x31, 33
#>      bne x1, x0, L11
#> L4:  fsw f31, 396(x27)
#>      fld f2, 384(x27)
#>      fld f16, 392(x27)
#> L5:  fsd f6, 336(x27)
#>      fsd f20, 344(x27)
#>      fsd f7, 352(x27)
#>      fsd f21, 360(x27)
#>      fsd f0, 368(x27)
#>      fsd f14, 376(x27)
#>      flw f28, 336(x27)
#>      flw f29, 352(x27)
#>      flw f30, 368(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L12
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L6
#>      slli x1, x31, 33
#>      bne x1, x0, L12
#> L6:  fsw f31, 384(x27)
#>      flw f28, 340(x27)
#>      flw f29, 356(x27)
#>      flw f30, 372(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L12
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L7
#>      slli x1, x31, 33
#>      bne x1, x0, L12
#> L7:  fsw f31, 388(x27)
#>      flw f28, 344(x27)
#>      flw f29, 360(x27)
#>      flw f30, 376(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L12
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L8
#>      slli x1, x31, 33
#>      bne x1, x0, L12
#> L8:  fsw f31, 392(x27)
#>      flw f28, 348(x27)
#>      flw f29, 364(x27)
#>      flw f30, 380(x27)
#>      fclass.s x1, f28
#>      fclass.s x31, f29
#>      or x1, x1, x31
#>      fclass.s x31, f30
#>      or x1, x1, x31
#>      andi x1, x1, 804
#>      bne x1, x0, L12
#>      fmadd.s f31, f28, f29, f30, dyn
#>      fmv.x.w x31, f31
#>      srli x1, x31, 23
#>      c.addi x1, 1
#>      andi x1, x1, 252
#>      bne x1, x0, L9
#>      slli x1, x31, 33
#>      bne x1, x0, L12
#> L9:  fsw f31, 396(x27)
#>      fld f0, 384(x27)
#>      fld f14, 392(x27)
#> L10: auipc x5, here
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
#>      addi x12, x12, 32
#>      addiw x5, x11, -1
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x8, 512(x27)
#>      ld x14, 520(x27)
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
#>      fsd f7, 1264(x27)
#>      fsd f21, 1272(x27)
#>      fld f7, 928(x27)
#>      fld f21, 936(x27)
#>      fsd f5, 1280(x27)
#>      fsd f19, 1288(x27)
#>      fld f5, 864(x27)
#>      fld f19, 872(x27)
#>      exit to guest +0x16
#> L11: lui x31, 16624
#>      addiw x31, x31, 1075
#>      sd x31, 400(x27)
#>      sd x0, 424(x27)
#>      fsd f1, 336(x27)
#>      fsd f15, 344(x27)
#>      fsd f3, 352(x27)
#>      fsd f17, 360(x27)
#>      fsd f2, 368(x27)
#>      fsd f16, 376(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f2, 336(x27)
#>      fld f16, 344(x27)
#>      jal x0, L5
#> L12: lui x31, 16624
#>      addiw x31, x31, 1075
#>      sd x31, 400(x27)
#>      sd x0, 424(x27)
#>      fsd f6, 336(x27)
#>      fsd f20, 344(x27)
#>      fsd f7, 352(x27)
#>      fsd f21, 360(x27)
#>      fsd f0, 368(x27)
#>      fsd f14, 376(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      fld f0, 336(x27)
#>      fld f14, 344(x27)
#>      jal x0, L10
#> L13: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= locked instructions
#> hot region at snippet + 0x0
#>      sd x10, 528(x27)
#>      sd x9, 544(x27)
#> L0:  lbu x31, 494(x27)
#>      bne x31, x0, L5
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
#>      add.uw x11, x5, x0
#>      bne x5, x0, L0
#>      lui x25, 26
#>      addiw x25, x25, 1024
#>      c.mv x26, x11
#>      ld x10, 528(x27)
#>      ld x9, 544(x27)
#>      exit to guest +0xf
#> L5:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

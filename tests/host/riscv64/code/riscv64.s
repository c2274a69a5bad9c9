# What the snippets of ../../x86_64/code/riscv64.s become on riscv64 with --host-level v3.

#= cold code
#> cold region at snippet + 0x0
#>      auipc x1, counter
#>      addi x1, x1, counter
#>      lw x31, 0(x1)
#>      c.addi x31, -1
#>      sw x31, 0(x1)
#>      blt x31, x0, L1
#>      c.addi x14, -16
#>      sd x18, 8(x14)
#>      c.lw x8, 4(x10)
#>      c.addiw x8, 1
#>      beq x8, x0, L0
#>      auipc x1, counter
#>      addi x1, x1, counter
#>      lw x31, 0(x1)
#>      c.addi x31, 1
#>      sw x31, 0(x1)
#>      exit to guest +0xa
#> L0:  exit to guest +0xc
#> L1:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> cold region at snippet + 0xa
#>      auipc x1, counter
#>      addi x1, x1, counter
#>      lw x31, 0(x1)
#>      c.addi x31, -1
#>      sw x31, 0(x1)
#>      blt x31, x0, L1
#>      c.sw x8, 4(x10)
#>      ld x18, 8(x14)
#>      c.addi x14, 16
#>      c.ldsp x31, 8(x2)
#>      c.ldsp x1, 0(x2)
#>      bne x31, x18, L0
#>      c.addi x2, 16
#>      c.jr x1
#> L0:  c.mv x15, x18
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L1:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= sum of an array of ints
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      c.lw x8, 0(x10)
#>      c.addw x13, x8
#>      addi x5, x16, -1
#>      beq x5, x0, L1
#>      c.lw x8, 4(x10)
#>      c.addi x10, 8
#>      c.addw x13, x8
#>      c.addi x16, -2
#>      bne x16, x0, L0
#>      exit to guest +0xa
#> L1:  addi x6, x10, 4
#>      c.mv x7, x13
#>      c.mv x16, x5
#>      c.mv x10, x6
#>      c.mv x13, x7
#>      exit to guest +0xa
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= indexing by an unsigned int
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L1
#>      add.uw x5, x13, x0
#>      sh2add x8, x5, x10
#>      c.lw x9, 0(x8)
#>      c.addiw x9, 1
#>      c.sw x9, 0(x8)
#>      c.addiw x13, 1
#>      c.addi x16, -1
#>      bne x16, x0, L0
#>      exit to guest +0x14
#> L1:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= 32-bit hashing with a rotation
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L1
#>      lbu x5, 0(x10)
#>      c.addi x10, 1
#>      xor x13, x13, x5
#>      mulw x13, x13, x12
#>      slliw x8, x13, 13
#>      srliw x13, x13, 19
#>      c.or x13, x8
#>      c.addi x16, -1
#>      bne x16, x0, L0
#>      exit to guest +0x1a
#> L1:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= bit manipulation
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      andi x5, x16, 255
#>      sh3add x8, x5, x10
#>      c.ld x9, 0(x8)
#>      rori x9, x9, 7
#>      andn x9, x9, x12
#>      bltu x9, x13, L1
#>      c.mv x13, x9
#> L1:  ctz x11, x13
#>      c.addi x16, -1
#>      bne x16, x0, L0
#>      exit to guest +0x1e
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= a short branch that goes both ways
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L4
#>      addi x5, x13, 5
#>      andi x31, x16, 1
#>      beq x31, x0, L1
#>      c.mv x13, x5
#> L1:  addi x5, x16, -1
#>      beq x5, x0, L3
#>      andi x8, x5, 1
#>      addi x5, x13, 5
#>      beq x8, x0, L2
#>      c.mv x13, x5
#> L2:  c.addi x16, -2
#>      bne x16, x0, L0
#>      exit to guest +0xc
#> L3:  andi x6, x16, 1
#>      c.mv x16, x5
#>      c.mv x8, x6
#>      exit to guest +0xc
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= constants and a global variable
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L1
#>      lui x8, 74565
#>      addiw x8, x8, 1656
#>      auipc x31, guest
#>      ld x9, guest(x31)
#>      lui x1, 74565
#>      addiw x1, x1, 1656
#>      c.add x9, x1
#>      auipc x11, guest
#>      addi x11, x11, guest
#>      auipc x31, guest
#>      sd x9, guest(x31)
#>      c.addi x16, -1
#>      bne x16, x0, L0
#>      exit to guest +0x1e
#> L1:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= division
#> hot region at snippet + 0x0
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      c.li x8, 10
#>      addi x5, x16, -1
#>      beq x5, x0, L1
#>      divw x9, x5, x12
#>      remu x11, x5, x8
#>      c.addi x16, -2
#>      bne x16, x0, L0
#>      exit to guest +0xe
#> L1:  remu x6, x16, x8
#>      divw x7, x16, x12
#>      c.mv x15, x7
#>      c.mv x16, x5
#>      c.mv x11, x6
#>      c.mv x9, x15
#>      exit to guest +0xe
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= registers that are not pinned
#> hot region at snippet + 0x0
#>      sd x18, 520(x27)
#>      sd x14, 528(x27)
#>      ld x18, 712(x27)
#>      ld x14, 752(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      c.add x28, x29
#>      xor x29, x29, x18
#>      sub x18, x18, x14
#>      c.add x14, x28
#>      addi x5, x16, -1
#>      beq x5, x0, L1
#>      c.add x28, x29
#>      xor x29, x29, x18
#>      sub x18, x18, x14
#>      c.add x14, x28
#>      c.addi x16, -2
#>      bne x16, x0, L0
#>      sd x18, 712(x27)
#>      ld x18, 520(x27)
#>      sd x14, 752(x27)
#>      ld x14, 528(x27)
#>      exit to guest +0x10
#> L1:  c.mv x16, x5
#>      sd x18, 712(x27)
#>      ld x18, 520(x27)
#>      sd x14, 752(x27)
#>      ld x14, 528(x27)
#>      exit to guest +0x10
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= a call of a leaf
#> hot region at snippet + 0x12
#>      c.addi x13, 7
#>      c.ldsp x31, 8(x2)
#>      c.ldsp x1, 0(x2)
#>      bne x31, x18, L0
#>      c.addi x2, 16
#>      c.jr x1
#> L0:  c.mv x15, x18
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> hot region at snippet + 0x2
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      addi x5, x16, -1
#>      beq x5, x0, L1
#>      auipc x18, guest
#>      addi x18, x18, guest
#>      c.addi x13, 14
#>      c.addi x16, -2
#>      bne x16, x0, L0
#>      exit to guest +0xc
#> L1:  addi x6, x13, 7
#>      auipc x18, guest
#>      addi x18, x18, guest
#>      c.mv x16, x5
#>      c.mv x13, x6
#>      exit to guest +0xc
#> L2:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= a call through the PLT
#> hot region at snippet + 0x22
#>      auipc x31, guest
#>      ld x5, guest(x31)
#>      sd x5, 736(x27)
#>      auipc x25, guest
#>      addi x25, x25, guest
#>      auipc x6, guest
#>      addi x6, x6, guest
#>      bne x5, x6, L0
#>      c.addi x13, 7
#>      c.ldsp x31, 8(x2)
#>      c.ldsp x1, 0(x2)
#>      bne x31, x18, L1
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
#> L1:  c.mv x15, x18
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> hot region at snippet + 0x12
#>      sd x14, 528(x27)
#>      ld x14, 736(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L2
#>      auipc x18, guest
#>      addi x18, x18, guest
#>      auipc x31, guest
#>      ld x14, guest(x31)
#>      auipc x25, guest
#>      addi x25, x25, guest
#>      auipc x5, guest
#>      addi x5, x5, guest
#>      bne x14, x5, L1
#>      c.addi x13, 7
#>      c.addi x16, -1
#>      bne x16, x0, L0
#>      sd x14, 736(x27)
#>      ld x14, 528(x27)
#>      exit to guest +0xc
#> L1:  sd x14, 736(x27)
#>      c.mv x15, x14
#>      ld x14, 528(x27)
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

#= recursion
#> hot region at snippet + 0x2
#>      lbu x31, 490(x27)
#>      bne x31, x0, L4
#>      c.addi x14, -32
#>      sd x18, 24(x14)
#>      sd x16, 16(x14)
#>      c.mv x16, x13
#>      blt x13, x12, L0
#>      c.addiw x13, -1
#>      auipc x18, guest
#>      addi x18, x18, guest
#>      sd x18, -8(x2)
#>      c.addi x2, -16
#>      jal x1, L1
#>      addiw x13, x16, -2
#>      auipc x18, guest
#>      addi x18, x18, guest
#>      sd x18, -8(x2)
#>      c.addi x2, -16
#>      jal x1, L2
#> L0:  ld x18, 24(x14)
#>      ld x16, 16(x14)
#>      addi x14, x14, 32
#>      c.ldsp x31, 8(x2)
#>      c.ldsp x1, 0(x2)
#>      bne x31, x18, L3
#>      c.addi x2, 16
#>      c.jr x1
#> L1:  sd x1, 0(x2)
#>      exit to guest +0x0
#> L2:  sd x1, 0(x2)
#>      exit to guest +0x0
#> L3:  c.mv x15, x18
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

#= an interpreter's dispatch
#> hot region at snippet + 0x8
#>      andi x5, x16, 1
#>      sh2add x30, x5, x11
#>      lw x8, 0(x30)
#>      c.add x8, x11
#>      c.mv x15, x8
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> hot region at snippet + 0x16
#>      c.addi x13, 1
#>      c.addi x16, -1
#>      beq x16, x0, L0
#>      andi x5, x16, 1
#>      sh2add x30, x5, x11
#>      lw x8, 0(x30)
#>      c.add x8, x11
#>      c.mv x15, x8
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L0:  exit to guest +0x6
#> hot region at snippet + 0x1e
#>      c.slli x13, 1
#>      c.addi x16, -1
#>      beq x16, x0, L0
#>      andi x5, x16, 1
#>      sh2add x30, x5, x11
#>      lw x8, 0(x30)
#>      c.add x8, x11
#>      c.mv x15, x8
#>      ld x30, 496(x27)
#>      srli x31, x15, 16
#>      xor x31, x31, x15
#>      zext.h x31, x31
#>      addi x31, x31, 1024
#>      sh2add x31, x31, x30
#>      lw x31, 0(x31)
#>      c.add x31, x30
#>      c.jr x31
#> L0:  exit to guest +0x6

#= double-precision arithmetic
#> hot region at snippet + 0x0
#>      fld f11, 0(x10)
#>      fmul.d f11, f11, f3, dyn
#>      fadd.d f11, f11, f5, dyn
#>      fsgnj.d f0, f11, f11
#>      fmadd.d f1, f11, f5, f1, dyn
#>      fsd f0, 0(x10)
#>      addi x5, x16, -1
#>      beq x5, x0, L1
#>      fld f0, 8(x10)
#>      fmul.d f0, f0, f3, dyn
#>      fadd.d f0, f0, f5, dyn
#>      fsgnj.d f11, f0, f0
#>      fmadd.d f1, f0, f5, f1, dyn
#>      fsd f11, 8(x10)
#>      c.addi x10, 16
#>      c.addi x16, -2
#>      beq x16, x0, L2
#>      sd x18, 520(x27)
#>      sd x14, 528(x27)
#>      fsd f7, 768(x27)
#>      fsd f9, 776(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L4
#>      fld f7, 0(x10)
#>      fmul.d f7, f7, f3, dyn
#>      fadd.d f7, f7, f5, dyn
#>      fsgnj.d f0, f7, f7
#>      fmadd.d f1, f7, f5, f1, dyn
#>      fsd f0, 0(x10)
#>      addi x5, x16, -1
#>      beq x5, x0, L3
#>      fld f0, 8(x10)
#>      fmul.d f0, f0, f3, dyn
#>      fadd.d f0, f0, f5, dyn
#>      fsgnj.d f7, f0, f0
#>      fmadd.d f1, f0, f5, f1, dyn
#>      fsd f7, 8(x10)
#>      c.addi x10, 16
#>      c.addi x16, -2
#>      bne x16, x0, L0
#>      ld x18, 520(x27)
#>      ld x14, 528(x27)
#>      fld f7, 768(x27)
#>      fld f9, 776(x27)
#>      exit to guest +0x16
#> L1:  addi x6, x10, 8
#>      c.mv x16, x5
#>      c.mv x10, x6
#>      exit to guest +0x16
#> L2:  fsgnj.d f0, f11, f11
#>      exit to guest +0x16
#> L3:  addi x6, x10, 8
#>      ld x18, 520(x27)
#>      ld x14, 528(x27)
#>      c.mv x16, x5
#>      c.mv x10, x6
#>      fld f7, 768(x27)
#>      fld f9, 776(x27)
#>      exit to guest +0x16
#> L4:  auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= single precision, a comparison and a conversion
#> hot region at snippet + 0x4
#>      flw f11, 0(x10)
#>      fmv.x.d x5, f3
#>      srli x5, x5, 32
#>      addiw x31, x5, 1
#>      bne x31, x0, L6
#>      fmv.x.w x31, f3
#>      fmv.w.x f29, x31
#>      fadd.s f11, f11, f29, dyn
#>      fsgnj.d f12, f11, f11
#>      fmv.x.w x31, f3
#>      fmv.w.x f29, x31
#>      flt.s x8, f11, f29
#>      bne x8, x0, L7
#>      fmv.x.w x1, f11
#>      c.slli x1, 33
#>      srli x1, x1, 56
#>      sltiu x1, x1, 158
#>      beq x1, x0, L14
#>      fcvt.l.s x9, f11, rtz
#>      add.uw x9, x9, x0
#> L0:  fsw f12, 0(x10)
#>      addi x5, x16, -1
#>      beq x5, x0, L8
#>      flw f0, 0(x10)
#>      fmv.x.w x31, f3
#>      fmv.w.x f29, x31
#>      fadd.s f0, f0, f29, dyn
#>      fsgnj.d f11, f0, f0
#>      fmv.x.w x31, f3
#>      fmv.w.x f29, x31
#>      flt.s x8, f0, f29
#>      bne x8, x0, L9
#>      fmv.x.w x1, f0
#>      c.slli x1, 33
#>      srli x1, x1, 56
#>      sltiu x1, x1, 158
#>      beq x1, x0, L15
#>      fcvt.l.s x9, f0, rtz
#>      add.uw x9, x9, x0
#> L1:  c.addiw x9, 0
#>      fsw f11, 0(x10)
#>      c.addi x16, -2
#>      beq x16, x0, L10
#>      sd x18, 520(x27)
#>      sd x14, 528(x27)
#>      fsd f7, 768(x27)
#>      fsd f9, 776(x27)
#> L2:  lbu x31, 490(x27)
#>      bne x31, x0, L18
#>      flw f7, 0(x10)
#>      fmv.x.w x31, f3
#>      fmv.w.x f29, x31
#>      fadd.s f7, f7, f29, dyn
#>      fsgnj.d f9, f7, f7
#>      fmv.x.w x31, f3
#>      fmv.w.x f29, x31
#>      flt.s x8, f7, f29
#>      bne x8, x0, L11
#>      fmv.x.w x1, f7
#>      c.slli x1, 33
#>      srli x1, x1, 56
#>      sltiu x1, x1, 158
#>      beq x1, x0, L16
#>      fcvt.l.s x9, f7, rtz
#>      add.uw x9, x9, x0
#> L3:  fsw f9, 0(x10)
#>      addi x5, x16, -1
#>      beq x5, x0, L12
#>      flw f0, 0(x10)
#>      fmv.x.w x31, f3
#>      fmv.w.x f29, x31
#>      fadd.s f0, f0, f29, dyn
#>      fsgnj.d f7, f0, f0
#>      fmv.x.w x31, f3
#>      fmv.w.x f29, x31
#>      flt.s x8, f0, f29
#>      bne x8, x0, L13
#>      fmv.x.w x1, f0
#>      c.slli x1, 33
#>      srli x1, x1, 56
#>      sltiu x1, x1, 158
#>      beq x1, x0, L17
#>      fcvt.l.s x9, f0, rtz
#>      add.uw x9, x9, x0
#> L4:  c.addiw x9, 0
#>      fsw f7, 0(x10)
#>      c.addi x16, -2
#>      bne x16, x0, L2
#>      ld x18, 520(x27)
#>      ld x14, 528(x27)
#>      fld f7, 768(x27)
#>      fld f9, 776(x27)
#>      exit to guest +0x1a
#> L5:  fsgnj.s f0, f0, f0
#>      fsgnj.s f11, f3, f3
#>      fadd.s f0, f0, f11, dyn
#>      exit to guest +0x8
#> L6:  fsgnj.d f12, f11, f11
#>      fsgnj.d f0, f12, f12
#>      jal x0, L5
#> L7:  fsgnj.d f13, f12, f12
#>      fsgnj.d f0, f13, f13
#>      exit to guest +0x1a
#> L8:  addiw x6, x9, 0
#>      fsgnj.d f11, f12, f12
#>      c.mv x16, x5
#>      c.mv x9, x6
#>      fsgnj.d f0, f11, f11
#>      exit to guest +0x1a
#> L9:  addiw x6, x9, 0
#>      fsgnj.d f12, f11, f11
#>      c.mv x16, x5
#>      c.mv x9, x6
#>      fsgnj.d f0, f12, f12
#>      exit to guest +0x1a
#> L10: fsgnj.d f12, f11, f11
#>      fsgnj.d f0, f12, f12
#>      exit to guest +0x1a
#> L11: fsgnj.d f11, f9, f9
#>      ld x18, 520(x27)
#>      ld x14, 528(x27)
#>      fld f7, 768(x27)
#>      fld f9, 776(x27)
#>      fsgnj.d f0, f11, f11
#>      exit to guest +0x1a
#> L12: addiw x6, x9, 0
#>      fsgnj.d f7, f9, f9
#>      ld x18, 520(x27)
#>      ld x14, 528(x27)
#>      c.mv x16, x5
#>      c.mv x9, x6
#>      fld f9, 776(x27)
#>      fsgnj.d f0, f7, f7
#>      fld f7, 768(x27)
#>      exit to guest +0x1a
#> L13: addiw x6, x9, 0
#>      fsgnj.d f9, f7, f7
#>      ld x18, 520(x27)
#>      ld x14, 528(x27)
#>      c.mv x16, x5
#>      c.mv x9, x6
#>      fld f7, 768(x27)
#>      fsgnj.d f0, f9, f9
#>      fld f9, 776(x27)
#>      exit to guest +0x1a
#> L14: lui x31, 16400
#>      addiw x31, x31, 571
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsw f11, 320(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x9, 320(x27)
#>      jal x0, L0
#> L15: lui x31, 16400
#>      addiw x31, x31, 571
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsw f0, 320(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x9, 320(x27)
#>      jal x0, L1
#> L16: lui x31, 16400
#>      addiw x31, x31, 571
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsw f7, 320(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x9, 320(x27)
#>      jal x0, L3
#> L17: lui x31, 16400
#>      addiw x31, x31, 571
#>      sd x31, 384(x27)
#>      sd x0, 408(x27)
#>      fsw f0, 320(x27)
#>      c.li x31, 0
#>      (the helper's number)
#>      auipc x1, runtime
#>      jalr x1, runtime(x1)
#>      ld x9, 320(x27)
#>      jal x0, L4
#> L18: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

#= compare and swap
#> hot region at snippet + 0x0
#>      sd x18, 520(x27)
#>      sd x14, 528(x27)
#> L0:  lbu x31, 490(x27)
#>      bne x31, x0, L14
#>      andi x31, x10, 3
#>      bne x31, x0, L15
#>      lwu x9, 0(x10)
#>      fence r, rw
#>      sd x10, 1048(x27)
#>      sd x9, 1056(x27)
#>      addiw x5, x9, 1
#>      andi x31, x10, 3
#>      bne x31, x0, L16
#>      ld x6, 1048(x27)
#>      sd x0, 1048(x27)
#>      bne x10, x6, L9
#>      lwu x6, 1056(x27)
#>      lb x1, 0(x10)
#> L1:  lw x7, 0(x10)
#>      add.uw x14, x7, x0
#>      add.uw x31, x6, x0
#>      c.mv x1, x14
#>      bne x31, x14, L2
#>      c.mv x1, x5
#> L2:  lr.w.aqrl x31, (x10)
#>      bne x31, x7, L3
#>      c.mv x31, x1
#>      sc.w.aqrl x31, x31, (x10)
#>      bne x31, x0, L2
#>      jal x0, L4
#> L3:  jal x0, L1
#> L4:  c.mv x15, x14
#>      bne x15, x6, L10
#>      addi x7, x16, -1
#>      beq x7, x0, L11
#>      andi x31, x10, 3
#>      bne x31, x0, L17
#>      lwu x8, 0(x10)
#>      fence r, rw
#>      sd x10, 1048(x27)
#>      sd x8, 1056(x27)
#>      c.addiw x8, 0
#>      addiw x9, x8, 1
#>      andi x31, x10, 3
#>      bne x31, x0, L18
#>      ld x5, 1048(x27)
#>      sd x0, 1048(x27)
#>      bne x10, x5, L12
#>      lwu x5, 1056(x27)
#>      lb x1, 0(x10)
#> L5:  c.lw x14, 0(x10)
#>      add.uw x18, x14, x0
#>      add.uw x31, x5, x0
#>      c.mv x1, x18
#>      bne x31, x18, L6
#>      c.mv x1, x9
#> L6:  lr.w.aqrl x31, (x10)
#>      bne x31, x14, L7
#>      c.mv x31, x1
#>      sc.w.aqrl x31, x31, (x10)
#>      bne x31, x0, L6
#>      jal x0, L8
#> L7:  jal x0, L5
#> L8:  c.mv x11, x18
#>      c.mv x6, x11
#>      xor x11, x11, x5
#>      sltu x11, x0, x11
#>      bne x6, x5, L13
#>      c.addi x16, -2
#>      bne x16, x0, L0
#>      ld x18, 520(x27)
#>      ld x14, 528(x27)
#>      exit to guest +0x12
#> L9:  addiw x7, x9, 0
#>      ld x18, 520(x27)
#>      ld x14, 528(x27)
#>      c.li x11, 1
#>      c.mv x9, x5
#>      c.mv x8, x7
#>      exit to guest +0xc
#> L10: xor x7, x15, x6
#>      sltu x7, x0, x7
#>      addiw x14, x9, 0
#>      c.mv x11, x7
#>      c.mv x9, x5
#>      c.mv x8, x14
#>      jal x0, L0
#> L11: xor x14, x15, x6
#>      sltu x14, x0, x14
#>      addiw x18, x9, 0
#>      c.mv x16, x7
#>      c.mv x11, x14
#>      ld x14, 528(x27)
#>      c.mv x9, x5
#>      c.mv x8, x18
#>      ld x18, 520(x27)
#>      exit to guest +0x12
#> L12: ld x18, 520(x27)
#>      ld x14, 528(x27)
#>      c.mv x16, x7
#>      c.li x11, 1
#>      exit to guest +0xc
#> L13: c.mv x16, x7
#>      jal x0, L0
#> L14: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L15: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L16: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L17: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)
#> L18: auipc x31, here
#>      addi x31, x31, here
#>      auipc x30, runtime
#>      jalr x0, runtime(x30)

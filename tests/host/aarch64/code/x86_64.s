# What the snippets of ../../x86_64/code/x86_64.s become on aarch64 with --host-level v3.

#= cold code
#> cold region at snippet + 0x0
#>      adrp x16, counter
#>      ldr w17, [x16]
#>      sub w17, w17, #1
#>      str w17, [x16]
#> L0:  tbnz w17, #31, L3
#>      stur x7, [x1, #-8]
#>      mov x9, x1
#>      sub x1, x1, #8
#>      ldr w0, [x4, #4]
#>      add w0, w0, #1
#>      mov x26, x0
#>      movz w25, #44032
#>      movk w25, #1, lsl #16
#>      cbz w0, L1
#>      adrp x16, counter
#>      ldr w17, [x16, #4]
#>      add w17, w17, #1
#>      str w17, [x16, #4]
#>      str w0, [x4, #4]
#>      ldur x7, [x9, #-8]
#>      ldr x15, [x9]
#>      add x1, x9, #8
#>      ldp x16, x30, [sp], #16
#>      cmp x16, x15
#>      b.ne L2
#>      ret
#> L1:  b exit to guest +0xc
#> L2:  sub sp, sp, #16
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L3:  adr x16, L0
#>      b runtime

#= sum of an array of ints
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      ldr w9, [x4, x3, lsl #2]
#>      add w0, w0, w9
#>      sub w9, w3, #1
#>      cbz w9, L2
#>      ldr w9, [x4, x9, lsl #2]
#>      add w0, w0, w9
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x8
#> L2:  mov x3, x9
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      b exit to guest +0x8
#> L3:  adr x16, L1
#>      b runtime

#= counting bytes
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L9
#>      ldrb w0, [x4, x3]
#>      add x16, x4, x0, lsl #2
#>      ldr w9, [x16, #8192]
#>      add w9, w9, #1
#>      add x16, x4, x0, lsl #2
#>      add x16, x16, #2, lsl #12
#>      mov x10, x16
#>      add x11, x10, #4
#>      tst w11, #0xffc
#>      b.ne L4
#>      add x17, x10, #0
#> L2:  ldxrb w16, [x17]
#>      stlxrb w30, w16, [x17]
#>      cbnz w30, L2
#>      sub x11, x11, #1
#>      and x11, x11, #0xfffffffffffff000
#>      cmp x11, x17
#>      csel x11, x11, x17, hi
#> L3:  ldxrb w16, [x11]
#>      stlxrb w30, w16, [x11]
#>      cbnz w30, L3
#> L4:  str w9, [x10]
#>      sub w9, w3, #1
#>      cbz w9, L8
#>      ldrb w0, [x4, x9]
#>      add x16, x4, x0, lsl #2
#>      ldr w10, [x16, #8192]
#>      add w10, w10, #1
#>      add x16, x4, x0, lsl #2
#>      add x16, x16, #2, lsl #12
#>      mov x11, x16
#>      add x12, x11, #4
#>      tst w12, #0xffc
#>      b.ne L7
#>      add x17, x11, #0
#> L5:  ldxrb w16, [x17]
#>      stlxrb w30, w16, [x17]
#>      cbnz w30, L5
#>      sub x12, x12, #1
#>      and x12, x12, #0xfffffffffffff000
#>      cmp x12, x17
#>      csel x12, x12, x17, hi
#> L6:  ldxrb w16, [x12]
#>      stlxrb w30, w16, [x12]
#>      cbnz w30, L6
#> L7:  str w10, [x11]
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x11
#> L8:  mov x3, x9
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      b exit to guest +0x11
#> L9:  adr x16, L1
#>      b runtime

#= conditional move and set
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      ldr w0, [x4, x3, lsl #2]
#>      cmp w0, w5
#>      csel x9, x0, x5, gt
#>      mov w10, w9
#>      csinc w11, wzr, wzr, ne
#>      bfm x2, x11, #0, #7
#>      sub w11, w3, #1
#>      cbz w11, L2
#>      ldr w0, [x4, x11, lsl #2]
#>      cmp w0, w9
#>      csel x5, x0, x10, gt
#>      csinc w9, wzr, wzr, ne
#>      bfm x2, x9, #0, #7
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x10
#> L2:  mov x3, x11
#>      mov x5, x10
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x11
#>      b exit to guest +0x10
#> L3:  adr x16, L1
#>      b runtime

#= a chain of carries
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      ldr x9, [x4]
#>      add x0, x0, x9
#>      ldr x10, [x4, #8]
#>      orn x16, xzr, x0
#>      cmn x16, x9
#>      adcs x2, x2, x10
#>      csinc w10, wzr, wzr, lo
#>      adcs x21, x21, xzr
#>      sub w9, w3, #1
#>      cbz w9, L2
#>      ldr x10, [x4]
#>      add x0, x0, x10
#>      ldr x11, [x4, #8]
#>      orn x16, xzr, x0
#>      cmn x16, x10
#>      adcs x2, x2, x11
#>      csinc w11, wzr, wzr, lo
#>      adcs x21, x21, xzr
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x10
#> L2:  mov x3, x9
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      b exit to guest +0x10
#> L3:  adr x16, L1
#>      b runtime

#= shifts and a rotation
#> hot region at snippet + 0x0
#>      lsl w0, w3, w6
#>      extr w5, w5, w5, #19
#>      eor w5, w5, w0
#>      sub w9, w3, #1
#>      cbz w9, L2
#>      lsl w0, w9, w6
#>      extr w5, w5, w5, #19
#>      eor w5, w5, w0
#>      sub w3, w3, #2
#>      mov x26, x3
#>      cbz w3, L3
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L5
#>      lsl w0, w3, w6
#>      extr w5, w5, w5, #19
#>      eor w5, w5, w0
#>      sub w9, w3, #1
#>      cbz w9, L4
#>      lsl w0, w9, w6
#>      extr w5, w5, w5, #19
#>      eor w5, w5, w0
#>      sub w3, w3, #2
#>      mov x26, x3
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      cbnz w3, L0
#>      b exit to guest +0xe
#> L2:  mov x3, x9
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      b exit to guest +0xe
#> L3:  movz w25, #41984
#>      movk w25, #1, lsl #16
#>      b exit to guest +0xe
#> L4:  mov x3, x9
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      b exit to guest +0xe
#> L5:  adr x16, L1
#>      b runtime

#= division
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L9
#> L2:  cbz w6, L10
#>      cmp w6, #0
#>      sdiv w9, w3, w6
#>      csinv w9, w9, wzr, ne
#>      and w10, w3, w6
#>      and w10, w10, w9
#> L3:  tbnz w10, #31, L11
#> L4:  cbz x6, L12
#>      sub w9, w3, #1
#>      cbz w9, L8
#> L5:  cbz w6, L13
#>      cmp w6, #0
#>      sdiv w10, w9, w6
#>      csinv w10, w10, wzr, ne
#>      and w11, w9, w6
#>      and w11, w11, w10
#> L6:  tbnz w11, #31, L14
#> L7:  cbz x6, L15
#>      cmp x6, #0
#>      udiv x0, x9, x6
#>      csinv x0, x0, xzr, ne
#>      msub x2, x0, x6, x9
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x12
#> L8:  cmp x6, #0
#>      udiv x10, x3, x6
#>      csinv x10, x10, xzr, ne
#>      mul x11, x10, x6
#>      sub x12, x3, x11
#>      mov x0, x10
#>      mov x2, x12
#>      mov x3, x9
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      b exit to guest +0x12
#> L9:  adr x16, L1
#>      b runtime
#> L10: adr x16, L2
#>      b runtime
#> L11: adr x16, L3
#>      b runtime
#> L12: adr x16, L4
#>      b runtime
#> L13: adr x16, L5
#>      b runtime
#> L14: adr x16, L6
#>      b runtime
#> L15: adr x16, L7
#>      b runtime

#= a call of a leaf
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L5
#>      ldr x9, L6
#>      stur x9, [x1, #-8]
#>      ldur x9, [x1, #-8]
#>      ldr x10, L6
#>      cmp x9, x10
#>      b.ne L2
#>      sub w9, w3, #1
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      cbz w9, L3
#>      ldr x10, L6
#>      stur x10, [x1, #-8]
#>      add w5, w5, #14
#>      ldur x10, [x1, #-8]
#>      ldr x11, L6
#>      cmp x10, x11
#>      b.ne L4
#>      sub w3, w3, #2
#>      mov x26, x3
#>      cbnz w3, L0
#>      b exit to guest +0xa
#> L2:  add w11, w5, #7
#>      mov x5, x11
#>      mov x15, x9
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L3:  add w10, w5, #7
#>      mov x3, x9
#>      mov x5, x10
#>      mov x26, x9
#>      b exit to guest +0xa
#> L4:  mov x3, x9
#>      mov x26, x9
#>      mov x15, x10
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L5:  adr x16, L1
#>      b runtime
#> L6:  literal guest

#= a call through the PLT
#> hot region at snippet + 0x19
#>      ldr x9, L3
#>      ldr x9, [x9]
#>      ldr x10, L2
#>      cmp x9, x10
#>      b.ne L0
#>      add w5, w5, #7
#>      ldr x15, [x1]
#>      add x1, x1, #8
#>      ldp x16, x30, [sp], #16
#>      cmp x16, x15
#>      b.ne L1
#>      ret
#> L0:  mov x15, x9
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L1:  sub sp, sp, #16
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L2:  literal guest
#> L3:  literal guest
#> hot region at snippet + 0xe
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L7
#>      ldr x9, L8
#>      stur x9, [x1, #-8]
#>      ldr x9, L10
#>      ldr x9, [x9]
#>      ldr x10, L9
#>      cmp x9, x10
#>      b.ne L2
#>      ldur x9, [x1, #-8]
#>      ldr x10, L8
#>      cmp x9, x10
#>      b.ne L3
#>      sub w9, w3, #1
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      cbz w9, L4
#>      ldr x10, L8
#>      stur x10, [x1, #-8]
#>      ldr x10, L10
#>      ldr x10, [x10]
#>      ldr x11, L9
#>      cmp x10, x11
#>      b.ne L5
#>      add w5, w5, #14
#>      ldur x10, [x1, #-8]
#>      ldr x11, L8
#>      cmp x10, x11
#>      b.ne L6
#>      sub w3, w3, #2
#>      mov x26, x3
#>      cbnz w3, L0
#>      b exit to guest +0xa
#> L2:  sub x11, x1, #8
#>      mov x1, x11
#>      mov x15, x9
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L3:  add w11, w5, #7
#>      mov x5, x11
#>      mov x15, x9
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L4:  add w10, w5, #7
#>      mov x3, x9
#>      mov x5, x10
#>      mov x26, x9
#>      b exit to guest +0xa
#> L5:  sub x12, x1, #8
#>      add w13, w5, #7
#>      mov x3, x9
#>      mov x1, x12
#>      mov x5, x13
#>      mov x26, x9
#>      mov x15, x10
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L6:  mov x3, x9
#>      mov x26, x9
#>      mov x15, x10
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L7:  adr x16, L1
#>      b runtime
#> L8:  literal guest
#> L9:  literal guest
#> L10: literal guest

#= recursion
#> hot region at snippet + 0x5
#>      ldrb w16, [x29, #2538]
#> L0:  cbnz w16, L4
#>      stur x3, [x1, #-8]
#>      mov x9, x1
#>      sub x1, x1, #8
#>      mov w3, w5
#>      mov x26, x5
#>      movz w25, #39936
#>      movk w25, #2, lsl #16
#>      cmp w5, #2
#>      b.le L2
#>      sub w5, w3, #1
#>      ldr x10, L5
#>      stur x10, [x9, #-16]
#>      sub x1, x9, #16
#>      adr x30, L1
#>      stp x10, x30, [sp, #-16]!
#>      bl exit to guest +0x0
#> L1:  sub w5, w3, #2
#>      ldr x9, L6
#>      stur x9, [x1, #-8]
#>      sub x1, x1, #8
#>      adr x30, L2
#>      stp x9, x30, [sp, #-16]!
#>      bl exit to guest +0x0
#> L2:  ldr x3, [x1]
#>      ldr x15, [x1, #8]
#>      add x1, x1, #16
#>      ldp x16, x30, [sp], #16
#>      cmp x16, x15
#>      b.ne L3
#>      ret
#> L3:  sub sp, sp, #16
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L4:  adr x16, L0
#>      b runtime
#> L5:  literal guest
#> L6:  literal guest

#= an interpreter's dispatch
#> hot region at snippet + 0x7
#>      and w0, w3, #0x1
#>      ldrsw x0, [x2, x0, lsl #2]
#>      add x0, x0, x2
#>      mov x26, x0
#>      mov x27, x2
#>      movz w25, #11776
#>      mov x15, x26
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> hot region at snippet + 0x15
#>      add w5, w5, #1
#>      sub w3, w3, #1
#>      cbz w3, L0
#>      and w0, w3, #0x1
#>      ldrsw x0, [x2, x0, lsl #2]
#>      add x0, x0, x2
#>      mov x26, x0
#>      mov x27, x2
#>      movz w25, #11776
#>      mov x15, x26
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L0:  movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x8
#> hot region at snippet + 0x1e
#>      add w5, w5, w5
#>      sub w3, w3, #1
#>      cbz w3, L0
#>      and w0, w3, #0x1
#>      ldrsw x0, [x2, x0, lsl #2]
#>      add x0, x0, x2
#>      mov x26, x0
#>      mov x27, x2
#>      movz w25, #11776
#>      mov x15, x26
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L0:  movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x7

#= double-precision arithmetic and a comparison
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L53
#>      ldr d1, [x4, x3, lsl #3]
#>      fmov d1, d1
#>      fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L29
#> L2:  fmov x16, d0
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L30
#> L3:  fmul d31, d1, d0
#>      ins v1.d[0], v31.d[0]
#> L4:  fmov x16, d2
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L32
#> L5:  fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L33
#> L6:  fadd d31, d2, d1
#>      ins v2.d[0], v31.d[0]
#> L7:  fmov x16, d1
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L35
#> L8:  fmov x16, d0
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L36
#> L9:  fcmpe d1, d0
#> L10: b.gt L20
#>      sub w9, w3, #1
#>      cbz w9, L24
#>      ldr d1, [x4, x9, lsl #3]
#>      fmov d1, d1
#>      fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L38
#> L11: fmov x16, d0
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L39
#> L12: fmul d31, d1, d0
#>      ins v1.d[0], v31.d[0]
#> L13: fmov x16, d2
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L41
#> L14: fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L42
#> L15: fadd d31, d2, d1
#>      ins v2.d[0], v31.d[0]
#> L16: fmov x16, d1
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L44
#> L17: fmov x16, d0
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L45
#> L18: fcmpe d1, d0
#> L19: b.gt L25
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x18
#> L20: fmov x16, d1
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L47
#> L21: fmov x16, d0
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L48
#> L22: fcmp d1, d0
#> L23: csinc w9, wzr, wzr, pl
#>      movz w16, #64
#>      csel w9, w16, w9, eq
#>      movz w16, #69
#>      csel w9, w16, w9, vs
#>      movz w25, #0
#>      mov x26, x9
#>      b exit to guest +0x18
#> L24: mov x3, x9
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      b exit to guest +0x18
#> L25: fmov x16, d1
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L50
#> L26: fmov x16, d0
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L51
#> L27: fcmp d1, d0
#> L28: csinc w10, wzr, wzr, pl
#>      movz w16, #64
#>      csel w10, w16, w10, eq
#>      movz w16, #69
#>      csel w10, w16, w10, vs
#>      mov x3, x9
#>      movz w25, #0
#>      mov x26, x10
#>      b exit to guest +0x18
#> L29: add x16, x16, x16
#>      cbz x16, L2
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L2
#>      b L31
#> L30: add x16, x16, x16
#>      cbz x16, L3
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L3
#> L31: movz w16, #1179
#>      movk w16, #1287, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q1, [x29, #2368]
#>      str q0, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr q1, [x29, #2368]
#>      b L4
#> L32: add x16, x16, x16
#>      cbz x16, L5
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L5
#>      b L34
#> L33: add x16, x16, x16
#>      cbz x16, L6
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L6
#> L34: movz w16, #1177
#>      movk w16, #1287, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q2, [x29, #2368]
#>      str q1, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr q2, [x29, #2368]
#>      b L7
#> L35: add x16, x16, x16
#>      cbz x16, L8
#>      b L37
#> L36: add x16, x16, x16
#>      cbz x16, L9
#> L37: movz w16, #826
#>      movk w16, #1319, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q1, [x29, #2368]
#>      str q0, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr x16, [x29, #2368]
#>      ubfm w17, w16, #0, #0
#>      orr w17, w17, w16, lsr #5
#>      ubfm w17, w17, #30, #29
#>      movz w16, #10339, lsl #16
#>      lsl w16, w16, w17
#>      and w16, w16, #0xf0000000
#>      msr nzcv, x16
#>      b L10
#> L38: add x16, x16, x16
#>      cbz x16, L11
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L11
#>      b L40
#> L39: add x16, x16, x16
#>      cbz x16, L12
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L12
#> L40: movz w16, #1179
#>      movk w16, #1287, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q1, [x29, #2368]
#>      str q0, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr q1, [x29, #2368]
#>      b L13
#> L41: add x16, x16, x16
#>      cbz x16, L14
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L14
#>      b L43
#> L42: add x16, x16, x16
#>      cbz x16, L15
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L15
#> L43: movz w16, #1177
#>      movk w16, #1287, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q2, [x29, #2368]
#>      str q1, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr q2, [x29, #2368]
#>      b L16
#> L44: add x16, x16, x16
#>      cbz x16, L17
#>      b L46
#> L45: add x16, x16, x16
#>      cbz x16, L18
#> L46: movz w16, #826
#>      movk w16, #1319, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q1, [x29, #2368]
#>      str q0, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr x16, [x29, #2368]
#>      ubfm w17, w16, #0, #0
#>      orr w17, w17, w16, lsr #5
#>      ubfm w17, w17, #30, #29
#>      movz w16, #10339, lsl #16
#>      lsl w16, w16, w17
#>      and w16, w16, #0xf0000000
#>      msr nzcv, x16
#>      b L19
#> L47: add x16, x16, x16
#>      cbz x16, L21
#>      b L49
#> L48: add x16, x16, x16
#>      cbz x16, L22
#> L49: movz w16, #826
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q1, [x29, #2368]
#>      str q0, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr x16, [x29, #2368]
#>      ubfm w17, w16, #0, #0
#>      orr w17, w17, w16, lsr #5
#>      ubfm w17, w17, #30, #29
#>      movz w16, #10339, lsl #16
#>      lsl w16, w16, w17
#>      and w16, w16, #0xf0000000
#>      msr nzcv, x16
#>      b L23
#> L50: add x16, x16, x16
#>      cbz x16, L26
#>      b L52
#> L51: add x16, x16, x16
#>      cbz x16, L27
#> L52: movz w16, #826
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q1, [x29, #2368]
#>      str q0, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr x16, [x29, #2368]
#>      ubfm w17, w16, #0, #0
#>      orr w17, w17, w16, lsr #5
#>      ubfm w17, w17, #30, #29
#>      movz w16, #10339, lsl #16
#>      lsl w16, w16, w17
#>      and w16, w16, #0xf0000000
#>      msr nzcv, x16
#>      b L28
#> L53: adr x16, L1
#>      b runtime

#= searching with SSE2
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L5
#>      tst w4, #0xf
#> L2:  b.ne L6
#>      ldr q1, [x4]
#>      sub w9, w3, #1
#>      cbz w9, L4
#>      tst w4, #0xf
#> L3:  b.ne L7
#>      ldr q1, [x4, #16]
#>      cmeq v1.16b, v1.16b, v0.16b
#>      ushr v31.16b, v1.16b, #7
#>      usra v31.8h, v31.8h, #7
#>      usra v31.4s, v31.4s, #14
#>      usra v31.2d, v31.2d, #28
#>      umov w0, v31.b[0]
#>      umov w16, v31.b[8]
#>      orr w0, w0, w16, lsl #8
#>      add x4, x4, #32
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x15
#> L4:  cmeq v16.16b, v1.16b, v0.16b
#>      ushr v31.16b, v16.16b, #7
#>      usra v31.8h, v31.8h, #7
#>      usra v31.4s, v31.4s, #14
#>      usra v31.2d, v31.2d, #28
#>      umov w10, v31.b[0]
#>      umov w16, v31.b[8]
#>      orr w10, w10, w16, lsl #8
#>      add x11, x4, #16
#>      mov x0, x10
#>      mov x3, x9
#>      mov x4, x11
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      orr v1.16b, v16.16b, v16.16b
#>      b exit to guest +0x15
#> L5:  adr x16, L1
#>      b runtime
#> L6:  adr x16, L2
#>      b runtime
#> L7:  adr x16, L3
#>      b runtime

#= AVX2 and fused multiplication
#> hot region at snippet + 0x0
#>      str q0, [x29, #2752]
#>      str q5, [x29, #2912]
#>      str q6, [x29, #2944]
#>      str q7, [x29, #2976]
#>      ldr q6, [x29, #3280]
#>      ldr q0, [x29, #3296]
#>      ldr q7, [x29, #3312]
#>      ldr q5, [x29, #3328]
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L11
#>      ldr q16, [x4]
#>      ldr q6, [x4, #16]
#>      ldr q27, L12
#>      ldr q28, L13
#>      shl v29.4s, v16.4s, #1
#>      sub v31.4s, v29.4s, v27.4s
#>      cmhi v31.4s, v31.4s, v28.4s
#>      and v31.16b, v31.16b, v29.16b
#>      shl v29.4s, v3.4s, #1
#>      sub v30.4s, v29.4s, v27.4s
#>      cmhi v30.4s, v30.4s, v28.4s
#>      and v30.16b, v30.16b, v29.16b
#>      orr v31.16b, v31.16b, v30.16b
#>      shl v29.4s, v2.4s, #1
#>      sub v30.4s, v29.4s, v27.4s
#>      cmhi v30.4s, v30.4s, v28.4s
#>      and v30.16b, v30.16b, v29.16b
#>      orr v31.16b, v31.16b, v30.16b
#>      umaxp v31.4s, v31.4s, v31.4s
#>      fmov x16, d31
#>      cbnz x16, L7
#>      orr v30.16b, v2.16b, v2.16b
#>      fmla v30.4s, v16.4s, v3.4s
#>      orr v2.16b, v30.16b, v30.16b
#> L2:  ldr q27, L12
#>      ldr q28, L13
#>      shl v29.4s, v6.4s, #1
#>      sub v31.4s, v29.4s, v27.4s
#>      cmhi v31.4s, v31.4s, v28.4s
#>      and v31.16b, v31.16b, v29.16b
#>      shl v29.4s, v7.4s, #1
#>      sub v30.4s, v29.4s, v27.4s
#>      cmhi v30.4s, v30.4s, v28.4s
#>      and v30.16b, v30.16b, v29.16b
#>      orr v31.16b, v31.16b, v30.16b
#>      shl v29.4s, v0.4s, #1
#>      sub v30.4s, v29.4s, v27.4s
#>      cmhi v30.4s, v30.4s, v28.4s
#>      and v30.16b, v30.16b, v29.16b
#>      orr v31.16b, v31.16b, v30.16b
#>      umaxp v31.4s, v31.4s, v31.4s
#>      fmov x16, d31
#>      cbnz x16, L8
#>      orr v30.16b, v0.16b, v0.16b
#>      fmla v30.4s, v6.4s, v7.4s
#>      orr v0.16b, v30.16b, v30.16b
#> L3:  add v4.4s, v4.4s, v16.4s
#>      add v5.4s, v5.4s, v6.4s
#>      sub w9, w3, #1
#>      cbz w9, L6
#>      ldr q1, [x4, #32]
#>      ldr q6, [x4, #48]
#>      ldr q27, L12
#>      ldr q28, L13
#>      shl v29.4s, v1.4s, #1
#>      sub v31.4s, v29.4s, v27.4s
#>      cmhi v31.4s, v31.4s, v28.4s
#>      and v31.16b, v31.16b, v29.16b
#>      shl v29.4s, v3.4s, #1
#>      sub v30.4s, v29.4s, v27.4s
#>      cmhi v30.4s, v30.4s, v28.4s
#>      and v30.16b, v30.16b, v29.16b
#>      orr v31.16b, v31.16b, v30.16b
#>      shl v29.4s, v2.4s, #1
#>      sub v30.4s, v29.4s, v27.4s
#>      cmhi v30.4s, v30.4s, v28.4s
#>      and v30.16b, v30.16b, v29.16b
#>      orr v31.16b, v31.16b, v30.16b
#>      umaxp v31.4s, v31.4s, v31.4s
#>      fmov x16, d31
#>      cbnz x16, L9
#>      orr v30.16b, v2.16b, v2.16b
#>      fmla v30.4s, v1.4s, v3.4s
#>      orr v2.16b, v30.16b, v30.16b
#> L4:  ldr q27, L12
#>      ldr q28, L13
#>      shl v29.4s, v6.4s, #1
#>      sub v31.4s, v29.4s, v27.4s
#>      cmhi v31.4s, v31.4s, v28.4s
#>      and v31.16b, v31.16b, v29.16b
#>      shl v29.4s, v7.4s, #1
#>      sub v30.4s, v29.4s, v27.4s
#>      cmhi v30.4s, v30.4s, v28.4s
#>      and v30.16b, v30.16b, v29.16b
#>      orr v31.16b, v31.16b, v30.16b
#>      shl v29.4s, v0.4s, #1
#>      sub v30.4s, v29.4s, v27.4s
#>      cmhi v30.4s, v30.4s, v28.4s
#>      and v30.16b, v30.16b, v29.16b
#>      orr v31.16b, v31.16b, v30.16b
#>      umaxp v31.4s, v31.4s, v31.4s
#>      fmov x16, d31
#>      cbnz x16, L10
#>      orr v30.16b, v0.16b, v0.16b
#>      fmla v30.4s, v6.4s, v7.4s
#>      orr v0.16b, v30.16b, v30.16b
#> L5:  add v4.4s, v4.4s, v1.4s
#>      add v5.4s, v5.4s, v6.4s
#>      add x4, x4, #64
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      ldr q7, [x29, #2976]
#>      str q6, [x29, #3280]
#>      ldr q6, [x29, #2944]
#>      str q0, [x29, #3296]
#>      ldr q0, [x29, #2752]
#>      str q5, [x29, #3328]
#>      ldr q5, [x29, #2912]
#>      b exit to guest +0x16
#> L6:  add x10, x4, #32
#>      mov x3, x9
#>      mov x4, x10
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      orr v1.16b, v16.16b, v16.16b
#>      ldr q7, [x29, #2976]
#>      str q6, [x29, #3280]
#>      ldr q6, [x29, #2944]
#>      str q0, [x29, #3296]
#>      ldr q0, [x29, #2752]
#>      str q5, [x29, #3328]
#>      ldr q5, [x29, #2912]
#>      b exit to guest +0x16
#> L7:  movz w16, #1075
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q16, [x29, #2368]
#>      str q3, [x29, #2384]
#>      str q2, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr q2, [x29, #2368]
#>      b L2
#> L8:  movz w16, #1075
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q6, [x29, #2368]
#>      str q7, [x29, #2384]
#>      str q0, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr q0, [x29, #2368]
#>      b L3
#> L9:  movz w16, #1075
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q1, [x29, #2368]
#>      str q3, [x29, #2384]
#>      str q2, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr q2, [x29, #2368]
#>      b L4
#> L10: movz w16, #1075
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q6, [x29, #2368]
#>      str q7, [x29, #2384]
#>      str q0, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr q0, [x29, #2368]
#>      b L5
#> L11: adr x16, L1
#>      b runtime
#> L12: literal 0x40000000400000004000000040000000
#> L13: literal 0x7fffffff7fffffff7fffffff7fffffff

#= locked instructions
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      ldaddal w5, w5, [x4]
#>      mov w5, w5
#>      add x9, x4, #8
#>      mov x16, x0
#>      dmb ish
#>      casal x16, x6, [x9]
#>      mov x0, x16
#>      sub w9, w3, #1
#>      cbz w9, L2
#>      ldaddal w5, w5, [x4]
#>      mov w5, w5
#>      add x10, x4, #8
#>      mov x16, x0
#>      dmb ish
#>      casal x16, x6, [x10]
#>      mov x0, x16
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0xf
#> L2:  mov x3, x9
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      b exit to guest +0xf
#> L3:  adr x16, L1
#>      b runtime

#= the x87, lent to the host's
#> hot region at snippet + 0x2
#>      str x0, [x29, #2560]
#>      str x6, [x29, #2568]
#>      str x2, [x29, #2576]
#>      ldr x0, [x29, #3656]
#>      ldr x6, [x29, #3664]
#>      ldr x2, [x29, #3672]
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L11
#>      ldrh w9, [x29, #3648]
#>      movz w10, #32896
#>      tst x9, x10
#> L2:  b.ne L12
#>      ldr w9, [x4, x3, lsl #2]
#>      movz w16, #512
#>      movk w16, #4, lsl #16
#>      str x16, [x29, #2368]
#>      str x9, [x29, #2384]
#>      str xzr, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      mov x9, x16
#>      ldrh w9, [x29, #3652]
#>      tst x9, #0x100
#>      csinc w10, wzr, wzr, ne
#>      strb w10, [x29, #3801]
#> L3:  tbz w9, #8, L13
#>      ldrh w9, [x29, #3648]
#>      movz w10, #32896
#>      tst x9, x10
#> L4:  b.ne L14
#>      movz w16, #10
#>      str x16, [x29, #2368]
#>      str xzr, [x29, #2384]
#>      str xzr, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      mov x9, x16
#>      ldrh w9, [x29, #3648]
#>      movz w10, #32896
#>      tst x9, x10
#> L5:  b.ne L15
#>      ldr x16, L20
#>      str x16, [x29, #2368]
#>      str xzr, [x29, #2384]
#>      str xzr, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      mov x9, x16
#>      sub w9, w3, #1
#>      cbz w9, L10
#>      ldrh w10, [x29, #3648]
#>      movz w11, #32896
#>      tst x10, x11
#> L6:  b.ne L16
#>      ldr w10, [x4, x9, lsl #2]
#>      str x9, [x29, #2584]
#>      movz w16, #512
#>      movk w16, #4, lsl #16
#>      str x16, [x29, #2368]
#>      str x10, [x29, #2384]
#>      str xzr, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      mov x10, x16
#>      ldr x9, [x29, #2584]
#>      add x2, x4, x9, lsl #2
#>      ldrh w9, [x29, #3652]
#>      tst x9, #0x100
#>      csinc w10, wzr, wzr, ne
#>      strb w10, [x29, #3801]
#> L7:  tbz w9, #8, L17
#>      ldrh w9, [x29, #3648]
#>      movz w10, #32896
#>      tst x9, x10
#> L8:  b.ne L18
#>      movz w16, #10
#>      str x16, [x29, #2368]
#>      str xzr, [x29, #2384]
#>      str xzr, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      mov x9, x16
#>      ldrh w9, [x29, #3648]
#>      movz w10, #32896
#>      tst x9, x10
#> L9:  b.ne L19
#>      ldr x16, L20
#>      str x16, [x29, #2368]
#>      str xzr, [x29, #2384]
#>      str xzr, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      mov x9, x16
#>      movz w0, #1729
#>      ldr x6, L21
#>      sub w3, w3, #2
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      str x0, [x29, #3656]
#>      ldr x0, [x29, #2560]
#>      str x6, [x29, #3664]
#>      ldr x6, [x29, #2568]
#>      str x2, [x29, #3672]
#>      ldr x2, [x29, #2576]
#>      b exit to guest +0xc
#> L10: add x10, x4, x3, lsl #2
#>      str x10, [x29, #3672]
#>      ldr x0, [x29, #2560]
#>      ldr x6, [x29, #2568]
#>      ldr x2, [x29, #2576]
#>      mov x3, x9
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x9
#>      movz w16, #1729
#>      str x16, [x29, #3656]
#>      ldr x16, L21
#>      str x16, [x29, #3664]
#>      b exit to guest +0xc
#> L11: adr x16, L1
#>      b runtime
#> L12: adr x16, L2
#>      b runtime
#> L13: adr x16, L3
#>      b runtime
#> L14: adr x16, L4
#>      b runtime
#> L15: adr x16, L5
#>      b runtime
#> L16: adr x16, L6
#>      b runtime
#> L17: adr x16, L7
#>      b runtime
#> L18: adr x16, L8
#>      b runtime
#> L19: adr x16, L9
#>      b runtime
#> L20: literal 0x10001000007
#> L21: literal guest

#= a backward string instruction
#> hot region at snippet + 0xe
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      ldrb w9, [x5]
#>      strb w9, [x4]
#>      sub x9, x6, #1
#>      cbz x9, L2
#>      ldurb w10, [x5, #-1]
#>      sturb w10, [x4, #-1]
#>      sub x5, x5, #2
#>      sub x4, x4, #2
#>      sub x6, x6, #2
#>      cbnz x6, L0
#>      b exit to guest +0x2
#> L2:  sub x10, x5, #1
#>      sub x11, x4, #1
#>      mov x6, x9
#>      mov x5, x10
#>      mov x4, x11
#>      b exit to guest +0x2
#> L3:  adr x16, L1
#>      b runtime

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
#> L1:  cbnz w16, L2
#>      ldr w9, [x4, x3, lsl #2]
#>      add w0, w0, w9
#>      sub w3, w3, #1
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x8
#> L2:  adr x16, L1
#>      b runtime

#= counting bytes
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L5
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
#>      sub w3, w3, #1
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x11
#> L5:  adr x16, L1
#>      b runtime

#= conditional move and set
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L2
#>      ldr w0, [x4, x3, lsl #2]
#>      mov x9, x5
#>      cmp w0, w5
#>      csel w5, w0, w5, gt
#>      csinc w9, wzr, wzr, ne
#>      bfm x2, x9, #0, #7
#>      sub w3, w3, #1
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x10
#> L2:  adr x16, L1
#>      b runtime

#= a chain of carries
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L2
#>      ldr x9, [x4]
#>      add x0, x0, x9
#>      ldr x10, [x4, #8]
#>      orn x16, xzr, x0
#>      cmn x16, x9
#>      adcs x2, x2, x10
#>      csinc w10, wzr, wzr, lo
#>      adcs x18, x18, xzr
#>      sub w3, w3, #1
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x10
#> L2:  adr x16, L1
#>      b runtime

#= shifts and a rotation
#> hot region at snippet + 0x0
#>      lsl w0, w3, w6
#>      extr w5, w5, w5, #19
#>      eor w5, w5, w0
#>      sub w3, w3, #1
#>      mov x26, x3
#>      cbz w3, L2
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      lsl w0, w3, w6
#>      extr w5, w5, w5, #19
#>      eor w5, w5, w0
#>      sub w3, w3, #1
#>      mov x26, x3
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      cbnz w3, L0
#>      b exit to guest +0xe
#> L2:  movz w25, #41984
#>      movk w25, #1, lsl #16
#>      b exit to guest +0xe
#> L3:  adr x16, L1
#>      b runtime

#= division
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L5
#> L2:  cbz w6, L6
#>      cmp w6, #0
#>      sdiv w9, w3, w6
#>      csinv w9, w9, wzr, ne
#>      and w10, w3, w6
#>      and w10, w10, w9
#> L3:  tbnz w10, #31, L7
#> L4:  cbz x6, L8
#>      cmp x6, #0
#>      udiv x0, x3, x6
#>      csinv x0, x0, xzr, ne
#>      msub x2, x0, x6, x3
#>      sub w3, w3, #1
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x12
#> L5:  adr x16, L1
#>      b runtime
#> L6:  adr x16, L2
#>      b runtime
#> L7:  adr x16, L3
#>      b runtime
#> L8:  adr x16, L4
#>      b runtime

#= a call of a leaf
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      ldr x9, L4
#>      stur x9, [x1, #-8]
#>      add w5, w5, #7
#>      ldur x9, [x1, #-8]
#>      ldr x10, L4
#>      cmp x9, x10
#>      b.ne L2
#>      sub w3, w3, #1
#>      mov x26, x3
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      cbnz w3, L0
#>      b exit to guest +0xa
#> L2:  mov x15, x9
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L3:  adr x16, L1
#>      b runtime
#> L4:  literal guest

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
#> L1:  cbnz w16, L4
#>      ldr x9, L5
#>      stur x9, [x1, #-8]
#>      ldr x9, L7
#>      ldr x9, [x9]
#>      ldr x10, L6
#>      cmp x9, x10
#>      b.ne L2
#>      add w5, w5, #7
#>      ldur x9, [x1, #-8]
#>      ldr x10, L5
#>      cmp x9, x10
#>      b.ne L3
#>      sub w3, w3, #1
#>      mov x26, x3
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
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
#> L3:  mov x15, x9
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L4:  adr x16, L1
#>      b runtime
#> L5:  literal guest
#> L6:  literal guest
#> L7:  literal guest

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
#> L1:  cbnz w16, L27
#>      ldr d1, [x4, x3, lsl #3]
#>      fmov d1, d1
#>      fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L15
#> L2:  fmov x16, d0
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L16
#> L3:  fmul d31, d1, d0
#>      ins v1.d[0], v31.d[0]
#> L4:  fmov x16, d2
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L18
#> L5:  fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L19
#> L6:  fadd d31, d2, d1
#>      ins v2.d[0], v31.d[0]
#> L7:  fmov x16, d1
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L21
#> L8:  fmov x16, d0
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L22
#> L9:  fcmpe d1, d0
#> L10: b.gt L11
#>      sub w3, w3, #1
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x18
#> L11: fmov x16, d1
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L24
#> L12: fmov x16, d0
#>      ubfm x17, x16, #52, #62
#>      cbz w17, L25
#> L13: fcmp d1, d0
#> L14: csinc w9, wzr, wzr, pl
#>      movz w16, #64
#>      csel w9, w16, w9, eq
#>      movz w16, #69
#>      csel w9, w16, w9, vs
#>      movz w25, #0
#>      mov x26, x9
#>      b exit to guest +0x18
#> L15: add x16, x16, x16
#>      cbz x16, L2
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L2
#>      b L17
#> L16: add x16, x16, x16
#>      cbz x16, L3
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L3
#> L17: movz w16, #1177
#>      movk w16, #1287, lsl #16
#>      str x16, [x29, #2432]
#>      movz w16, #48
#>      str x16, [x29, #2456]
#>      str q1, [x29, #2368]
#>      str q1, [x29, #2384]
#>      str q0, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr q1, [x29, #2368]
#>      b L4
#> L18: add x16, x16, x16
#>      cbz x16, L5
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L5
#>      b L20
#> L19: add x16, x16, x16
#>      cbz x16, L6
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L6
#> L20: movz w16, #1177
#>      movk w16, #1287, lsl #16
#>      str x16, [x29, #2432]
#>      movz w16, #46
#>      str x16, [x29, #2456]
#>      str q2, [x29, #2368]
#>      str q2, [x29, #2384]
#>      str q1, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr q2, [x29, #2368]
#>      b L7
#> L21: add x16, x16, x16
#>      cbz x16, L8
#>      b L23
#> L22: add x16, x16, x16
#>      cbz x16, L9
#> L23: movz w16, #826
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
#> L24: add x16, x16, x16
#>      cbz x16, L12
#>      b L26
#> L25: add x16, x16, x16
#>      cbz x16, L13
#> L26: movz w16, #826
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
#>      b L14
#> L27: adr x16, L1
#>      b runtime

#= searching with SSE2
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      tst w4, #0xf
#> L2:  b.ne L4
#>      ldr q1, [x4]
#>      cmeq v1.16b, v1.16b, v0.16b
#>      ushr v31.16b, v1.16b, #7
#>      usra v31.8h, v31.8h, #7
#>      usra v31.4s, v31.4s, #14
#>      usra v31.2d, v31.2d, #28
#>      umov w0, v31.b[0]
#>      umov w16, v31.b[8]
#>      orr w0, w0, w16, lsl #8
#>      add x4, x4, #16
#>      sub w3, w3, #1
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0x15
#> L3:  adr x16, L1
#>      b runtime
#> L4:  adr x16, L2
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
#> L1:  cbnz w16, L6
#>      ldr q16, [x4]
#>      ldr q6, [x4, #16]
#>      orr v1.16b, v16.16b, v16.16b
#>      ldr q27, L7
#>      ldr q28, L8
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
#>      cbnz x16, L4
#>      orr v30.16b, v2.16b, v2.16b
#>      fmla v30.4s, v1.4s, v3.4s
#>      orr v2.16b, v30.16b, v30.16b
#> L2:  ldr q27, L7
#>      ldr q28, L8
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
#>      cbnz x16, L5
#>      orr v30.16b, v0.16b, v0.16b
#>      fmla v30.4s, v6.4s, v7.4s
#>      orr v0.16b, v30.16b, v30.16b
#> L3:  add v4.4s, v4.4s, v1.4s
#>      add v5.4s, v5.4s, v6.4s
#>      add x4, x4, #32
#>      sub w3, w3, #1
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      str q6, [x29, #3280]
#>      ldr q6, [x29, #2944]
#>      str q0, [x29, #3296]
#>      ldr q0, [x29, #2752]
#>      str q7, [x29, #3312]
#>      ldr q7, [x29, #2976]
#>      str q5, [x29, #3328]
#>      ldr q5, [x29, #2912]
#>      b exit to guest +0x16
#> L4:  movz w16, #1075
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str q1, [x29, #2368]
#>      str q3, [x29, #2384]
#>      str q2, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr q2, [x29, #2368]
#>      b L2
#> L5:  movz w16, #1075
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
#> L6:  adr x16, L1
#>      b runtime
#> L7:  literal 0x40000000400000004000000040000000
#> L8:  literal 0x7fffffff7fffffff7fffffff7fffffff

#= locked instructions
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L2
#>      ldaddal w5, w5, [x4]
#>      mov w5, w5
#>      add x9, x4, #8
#>      mov x16, x0
#>      dmb ish
#>      casal x16, x6, [x9]
#>      mov x0, x16
#>      sub w3, w3, #1
#>      cbnz w3, L0
#>      movz w25, #41984
#>      movk w25, #1, lsl #16
#>      mov x26, x3
#>      b exit to guest +0xf
#> L2:  adr x16, L1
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
#> L1:  cbnz w16, L6
#>      ldrh w9, [x29, #3648]
#>      movz w10, #32896
#>      tst x9, x10
#> L2:  b.ne L7
#>      ldr w9, [x4, x3, lsl #2]
#>      movz w16, #512
#>      movk w16, #4, lsl #16
#>      str x16, [x29, #2368]
#>      str x9, [x29, #2384]
#>      str xzr, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      mov x9, x16
#>      add x2, x4, x3, lsl #2
#>      ldrh w9, [x29, #3652]
#>      tst x9, #0x100
#>      csinc w10, wzr, wzr, ne
#>      strb w10, [x29, #3825]
#> L3:  tbz w9, #8, L8
#>      ldrh w9, [x29, #3648]
#>      movz w10, #32896
#>      tst x9, x10
#> L4:  b.ne L9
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
#> L5:  b.ne L10
#>      ldr x16, L11
#>      str x16, [x29, #2368]
#>      str xzr, [x29, #2384]
#>      str xzr, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      mov x9, x16
#>      movz w0, #1729
#>      ldr x6, L12
#>      sub w3, w3, #1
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
#> L6:  adr x16, L1
#>      b runtime
#> L7:  adr x16, L2
#>      b runtime
#> L8:  adr x16, L3
#>      b runtime
#> L9:  adr x16, L4
#>      b runtime
#> L10: adr x16, L5
#>      b runtime
#> L11: literal 0x10001000007
#> L12: literal guest

#= a backward string instruction
#> hot region at snippet + 0xe
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L2
#>      ldrb w9, [x5]
#>      strb w9, [x4]
#>      sub x5, x5, #1
#>      sub x4, x4, #1
#>      sub x6, x6, #1
#>      cbnz x6, L0
#>      b exit to guest +0x2
#> L2:  adr x16, L1
#>      b runtime

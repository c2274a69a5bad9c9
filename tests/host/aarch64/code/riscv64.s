# What the snippets of ../../x86_64/code/riscv64.s become on aarch64 with --host-level v3.

#= cold code
#> cold region at snippet + 0x0
#>      adrp x16, counter
#>      ldr w17, [x16]
#>      sub w17, w17, #1
#>      str w17, [x16]
#> L0:  tbnz w17, #31, L3
#>      sub x6, x6, #16
#>      str x18, [x6, #8]
#>      ldrsw x0, [x2, #4]
#>      add w0, w0, #1
#>      sbfm x0, x0, #0, #31
#>      cbz x0, L1
#>      adrp x16, counter
#>      ldr w17, [x16, #4]
#>      add w17, w17, #1
#>      str w17, [x16, #4]
#>      str w0, [x2, #4]
#>      ldr x18, [x6, #8]
#>      add x6, x6, #16
#>      ldp x16, x30, [sp], #16
#>      cmp x16, x18
#>      b.ne L2
#>      ret
#> L1:  b exit to guest +0xc
#> L2:  sub sp, sp, #16
#>      mov x15, x18
#>      ldr x17, [x29, #5616]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L3:  adr x16, L0
#>      b runtime

#= sum of an array of ints
#> hot region at snippet + 0x0
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L2
#>      ldrsw x0, [x2]
#>      add x2, x2, #4
#>      add w5, w5, w0
#>      sbfm x5, x5, #0, #31
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      b exit to guest +0xa
#> L2:  adr x16, L1
#>      b runtime

#= indexing by an unsigned int
#> hot region at snippet + 0x0
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L2
#>      mov w9, w5
#>      add x0, x2, x9, lsl #2
#>      ldrsw x1, [x0]
#>      add w1, w1, #1
#>      sbfm x1, x1, #0, #31
#>      str w1, [x0]
#>      add w5, w5, #1
#>      sbfm x5, x5, #0, #31
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      b exit to guest +0x14
#> L2:  adr x16, L1
#>      b runtime

#= 32-bit hashing with a rotation
#> hot region at snippet + 0x0
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L2
#>      ldrb w9, [x2]
#>      add x2, x2, #1
#>      eor x5, x5, x9
#>      mul w5, w5, w4
#>      ubfm w0, w5, #19, #18
#>      sbfm x0, x0, #0, #31
#>      ubfm w5, w5, #19, #31
#>      orr x5, x5, x0
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      b exit to guest +0x1a
#> L2:  adr x16, L1
#>      b runtime

#= bit manipulation
#> hot region at snippet + 0x0
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L2
#>      ubfm w9, w7, #0, #7
#>      add x0, x2, x9, lsl #3
#>      ldr x1, [x0]
#>      extr x1, x1, x1, #7
#>      bic x1, x1, x4
#>      cmp x5, x1
#>      csel x5, x5, x1, hi
#>      rbit x3, x5
#>      clz x3, x3
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      b exit to guest +0x1e
#> L2:  adr x16, L1
#>      b runtime

#= a short branch that goes both ways
#> hot region at snippet + 0x0
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L2
#>      and w0, w7, #0x1
#>      add x9, x5, #5
#>      cmp x0, #0
#>      csel x5, x5, x9, eq
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      b exit to guest +0xc
#> L2:  adr x16, L1
#>      b runtime

#= constants and a global variable
#> hot region at snippet + 0x0
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L2
#>      movz w0, #22136
#>      movk w0, #4660, lsl #16
#>      ldr x1, L3
#>      ldr x1, [x1]
#>      movz w17, #22136
#>      movk w17, #4660, lsl #16
#>      add x1, x1, x17
#>      ldr x3, L4
#>      ldr x9, L3
#>      str x1, [x9]
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      b exit to guest +0x1e
#> L2:  adr x16, L1
#>      b runtime
#> L3:  literal guest
#> L4:  literal guest

#= division
#> hot region at snippet + 0x0
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L2
#>      cmp w4, #0
#>      sdiv w1, w7, w4
#>      csinv w1, w1, wzr, ne
#>      sbfm x1, x1, #0, #31
#>      movz w0, #10
#>      udiv x16, x7, x0
#>      msub x3, x16, x0, x7
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      b exit to guest +0xe
#> L2:  adr x16, L1
#>      b runtime

#= registers that are not pinned
#> hot region at snippet + 0x0
#>      str x18, [x29, #5640]
#>      str x6, [x29, #5648]
#>      ldr x18, [x29, #5832]
#>      ldr x6, [x29, #5872]
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L2
#>      add x27, x27, x28
#>      eor x28, x28, x18
#>      sub x18, x18, x6
#>      add x6, x6, x27
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      str x18, [x29, #5832]
#>      ldr x18, [x29, #5640]
#>      str x6, [x29, #5872]
#>      ldr x6, [x29, #5648]
#>      b exit to guest +0x10
#> L2:  adr x16, L1
#>      b runtime

#= a call of a leaf
#> hot region at snippet + 0x12
#>      add x5, x5, #7
#>      ldp x16, x30, [sp], #16
#>      cmp x16, x18
#>      b.ne L0
#>      ret
#> L0:  sub sp, sp, #16
#>      mov x15, x18
#>      ldr x17, [x29, #5616]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> hot region at snippet + 0x2
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L2
#>      ldr x18, L3
#>      add x5, x5, #7
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      b exit to guest +0xc
#> L2:  adr x16, L1
#>      b runtime
#> L3:  literal guest

#= a call through the PLT
#> hot region at snippet + 0x22
#>      ldr x9, L3
#>      ldr x9, [x9]
#>      str x9, [x29, #5856]
#>      ldr x25, L2
#>      ldr x10, L2
#>      cmp x9, x10
#>      b.ne L0
#>      add x5, x5, #7
#>      ldp x16, x30, [sp], #16
#>      cmp x16, x18
#>      b.ne L1
#>      ret
#> L0:  mov x15, x9
#>      ldr x17, [x29, #5616]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L1:  sub sp, sp, #16
#>      mov x15, x18
#>      ldr x17, [x29, #5616]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L2:  literal guest
#> L3:  literal guest
#> hot region at snippet + 0x12
#>      str x6, [x29, #5648]
#>      ldr x6, [x29, #5856]
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L3
#>      ldr x18, L4
#>      ldr x6, L6
#>      ldr x6, [x6]
#>      ldr x25, L5
#>      ldr x9, L5
#>      cmp x6, x9
#>      b.ne L2
#>      add x5, x5, #7
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      str x6, [x29, #5856]
#>      ldr x6, [x29, #5648]
#>      b exit to guest +0xc
#> L2:  str x6, [x29, #5856]
#>      mov x15, x6
#>      ldr x6, [x29, #5648]
#>      ldr x17, [x29, #5616]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L3:  adr x16, L1
#>      b runtime
#> L4:  literal guest
#> L5:  literal guest
#> L6:  literal guest

#= recursion
#> hot region at snippet + 0x2
#>      add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L0:  cbnz w16, L4
#>      sub x6, x6, #32
#>      str x18, [x6, #24]
#>      str x7, [x6, #16]
#>      mov x7, x5
#>      cmp x5, x4
#>      b.lt L2
#>      sub w5, w5, #1
#>      sbfm x5, x5, #0, #31
#>      ldr x18, L5
#>      adr x30, L1
#>      stp x18, x30, [sp, #-16]!
#>      bl exit to guest +0x0
#> L1:  sub w5, w7, #2
#>      sbfm x5, x5, #0, #31
#>      ldr x18, L6
#>      adr x30, L2
#>      stp x18, x30, [sp, #-16]!
#>      bl exit to guest +0x0
#> L2:  ldr x18, [x6, #24]
#>      ldr x7, [x6, #16]
#>      add x6, x6, #32
#>      ldp x16, x30, [sp], #16
#>      cmp x16, x18
#>      b.ne L3
#>      ret
#> L3:  sub sp, sp, #16
#>      mov x15, x18
#>      ldr x17, [x29, #5616]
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
#> hot region at snippet + 0x8
#>      and w9, w7, #0x1
#>      ldrsw x0, [x3, x9, lsl #2]
#>      add x0, x0, x3
#>      mov x15, x0
#>      ldr x17, [x29, #5616]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> hot region at snippet + 0x16
#>      add x5, x5, #1
#>      sub x7, x7, #1
#>      cbz x7, L0
#>      and w9, w7, #0x1
#>      ldrsw x0, [x3, x9, lsl #2]
#>      add x0, x0, x3
#>      mov x15, x0
#>      ldr x17, [x29, #5616]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L0:  b exit to guest +0x6
#> hot region at snippet + 0x1e
#>      ubfm x5, x5, #63, #62
#>      sub x7, x7, #1
#>      cbz x7, L0
#>      and w9, w7, #0x1
#>      ldrsw x0, [x3, x9, lsl #2]
#>      add x0, x0, x3
#>      mov x15, x0
#>      ldr x17, [x29, #5616]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L0:  b exit to guest +0x6

#= double-precision arithmetic
#> hot region at snippet + 0x0
#>      ldr d0, [x2]
#>      fmov x16, d0
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L12
#> L0:  fmov x16, d3
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L13
#> L1:  fmul d0, d0, d3
#> L2:  fadd d0, d0, d5
#>      fcmp d0, d0
#>      b.vs L15
#>      orr v16.16b, v0.16b, v0.16b
#> L3:  movz w16, #819
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #5520]
#>      str xzr, [x29, #5544]
#>      str d0, [x29, #5456]
#>      str d5, [x29, #5472]
#>      str d1, [x29, #5488]
#>      (the helper's number)
#>      bl runtime
#>      ldr d1, [x29, #5456]
#>      str d16, [x2]
#>      add x2, x2, #8
#>      sub x7, x7, #1
#>      cbz x7, L11
#> L4:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L5:  cbnz w16, L21
#>      ldr d0, [x2]
#>      fmov x16, d0
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L16
#> L6:  fmov x16, d3
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L17
#> L7:  fmul d0, d0, d3
#> L8:  fadd d0, d0, d5
#>      fcmp d0, d0
#>      b.vs L19
#>      orr v16.16b, v0.16b, v0.16b
#> L9:  movz w16, #819
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #5520]
#>      str xzr, [x29, #5544]
#>      str d0, [x29, #5456]
#>      str d5, [x29, #5472]
#>      str d1, [x29, #5488]
#>      (the helper's number)
#>      bl runtime
#>      ldr d1, [x29, #5456]
#>      str d16, [x2]
#>      add x2, x2, #8
#>      sub x7, x7, #1
#>      cbnz x7, L4
#>      fcmp d0, d0
#>      b.vs L20
#> L10: b exit to guest +0x16
#> L11: orr v0.16b, v16.16b, v16.16b
#>      b exit to guest +0x16
#> L12: add x16, x16, x16
#>      cbz x16, L0
#>      b L14
#> L13: add x16, x16, x16
#>      cbz x16, L1
#> L14: movz w16, #816
#>      movk w16, #1047, lsl #16
#>      str x16, [x29, #5520]
#>      str xzr, [x29, #5544]
#>      str d0, [x29, #5456]
#>      str d3, [x29, #5472]
#>      (the helper's number)
#>      bl runtime
#>      ldr d0, [x29, #5456]
#>      b L2
#> L15: ldr q16, L22
#>      b L3
#> L16: add x16, x16, x16
#>      cbz x16, L6
#>      b L18
#> L17: add x16, x16, x16
#>      cbz x16, L7
#> L18: movz w16, #816
#>      movk w16, #1047, lsl #16
#>      str x16, [x29, #5520]
#>      str xzr, [x29, #5544]
#>      str d0, [x29, #5456]
#>      str d3, [x29, #5472]
#>      (the helper's number)
#>      bl runtime
#>      ldr d0, [x29, #5456]
#>      b L8
#> L19: ldr q16, L22
#>      b L9
#> L20: ldr q0, L22
#>      b L10
#> L21: adr x16, L5
#>      b runtime
#> L22: literal 0x7ff8000000000000

#= single precision, a comparison and a conversion
#> hot region at snippet + 0x4
#>      ldr s0, [x2]
#>      fmov x9, d3
#>      ubfm x9, x9, #32, #63
#>      cmn w9, #1
#>      b.ne L11
#>      fadd s0, s0, s3
#>      fcmp s0, s0
#>      b.vs L15
#>      orr v16.16b, v0.16b, v0.16b
#> L0:  fcmpe s0, s3
#>      csinc w0, wzr, wzr, pl
#>      cbnz x0, L12
#>      fcmp s0, s0
#>      b.vs L16
#>      fcvtzs w1, s0
#> L1:  sbfm x1, x1, #0, #31
#>      str s16, [x2]
#>      sub x7, x7, #1
#>      cbz x7, L13
#> L2:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L3:  cbnz w16, L23
#>      ldr s0, [x2]
#>      fadd s0, s0, s3
#>      fcmp s0, s0
#>      b.vs L17
#>      orr v16.16b, v0.16b, v0.16b
#> L4:  fcmpe s0, s3
#>      csinc w0, wzr, wzr, pl
#>      cbnz x0, L14
#>      fcmp s0, s0
#>      b.vs L18
#>      fcvtzs w1, s0
#> L5:  sbfm x1, x1, #0, #31
#>      str s16, [x2]
#>      sub x7, x7, #1
#>      cbnz x7, L2
#>      fcmp s0, s0
#>      b.vs L19
#> L6:  movi v31.2d, #0xffffffffffffffff
#>      zip1 v0.4s, v0.4s, v31.4s
#>      b exit to guest +0x1a
#> L7:  umov w16, v0.s[1]
#>      cmn w16, #1
#>      b.ne L20
#> L8:  umov w16, v3.s[1]
#>      cmn w16, #1
#>      b.ne L21
#>      orr v16.16b, v3.16b, v3.16b
#> L9:  fadd s0, s0, s16
#>      fcmp s0, s0
#>      b.vs L22
#> L10: movi v31.2d, #0xffffffffffffffff
#>      zip1 v0.4s, v0.4s, v31.4s
#>      b exit to guest +0x8
#> L11: movi v31.2d, #0xffffffffffffffff
#>      zip1 v16.4s, v0.4s, v31.4s
#>      orr v0.16b, v16.16b, v16.16b
#>      b L7
#> L12: movi v31.2d, #0xffffffffffffffff
#>      zip1 v17.4s, v16.4s, v31.4s
#>      orr v0.16b, v17.16b, v17.16b
#>      b exit to guest +0x1a
#> L13: movi v31.2d, #0xffffffffffffffff
#>      zip1 v17.4s, v16.4s, v31.4s
#>      orr v0.16b, v17.16b, v17.16b
#>      b exit to guest +0x1a
#> L14: movi v31.2d, #0xffffffffffffffff
#>      zip1 v17.4s, v16.4s, v31.4s
#>      orr v0.16b, v17.16b, v17.16b
#>      b exit to guest +0x1a
#> L15: ldr q16, L24
#>      b L0
#> L16: movz w16, #571
#>      movk w16, #1025, lsl #16
#>      str x16, [x29, #5520]
#>      str xzr, [x29, #5544]
#>      str s0, [x29, #5456]
#>      (the helper's number)
#>      bl runtime
#>      ldr x1, [x29, #5456]
#>      b L1
#> L17: ldr q16, L24
#>      b L4
#> L18: movz w16, #571
#>      movk w16, #1025, lsl #16
#>      str x16, [x29, #5520]
#>      str xzr, [x29, #5544]
#>      str s0, [x29, #5456]
#>      (the helper's number)
#>      bl runtime
#>      ldr x1, [x29, #5456]
#>      b L5
#> L19: ldr q0, L24
#>      b L6
#> L20: ldr q0, L24
#>      b L8
#> L21: ldr q16, L24
#>      b L9
#> L22: ldr q0, L24
#>      b L10
#> L23: adr x16, L3
#>      b runtime
#> L24: literal 0x7fc00000

#= compare and swap
#> hot region at snippet + 0x0
#> L0:  add x16, x29, #1, lsl #12
#>      ldrb w16, [x16, #1518]
#> L1:  cbnz w16, L5
#>      tst x2, #0x3
#> L2:  b.ne L6
#>      ldr w0, [x2]
#>      dmb ishld
#>      str x2, [x29, #6168]
#>      str x0, [x29, #6176]
#>      sbfm x0, x0, #0, #31
#>      add w1, w0, #1
#>      sbfm x1, x1, #0, #31
#>      tst x2, #0x3
#> L3:  b.ne L7
#>      ldr x9, [x29, #6168]
#>      str xzr, [x29, #6168]
#>      cmp x2, x9
#>      b.ne L4
#>      ldr w9, [x29, #6176]
#>      mov x16, x9
#>      dmb ish
#>      casal w16, w1, [x2]
#>      mov x10, x16
#>      cmp x10, x9
#>      csinc w3, wzr, wzr, eq
#>      b.ne L0
#>      sub x7, x7, #1
#>      cbnz x7, L0
#>      b exit to guest +0x12
#> L4:  movz w3, #1
#>      b exit to guest +0xc
#> L5:  adr x16, L1
#>      b runtime
#> L6:  adr x16, L2
#>      b runtime
#> L7:  adr x16, L3
#>      b runtime

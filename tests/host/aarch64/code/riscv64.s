# What the snippets of ../../x86_64/code/riscv64.s become on aarch64 with --host-level v3.

#= cold code
#> cold region at snippet + 0x0
#>      adrp x16, counter
#>      ldr w17, [x16]
#>      sub w17, w17, #1
#>      str w17, [x16]
#> L0:  tbnz w17, #31, L2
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
#>      b exit to guest +0xa
#> L1:  b exit to guest +0xc
#> L2:  adr x16, L0
#>      b runtime
#> cold region at snippet + 0xa
#>      adrp x16, counter
#>      ldr w17, [x16]
#>      sub w17, w17, #1
#>      str w17, [x16]
#> L0:  tbnz w17, #31, L2
#>      str w0, [x2, #4]
#>      ldr x18, [x6, #8]
#>      add x6, x6, #16
#>      ldp x16, x30, [sp], #16
#>      cmp x16, x18
#>      b.ne L1
#>      ret
#> L1:  sub sp, sp, #16
#>      mov x15, x18
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L2:  adr x16, L0
#>      b runtime

#= sum of an array of ints
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      ldrsw x0, [x2]
#>      add w5, w5, w0
#>      sub x9, x7, #1
#>      cbz x9, L2
#>      ldrsw x0, [x2, #4]
#>      add x2, x2, #8
#>      add w5, w5, w0
#>      sbfm x5, x5, #0, #31
#>      sub x7, x7, #2
#>      cbnz x7, L0
#>      b exit to guest +0xa
#> L2:  add x10, x2, #4
#>      sbfm x11, x5, #0, #31
#>      mov x7, x9
#>      mov x2, x10
#>      mov x5, x11
#>      b exit to guest +0xa
#> L3:  adr x16, L1
#>      b runtime

#= indexing by an unsigned int
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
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
#> L0:  ldrb w16, [x29, #2538]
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
#> L0:  ldrb w16, [x29, #2538]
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
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      add x9, x5, #5
#>      tst x7, #0x1
#>      csel x5, x5, x9, eq
#>      sub x9, x7, #1
#>      cbz x9, L2
#>      and w0, w9, #0x1
#>      add x9, x5, #5
#>      cmp x0, #0
#>      csel x5, x5, x9, eq
#>      sub x7, x7, #2
#>      cbnz x7, L0
#>      b exit to guest +0xc
#> L2:  and w10, w7, #0x1
#>      mov x7, x9
#>      mov x0, x10
#>      b exit to guest +0xc
#> L3:  adr x16, L1
#>      b runtime

#= constants and a global variable
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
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
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      movz w0, #10
#>      sub x9, x7, #1
#>      cbz x9, L2
#>      cmp w4, #0
#>      sdiv w1, w9, w4
#>      csinv w1, w1, wzr, ne
#>      sbfm x1, x1, #0, #31
#>      udiv x16, x9, x0
#>      msub x3, x16, x0, x9
#>      sub x7, x7, #2
#>      cbnz x7, L0
#>      b exit to guest +0xe
#> L2:  udiv x16, x7, x0
#>      msub x10, x16, x0, x7
#>      cmp w4, #0
#>      sdiv w11, w7, w4
#>      csinv w11, w11, wzr, ne
#>      sbfm x12, x11, #0, #31
#>      mov x7, x9
#>      mov x3, x10
#>      mov x1, x12
#>      b exit to guest +0xe
#> L3:  adr x16, L1
#>      b runtime

#= registers that are not pinned
#> hot region at snippet + 0x0
#>      str x18, [x29, #2568]
#>      str x6, [x29, #2576]
#>      ldr x18, [x29, #2760]
#>      ldr x6, [x29, #2800]
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      add x27, x27, x28
#>      eor x28, x28, x18
#>      sub x18, x18, x6
#>      add x6, x6, x27
#>      sub x9, x7, #1
#>      cbz x9, L2
#>      add x27, x27, x28
#>      eor x28, x28, x18
#>      sub x18, x18, x6
#>      add x6, x6, x27
#>      sub x7, x7, #2
#>      cbnz x7, L0
#>      str x18, [x29, #2760]
#>      ldr x18, [x29, #2568]
#>      str x6, [x29, #2800]
#>      ldr x6, [x29, #2576]
#>      b exit to guest +0x10
#> L2:  mov x7, x9
#>      str x18, [x29, #2760]
#>      ldr x18, [x29, #2568]
#>      str x6, [x29, #2800]
#>      ldr x6, [x29, #2576]
#>      b exit to guest +0x10
#> L3:  adr x16, L1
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
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> hot region at snippet + 0x2
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L3
#>      sub x9, x7, #1
#>      cbz x9, L2
#>      ldr x18, L4
#>      add x5, x5, #14
#>      sub x7, x7, #2
#>      cbnz x7, L0
#>      b exit to guest +0xc
#> L2:  add x10, x5, #7
#>      ldr x18, L4
#>      mov x7, x9
#>      mov x5, x10
#>      b exit to guest +0xc
#> L3:  adr x16, L1
#>      b runtime
#> L4:  literal guest

#= a call through the PLT
#> hot region at snippet + 0x22
#>      ldr x9, L3
#>      ldr x9, [x9]
#>      str x9, [x29, #2784]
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
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L1:  sub sp, sp, #16
#>      mov x15, x18
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L2:  literal guest
#> L3:  literal guest
#> hot region at snippet + 0x12
#>      str x6, [x29, #2576]
#>      ldr x6, [x29, #2784]
#> L0:  ldrb w16, [x29, #2538]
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
#>      str x6, [x29, #2784]
#>      ldr x6, [x29, #2576]
#>      b exit to guest +0xc
#> L2:  str x6, [x29, #2784]
#>      mov x15, x6
#>      ldr x6, [x29, #2576]
#>      ldr x17, [x29, #2544]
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
#>      ldrb w16, [x29, #2538]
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
#> hot region at snippet + 0x8
#>      and w9, w7, #0x1
#>      ldrsw x0, [x3, x9, lsl #2]
#>      add x0, x0, x3
#>      mov x15, x0
#>      ldr x17, [x29, #2544]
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
#>      ldr x17, [x29, #2544]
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
#>      ldr x17, [x29, #2544]
#>      eor w16, w15, w15, lsr #16
#>      add x16, x17, w16, uxth #2
#>      ldrsw x16, [x16, #4096]
#>      add x16, x17, x16
#>      br x16
#> L0:  b exit to guest +0x6

#= double-precision arithmetic
#> hot region at snippet + 0x0
#>      ldr d16, [x2]
#>      fmov x16, d16
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L33
#> L0:  fmov x16, d3
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L34
#> L1:  fmul d16, d16, d3
#> L2:  fadd d16, d16, d5
#>      orr v0.16b, v16.16b, v16.16b
#>      fmov x16, d16
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L36
#> L3:  fmov x16, d5
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L37
#> L4:  fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L38
#> L5:  fmadd d1, d16, d5, d1
#> L6:  str d0, [x2]
#>      sub x9, x7, #1
#>      cbz x9, L30
#>      ldr d0, [x2, #8]
#>      fmov x16, d0
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L40
#> L7:  fmov x16, d3
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L41
#> L8:  fmul d0, d0, d3
#> L9:  fadd d0, d0, d5
#>      orr v16.16b, v0.16b, v0.16b
#>      fmov x16, d0
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L43
#> L10: fmov x16, d5
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L44
#> L11: fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L45
#> L12: fmadd d1, d0, d5, d1
#> L13: str d16, [x2, #8]
#>      add x2, x2, #16
#>      sub x7, x7, #2
#>      cbz x7, L31
#> L14: ldrb w16, [x29, #2538]
#> L15: cbnz w16, L61
#>      ldr d16, [x2]
#>      fmov x16, d16
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L47
#> L16: fmov x16, d3
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L48
#> L17: fmul d16, d16, d3
#> L18: fadd d16, d16, d5
#>      orr v0.16b, v16.16b, v16.16b
#>      fmov x16, d16
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L50
#> L19: fmov x16, d5
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L51
#> L20: fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L52
#> L21: fmadd d1, d16, d5, d1
#> L22: str d0, [x2]
#>      sub x9, x7, #1
#>      cbz x9, L32
#>      ldr d0, [x2, #8]
#>      fmov x16, d0
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L54
#> L23: fmov x16, d3
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L55
#> L24: fmul d0, d0, d3
#> L25: fadd d0, d0, d5
#>      orr v16.16b, v0.16b, v0.16b
#>      fmov x16, d0
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L57
#> L26: fmov x16, d5
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L58
#> L27: fmov x16, d1
#>      eor x17, x16, x16, lsl #1
#>      tbz x17, #32+30, L59
#> L28: fmadd d1, d0, d5, d1
#> L29: str d16, [x2, #8]
#>      add x2, x2, #16
#>      sub x7, x7, #2
#>      cbnz x7, L14
#>      b exit to guest +0x16
#> L30: add x10, x2, #8
#>      mov x7, x9
#>      mov x2, x10
#>      b exit to guest +0x16
#> L31: orr v0.16b, v16.16b, v16.16b
#>      b exit to guest +0x16
#> L32: add x10, x2, #8
#>      mov x7, x9
#>      mov x2, x10
#>      b exit to guest +0x16
#> L33: add x16, x16, x16
#>      cbz x16, L0
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L0
#>      b L35
#> L34: add x16, x16, x16
#>      cbz x16, L1
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L1
#> L35: movz w16, #816
#>      movk w16, #1039, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str d16, [x29, #2368]
#>      str d3, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr d16, [x29, #2368]
#>      b L2
#> L36: add x16, x16, x16
#>      cbz x16, L3
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L3
#>      b L39
#> L37: add x16, x16, x16
#>      cbz x16, L4
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L4
#>      b L39
#> L38: add x16, x16, x16
#>      cbz x16, L5
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L5
#> L39: movz w16, #819
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str d16, [x29, #2368]
#>      str d5, [x29, #2384]
#>      str d1, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr d1, [x29, #2368]
#>      b L6
#> L40: add x16, x16, x16
#>      cbz x16, L7
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L7
#>      b L42
#> L41: add x16, x16, x16
#>      cbz x16, L8
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L8
#> L42: movz w16, #816
#>      movk w16, #1039, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str d0, [x29, #2368]
#>      str d3, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr d0, [x29, #2368]
#>      b L9
#> L43: add x16, x16, x16
#>      cbz x16, L10
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L10
#>      b L46
#> L44: add x16, x16, x16
#>      cbz x16, L11
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L11
#>      b L46
#> L45: add x16, x16, x16
#>      cbz x16, L12
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L12
#> L46: movz w16, #819
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str d0, [x29, #2368]
#>      str d5, [x29, #2384]
#>      str d1, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr d1, [x29, #2368]
#>      b L13
#> L47: add x16, x16, x16
#>      cbz x16, L16
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L16
#>      b L49
#> L48: add x16, x16, x16
#>      cbz x16, L17
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L17
#> L49: movz w16, #816
#>      movk w16, #1039, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str d16, [x29, #2368]
#>      str d3, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr d16, [x29, #2368]
#>      b L18
#> L50: add x16, x16, x16
#>      cbz x16, L19
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L19
#>      b L53
#> L51: add x16, x16, x16
#>      cbz x16, L20
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L20
#>      b L53
#> L52: add x16, x16, x16
#>      cbz x16, L21
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L21
#> L53: movz w16, #819
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str d16, [x29, #2368]
#>      str d5, [x29, #2384]
#>      str d1, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr d1, [x29, #2368]
#>      b L22
#> L54: add x16, x16, x16
#>      cbz x16, L23
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L23
#>      b L56
#> L55: add x16, x16, x16
#>      cbz x16, L24
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L24
#> L56: movz w16, #816
#>      movk w16, #1039, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str d0, [x29, #2368]
#>      str d3, [x29, #2384]
#>      (the helper's number)
#>      bl runtime
#>      ldr d0, [x29, #2368]
#>      b L25
#> L57: add x16, x16, x16
#>      cbz x16, L26
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L26
#>      b L60
#> L58: add x16, x16, x16
#>      cbz x16, L27
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L27
#>      b L60
#> L59: add x16, x16, x16
#>      cbz x16, L28
#>      sbfm x16, x16, #52, #63
#>      add x16, x16, #1
#>      cbz x16, L28
#> L60: movz w16, #819
#>      movk w16, #1031, lsl #16
#>      str x16, [x29, #2432]
#>      str xzr, [x29, #2456]
#>      str d0, [x29, #2368]
#>      str d5, [x29, #2384]
#>      str d1, [x29, #2400]
#>      (the helper's number)
#>      bl runtime
#>      ldr d1, [x29, #2368]
#>      b L29
#> L61: adr x16, L15
#>      b runtime

#= single precision, a comparison and a conversion
#> hot region at snippet + 0x4
#>      ldr s16, [x2]
#>      fmov x9, d3
#>      ubfm x9, x9, #32, #63
#>      cmn w9, #1
#>      b.ne L9
#>      fadd s16, s16, s3
#>      orr v17.16b, v16.16b, v16.16b
#>      fcmpe s16, s3
#>      csinc w0, wzr, wzr, pl
#>      cbnz x0, L10
#>      fcmpe s16, s16
#>      b.vs L17
#>      fcvtzs w1, s16
#> L0:  str s17, [x2]
#>      sub x9, x7, #1
#>      cbz x9, L11
#>      ldr s0, [x2]
#>      fadd s0, s0, s3
#>      orr v16.16b, v0.16b, v0.16b
#>      fcmpe s0, s3
#>      csinc w0, wzr, wzr, pl
#>      cbnz x0, L12
#>      fcmpe s0, s0
#>      b.vs L18
#>      fcvtzs w1, s0
#> L1:  sbfm x1, x1, #0, #31
#>      str s16, [x2]
#>      sub x7, x7, #2
#>      cbz x7, L13
#> L2:  ldrb w16, [x29, #2538]
#> L3:  cbnz w16, L23
#>      ldr s16, [x2]
#>      fadd s16, s16, s3
#>      orr v17.16b, v16.16b, v16.16b
#>      fcmpe s16, s3
#>      csinc w0, wzr, wzr, pl
#>      cbnz x0, L14
#>      fcmpe s16, s16
#>      b.vs L19
#>      fcvtzs w1, s16
#> L4:  str s17, [x2]
#>      sub x9, x7, #1
#>      cbz x9, L15
#>      ldr s0, [x2]
#>      fadd s0, s0, s3
#>      orr v16.16b, v0.16b, v0.16b
#>      fcmpe s0, s3
#>      csinc w0, wzr, wzr, pl
#>      cbnz x0, L16
#>      fcmpe s0, s0
#>      b.vs L20
#>      fcvtzs w1, s0
#> L5:  sbfm x1, x1, #0, #31
#>      str s16, [x2]
#>      sub x7, x7, #2
#>      cbnz x7, L2
#>      movi v31.2d, #0xffffffffffffffff
#>      zip1 v0.4s, v0.4s, v31.4s
#>      b exit to guest +0x1a
#> L6:  umov w16, v0.s[1]
#>      cmn w16, #1
#>      b.ne L21
#> L7:  umov w16, v3.s[1]
#>      cmn w16, #1
#>      b.ne L22
#>      orr v16.16b, v3.16b, v3.16b
#> L8:  fadd s0, s0, s16
#>      movi v31.2d, #0xffffffffffffffff
#>      zip1 v0.4s, v0.4s, v31.4s
#>      b exit to guest +0x8
#> L9:  movi v31.2d, #0xffffffffffffffff
#>      zip1 v17.4s, v16.4s, v31.4s
#>      orr v0.16b, v17.16b, v17.16b
#>      b L6
#> L10: movi v31.2d, #0xffffffffffffffff
#>      zip1 v18.4s, v17.4s, v31.4s
#>      orr v0.16b, v18.16b, v18.16b
#>      b exit to guest +0x1a
#> L11: sbfm x10, x1, #0, #31
#>      movi v31.2d, #0xffffffffffffffff
#>      zip1 v16.4s, v17.4s, v31.4s
#>      mov x7, x9
#>      mov x1, x10
#>      orr v0.16b, v16.16b, v16.16b
#>      b exit to guest +0x1a
#> L12: sbfm x10, x1, #0, #31
#>      movi v31.2d, #0xffffffffffffffff
#>      zip1 v17.4s, v16.4s, v31.4s
#>      mov x7, x9
#>      mov x1, x10
#>      orr v0.16b, v17.16b, v17.16b
#>      b exit to guest +0x1a
#> L13: movi v31.2d, #0xffffffffffffffff
#>      zip1 v17.4s, v16.4s, v31.4s
#>      orr v0.16b, v17.16b, v17.16b
#>      b exit to guest +0x1a
#> L14: movi v31.2d, #0xffffffffffffffff
#>      zip1 v18.4s, v17.4s, v31.4s
#>      orr v0.16b, v18.16b, v18.16b
#>      b exit to guest +0x1a
#> L15: sbfm x10, x1, #0, #31
#>      movi v31.2d, #0xffffffffffffffff
#>      zip1 v16.4s, v17.4s, v31.4s
#>      mov x7, x9
#>      mov x1, x10
#>      orr v0.16b, v16.16b, v16.16b
#>      b exit to guest +0x1a
#> L16: sbfm x10, x1, #0, #31
#>      movi v31.2d, #0xffffffffffffffff
#>      zip1 v17.4s, v16.4s, v31.4s
#>      mov x7, x9
#>      mov x1, x10
#>      orr v0.16b, v17.16b, v17.16b
#>      b exit to guest +0x1a
#> L17: movn w1, #32768, lsl #16
#>      b L0
#> L18: movn w1, #32768, lsl #16
#>      b L1
#> L19: movn w1, #32768, lsl #16
#>      b L4
#> L20: movn w1, #32768, lsl #16
#>      b L5
#> L21: ldr q0, L24
#>      b L7
#> L22: ldr q16, L24
#>      b L8
#> L23: adr x16, L3
#>      b runtime
#> L24: literal 0x7fc00000

#= compare and swap
#> hot region at snippet + 0x0
#> L0:  ldrb w16, [x29, #2538]
#> L1:  cbnz w16, L11
#>      tst x2, #0x3
#> L2:  b.ne L12
#>      ldr w1, [x2]
#>      dmb ishld
#>      str x2, [x29, #3096]
#>      str x1, [x29, #3104]
#>      add w9, w1, #1
#>      sbfm x9, x9, #0, #31
#>      tst x2, #0x3
#> L3:  b.ne L13
#>      ldr x10, [x29, #3096]
#>      str xzr, [x29, #3096]
#>      cmp x2, x10
#>      b.ne L6
#>      ldr w10, [x29, #3104]
#>      mov x16, x10
#>      dmb ish
#>      casal w16, w9, [x2]
#>      mov x11, x16
#>      cmp x11, x10
#>      b.ne L7
#>      sub x12, x7, #1
#>      cbz x12, L8
#>      tst x2, #0x3
#> L4:  b.ne L14
#>      ldr w0, [x2]
#>      dmb ishld
#>      str x2, [x29, #3096]
#>      str x0, [x29, #3104]
#>      sbfm x0, x0, #0, #31
#>      add w1, w0, #1
#>      sbfm x1, x1, #0, #31
#>      tst x2, #0x3
#> L5:  b.ne L15
#>      ldr x9, [x29, #3096]
#>      str xzr, [x29, #3096]
#>      cmp x2, x9
#>      b.ne L9
#>      ldr w9, [x29, #3104]
#>      mov x16, x9
#>      dmb ish
#>      casal w16, w1, [x2]
#>      mov x13, x16
#>      cmp x13, x9
#>      csinc w3, wzr, wzr, eq
#>      b.ne L10
#>      sub x7, x7, #2
#>      cbnz x7, L0
#>      b exit to guest +0x12
#> L6:  sbfm x11, x1, #0, #31
#>      movz w3, #1
#>      mov x1, x9
#>      mov x0, x11
#>      b exit to guest +0xc
#> L7:  cmp x11, x10
#>      csinc w12, wzr, wzr, eq
#>      sbfm x13, x1, #0, #31
#>      mov x3, x12
#>      mov x1, x9
#>      mov x0, x13
#>      b L0
#> L8:  cmp x11, x10
#>      csinc w13, wzr, wzr, eq
#>      sbfm x14, x1, #0, #31
#>      mov x7, x12
#>      mov x3, x13
#>      mov x1, x9
#>      mov x0, x14
#>      b exit to guest +0x12
#> L9:  mov x7, x12
#>      movz w3, #1
#>      b exit to guest +0xc
#> L10: mov x7, x12
#>      b L0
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

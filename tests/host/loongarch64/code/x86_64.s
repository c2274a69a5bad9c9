# What the snippets of ../../x86_64/code/x86_64.s become on loongarch64 with --host-level v3.

#= cold code
#> cold region at snippet + 0x0
#>      pcaddu12i $r1, counter
#>      addi.d $r1, $r1, counter
#>      ld.w $r31, $r1, 0
#>      addi.d $r31, $r31, -1
#>      st.w $r31, $r1, 0
#>      blt $r31, $r0, L2
#>      st.d $r11, $r5, -8
#>      addi.d $r13, $r5, 0
#>      addi.d $r5, $r5, -8
#>      ld.w $r4, $r8, 4
#>      addi.w $r4, $r4, 1
#>      bstrpick.d $r4, $r4, 31, 0
#>      addi.d $r25, $r4, 0
#>      lu12i.w $r24, 27
#>      addi.w $r24, $r24, -1024
#>      beq $r4, $r0, L0
#>      pcaddu12i $r1, counter
#>      addi.d $r1, $r1, counter
#>      ld.w $r31, $r1, 0
#>      addi.d $r31, $r31, 1
#>      st.w $r31, $r1, 0
#>      st.w $r4, $r8, 4
#>      ld.d $r11, $r13, -8
#>      ld.d $r15, $r13, 0
#>      addi.d $r5, $r13, 8
#>      ld.d $r31, $r3, 8
#>      ld.d $r1, $r3, 0
#>      bne $r31, $r15, L1
#>      addi.d $r3, $r3, 16
#>      jirl $r0, $r1, 0
#> L0:  exit to guest +0xc
#> L1:  ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= sum of an array of ints
#> hot region at snippet + 0x0
#>      st.d $r10, $r27, 520
#>      st.d $r6, $r27, 528
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L1
#>      alsl.d $r30, $r7, $r8, 2
#>      ld.w $r6, $r30, 0
#>      add.w $r4, $r4, $r6
#>      bstrpick.d $r4, $r4, 31, 0
#>      addi.w $r6, $r7, -1
#>      bstrpick.d $r7, $r6, 31, 0
#>      bne $r6, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r10, $r27, 520
#>      ld.d $r6, $r27, 528
#>      exit to guest +0x8
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= counting bytes
#> hot region at snippet + 0x0
#>      st.d $r10, $r27, 520
#>      st.d $r6, $r27, 528
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L2
#>      ldx.bu $r4, $r8, $r7
#>      lu12i.w $r30, 2
#>      add.d $r30, $r30, $r8
#>      alsl.d $r30, $r4, $r30, 2
#>      ld.w $r6, $r30, 0
#>      addi.w $r6, $r6, 1
#>      addi.d $r31, $r30, 3
#>      andi $r1, $r31, 2044
#>      bne $r1, $r0, L1
#>      addi.d $r1, $r31, 1
#>      andi $r1, $r1, 3
#>      beq $r1, $r0, L1
#>      ld.b $r1, $r30, 0
#>      st.b $r1, $r30, 0
#>      andi $r1, $r31, 3
#>      sub.d $r31, $r31, $r1
#>      amor_db.w $r1, $r0, $r31
#> L1:  st.w $r6, $r30, 0
#>      addi.w $r6, $r7, -1
#>      bstrpick.d $r7, $r6, 31, 0
#>      bne $r6, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r10, $r27, 520
#>      ld.d $r6, $r27, 528
#>      exit to guest +0x11
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= conditional move and set
#> hot region at snippet + 0x0
#>      st.d $r10, $r27, 520
#>      st.d $r5, $r27, 544
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L1
#>      alsl.d $r30, $r7, $r8, 2
#>      ld.wu $r4, $r30, 0
#>      addi.d $r5, $r9, 0
#>      addi.w $r31, $r4, 0
#>      addi.w $r1, $r9, 0
#>      slt $r31, $r1, $r31
#>      maskeqz $r1, $r4, $r31
#>      masknez $r9, $r9, $r31
#>      or $r9, $r9, $r1
#>      bstrpick.d $r9, $r9, 31, 0
#>      sub.w $r31, $r4, $r5
#>      sltui $r5, $r31, 1
#>      bstrins.d $r6, $r5, 7, 0
#>      addi.w $r5, $r7, -1
#>      bstrpick.d $r7, $r5, 31, 0
#>      bne $r5, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r10, $r27, 520
#>      ld.d $r5, $r27, 544
#>      exit to guest +0x10
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= a chain of carries
#> hot region at snippet + 0x0
#>      st.d $r10, $r27, 520
#>      st.d $r5, $r27, 544
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L1
#>      ld.d $r5, $r8, 0
#>      add.d $r4, $r4, $r5
#>      sltu $r10, $r4, $r5
#>      ld.d $r13, $r8, 8
#>      add.d $r6, $r6, $r13
#>      add.d $r6, $r6, $r10
#>      sub.d $r5, $r6, $r10
#>      sltu $r5, $r5, $r13
#>      sltu $r10, $r6, $r10
#>      or $r5, $r5, $r10
#>      add.d $r16, $r16, $r5
#>      addi.w $r5, $r7, -1
#>      bstrpick.d $r7, $r5, 31, 0
#>      bne $r5, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r10, $r27, 520
#>      ld.d $r5, $r27, 544
#>      exit to guest +0x10
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= shifts and a rotation
#> hot region at snippet + 0x0
#>      sll.w $r4, $r7, $r10
#>      bstrpick.d $r4, $r4, 31, 0
#>      rotri.w $r9, $r9, 19
#>      xor $r9, $r9, $r4
#>      bstrpick.d $r9, $r9, 31, 0
#>      addi.w $r13, $r7, -1
#>      bstrpick.d $r7, $r13, 31, 0
#>      addi.d $r25, $r7, 0
#>      beq $r13, $r0, L1
#>      st.d $r6, $r27, 528
#>      st.d $r5, $r27, 544
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L2
#>      sll.w $r4, $r7, $r10
#>      bstrpick.d $r4, $r4, 31, 0
#>      rotri.w $r9, $r9, 19
#>      xor $r9, $r9, $r4
#>      bstrpick.d $r9, $r9, 31, 0
#>      addi.w $r5, $r7, -1
#>      bstrpick.d $r7, $r5, 31, 0
#>      addi.d $r25, $r7, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      bne $r5, $r0, L0
#>      ld.d $r6, $r27, 528
#>      ld.d $r5, $r27, 544
#>      exit to guest +0xe
#> L1:  lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      exit to guest +0xe
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= division
#> hot region at snippet + 0x0
#>      st.d $r5, $r27, 544
#>      st.d $r11, $r27, 552
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L5
#>      addi.w $r31, $r10, 0
#>      beq $r31, $r0, L6
#>      addi.w $r1, $r7, 0
#>      addi.w $r30, $r10, 0
#>      beq $r30, $r0, L3
#>      addi.d $r31, $r30, 1
#>      beq $r31, $r0, L3
#>      div.d $r5, $r1, $r30
#>      bstrpick.d $r5, $r5, 31, 0
#> L1:  and $r11, $r7, $r10
#>      and $r11, $r11, $r5
#>      addi.w $r31, $r11, 0
#>      blt $r31, $r0, L7
#>      beq $r10, $r0, L8
#>      beq $r10, $r0, L4
#>      div.du $r4, $r7, $r10
#> L2:  mul.d $r5, $r4, $r10
#>      sub.d $r6, $r7, $r5
#>      addi.w $r5, $r7, -1
#>      bstrpick.d $r7, $r5, 31, 0
#>      bne $r5, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r5, $r27, 544
#>      ld.d $r11, $r27, 552
#>      exit to guest +0x12
#> L3:  addi.d $r31, $r0, 271
#>      st.d $r31, $r27, 400
#>      st.d $r0, $r27, 424
#>      st.d $r7, $r27, 336
#>      st.d $r10, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r5, $r27, 336
#>      b L1
#> L4:  addi.d $r31, $r0, 16
#>      st.d $r31, $r27, 400
#>      st.d $r0, $r27, 424
#>      st.d $r7, $r27, 336
#>      st.d $r10, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r4, $r27, 336
#>      b L2
#> L5:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L6:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L7:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L8:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= a call of a leaf
#> hot region at snippet + 0x0
#>      st.d $r4, $r27, 512
#>      st.d $r10, $r27, 520
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L2
#>      pcaddu12i $r4, guest
#>      addi.d $r4, $r4, guest
#>      st.d $r4, $r5, -8
#>      addi.w $r9, $r9, 7
#>      bstrpick.d $r9, $r9, 31, 0
#>      ld.d $r4, $r5, -8
#>      pcaddu12i $r10, guest
#>      addi.d $r10, $r10, guest
#>      bne $r4, $r10, L1
#>      addi.w $r4, $r7, -1
#>      bstrpick.d $r7, $r4, 31, 0
#>      addi.d $r25, $r7, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      bne $r4, $r0, L0
#>      ld.d $r4, $r27, 512
#>      ld.d $r10, $r27, 520
#>      exit to guest +0xa
#> L1:  ld.d $r10, $r27, 520
#>      addi.d $r15, $r4, 0
#>      ld.d $r4, $r27, 512
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= a call through the PLT
#> hot region at snippet + 0x19
#>      pcaddu12i $r31, guest
#>      ld.d $r13, $r31, guest
#>      pcaddu12i $r14, guest
#>      addi.d $r14, $r14, guest
#>      bne $r13, $r14, L0
#>      addi.w $r9, $r9, 7
#>      bstrpick.d $r9, $r9, 31, 0
#>      ld.d $r15, $r5, 0
#>      addi.d $r5, $r5, 8
#>      ld.d $r31, $r3, 8
#>      ld.d $r1, $r3, 0
#>      bne $r31, $r15, L1
#>      addi.d $r3, $r3, 16
#>      jirl $r0, $r1, 0
#> L0:  addi.d $r15, $r13, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L1:  ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> hot region at snippet + 0xe
#>      st.d $r4, $r27, 512
#>      st.d $r10, $r27, 520
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L3
#>      pcaddu12i $r4, guest
#>      addi.d $r4, $r4, guest
#>      st.d $r4, $r5, -8
#>      pcaddu12i $r31, guest
#>      ld.d $r4, $r31, guest
#>      pcaddu12i $r10, guest
#>      addi.d $r10, $r10, guest
#>      bne $r4, $r10, L1
#>      addi.w $r9, $r9, 7
#>      bstrpick.d $r9, $r9, 31, 0
#>      ld.d $r4, $r5, -8
#>      pcaddu12i $r10, guest
#>      addi.d $r10, $r10, guest
#>      bne $r4, $r10, L2
#>      addi.w $r4, $r7, -1
#>      bstrpick.d $r7, $r4, 31, 0
#>      addi.d $r25, $r7, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      bne $r4, $r0, L0
#>      ld.d $r4, $r27, 512
#>      ld.d $r10, $r27, 520
#>      exit to guest +0xa
#> L1:  addi.d $r13, $r5, -8
#>      ld.d $r10, $r27, 520
#>      addi.d $r5, $r13, 0
#>      addi.d $r15, $r4, 0
#>      ld.d $r4, $r27, 512
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L2:  ld.d $r10, $r27, 520
#>      addi.d $r15, $r4, 0
#>      ld.d $r4, $r27, 512
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L3:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= recursion
#> hot region at snippet + 0x5
#>      ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L4
#>      st.d $r7, $r5, -8
#>      addi.d $r13, $r5, 0
#>      addi.d $r5, $r5, -8
#>      bstrpick.d $r7, $r9, 31, 0
#>      addi.d $r25, $r9, 0
#>      lu12i.w $r24, 42
#>      addi.w $r24, $r24, -1024
#>      addi.w $r31, $r9, 0
#>      addi.d $r1, $r0, 2
#>      bge $r1, $r31, L0
#>      addi.w $r9, $r7, -1
#>      bstrpick.d $r9, $r9, 31, 0
#>      pcaddu12i $r14, guest
#>      addi.d $r14, $r14, guest
#>      st.d $r14, $r13, -16
#>      addi.d $r5, $r13, -16
#>      st.d $r14, $r3, -8
#>      addi.d $r3, $r3, -16
#>      bl L1
#>      addi.w $r9, $r7, -2
#>      bstrpick.d $r9, $r9, 31, 0
#>      pcaddu12i $r13, guest
#>      addi.d $r13, $r13, guest
#>      st.d $r13, $r5, -8
#>      addi.d $r5, $r5, -8
#>      st.d $r13, $r3, -8
#>      addi.d $r3, $r3, -16
#>      bl L2
#> L0:  ld.d $r7, $r5, 0
#>      ld.d $r15, $r5, 8
#>      addi.d $r5, $r5, 16
#>      ld.d $r31, $r3, 8
#>      ld.d $r1, $r3, 0
#>      bne $r31, $r15, L3
#>      addi.d $r3, $r3, 16
#>      jirl $r0, $r1, 0
#> L1:  st.d $r1, $r3, 0
#>      exit to guest +0x0
#> L2:  st.d $r1, $r3, 0
#>      exit to guest +0x0
#> L3:  ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L4:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= an interpreter's dispatch
#> hot region at snippet + 0x7
#>      andi $r4, $r7, 1
#>      alsl.d $r30, $r4, $r6, 2
#>      ld.w $r4, $r30, 0
#>      add.d $r4, $r4, $r6
#>      addi.d $r25, $r4, 0
#>      addi.d $r26, $r6, 0
#>      lu12i.w $r24, 3
#>      addi.w $r24, $r24, -512
#>      addi.d $r15, $r25, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> hot region at snippet + 0x15
#>      addi.w $r9, $r9, 1
#>      bstrpick.d $r9, $r9, 31, 0
#>      addi.w $r13, $r7, -1
#>      bstrpick.d $r7, $r13, 31, 0
#>      beq $r13, $r0, L0
#>      andi $r4, $r13, 1
#>      alsl.d $r30, $r4, $r6, 2
#>      ld.w $r4, $r30, 0
#>      add.d $r4, $r4, $r6
#>      addi.d $r25, $r4, 0
#>      addi.d $r26, $r6, 0
#>      lu12i.w $r24, 3
#>      addi.w $r24, $r24, -512
#>      addi.d $r15, $r25, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L0:  lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      exit to guest +0x8
#> hot region at snippet + 0x1e
#>      add.w $r9, $r9, $r9
#>      bstrpick.d $r9, $r9, 31, 0
#>      addi.w $r13, $r7, -1
#>      bstrpick.d $r7, $r13, 31, 0
#>      beq $r13, $r0, L0
#>      andi $r4, $r13, 1
#>      alsl.d $r30, $r4, $r6, 2
#>      ld.w $r4, $r30, 0
#>      add.d $r4, $r4, $r6
#>      addi.d $r25, $r4, 0
#>      addi.d $r26, $r6, 0
#>      lu12i.w $r24, 3
#>      addi.w $r24, $r24, -512
#>      addi.d $r15, $r25, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L0:  lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      exit to guest +0x7

#= double-precision arithmetic and a comparison
#> hot region at snippet + 0x0
#>      st.d $r4, $r27, 512
#>      st.d $r10, $r27, 520
#>      vst $vr3, $r27, 800
#>      vst $vr4, $r27, 832
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L13
#>      alsl.d $r30, $r7, $r8, 3
#>      fld.d $f1, $r30, 0
#>      vxor.v $vr29, $vr29, $vr29
#>      pcaddu12i $r31, here
#>      vld $vr28, $r31, here
#>      vshuf.b $vr1, $vr29, $vr1, $vr28
#>      fclass.d $f31, $f1
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L8
#>      fmul.d $f31, $f1, $f0
#>      movfr2gr.d $r31, $f31
#>      srli.d $r1, $r31, 52
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 2044
#>      bne $r1, $r0, L1
#>      slli.d $r1, $r31, 1
#>      bne $r1, $r0, L8
#> L1:  vextrins.d $vr1, $vr31, 0
#> L2:  fclass.d $f31, $f2
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f1
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L9
#>      fadd.d $f31, $f2, $f1
#>      fclass.d $f30, $f31
#>      movfr2gr.s $r1, $f30
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L9
#>      vextrins.d $vr2, $vr31, 0
#> L3:  fclass.d $f31, $f1
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L10
#> L4:  bne $r1, $r0, L11
#>      fcmp.cle.d $fcc0, $f1, $f0
#>      movcf2gr $r1, $fcc0
#> L5:  beq $r1, $r0, L6
#>      addi.w $r4, $r7, -1
#>      bstrpick.d $r7, $r4, 31, 0
#>      bne $r4, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r4, $r27, 512
#>      ld.d $r10, $r27, 520
#>      vld $vr3, $r27, 800
#>      vld $vr4, $r27, 832
#>      exit to guest +0x18
#> L6:  fclass.d $f31, $f1
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L12
#>      fcmp.ceq.d $fcc0, $f1, $f0
#>      movcf2gr $r1, $fcc0
#>      fcmp.clt.d $fcc0, $f1, $f0
#>      movcf2gr $r4, $fcc0
#>      slli.d $r1, $r1, 6
#>      or $r4, $r4, $r1
#> L7:  ld.d $r10, $r27, 520
#>      addi.d $r24, $r0, 0
#>      addi.d $r25, $r4, 0
#>      ld.d $r4, $r27, 512
#>      vld $vr3, $r27, 800
#>      vld $vr4, $r27, 832
#>      exit to guest +0x18
#> L8:  lu12i.w $r31, 20720
#>      addi.w $r31, $r31, 1176
#>      st.d $r31, $r27, 400
#>      addi.d $r31, $r0, 48
#>      st.d $r31, $r27, 424
#>      vst $vr1, $r27, 336
#>      vst $vr1, $r27, 352
#>      vst $vr0, $r27, 368
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr1, $r27, 336
#>      b L2
#> L9:  lu12i.w $r31, 20720
#>      addi.w $r31, $r31, 1176
#>      st.d $r31, $r27, 400
#>      addi.d $r31, $r0, 46
#>      st.d $r31, $r27, 424
#>      vst $vr2, $r27, 336
#>      vst $vr2, $r27, 352
#>      vst $vr1, $r27, 368
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr2, $r27, 336
#>      b L3
#> L10: lu12i.w $r31, 21232
#>      addi.w $r31, $r31, 825
#>      st.d $r31, $r27, 400
#>      st.d $r0, $r27, 424
#>      vst $vr1, $r27, 336
#>      vst $vr0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      b L4
#> L11: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 826
#>      st.d $r31, $r27, 400
#>      st.d $r0, $r27, 424
#>      vst $vr1, $r27, 336
#>      vst $vr0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r1, $r27, 336
#>      andi $r1, $r1, 65
#>      b L5
#> L12: lu12i.w $r31, 16624
#>      addi.w $r31, $r31, 826
#>      st.d $r31, $r27, 400
#>      st.d $r0, $r27, 424
#>      vst $vr1, $r27, 336
#>      vst $vr0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r4, $r27, 336
#>      b L7
#> L13: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= searching with SSE2
#> hot region at snippet + 0x0
#>      st.d $r10, $r27, 520
#>      st.d $r6, $r27, 528
#>      vst $vr2, $r27, 768
#>      vst $vr3, $r27, 800
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L1
#>      andi $r31, $r8, 15
#>      bne $r31, $r0, L2
#>      vld $vr1, $r8, 0
#>      vseq.b $vr1, $vr1, $vr0
#>      vmskltz.b $vr28, $vr1
#>      vpickve2gr.hu $r4, $vr28, 0
#>      addi.d $r8, $r8, 16
#>      addi.w $r6, $r7, -1
#>      bstrpick.d $r7, $r6, 31, 0
#>      bne $r6, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r10, $r27, 520
#>      ld.d $r6, $r27, 528
#>      vld $vr2, $r27, 768
#>      vld $vr3, $r27, 800
#>      exit to guest +0x15
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= AVX2 and fused multiplication
#> hot region at snippet + 0x0
#>      st.d $r4, $r27, 512
#>      st.d $r10, $r27, 520
#>      vst $vr0, $r27, 704
#>      vst $vr5, $r27, 864
#>      vst $vr6, $r27, 896
#>      vst $vr7, $r27, 928
#>      vst $vr8, $r27, 960
#>      vst $vr9, $r27, 992
#>      vld $vr6, $r27, 1232
#>      vld $vr0, $r27, 1248
#>      vld $vr7, $r27, 1264
#>      vld $vr5, $r27, 1280
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L13
#>      vld $vr8, $r8, 0
#>      vld $vr6, $r8, 16
#>      vor.v $vr1, $vr8, $vr8
#>      vst $vr1, $r27, 336
#>      vst $vr3, $r27, 352
#>      vst $vr2, $r27, 368
#>      fld.s $f28, $r27, 336
#>      fld.s $f29, $r27, 352
#>      fld.s $f30, $r27, 368
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L11
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L1
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L11
#> L1:  fst.s $f31, $r27, 384
#>      fld.s $f28, $r27, 340
#>      fld.s $f29, $r27, 356
#>      fld.s $f30, $r27, 372
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L11
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L2
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L11
#> L2:  fst.s $f31, $r27, 388
#>      fld.s $f28, $r27, 344
#>      fld.s $f29, $r27, 360
#>      fld.s $f30, $r27, 376
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L11
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L3
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L11
#> L3:  fst.s $f31, $r27, 392
#>      fld.s $f28, $r27, 348
#>      fld.s $f29, $r27, 364
#>      fld.s $f30, $r27, 380
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L11
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L4
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L11
#> L4:  fst.s $f31, $r27, 396
#>      vld $vr2, $r27, 384
#> L5:  vst $vr6, $r27, 336
#>      vst $vr7, $r27, 352
#>      vst $vr0, $r27, 368
#>      fld.s $f28, $r27, 336
#>      fld.s $f29, $r27, 352
#>      fld.s $f30, $r27, 368
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L12
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L6
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L12
#> L6:  fst.s $f31, $r27, 384
#>      fld.s $f28, $r27, 340
#>      fld.s $f29, $r27, 356
#>      fld.s $f30, $r27, 372
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L12
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L7
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L12
#> L7:  fst.s $f31, $r27, 388
#>      fld.s $f28, $r27, 344
#>      fld.s $f29, $r27, 360
#>      fld.s $f30, $r27, 376
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L12
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L8
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L12
#> L8:  fst.s $f31, $r27, 392
#>      fld.s $f28, $r27, 348
#>      fld.s $f29, $r27, 364
#>      fld.s $f30, $r27, 380
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L12
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L9
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L12
#> L9:  fst.s $f31, $r27, 396
#>      vld $vr0, $r27, 384
#> L10: vadd.w $vr4, $vr4, $vr1
#>      vadd.w $vr5, $vr5, $vr6
#>      addi.d $r8, $r8, 32
#>      addi.w $r4, $r7, -1
#>      bstrpick.d $r7, $r4, 31, 0
#>      bne $r4, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r4, $r27, 512
#>      ld.d $r10, $r27, 520
#>      vld $vr8, $r27, 960
#>      vld $vr9, $r27, 992
#>      vst $vr6, $r27, 1232
#>      vld $vr6, $r27, 896
#>      vst $vr0, $r27, 1248
#>      vld $vr0, $r27, 704
#>      vst $vr7, $r27, 1264
#>      vld $vr7, $r27, 928
#>      vst $vr5, $r27, 1280
#>      vld $vr5, $r27, 864
#>      exit to guest +0x16
#> L11: lu12i.w $r31, 16624
#>      addi.w $r31, $r31, 1075
#>      st.d $r31, $r27, 400
#>      st.d $r0, $r27, 424
#>      vst $vr1, $r27, 336
#>      vst $vr3, $r27, 352
#>      vst $vr2, $r27, 368
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr2, $r27, 336
#>      b L5
#> L12: lu12i.w $r31, 16624
#>      addi.w $r31, $r31, 1075
#>      st.d $r31, $r27, 400
#>      st.d $r0, $r27, 424
#>      vst $vr6, $r27, 336
#>      vst $vr7, $r27, 352
#>      vst $vr0, $r27, 368
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr0, $r27, 336
#>      b L10
#> L13: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= locked instructions
#> hot region at snippet + 0x0
#>      st.d $r6, $r27, 528
#>      st.d $r5, $r27, 544
#> L0:  ld.bu $r31, $r27, 494
#>      bne $r31, $r0, L5
#>      amadd_db.w $r31, $r9, $r8
#>      bstrpick.d $r9, $r31, 31, 0
#>      bstrpick.d $r9, $r9, 31, 0
#>      addi.d $r5, $r8, 8
#>      ld.b $r1, $r5, 0
#>      dbar 16
#> L1:  ld.d $r6, $r5, 0
#>      addi.d $r13, $r6, 0
#>      addi.d $r31, $r4, 0
#>      addi.d $r1, $r13, 0
#>      bne $r31, $r13, L2
#>      addi.d $r1, $r10, 0
#> L2:  ll.d $r31, $r5, 0
#>      bne $r31, $r6, L3
#>      addi.d $r31, $r1, 0
#>      sc.d $r31, $r5, 0
#>      beq $r31, $r0, L2
#>      b L4
#> L3:  b L1
#> L4:  dbar 16
#>      addi.d $r4, $r13, 0
#>      addi.w $r5, $r7, -1
#>      bstrpick.d $r7, $r5, 31, 0
#>      bne $r5, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r6, $r27, 528
#>      ld.d $r5, $r27, 544
#>      exit to guest +0xf
#> L5:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

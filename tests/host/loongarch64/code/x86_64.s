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
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      alsl.d $r30, $r7, $r8, 2
#>      ld.w $r13, $r30, 0
#>      add.w $r4, $r4, $r13
#>      addi.w $r13, $r7, -1
#>      bstrpick.d $r14, $r13, 31, 0
#>      beq $r13, $r0, L1
#>      alsl.d $r30, $r14, $r8, 2
#>      ld.w $r14, $r30, 0
#>      add.w $r4, $r4, $r14
#>      bstrpick.d $r4, $r4, 31, 0
#>      addi.w $r13, $r7, -2
#>      bstrpick.d $r7, $r13, 31, 0
#>      bne $r13, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      exit to guest +0x8
#> L1:  bstrpick.d $r15, $r4, 31, 0
#>      addi.d $r4, $r15, 0
#>      addi.d $r7, $r14, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r14, 0
#>      exit to guest +0x8
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= counting bytes
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L4
#>      ldx.bu $r4, $r8, $r7
#>      lu12i.w $r30, 2
#>      add.d $r30, $r8, $r30
#>      alsl.d $r30, $r4, $r30, 2
#>      ld.w $r13, $r30, 0
#>      addi.w $r13, $r13, 1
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
#> L1:  st.w $r13, $r30, 0
#>      addi.w $r13, $r7, -1
#>      bstrpick.d $r14, $r13, 31, 0
#>      beq $r13, $r0, L3
#>      ldx.bu $r4, $r8, $r14
#>      lu12i.w $r30, 2
#>      add.d $r30, $r8, $r30
#>      alsl.d $r30, $r4, $r30, 2
#>      ld.w $r13, $r30, 0
#>      addi.w $r13, $r13, 1
#>      addi.d $r31, $r30, 3
#>      andi $r1, $r31, 2044
#>      bne $r1, $r0, L2
#>      addi.d $r1, $r31, 1
#>      andi $r1, $r1, 3
#>      beq $r1, $r0, L2
#>      ld.b $r1, $r30, 0
#>      st.b $r1, $r30, 0
#>      andi $r1, $r31, 3
#>      sub.d $r31, $r31, $r1
#>      amor_db.w $r1, $r0, $r31
#> L2:  st.w $r13, $r30, 0
#>      addi.w $r13, $r7, -2
#>      bstrpick.d $r7, $r13, 31, 0
#>      bne $r13, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      exit to guest +0x11
#> L3:  addi.d $r7, $r14, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r14, 0
#>      exit to guest +0x11
#> L4:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= conditional move and set
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      alsl.d $r30, $r7, $r8, 2
#>      ld.wu $r4, $r30, 0
#>      addi.w $r31, $r4, 0
#>      addi.w $r1, $r9, 0
#>      slt $r31, $r1, $r31
#>      maskeqz $r1, $r4, $r31
#>      masknez $r13, $r9, $r31
#>      or $r13, $r13, $r1
#>      bstrpick.d $r14, $r13, 31, 0
#>      sub.w $r31, $r4, $r9
#>      sltui $r15, $r31, 1
#>      bstrins.d $r6, $r15, 7, 0
#>      addi.w $r15, $r7, -1
#>      bstrpick.d $r29, $r15, 31, 0
#>      beq $r15, $r0, L1
#>      alsl.d $r30, $r29, $r8, 2
#>      ld.wu $r4, $r30, 0
#>      addi.w $r31, $r4, 0
#>      addi.w $r1, $r13, 0
#>      slt $r31, $r1, $r31
#>      maskeqz $r1, $r4, $r31
#>      masknez $r9, $r14, $r31
#>      or $r9, $r9, $r1
#>      sub.w $r31, $r4, $r13
#>      sltui $r13, $r31, 1
#>      bstrins.d $r6, $r13, 7, 0
#>      addi.w $r13, $r7, -2
#>      bstrpick.d $r7, $r13, 31, 0
#>      bne $r13, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      exit to guest +0x10
#> L1:  addi.d $r7, $r29, 0
#>      addi.d $r9, $r14, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r29, 0
#>      exit to guest +0x10
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= a chain of carries
#> hot region at snippet + 0x0
#>      st.d $r10, $r27, 520
#>      st.d $r5, $r27, 544
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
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
#>      add.d $r19, $r19, $r5
#>      addi.w $r5, $r7, -1
#>      beq $r5, $r0, L1
#>      ld.d $r10, $r8, 0
#>      add.d $r4, $r4, $r10
#>      sltu $r13, $r4, $r10
#>      ld.d $r14, $r8, 8
#>      add.d $r6, $r6, $r14
#>      add.d $r6, $r6, $r13
#>      sub.d $r5, $r6, $r13
#>      sltu $r5, $r5, $r14
#>      sltu $r13, $r6, $r13
#>      or $r5, $r5, $r13
#>      add.d $r19, $r19, $r5
#>      addi.w $r5, $r7, -2
#>      bstrpick.d $r7, $r5, 31, 0
#>      bne $r5, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r10, $r27, 520
#>      ld.d $r5, $r27, 544
#>      exit to guest +0x10
#> L1:  bstrpick.d $r10, $r5, 31, 0
#>      addi.d $r7, $r10, 0
#>      ld.d $r5, $r27, 544
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r10, 0
#>      ld.d $r10, $r27, 520
#>      exit to guest +0x10
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= shifts and a rotation
#> hot region at snippet + 0x0
#>      sll.w $r13, $r7, $r10
#>      rotri.w $r9, $r9, 19
#>      xor $r9, $r9, $r13
#>      addi.w $r4, $r7, -1
#>      beq $r4, $r0, L1
#>      sll.w $r4, $r4, $r10
#>      bstrpick.d $r4, $r4, 31, 0
#>      rotri.w $r9, $r9, 19
#>      xor $r9, $r9, $r4
#>      bstrpick.d $r9, $r9, 31, 0
#>      addi.w $r13, $r7, -2
#>      bstrpick.d $r7, $r13, 31, 0
#>      addi.d $r25, $r7, 0
#>      beq $r13, $r0, L2
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L4
#>      sll.w $r13, $r7, $r10
#>      rotri.w $r9, $r9, 19
#>      xor $r9, $r9, $r13
#>      addi.w $r4, $r7, -1
#>      beq $r4, $r0, L3
#>      sll.w $r4, $r4, $r10
#>      bstrpick.d $r4, $r4, 31, 0
#>      rotri.w $r9, $r9, 19
#>      xor $r9, $r9, $r4
#>      bstrpick.d $r9, $r9, 31, 0
#>      addi.w $r13, $r7, -2
#>      bstrpick.d $r7, $r13, 31, 0
#>      addi.d $r25, $r7, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      bne $r13, $r0, L0
#>      exit to guest +0xe
#> L1:  bstrpick.d $r14, $r13, 31, 0
#>      bstrpick.d $r15, $r4, 31, 0
#>      bstrpick.d $r29, $r9, 31, 0
#>      addi.d $r4, $r14, 0
#>      addi.d $r7, $r15, 0
#>      addi.d $r9, $r29, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r15, 0
#>      exit to guest +0xe
#> L2:  lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      exit to guest +0xe
#> L3:  bstrpick.d $r14, $r13, 31, 0
#>      bstrpick.d $r15, $r4, 31, 0
#>      bstrpick.d $r29, $r9, 31, 0
#>      addi.d $r4, $r14, 0
#>      addi.d $r7, $r15, 0
#>      addi.d $r9, $r29, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r15, 0
#>      exit to guest +0xe
#> L4:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= division
#> hot region at snippet + 0x0
#>      st.d $r5, $r27, 544
#>      st.d $r11, $r27, 552
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L10
#>      addi.w $r31, $r10, 0
#>      beq $r31, $r0, L11
#>      addi.w $r1, $r7, 0
#>      addi.w $r30, $r10, 0
#>      beq $r30, $r0, L6
#>      addi.d $r31, $r30, 1
#>      beq $r31, $r0, L6
#>      div.d $r5, $r1, $r30
#>      bstrpick.d $r5, $r5, 31, 0
#> L1:  and $r11, $r7, $r10
#>      and $r11, $r11, $r5
#>      addi.w $r31, $r11, 0
#>      blt $r31, $r0, L12
#>      beq $r10, $r0, L13
#>      addi.w $r5, $r7, -1
#>      bstrpick.d $r11, $r5, 31, 0
#>      beq $r5, $r0, L4
#>      addi.w $r31, $r10, 0
#>      beq $r31, $r0, L14
#>      addi.w $r1, $r5, 0
#>      addi.w $r30, $r10, 0
#>      beq $r30, $r0, L7
#>      addi.d $r31, $r30, 1
#>      beq $r31, $r0, L7
#>      div.d $r13, $r1, $r30
#>      bstrpick.d $r13, $r13, 31, 0
#> L2:  and $r14, $r5, $r10
#>      and $r14, $r14, $r13
#>      addi.w $r31, $r14, 0
#>      blt $r31, $r0, L15
#>      beq $r10, $r0, L16
#>      beq $r10, $r0, L8
#>      div.du $r4, $r11, $r10
#> L3:  mul.d $r5, $r4, $r10
#>      sub.d $r6, $r11, $r5
#>      addi.w $r5, $r7, -2
#>      bstrpick.d $r7, $r5, 31, 0
#>      bne $r5, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r5, $r27, 544
#>      ld.d $r11, $r27, 552
#>      exit to guest +0x12
#> L4:  beq $r10, $r0, L9
#>      div.du $r13, $r7, $r10
#> L5:  mul.d $r14, $r13, $r10
#>      sub.d $r15, $r7, $r14
#>      addi.d $r4, $r13, 0
#>      addi.d $r6, $r15, 0
#>      addi.d $r7, $r11, 0
#>      ld.d $r5, $r27, 544
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r11, 0
#>      ld.d $r11, $r27, 552
#>      exit to guest +0x12
#> L6:  addi.d $r31, $r0, 271
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      st.d $r7, $r27, 320
#>      st.d $r10, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r5, $r27, 320
#>      b L1
#> L7:  addi.d $r31, $r0, 271
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      st.d $r5, $r27, 320
#>      st.d $r10, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r13, $r27, 320
#>      b L2
#> L8:  addi.d $r31, $r0, 16
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      st.d $r11, $r27, 320
#>      st.d $r10, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r4, $r27, 320
#>      b L3
#> L9:  addi.d $r31, $r0, 16
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      st.d $r7, $r27, 320
#>      st.d $r10, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r13, $r27, 320
#>      b L5
#> L10: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L11: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L12: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L13: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L14: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L15: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L16: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= a call of a leaf
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L4
#>      pcaddu12i $r13, guest
#>      addi.d $r13, $r13, guest
#>      st.d $r13, $r5, -8
#>      ld.d $r13, $r5, -8
#>      pcaddu12i $r14, guest
#>      addi.d $r14, $r14, guest
#>      bne $r13, $r14, L1
#>      addi.w $r13, $r7, -1
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      beq $r13, $r0, L2
#>      pcaddu12i $r14, guest
#>      addi.d $r14, $r14, guest
#>      st.d $r14, $r5, -8
#>      addi.w $r9, $r9, 14
#>      bstrpick.d $r9, $r9, 31, 0
#>      ld.d $r14, $r5, -8
#>      pcaddu12i $r15, guest
#>      addi.d $r15, $r15, guest
#>      bne $r14, $r15, L3
#>      addi.w $r13, $r7, -2
#>      bstrpick.d $r7, $r13, 31, 0
#>      addi.d $r25, $r7, 0
#>      bne $r13, $r0, L0
#>      exit to guest +0xa
#> L1:  addi.w $r15, $r9, 7
#>      bstrpick.d $r29, $r15, 31, 0
#>      addi.d $r9, $r29, 0
#>      addi.d $r15, $r13, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L2:  bstrpick.d $r14, $r13, 31, 0
#>      addi.w $r15, $r9, 7
#>      bstrpick.d $r29, $r15, 31, 0
#>      addi.d $r7, $r14, 0
#>      addi.d $r9, $r29, 0
#>      addi.d $r25, $r14, 0
#>      exit to guest +0xa
#> L3:  bstrpick.d $r29, $r13, 31, 0
#>      addi.d $r7, $r29, 0
#>      addi.d $r25, $r29, 0
#>      addi.d $r15, $r14, 0
#>      ld.d $r30, $r27, 496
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
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L6
#>      pcaddu12i $r4, guest
#>      addi.d $r4, $r4, guest
#>      st.d $r4, $r5, -8
#>      pcaddu12i $r31, guest
#>      ld.d $r4, $r31, guest
#>      pcaddu12i $r10, guest
#>      addi.d $r10, $r10, guest
#>      bne $r4, $r10, L1
#>      ld.d $r4, $r5, -8
#>      pcaddu12i $r10, guest
#>      addi.d $r10, $r10, guest
#>      bne $r4, $r10, L2
#>      addi.w $r4, $r7, -1
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      beq $r4, $r0, L3
#>      pcaddu12i $r10, guest
#>      addi.d $r10, $r10, guest
#>      st.d $r10, $r5, -8
#>      pcaddu12i $r31, guest
#>      ld.d $r10, $r31, guest
#>      pcaddu12i $r13, guest
#>      addi.d $r13, $r13, guest
#>      bne $r10, $r13, L4
#>      addi.w $r9, $r9, 14
#>      bstrpick.d $r9, $r9, 31, 0
#>      ld.d $r10, $r5, -8
#>      pcaddu12i $r13, guest
#>      addi.d $r13, $r13, guest
#>      bne $r10, $r13, L5
#>      addi.w $r4, $r7, -2
#>      bstrpick.d $r7, $r4, 31, 0
#>      addi.d $r25, $r7, 0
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
#> L2:  addi.w $r13, $r9, 7
#>      bstrpick.d $r14, $r13, 31, 0
#>      ld.d $r10, $r27, 520
#>      addi.d $r9, $r14, 0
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
#> L3:  bstrpick.d $r10, $r4, 31, 0
#>      addi.w $r13, $r9, 7
#>      bstrpick.d $r14, $r13, 31, 0
#>      ld.d $r4, $r27, 512
#>      addi.d $r7, $r10, 0
#>      addi.d $r9, $r14, 0
#>      addi.d $r25, $r10, 0
#>      ld.d $r10, $r27, 520
#>      exit to guest +0xa
#> L4:  bstrpick.d $r14, $r4, 31, 0
#>      addi.d $r15, $r5, -8
#>      addi.w $r29, $r9, 7
#>      bstrpick.d $r25, $r29, 31, 0
#>      ld.d $r4, $r27, 512
#>      addi.d $r7, $r14, 0
#>      addi.d $r5, $r15, 0
#>      addi.d $r9, $r25, 0
#>      addi.d $r25, $r14, 0
#>      addi.d $r15, $r10, 0
#>      ld.d $r10, $r27, 520
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L5:  bstrpick.d $r14, $r4, 31, 0
#>      ld.d $r4, $r27, 512
#>      addi.d $r7, $r14, 0
#>      addi.d $r25, $r14, 0
#>      addi.d $r15, $r10, 0
#>      ld.d $r10, $r27, 520
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L6:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= recursion
#> hot region at snippet + 0x5
#>      ld.bu $r31, $r27, 490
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
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L26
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
#>      bne $r1, $r0, L16
#>      fmul.d $f31, $f1, $f0
#>      movfr2gr.d $r31, $f31
#>      srli.d $r1, $r31, 52
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 2044
#>      bne $r1, $r0, L1
#>      slli.d $r1, $r31, 1
#>      bne $r1, $r0, L16
#> L1:  vextrins.d $vr1, $vr31, 0
#> L2:  fclass.d $f31, $f2
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f1
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L17
#>      fadd.d $f31, $f2, $f1
#>      fclass.d $f30, $f31
#>      movfr2gr.s $r1, $f30
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L17
#>      vextrins.d $vr2, $vr31, 0
#> L3:  fclass.d $f31, $f1
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L18
#> L4:  bne $r1, $r0, L19
#>      fcmp.cle.d $fcc0, $f1, $f0
#>      movcf2gr $r1, $fcc0
#> L5:  beq $r1, $r0, L11
#>      addi.w $r4, $r7, -1
#>      bstrpick.d $r10, $r4, 31, 0
#>      beq $r4, $r0, L13
#>      alsl.d $r30, $r10, $r8, 3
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
#>      bne $r1, $r0, L20
#>      fmul.d $f31, $f1, $f0
#>      movfr2gr.d $r31, $f31
#>      srli.d $r1, $r31, 52
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 2044
#>      bne $r1, $r0, L6
#>      slli.d $r1, $r31, 1
#>      bne $r1, $r0, L20
#> L6:  vextrins.d $vr1, $vr31, 0
#> L7:  fclass.d $f31, $f2
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f1
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L21
#>      fadd.d $f31, $f2, $f1
#>      fclass.d $f30, $f31
#>      movfr2gr.s $r1, $f30
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L21
#>      vextrins.d $vr2, $vr31, 0
#> L8:  fclass.d $f31, $f1
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L22
#> L9:  bne $r1, $r0, L23
#>      fcmp.cle.d $fcc0, $f1, $f0
#>      movcf2gr $r1, $fcc0
#> L10: beq $r1, $r0, L14
#>      addi.w $r4, $r7, -2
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
#> L11: fclass.d $f31, $f1
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L24
#>      fcmp.ceq.d $fcc0, $f1, $f0
#>      movcf2gr $r1, $fcc0
#>      fcmp.clt.d $fcc0, $f1, $f0
#>      movcf2gr $r4, $fcc0
#>      slli.d $r1, $r1, 6
#>      or $r4, $r4, $r1
#> L12: ld.d $r10, $r27, 520
#>      addi.d $r24, $r0, 0
#>      addi.d $r25, $r4, 0
#>      ld.d $r4, $r27, 512
#>      vld $vr3, $r27, 800
#>      vld $vr4, $r27, 832
#>      exit to guest +0x18
#> L13: ld.d $r4, $r27, 512
#>      addi.d $r7, $r10, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r10, 0
#>      ld.d $r10, $r27, 520
#>      vld $vr3, $r27, 800
#>      vld $vr4, $r27, 832
#>      exit to guest +0x18
#> L14: fclass.d $f31, $f1
#>      movfr2gr.s $r1, $f31
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L25
#>      fcmp.ceq.d $fcc0, $f1, $f0
#>      movcf2gr $r1, $fcc0
#>      fcmp.clt.d $fcc0, $f1, $f0
#>      movcf2gr $r4, $fcc0
#>      slli.d $r1, $r1, 6
#>      or $r4, $r4, $r1
#> L15: addi.d $r7, $r10, 0
#>      ld.d $r10, $r27, 520
#>      addi.d $r24, $r0, 0
#>      addi.d $r25, $r4, 0
#>      ld.d $r4, $r27, 512
#>      vld $vr3, $r27, 800
#>      vld $vr4, $r27, 832
#>      exit to guest +0x18
#> L16: lu12i.w $r31, 20592
#>      addi.w $r31, $r31, 1179
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr1, $r27, 320
#>      vst $vr0, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr1, $r27, 320
#>      b L2
#> L17: lu12i.w $r31, 20592
#>      addi.w $r31, $r31, 1177
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr2, $r27, 320
#>      vst $vr1, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr2, $r27, 320
#>      b L3
#> L18: lu12i.w $r31, 21104
#>      addi.w $r31, $r31, 825
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr1, $r27, 320
#>      vst $vr0, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      b L4
#> L19: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 826
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr1, $r27, 320
#>      vst $vr0, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r1, $r27, 320
#>      andi $r1, $r1, 65
#>      b L5
#> L20: lu12i.w $r31, 20592
#>      addi.w $r31, $r31, 1179
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr1, $r27, 320
#>      vst $vr0, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr1, $r27, 320
#>      b L7
#> L21: lu12i.w $r31, 20592
#>      addi.w $r31, $r31, 1177
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr2, $r27, 320
#>      vst $vr1, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr2, $r27, 320
#>      b L8
#> L22: lu12i.w $r31, 21104
#>      addi.w $r31, $r31, 825
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr1, $r27, 320
#>      vst $vr0, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      b L9
#> L23: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 826
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr1, $r27, 320
#>      vst $vr0, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r1, $r27, 320
#>      andi $r1, $r1, 65
#>      b L10
#> L24: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 826
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr1, $r27, 320
#>      vst $vr0, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r4, $r27, 320
#>      b L12
#> L25: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 826
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr1, $r27, 320
#>      vst $vr0, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r4, $r27, 320
#>      b L15
#> L26: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= searching with SSE2
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      andi $r31, $r8, 15
#>      bne $r31, $r0, L3
#>      vld $vr1, $r8, 0
#>      addi.w $r13, $r7, -1
#>      beq $r13, $r0, L1
#>      andi $r31, $r8, 15
#>      bne $r31, $r0, L4
#>      vld $vr1, $r8, 16
#>      vseq.b $vr1, $vr1, $vr0
#>      vmskltz.b $vr28, $vr1
#>      vpickve2gr.hu $r4, $vr28, 0
#>      addi.d $r8, $r8, 32
#>      addi.w $r13, $r7, -2
#>      bstrpick.d $r7, $r13, 31, 0
#>      bne $r13, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      exit to guest +0x15
#> L1:  vseq.b $vr16, $vr1, $vr0
#>      vmskltz.b $vr28, $vr16
#>      vpickve2gr.hu $r14, $vr28, 0
#>      bstrpick.d $r15, $r13, 31, 0
#>      addi.d $r29, $r8, 16
#>      addi.d $r4, $r14, 0
#>      addi.d $r7, $r15, 0
#>      addi.d $r8, $r29, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r15, 0
#>      vor.v $vr1, $vr16, $vr16
#>      exit to guest +0x15
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L3:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L4:  pcaddu12i $r31, here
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
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L26
#>      vld $vr8, $r8, 0
#>      vld $vr6, $r8, 16
#>      vst $vr8, $r27, 320
#>      vst $vr3, $r27, 336
#>      vst $vr2, $r27, 352
#>      fld.s $f28, $r27, 320
#>      fld.s $f29, $r27, 336
#>      fld.s $f30, $r27, 352
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L22
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L1
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L22
#> L1:  fst.s $f31, $r27, 368
#>      fld.s $f28, $r27, 324
#>      fld.s $f29, $r27, 340
#>      fld.s $f30, $r27, 356
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L22
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L2
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L22
#> L2:  fst.s $f31, $r27, 372
#>      fld.s $f28, $r27, 328
#>      fld.s $f29, $r27, 344
#>      fld.s $f30, $r27, 360
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L22
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L3
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L22
#> L3:  fst.s $f31, $r27, 376
#>      fld.s $f28, $r27, 332
#>      fld.s $f29, $r27, 348
#>      fld.s $f30, $r27, 364
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L22
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L4
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L22
#> L4:  fst.s $f31, $r27, 380
#>      vld $vr2, $r27, 368
#> L5:  vst $vr6, $r27, 320
#>      vst $vr7, $r27, 336
#>      vst $vr0, $r27, 352
#>      fld.s $f28, $r27, 320
#>      fld.s $f29, $r27, 336
#>      fld.s $f30, $r27, 352
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L23
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L6
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L23
#> L6:  fst.s $f31, $r27, 368
#>      fld.s $f28, $r27, 324
#>      fld.s $f29, $r27, 340
#>      fld.s $f30, $r27, 356
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L23
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L7
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L23
#> L7:  fst.s $f31, $r27, 372
#>      fld.s $f28, $r27, 328
#>      fld.s $f29, $r27, 344
#>      fld.s $f30, $r27, 360
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L23
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L8
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L23
#> L8:  fst.s $f31, $r27, 376
#>      fld.s $f28, $r27, 332
#>      fld.s $f29, $r27, 348
#>      fld.s $f30, $r27, 364
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L23
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L9
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L23
#> L9:  fst.s $f31, $r27, 380
#>      vld $vr0, $r27, 368
#> L10: vadd.w $vr4, $vr4, $vr8
#>      vadd.w $vr5, $vr5, $vr6
#>      addi.w $r4, $r7, -1
#>      beq $r4, $r0, L21
#>      vld $vr1, $r8, 32
#>      vld $vr6, $r8, 48
#>      vst $vr1, $r27, 320
#>      vst $vr3, $r27, 336
#>      vst $vr2, $r27, 352
#>      fld.s $f28, $r27, 320
#>      fld.s $f29, $r27, 336
#>      fld.s $f30, $r27, 352
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L24
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L11
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L24
#> L11: fst.s $f31, $r27, 368
#>      fld.s $f28, $r27, 324
#>      fld.s $f29, $r27, 340
#>      fld.s $f30, $r27, 356
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L24
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L12
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L24
#> L12: fst.s $f31, $r27, 372
#>      fld.s $f28, $r27, 328
#>      fld.s $f29, $r27, 344
#>      fld.s $f30, $r27, 360
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L24
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L13
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L24
#> L13: fst.s $f31, $r27, 376
#>      fld.s $f28, $r27, 332
#>      fld.s $f29, $r27, 348
#>      fld.s $f30, $r27, 364
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L24
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L14
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L24
#> L14: fst.s $f31, $r27, 380
#>      vld $vr2, $r27, 368
#> L15: vst $vr6, $r27, 320
#>      vst $vr7, $r27, 336
#>      vst $vr0, $r27, 352
#>      fld.s $f28, $r27, 320
#>      fld.s $f29, $r27, 336
#>      fld.s $f30, $r27, 352
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L25
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L16
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L25
#> L16: fst.s $f31, $r27, 368
#>      fld.s $f28, $r27, 324
#>      fld.s $f29, $r27, 340
#>      fld.s $f30, $r27, 356
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L25
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L17
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L25
#> L17: fst.s $f31, $r27, 372
#>      fld.s $f28, $r27, 328
#>      fld.s $f29, $r27, 344
#>      fld.s $f30, $r27, 360
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L25
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L18
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L25
#> L18: fst.s $f31, $r27, 376
#>      fld.s $f28, $r27, 332
#>      fld.s $f29, $r27, 348
#>      fld.s $f30, $r27, 364
#>      fclass.s $f31, $f28
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f29
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      fclass.s $f31, $f30
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 275
#>      bne $r1, $r0, L25
#>      fmadd.s $f31, $f28, $f29, $f30
#>      movfr2gr.s $r31, $f31
#>      srli.d $r1, $r31, 23
#>      addi.d $r1, $r1, 1
#>      andi $r1, $r1, 252
#>      bne $r1, $r0, L19
#>      slli.d $r1, $r31, 33
#>      bne $r1, $r0, L25
#> L19: fst.s $f31, $r27, 380
#>      vld $vr0, $r27, 368
#> L20: vadd.w $vr4, $vr4, $vr1
#>      vadd.w $vr5, $vr5, $vr6
#>      addi.d $r8, $r8, 64
#>      addi.w $r4, $r7, -2
#>      bstrpick.d $r7, $r4, 31, 0
#>      bne $r4, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r4, $r27, 512
#>      ld.d $r10, $r27, 520
#>      vld $vr7, $r27, 928
#>      vld $vr8, $r27, 960
#>      vld $vr9, $r27, 992
#>      vst $vr6, $r27, 1232
#>      vld $vr6, $r27, 896
#>      vst $vr0, $r27, 1248
#>      vld $vr0, $r27, 704
#>      vst $vr5, $r27, 1280
#>      vld $vr5, $r27, 864
#>      exit to guest +0x16
#> L21: bstrpick.d $r10, $r4, 31, 0
#>      addi.d $r13, $r8, 32
#>      ld.d $r4, $r27, 512
#>      addi.d $r7, $r10, 0
#>      addi.d $r8, $r13, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r10, 0
#>      ld.d $r10, $r27, 520
#>      vor.v $vr1, $vr8, $vr8
#>      vld $vr7, $r27, 928
#>      vld $vr8, $r27, 960
#>      vld $vr9, $r27, 992
#>      vst $vr6, $r27, 1232
#>      vld $vr6, $r27, 896
#>      vst $vr0, $r27, 1248
#>      vld $vr0, $r27, 704
#>      vst $vr5, $r27, 1280
#>      vld $vr5, $r27, 864
#>      exit to guest +0x16
#> L22: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 1075
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr8, $r27, 320
#>      vst $vr3, $r27, 336
#>      vst $vr2, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr2, $r27, 320
#>      b L5
#> L23: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 1075
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr6, $r27, 320
#>      vst $vr7, $r27, 336
#>      vst $vr0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr0, $r27, 320
#>      b L10
#> L24: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 1075
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr1, $r27, 320
#>      vst $vr3, $r27, 336
#>      vst $vr2, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr2, $r27, 320
#>      b L15
#> L25: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 1075
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      vst $vr6, $r27, 320
#>      vst $vr7, $r27, 336
#>      vst $vr0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      vld $vr0, $r27, 320
#>      b L20
#> L26: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= locked instructions
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L10
#>      amadd_db.w $r31, $r9, $r8
#>      bstrpick.d $r9, $r31, 31, 0
#>      bstrpick.d $r9, $r9, 31, 0
#>      addi.d $r13, $r8, 8
#>      ld.b $r1, $r13, 0
#>      dbar 16
#> L1:  ld.d $r14, $r13, 0
#>      addi.d $r15, $r14, 0
#>      addi.d $r31, $r4, 0
#>      addi.d $r1, $r15, 0
#>      bne $r31, $r15, L2
#>      addi.d $r1, $r10, 0
#> L2:  ll.d $r31, $r13, 0
#>      bne $r31, $r14, L3
#>      addi.d $r31, $r1, 0
#>      sc.d $r31, $r13, 0
#>      beq $r31, $r0, L2
#>      b L4
#> L3:  b L1
#> L4:  dbar 16
#>      addi.d $r4, $r15, 0
#>      addi.w $r13, $r7, -1
#>      beq $r13, $r0, L9
#>      amadd_db.w $r31, $r9, $r8
#>      bstrpick.d $r9, $r31, 31, 0
#>      bstrpick.d $r9, $r9, 31, 0
#>      addi.d $r14, $r8, 8
#>      ld.b $r1, $r14, 0
#>      dbar 16
#> L5:  ld.d $r15, $r14, 0
#>      addi.d $r29, $r15, 0
#>      addi.d $r31, $r4, 0
#>      addi.d $r1, $r29, 0
#>      bne $r31, $r29, L6
#>      addi.d $r1, $r10, 0
#> L6:  ll.d $r31, $r14, 0
#>      bne $r31, $r15, L7
#>      addi.d $r31, $r1, 0
#>      sc.d $r31, $r14, 0
#>      beq $r31, $r0, L6
#>      b L8
#> L7:  b L5
#> L8:  dbar 16
#>      addi.d $r4, $r29, 0
#>      addi.w $r13, $r7, -2
#>      bstrpick.d $r7, $r13, 31, 0
#>      bne $r13, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      exit to guest +0xf
#> L9:  bstrpick.d $r14, $r13, 31, 0
#>      addi.d $r7, $r14, 0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r14, 0
#>      exit to guest +0xf
#> L10: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= the x87, lent to the host's
#> hot region at snippet + 0x2
#>      st.d $r4, $r27, 512
#>      st.d $r10, $r27, 520
#>      st.d $r6, $r27, 528
#>      st.d $r5, $r27, 544
#>      st.d $r11, $r27, 552
#>      ld.d $r4, $r27, 1608
#>      ld.d $r10, $r27, 1616
#>      ld.d $r6, $r27, 1624
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      ld.hu $r5, $r27, 1600
#>      lu12i.w $r31, 8
#>      addi.w $r31, $r31, 128
#>      and $r31, $r31, $r5
#>      bne $r31, $r0, L3
#>      alsl.d $r30, $r7, $r8, 2
#>      ld.wu $r5, $r30, 0
#>      lu12i.w $r31, 64
#>      addi.w $r31, $r31, 512
#>      st.d $r31, $r27, 320
#>      st.d $r5, $r27, 336
#>      st.d $r0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      addi.d $r5, $r31, 0
#>      ld.hu $r5, $r27, 1604
#>      andi $r31, $r5, 256
#>      sltui $r11, $r31, 1
#>      st.b $r11, $r27, 1753
#>      andi $r31, $r5, 256
#>      beq $r31, $r0, L4
#>      ld.hu $r5, $r27, 1600
#>      lu12i.w $r31, 8
#>      addi.w $r31, $r31, 128
#>      and $r31, $r31, $r5
#>      bne $r31, $r0, L5
#>      addi.d $r31, $r0, 10
#>      st.d $r31, $r27, 320
#>      st.d $r0, $r27, 336
#>      st.d $r0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      addi.d $r5, $r31, 0
#>      ld.hu $r5, $r27, 1600
#>      lu12i.w $r31, 8
#>      addi.w $r31, $r31, 128
#>      and $r31, $r31, $r5
#>      bne $r31, $r0, L6
#>      pcaddu12i $r31, here
#>      ld.d $r31, $r31, here
#>      st.d $r31, $r27, 320
#>      st.d $r0, $r27, 336
#>      st.d $r0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      addi.d $r5, $r31, 0
#>      addi.w $r5, $r7, -1
#>      bstrpick.d $r11, $r5, 31, 0
#>      beq $r5, $r0, L1
#>      ld.hu $r5, $r27, 1600
#>      lu12i.w $r31, 8
#>      addi.w $r31, $r31, 128
#>      and $r31, $r31, $r5
#>      bne $r31, $r0, L7
#>      alsl.d $r30, $r11, $r8, 2
#>      ld.wu $r5, $r30, 0
#>      lu12i.w $r31, 64
#>      addi.w $r31, $r31, 512
#>      st.d $r31, $r27, 320
#>      st.d $r5, $r27, 336
#>      st.d $r0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      addi.d $r5, $r31, 0
#>      alsl.d $r6, $r11, $r8, 2
#>      ld.hu $r5, $r27, 1604
#>      andi $r31, $r5, 256
#>      sltui $r13, $r31, 1
#>      st.b $r13, $r27, 1753
#>      andi $r31, $r5, 256
#>      beq $r31, $r0, L8
#>      ld.hu $r5, $r27, 1600
#>      lu12i.w $r31, 8
#>      addi.w $r31, $r31, 128
#>      and $r31, $r31, $r5
#>      bne $r31, $r0, L9
#>      addi.d $r31, $r0, 10
#>      st.d $r31, $r27, 320
#>      st.d $r0, $r27, 336
#>      st.d $r0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      addi.d $r5, $r31, 0
#>      ld.hu $r5, $r27, 1600
#>      lu12i.w $r31, 8
#>      addi.w $r31, $r31, 128
#>      and $r31, $r31, $r5
#>      bne $r31, $r0, L10
#>      pcaddu12i $r31, here
#>      ld.d $r31, $r31, here
#>      st.d $r31, $r27, 320
#>      st.d $r0, $r27, 336
#>      st.d $r0, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      addi.d $r5, $r31, 0
#>      addi.d $r4, $r0, 1729
#>      pcaddu12i $r10, guest
#>      addi.d $r10, $r10, guest
#>      addi.w $r5, $r7, -2
#>      bstrpick.d $r7, $r5, 31, 0
#>      bne $r5, $r0, L0
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r7, 0
#>      ld.d $r5, $r27, 544
#>      ld.d $r11, $r27, 552
#>      st.d $r4, $r27, 1608
#>      ld.d $r4, $r27, 512
#>      st.d $r10, $r27, 1616
#>      ld.d $r10, $r27, 520
#>      st.d $r6, $r27, 1624
#>      ld.d $r6, $r27, 528
#>      exit to guest +0xc
#> L1:  alsl.d $r13, $r7, $r8, 2
#>      st.d $r13, $r27, 1624
#>      ld.d $r4, $r27, 512
#>      ld.d $r10, $r27, 520
#>      ld.d $r6, $r27, 528
#>      addi.d $r7, $r11, 0
#>      ld.d $r5, $r27, 544
#>      lu12i.w $r24, 26
#>      addi.w $r24, $r24, 1024
#>      addi.d $r25, $r11, 0
#>      ld.d $r11, $r27, 552
#>      addi.d $r31, $r0, 1729
#>      st.d $r31, $r27, 1608
#>      pcaddu12i $r31, guest
#>      addi.d $r31, $r31, guest
#>      st.d $r31, $r27, 1616
#>      exit to guest +0xc
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L3:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L4:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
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
#> L9:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L10: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= a backward string instruction
#> hot region at snippet + 0xe
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      ld.bu $r13, $r9, 0
#>      st.b $r13, $r8, 0
#>      addi.d $r13, $r10, -1
#>      beq $r13, $r0, L1
#>      ld.bu $r14, $r9, -1
#>      st.b $r14, $r8, -1
#>      addi.d $r9, $r9, -2
#>      addi.d $r8, $r8, -2
#>      addi.d $r10, $r10, -2
#>      bne $r10, $r0, L0
#>      exit to guest +0x2
#> L1:  addi.d $r14, $r9, -1
#>      addi.d $r15, $r8, -1
#>      addi.d $r10, $r13, 0
#>      addi.d $r9, $r14, 0
#>      addi.d $r8, $r15, 0
#>      exit to guest +0x2
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

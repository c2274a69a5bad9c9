# What the snippets of ../../x86_64/code/riscv64.s become on loongarch64 with --host-level v3.

#= cold code
#> cold region at snippet + 0x0
#>      pcaddu12i $r1, counter
#>      addi.d $r1, $r1, counter
#>      ld.w $r31, $r1, 0
#>      addi.d $r31, $r31, -1
#>      st.w $r31, $r1, 0
#>      blt $r31, $r0, L1
#>      addi.d $r10, $r10, -16
#>      st.d $r16, $r10, 8
#>      ld.w $r4, $r6, 4
#>      addi.w $r4, $r4, 1
#>      beq $r4, $r0, L0
#>      pcaddu12i $r1, counter
#>      addi.d $r1, $r1, counter
#>      ld.w $r31, $r1, 0
#>      addi.d $r31, $r31, 1
#>      st.w $r31, $r1, 0
#>      exit to guest +0xa
#> L0:  exit to guest +0xc
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> cold region at snippet + 0xa
#>      pcaddu12i $r1, counter
#>      addi.d $r1, $r1, counter
#>      ld.w $r31, $r1, 0
#>      addi.d $r31, $r31, -1
#>      st.w $r31, $r1, 0
#>      blt $r31, $r0, L1
#>      st.w $r4, $r6, 4
#>      ld.d $r16, $r10, 8
#>      addi.d $r10, $r10, 16
#>      ld.d $r31, $r3, 8
#>      ld.d $r1, $r3, 0
#>      bne $r31, $r16, L0
#>      addi.d $r3, $r3, 16
#>      jirl $r0, $r1, 0
#> L0:  addi.d $r15, $r16, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= sum of an array of ints
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      ld.w $r4, $r6, 0
#>      add.w $r9, $r9, $r4
#>      addi.d $r13, $r11, -1
#>      beq $r13, $r0, L1
#>      ld.w $r4, $r6, 4
#>      addi.d $r6, $r6, 8
#>      add.w $r9, $r9, $r4
#>      addi.d $r11, $r11, -2
#>      bne $r11, $r0, L0
#>      exit to guest +0xa
#> L1:  addi.d $r14, $r6, 4
#>      addi.d $r15, $r9, 0
#>      addi.d $r11, $r13, 0
#>      addi.d $r6, $r14, 0
#>      addi.d $r9, $r15, 0
#>      exit to guest +0xa
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= indexing by an unsigned int
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L1
#>      bstrpick.d $r13, $r9, 31, 0
#>      alsl.d $r4, $r13, $r6, 2
#>      ld.w $r5, $r4, 0
#>      addi.w $r5, $r5, 1
#>      st.w $r5, $r4, 0
#>      addi.w $r9, $r9, 1
#>      addi.d $r11, $r11, -1
#>      bne $r11, $r0, L0
#>      exit to guest +0x14
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= 32-bit hashing with a rotation
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L1
#>      ld.bu $r13, $r6, 0
#>      addi.d $r6, $r6, 1
#>      xor $r9, $r9, $r13
#>      mul.w $r9, $r9, $r8
#>      slli.w $r4, $r9, 13
#>      srli.w $r9, $r9, 19
#>      or $r9, $r9, $r4
#>      addi.d $r11, $r11, -1
#>      bne $r11, $r0, L0
#>      exit to guest +0x1a
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= bit manipulation
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L1
#>      andi $r13, $r11, 255
#>      alsl.d $r4, $r13, $r6, 3
#>      ld.d $r5, $r4, 0
#>      rotri.d $r5, $r5, 7
#>      andn $r5, $r5, $r8
#>      sltu $r31, $r5, $r9
#>      maskeqz $r1, $r9, $r31
#>      masknez $r9, $r5, $r31
#>      or $r9, $r9, $r1
#>      ctz.d $r7, $r9
#>      addi.d $r11, $r11, -1
#>      bne $r11, $r0, L0
#>      exit to guest +0x1e
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= a short branch that goes both ways
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      addi.d $r13, $r9, 5
#>      andi $r31, $r11, 1
#>      maskeqz $r1, $r13, $r31
#>      masknez $r9, $r9, $r31
#>      or $r9, $r9, $r1
#>      addi.d $r13, $r11, -1
#>      beq $r13, $r0, L1
#>      andi $r4, $r13, 1
#>      addi.d $r13, $r9, 5
#>      maskeqz $r1, $r13, $r4
#>      masknez $r9, $r9, $r4
#>      or $r9, $r9, $r1
#>      addi.d $r11, $r11, -2
#>      bne $r11, $r0, L0
#>      exit to guest +0xc
#> L1:  andi $r14, $r11, 1
#>      addi.d $r11, $r13, 0
#>      addi.d $r4, $r14, 0
#>      exit to guest +0xc
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= constants and a global variable
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L1
#>      lu12i.w $r4, 74565
#>      addi.w $r4, $r4, 1656
#>      pcaddu12i $r31, guest
#>      ld.d $r5, $r31, guest
#>      lu12i.w $r1, 74565
#>      addi.w $r1, $r1, 1656
#>      add.d $r5, $r5, $r1
#>      pcaddu12i $r7, guest
#>      addi.d $r7, $r7, guest
#>      pcaddu12i $r31, guest
#>      st.d $r5, $r31, guest
#>      addi.d $r11, $r11, -1
#>      bne $r11, $r0, L0
#>      exit to guest +0x1e
#> L1:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= division
#> hot region at snippet + 0x0
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L10
#>      addi.d $r4, $r0, 10
#>      addi.d $r13, $r11, -1
#>      beq $r13, $r0, L3
#>      addi.w $r1, $r13, 0
#>      addi.w $r30, $r8, 0
#>      beq $r30, $r0, L6
#>      addi.d $r31, $r30, 1
#>      beq $r31, $r0, L6
#>      div.d $r5, $r1, $r30
#>      bstrpick.d $r5, $r5, 31, 0
#> L1:  addi.w $r5, $r5, 0
#>      beq $r4, $r0, L7
#>      mod.du $r7, $r13, $r4
#> L2:  addi.d $r11, $r11, -2
#>      bne $r11, $r0, L0
#>      exit to guest +0xe
#> L3:  beq $r4, $r0, L8
#>      mod.du $r14, $r11, $r4
#> L4:  addi.w $r1, $r11, 0
#>      addi.w $r30, $r8, 0
#>      beq $r30, $r0, L9
#>      addi.d $r31, $r30, 1
#>      beq $r31, $r0, L9
#>      div.d $r15, $r1, $r30
#>      bstrpick.d $r15, $r15, 31, 0
#> L5:  addi.w $r5, $r15, 0
#>      addi.d $r11, $r13, 0
#>      addi.d $r7, $r14, 0
#>      exit to guest +0xe
#> L6:  addi.d $r31, $r0, 271
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      st.d $r13, $r27, 320
#>      st.d $r8, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r5, $r27, 320
#>      b L1
#> L7:  addi.d $r31, $r0, 18
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      st.d $r13, $r27, 320
#>      st.d $r4, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r7, $r27, 320
#>      b L2
#> L8:  addi.d $r31, $r0, 18
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      st.d $r11, $r27, 320
#>      st.d $r4, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r14, $r27, 320
#>      b L4
#> L9:  addi.d $r31, $r0, 271
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      st.d $r11, $r27, 320
#>      st.d $r8, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r15, $r27, 320
#>      b L5
#> L10: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= registers that are not pinned
#> hot region at snippet + 0x0
#>      st.d $r16, $r27, 520
#>      ld.d $r16, $r27, 752
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      add.d $r26, $r26, $r28
#>      xor $r28, $r28, $r29
#>      sub.d $r29, $r29, $r16
#>      add.d $r16, $r16, $r26
#>      addi.d $r13, $r11, -1
#>      beq $r13, $r0, L1
#>      add.d $r26, $r26, $r28
#>      xor $r28, $r28, $r29
#>      sub.d $r29, $r29, $r16
#>      add.d $r16, $r16, $r26
#>      addi.d $r11, $r11, -2
#>      bne $r11, $r0, L0
#>      st.d $r16, $r27, 752
#>      ld.d $r16, $r27, 520
#>      exit to guest +0x10
#> L1:  addi.d $r11, $r13, 0
#>      st.d $r16, $r27, 752
#>      ld.d $r16, $r27, 520
#>      exit to guest +0x10
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= a call of a leaf
#> hot region at snippet + 0x12
#>      addi.d $r9, $r9, 7
#>      ld.d $r31, $r3, 8
#>      ld.d $r1, $r3, 0
#>      bne $r31, $r16, L0
#>      addi.d $r3, $r3, 16
#>      jirl $r0, $r1, 0
#> L0:  addi.d $r15, $r16, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> hot region at snippet + 0x2
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      addi.d $r13, $r11, -1
#>      beq $r13, $r0, L1
#>      pcaddu12i $r16, guest
#>      addi.d $r16, $r16, guest
#>      addi.d $r9, $r9, 14
#>      addi.d $r11, $r11, -2
#>      bne $r11, $r0, L0
#>      exit to guest +0xc
#> L1:  addi.d $r14, $r9, 7
#>      pcaddu12i $r16, guest
#>      addi.d $r16, $r16, guest
#>      addi.d $r11, $r13, 0
#>      addi.d $r9, $r14, 0
#>      exit to guest +0xc
#> L2:  pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= a call through the PLT
#> hot region at snippet + 0x22
#>      pcaddu12i $r31, guest
#>      ld.d $r13, $r31, guest
#>      st.d $r13, $r27, 736
#>      pcaddu12i $r24, guest
#>      addi.d $r24, $r24, guest
#>      pcaddu12i $r14, guest
#>      addi.d $r14, $r14, guest
#>      bne $r13, $r14, L0
#>      addi.d $r9, $r9, 7
#>      ld.d $r31, $r3, 8
#>      ld.d $r1, $r3, 0
#>      bne $r31, $r16, L1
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
#> L1:  addi.d $r15, $r16, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> hot region at snippet + 0x12
#>      st.d $r10, $r27, 528
#>      ld.d $r10, $r27, 736
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L2
#>      pcaddu12i $r16, guest
#>      addi.d $r16, $r16, guest
#>      pcaddu12i $r31, guest
#>      ld.d $r10, $r31, guest
#>      pcaddu12i $r24, guest
#>      addi.d $r24, $r24, guest
#>      pcaddu12i $r13, guest
#>      addi.d $r13, $r13, guest
#>      bne $r10, $r13, L1
#>      addi.d $r9, $r9, 7
#>      addi.d $r11, $r11, -1
#>      bne $r11, $r0, L0
#>      st.d $r10, $r27, 736
#>      ld.d $r10, $r27, 528
#>      exit to guest +0xc
#> L1:  st.d $r10, $r27, 736
#>      addi.d $r15, $r10, 0
#>      ld.d $r10, $r27, 528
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

#= recursion
#> hot region at snippet + 0x2
#>      ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L4
#>      addi.d $r10, $r10, -32
#>      st.d $r16, $r10, 24
#>      st.d $r11, $r10, 16
#>      addi.d $r11, $r9, 0
#>      blt $r9, $r8, L0
#>      addi.w $r9, $r9, -1
#>      pcaddu12i $r16, guest
#>      addi.d $r16, $r16, guest
#>      st.d $r16, $r3, -8
#>      addi.d $r3, $r3, -16
#>      bl L1
#>      addi.w $r9, $r11, -2
#>      pcaddu12i $r16, guest
#>      addi.d $r16, $r16, guest
#>      st.d $r16, $r3, -8
#>      addi.d $r3, $r3, -16
#>      bl L2
#> L0:  ld.d $r16, $r10, 24
#>      ld.d $r11, $r10, 16
#>      addi.d $r10, $r10, 32
#>      ld.d $r31, $r3, 8
#>      ld.d $r1, $r3, 0
#>      bne $r31, $r16, L3
#>      addi.d $r3, $r3, 16
#>      jirl $r0, $r1, 0
#> L1:  st.d $r1, $r3, 0
#>      exit to guest +0x0
#> L2:  st.d $r1, $r3, 0
#>      exit to guest +0x0
#> L3:  addi.d $r15, $r16, 0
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

#= an interpreter's dispatch
#> hot region at snippet + 0x8
#>      andi $r13, $r11, 1
#>      alsl.d $r30, $r13, $r7, 2
#>      ld.w $r4, $r30, 0
#>      add.d $r4, $r4, $r7
#>      addi.d $r15, $r4, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> hot region at snippet + 0x16
#>      addi.d $r9, $r9, 1
#>      addi.d $r11, $r11, -1
#>      beq $r11, $r0, L0
#>      andi $r13, $r11, 1
#>      alsl.d $r30, $r13, $r7, 2
#>      ld.w $r4, $r30, 0
#>      add.d $r4, $r4, $r7
#>      addi.d $r15, $r4, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L0:  exit to guest +0x6
#> hot region at snippet + 0x1e
#>      slli.d $r9, $r9, 1
#>      addi.d $r11, $r11, -1
#>      beq $r11, $r0, L0
#>      andi $r13, $r11, 1
#>      alsl.d $r30, $r13, $r7, 2
#>      ld.w $r4, $r30, 0
#>      add.d $r4, $r4, $r7
#>      addi.d $r15, $r4, 0
#>      ld.d $r30, $r27, 496
#>      srli.d $r31, $r15, 16
#>      xor $r31, $r31, $r15
#>      bstrpick.d $r31, $r31, 15, 0
#>      addi.d $r31, $r31, 1024
#>      alsl.d $r31, $r31, $r30, 2
#>      ld.w $r31, $r31, 0
#>      add.d $r31, $r31, $r30
#>      jirl $r0, $r31, 0
#> L0:  exit to guest +0x6

#= double-precision arithmetic
#> hot region at snippet + 0x0
#>      fld.d $f16, $r6, 0
#>      fmul.d $f31, $f16, $f3
#>      fmov.d $f16, $f31
#>      fadd.d $f31, $f16, $f5
#>      fmov.d $f16, $f31
#>      fclass.d $f31, $f16
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L13
#>      fmov.d $f0, $f16
#> L0:  fmadd.d $f31, $f16, $f5, $f1
#>      fclass.d $f30, $f31
#>      movfr2gr.s $r1, $f30
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L14
#>      fmov.d $f1, $f31
#> L1:  fst.d $f0, $r6, 0
#>      addi.d $r13, $r11, -1
#>      beq $r13, $r0, L10
#>      fld.d $f0, $r6, 8
#>      fmul.d $f31, $f0, $f3
#>      fmov.d $f0, $f31
#>      fadd.d $f31, $f0, $f5
#>      fmov.d $f0, $f31
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L15
#>      fmov.d $f16, $f0
#> L2:  fmadd.d $f31, $f0, $f5, $f1
#>      fclass.d $f30, $f31
#>      movfr2gr.s $r1, $f30
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L16
#>      fmov.d $f1, $f31
#> L3:  fst.d $f16, $r6, 8
#>      addi.d $r6, $r6, 16
#>      addi.d $r11, $r11, -2
#>      beq $r11, $r0, L11
#>      st.d $r16, $r27, 520
#>      st.d $r10, $r27, 528
#>      fst.d $f7, $r27, 768
#>      fst.d $f9, $r27, 776
#> L4:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L22
#>      fld.d $f7, $r6, 0
#>      fmul.d $f31, $f7, $f3
#>      fmov.d $f7, $f31
#>      fadd.d $f31, $f7, $f5
#>      fmov.d $f7, $f31
#>      fclass.d $f31, $f7
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L17
#>      fmov.d $f0, $f7
#> L5:  fmadd.d $f31, $f7, $f5, $f1
#>      fclass.d $f30, $f31
#>      movfr2gr.s $r1, $f30
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L18
#>      fmov.d $f1, $f31
#> L6:  fst.d $f0, $r6, 0
#>      addi.d $r10, $r11, -1
#>      beq $r10, $r0, L12
#>      fld.d $f0, $r6, 8
#>      fmul.d $f31, $f0, $f3
#>      fmov.d $f0, $f31
#>      fadd.d $f31, $f0, $f5
#>      fmov.d $f0, $f31
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L19
#>      fmov.d $f7, $f0
#> L7:  fmadd.d $f31, $f0, $f5, $f1
#>      fclass.d $f30, $f31
#>      movfr2gr.s $r1, $f30
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L20
#>      fmov.d $f1, $f31
#> L8:  fst.d $f7, $r6, 8
#>      addi.d $r6, $r6, 16
#>      addi.d $r11, $r11, -2
#>      bne $r11, $r0, L4
#>      fclass.d $f31, $f0
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L21
#> L9:  ld.d $r16, $r27, 520
#>      ld.d $r10, $r27, 528
#>      fld.d $f7, $r27, 768
#>      fld.d $f9, $r27, 776
#>      exit to guest +0x16
#> L10: addi.d $r14, $r6, 8
#>      addi.d $r11, $r13, 0
#>      addi.d $r6, $r14, 0
#>      exit to guest +0x16
#> L11: fmov.d $f0, $f16
#>      exit to guest +0x16
#> L12: addi.d $r13, $r6, 8
#>      ld.d $r16, $r27, 520
#>      addi.d $r11, $r10, 0
#>      ld.d $r10, $r27, 528
#>      addi.d $r6, $r13, 0
#>      fld.d $f7, $r27, 768
#>      fld.d $f9, $r27, 776
#>      exit to guest +0x16
#> L13: pcaddu12i $r31, here
#>      ld.d $r31, $r31, here
#>      movgr2fr.d $f0, $r31
#>      b L0
#> L14: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 819
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.d $f16, $r27, 320
#>      fst.d $f5, $r27, 336
#>      fst.d $f1, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      fld.d $f1, $r27, 320
#>      b L1
#> L15: pcaddu12i $r31, here
#>      ld.d $r31, $r31, here
#>      movgr2fr.d $f16, $r31
#>      b L2
#> L16: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 819
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.d $f0, $r27, 320
#>      fst.d $f5, $r27, 336
#>      fst.d $f1, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      fld.d $f1, $r27, 320
#>      b L3
#> L17: pcaddu12i $r31, here
#>      ld.d $r31, $r31, here
#>      movgr2fr.d $f0, $r31
#>      b L5
#> L18: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 819
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.d $f7, $r27, 320
#>      fst.d $f5, $r27, 336
#>      fst.d $f1, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      fld.d $f1, $r27, 320
#>      b L6
#> L19: pcaddu12i $r31, here
#>      ld.d $r31, $r31, here
#>      movgr2fr.d $f7, $r31
#>      b L7
#> L20: lu12i.w $r31, 16496
#>      addi.w $r31, $r31, 819
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.d $f0, $r27, 320
#>      fst.d $f5, $r27, 336
#>      fst.d $f1, $r27, 352
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      fld.d $f1, $r27, 320
#>      b L8
#> L21: pcaddu12i $r31, here
#>      ld.d $r31, $r31, here
#>      movgr2fr.d $f0, $r31
#>      b L9
#> L22: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= single precision, a comparison and a conversion
#> hot region at snippet + 0x4
#>      fld.s $f16, $r6, 0
#>      movfr2gr.d $r13, $f3
#>      srli.d $r13, $r13, 32
#>      addi.w $r31, $r13, 1
#>      bne $r31, $r0, L18
#>      fadd.s $f31, $f16, $f3
#>      fmov.d $f16, $f31
#>      fclass.s $f31, $f16
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L26
#>      fmov.d $f17, $f16
#> L0:  fclass.s $f31, $f16
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f3
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L27
#>      fcmp.clt.s $fcc0, $f16, $f3
#>      movcf2gr $r4, $fcc0
#> L1:  bne $r4, $r0, L19
#>      movfr2gr.s $r1, $f16
#>      bstrpick.d $r1, $r1, 30, 23
#>      sltui $r1, $r1, 158
#>      beq $r1, $r0, L28
#>      ftintrz.l.s $f31, $f16
#>      movfr2gr.d $r5, $f31
#>      bstrpick.d $r5, $r5, 31, 0
#> L2:  fst.s $f17, $r6, 0
#>      addi.d $r13, $r11, -1
#>      beq $r13, $r0, L20
#>      fld.s $f0, $r6, 0
#>      fadd.s $f31, $f0, $f3
#>      fmov.d $f0, $f31
#>      fclass.s $f31, $f0
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L29
#>      fmov.d $f16, $f0
#> L3:  fclass.s $f31, $f0
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f3
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L30
#>      fcmp.clt.s $fcc0, $f0, $f3
#>      movcf2gr $r4, $fcc0
#> L4:  bne $r4, $r0, L21
#>      movfr2gr.s $r1, $f0
#>      bstrpick.d $r1, $r1, 30, 23
#>      sltui $r1, $r1, 158
#>      beq $r1, $r0, L31
#>      ftintrz.l.s $f31, $f0
#>      movfr2gr.d $r5, $f31
#>      bstrpick.d $r5, $r5, 31, 0
#> L5:  addi.w $r5, $r5, 0
#>      fst.s $f16, $r6, 0
#>      addi.d $r11, $r11, -2
#>      beq $r11, $r0, L22
#>      st.d $r16, $r27, 520
#>      st.d $r10, $r27, 528
#>      fst.d $f7, $r27, 768
#>      fst.d $f9, $r27, 776
#> L6:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L42
#>      fld.s $f7, $r6, 0
#>      fadd.s $f31, $f7, $f3
#>      fmov.d $f7, $f31
#>      fclass.s $f31, $f7
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L32
#>      fmov.d $f9, $f7
#> L7:  fclass.s $f31, $f7
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f3
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L33
#>      fcmp.clt.s $fcc0, $f7, $f3
#>      movcf2gr $r4, $fcc0
#> L8:  bne $r4, $r0, L23
#>      movfr2gr.s $r1, $f7
#>      bstrpick.d $r1, $r1, 30, 23
#>      sltui $r1, $r1, 158
#>      beq $r1, $r0, L34
#>      ftintrz.l.s $f31, $f7
#>      movfr2gr.d $r5, $f31
#>      bstrpick.d $r5, $r5, 31, 0
#> L9:  fst.s $f9, $r6, 0
#>      addi.d $r10, $r11, -1
#>      beq $r10, $r0, L24
#>      fld.s $f0, $r6, 0
#>      fadd.s $f31, $f0, $f3
#>      fmov.d $f0, $f31
#>      fclass.s $f31, $f0
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L35
#>      fmov.d $f7, $f0
#> L10: fclass.s $f31, $f0
#>      movfr2gr.s $r1, $f31
#>      fclass.s $f31, $f3
#>      movfr2gr.s $r31, $f31
#>      or $r1, $r1, $r31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L36
#>      fcmp.clt.s $fcc0, $f0, $f3
#>      movcf2gr $r4, $fcc0
#> L11: bne $r4, $r0, L25
#>      movfr2gr.s $r1, $f0
#>      bstrpick.d $r1, $r1, 30, 23
#>      sltui $r1, $r1, 158
#>      beq $r1, $r0, L37
#>      ftintrz.l.s $f31, $f0
#>      movfr2gr.d $r5, $f31
#>      bstrpick.d $r5, $r5, 31, 0
#> L12: addi.w $r5, $r5, 0
#>      fst.s $f7, $r6, 0
#>      addi.d $r11, $r11, -2
#>      bne $r11, $r0, L6
#>      fclass.s $f31, $f0
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L38
#> L13: addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f0
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f0, $r31
#>      ld.d $r16, $r27, 520
#>      ld.d $r10, $r27, 528
#>      fld.d $f7, $r27, 768
#>      fld.d $f9, $r27, 776
#>      exit to guest +0x1a
#> L14: movfr2gr.d $r31, $f0
#>      srai.d $r31, $r31, 32
#>      addi.d $r31, $r31, 1
#>      bne $r31, $r0, L39
#> L15: movfr2gr.d $r31, $f3
#>      srai.d $r31, $r31, 32
#>      addi.d $r31, $r31, 1
#>      bne $r31, $r0, L40
#>      fmov.d $f16, $f3
#> L16: fadd.s $f31, $f0, $f16
#>      fmov.d $f0, $f31
#>      fclass.s $f31, $f0
#>      movfr2gr.s $r1, $f31
#>      andi $r1, $r1, 3
#>      bne $r1, $r0, L41
#> L17: addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f0
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f0, $r31
#>      exit to guest +0x8
#> L18: addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f16
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f17, $r31
#>      fmov.d $f0, $f17
#>      b L14
#> L19: addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f17
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f18, $r31
#>      fmov.d $f0, $f18
#>      exit to guest +0x1a
#> L20: addi.w $r14, $r5, 0
#>      addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f17
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f16, $r31
#>      addi.d $r11, $r13, 0
#>      addi.d $r5, $r14, 0
#>      fmov.d $f0, $f16
#>      exit to guest +0x1a
#> L21: addi.w $r14, $r5, 0
#>      addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f16
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f17, $r31
#>      addi.d $r11, $r13, 0
#>      addi.d $r5, $r14, 0
#>      fmov.d $f0, $f17
#>      exit to guest +0x1a
#> L22: addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f16
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f17, $r31
#>      fmov.d $f0, $f17
#>      exit to guest +0x1a
#> L23: addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f9
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f16, $r31
#>      ld.d $r16, $r27, 520
#>      ld.d $r10, $r27, 528
#>      fld.d $f7, $r27, 768
#>      fld.d $f9, $r27, 776
#>      fmov.d $f0, $f16
#>      exit to guest +0x1a
#> L24: addi.w $r13, $r5, 0
#>      addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f9
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f7, $r31
#>      ld.d $r16, $r27, 520
#>      addi.d $r11, $r10, 0
#>      ld.d $r10, $r27, 528
#>      addi.d $r5, $r13, 0
#>      fld.d $f9, $r27, 776
#>      fmov.d $f0, $f7
#>      fld.d $f7, $r27, 768
#>      exit to guest +0x1a
#> L25: addi.w $r13, $r5, 0
#>      addi.d $r31, $r0, -1
#>      movfr2gr.s $r30, $f7
#>      bstrins.d $r31, $r30, 31, 0
#>      movgr2fr.d $f9, $r31
#>      ld.d $r16, $r27, 520
#>      addi.d $r11, $r10, 0
#>      ld.d $r10, $r27, 528
#>      addi.d $r5, $r13, 0
#>      fld.d $f7, $r27, 768
#>      fmov.d $f0, $f9
#>      fld.d $f9, $r27, 776
#>      exit to guest +0x1a
#> L26: lu12i.w $r31, 523264
#>      movgr2fr.w $f17, $r31
#>      b L0
#> L27: lu12i.w $r31, 17008
#>      addi.w $r31, $r31, 568
#>      st.d $r31, $r27, 384
#>      addi.d $r31, $r0, 1
#>      st.d $r31, $r27, 408
#>      fst.s $f16, $r27, 320
#>      fst.d $f3, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r4, $r27, 320
#>      b L1
#> L28: lu12i.w $r31, 16400
#>      addi.w $r31, $r31, 571
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.s $f16, $r27, 320
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r5, $r27, 320
#>      b L2
#> L29: lu12i.w $r31, 523264
#>      movgr2fr.w $f16, $r31
#>      b L3
#> L30: lu12i.w $r31, 17008
#>      addi.w $r31, $r31, 568
#>      st.d $r31, $r27, 384
#>      addi.d $r31, $r0, 1
#>      st.d $r31, $r27, 408
#>      fst.s $f0, $r27, 320
#>      fst.d $f3, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r4, $r27, 320
#>      b L4
#> L31: lu12i.w $r31, 16400
#>      addi.w $r31, $r31, 571
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.s $f0, $r27, 320
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r5, $r27, 320
#>      b L5
#> L32: lu12i.w $r31, 523264
#>      movgr2fr.w $f9, $r31
#>      b L7
#> L33: lu12i.w $r31, 17008
#>      addi.w $r31, $r31, 568
#>      st.d $r31, $r27, 384
#>      addi.d $r31, $r0, 1
#>      st.d $r31, $r27, 408
#>      fst.s $f7, $r27, 320
#>      fst.d $f3, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r4, $r27, 320
#>      b L8
#> L34: lu12i.w $r31, 16400
#>      addi.w $r31, $r31, 571
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.s $f7, $r27, 320
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r5, $r27, 320
#>      b L9
#> L35: lu12i.w $r31, 523264
#>      movgr2fr.w $f7, $r31
#>      b L10
#> L36: lu12i.w $r31, 17008
#>      addi.w $r31, $r31, 568
#>      st.d $r31, $r27, 384
#>      addi.d $r31, $r0, 1
#>      st.d $r31, $r27, 408
#>      fst.s $f0, $r27, 320
#>      fst.d $f3, $r27, 336
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r4, $r27, 320
#>      b L11
#> L37: lu12i.w $r31, 16400
#>      addi.w $r31, $r31, 571
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.s $f0, $r27, 320
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      ld.d $r5, $r27, 320
#>      b L12
#> L38: lu12i.w $r31, 523264
#>      movgr2fr.w $f0, $r31
#>      b L13
#> L39: addi.d $r31, $r0, 575
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.d $f0, $r27, 320
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      fld.s $f0, $r27, 320
#>      b L15
#> L40: addi.d $r31, $r0, 575
#>      st.d $r31, $r27, 384
#>      st.d $r0, $r27, 408
#>      fst.d $f3, $r27, 320
#>      (the helper's number)
#>      pcaddu12i $r1, runtime
#>      jirl $r1, $r1, runtime
#>      fld.s $f16, $r27, 320
#>      b L16
#> L41: lu12i.w $r31, 523264
#>      movgr2fr.w $f0, $r31
#>      b L17
#> L42: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

#= compare and swap
#> hot region at snippet + 0x0
#>      st.d $r16, $r27, 520
#>      st.d $r10, $r27, 528
#> L0:  ld.bu $r31, $r27, 490
#>      bne $r31, $r0, L14
#>      andi $r31, $r6, 3
#>      bne $r31, $r0, L15
#>      ld.wu $r5, $r6, 0
#>      dbar 20
#>      st.d $r6, $r27, 1048
#>      st.d $r5, $r27, 1056
#>      addi.w $r10, $r5, 1
#>      andi $r31, $r6, 3
#>      bne $r31, $r0, L16
#>      ld.d $r13, $r27, 1048
#>      st.d $r0, $r27, 1048
#>      bne $r6, $r13, L9
#>      ld.wu $r13, $r27, 1056
#>      ld.b $r1, $r6, 0
#>      dbar 16
#> L1:  ld.w $r14, $r6, 0
#>      bstrpick.d $r15, $r14, 31, 0
#>      bstrpick.d $r31, $r13, 31, 0
#>      addi.d $r1, $r15, 0
#>      bne $r31, $r15, L2
#>      addi.d $r1, $r10, 0
#> L2:  ll.w $r31, $r6, 0
#>      bne $r31, $r14, L3
#>      addi.d $r31, $r1, 0
#>      sc.w $r31, $r6, 0
#>      beq $r31, $r0, L2
#>      b L4
#> L3:  b L1
#> L4:  dbar 16
#>      addi.d $r16, $r15, 0
#>      bne $r16, $r13, L10
#>      addi.d $r14, $r11, -1
#>      beq $r14, $r0, L11
#>      andi $r31, $r6, 3
#>      bne $r31, $r0, L17
#>      ld.wu $r4, $r6, 0
#>      dbar 20
#>      st.d $r6, $r27, 1048
#>      st.d $r4, $r27, 1056
#>      addi.w $r4, $r4, 0
#>      addi.w $r5, $r4, 1
#>      andi $r31, $r6, 3
#>      bne $r31, $r0, L18
#>      ld.d $r10, $r27, 1048
#>      st.d $r0, $r27, 1048
#>      bne $r6, $r10, L12
#>      ld.wu $r10, $r27, 1056
#>      st.d $r13, $r27, -1056
#>      ld.b $r1, $r6, 0
#>      dbar 16
#> L5:  ld.w $r15, $r6, 0
#>      bstrpick.d $r7, $r15, 31, 0
#>      bstrpick.d $r31, $r10, 31, 0
#>      addi.d $r1, $r7, 0
#>      bne $r31, $r7, L6
#>      addi.d $r1, $r5, 0
#> L6:  ll.w $r31, $r6, 0
#>      bne $r31, $r15, L7
#>      addi.d $r31, $r1, 0
#>      sc.w $r31, $r6, 0
#>      beq $r31, $r0, L6
#>      b L8
#> L7:  b L5
#> L8:  dbar 16
#>      addi.d $r13, $r7, 0
#>      xor $r7, $r13, $r10
#>      sltu $r7, $r0, $r7
#>      bne $r13, $r10, L13
#>      addi.d $r11, $r11, -2
#>      bne $r11, $r0, L0
#>      ld.d $r16, $r27, 520
#>      ld.d $r10, $r27, 528
#>      exit to guest +0x12
#> L9:  addi.w $r14, $r5, 0
#>      ld.d $r16, $r27, 520
#>      addi.d $r7, $r0, 1
#>      addi.d $r5, $r10, 0
#>      ld.d $r10, $r27, 528
#>      addi.d $r4, $r14, 0
#>      exit to guest +0xc
#> L10: xor $r14, $r16, $r13
#>      sltu $r14, $r0, $r14
#>      addi.w $r15, $r5, 0
#>      addi.d $r7, $r14, 0
#>      addi.d $r5, $r10, 0
#>      addi.d $r4, $r15, 0
#>      b L0
#> L11: xor $r15, $r16, $r13
#>      sltu $r15, $r0, $r15
#>      addi.w $r4, $r5, 0
#>      ld.d $r16, $r27, 520
#>      addi.d $r11, $r14, 0
#>      addi.d $r7, $r15, 0
#>      addi.d $r5, $r10, 0
#>      ld.d $r10, $r27, 528
#>      exit to guest +0x12
#> L12: ld.d $r16, $r27, 520
#>      ld.d $r10, $r27, 528
#>      addi.d $r11, $r14, 0
#>      addi.d $r7, $r0, 1
#>      exit to guest +0xc
#> L13: addi.d $r11, $r14, 0
#>      b L0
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
#> L17: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime
#> L18: pcaddu12i $r31, here
#>      addi.d $r31, $r31, here
#>      pcaddu12i $r30, runtime
#>      jirl $r0, $r30, runtime

# What RISC-V code becomes on an x86-64-v3 host. tests/host/host_code_test.py explains this file.
    .macro again target
    addi s0, s0, -1
    bnez s0, \target
    .endm
    .option arch, +zba, +zbb
    .global _start
_start:
    li s0, 4000
    lla a0, memory
    li a1, 1
    li a2, 3
    fcvt.d.w fa0, a2
    fcvt.d.w fa1, a1
    call snippet
    li a0, 0
    li a7, 93
    ecall
    .bss
    .balign 64
memory:
    .zero 65536
    .text

#= cold code
snippet:
    addi sp, sp, -16
    sd ra, 8(sp)
    lw a5, 4(a0)
    addiw a5, a5, 1
    beqz a5, 1f
    sw a5, 4(a0)
1:  ld ra, 8(sp)
    addi sp, sp, 16
    ret
#> cold region at snippet + 0x0
#>      dec [counter]
#>      js L0
#>      add r11, 0xFFFFFFFFFFFFFFF0
#>      mov [r11+0x08], r14
#>      movsxd rbx, dword ptr [rdi+0x04]
#>      add ebx, 0x01
#>      movsxd rbx, ebx
#>      jz exit to guest +0xc
#>      inc [counter]
#>      jmp exit to guest +0xa
#> L0:  call runtime
#> cold region at snippet + 0xa
#>      dec [counter]
#>      js L1
#>      mov [rdi+0x04], ebx
#>      mov r14, [r11+0x08]
#>      add r11, 0x10
#>      cmp [rsp+0x08], r14
#>      jnz L0
#>      ret
#> L0:  mov rdx, r14
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L1:  call runtime

#= sum of an array of ints
snippet:
1:  lw a5, 0(a0)
    addi a0, a0, 4
    addw a1, a1, a5
    again 1b
    ret
#> hot region at snippet + 0x0
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      movsxd rbx, dword ptr [rdi]
#>      add r10d, ebx
#>      lea rcx, [r12-0x01]
#>      test rcx, rcx
#>      jz L1
#>      movsxd rbx, dword ptr [rdi+0x04]
#>      lea rdi, [rdi+0x08]
#>      add r10d, ebx
#>      movsxd r10, r10d
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jnz L0
#>      jmp exit to guest +0xa
#> L1:  lea rdx, [rdi+0x04]
#>      mov [rbp-0x20], rdx
#>      movsxd rdx, r10d
#>      mov r12, rcx
#>      mov rdi, [rbp-0x20]
#>      mov r10, rdx
#>      jmp exit to guest +0xa
#> L2:  call runtime

#= indexing by an unsigned int
snippet:
1:  slli a5, a1, 32
    srli a5, a5, 30
    add a5, a5, a0
    lw a4, 0(a5)
    addiw a4, a4, 1
    sw a4, 0(a5)
    addiw a1, a1, 1
    again 1b
    ret
#> hot region at snippet + 0x0
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L1
#>      mov ecx, r10d
#>      lea rbx, [rdi+rcx*4]
#>      movsxd rsi, dword ptr [rbx]
#>      add esi, 0x01
#>      movsxd rsi, esi
#>      mov [rbx], esi
#>      add r10d, 0x01
#>      movsxd r10, r10d
#>      add r12, 0xFFFFFFFFFFFFFFFF
#>      jnz L0
#>      jmp exit to guest +0x14
#> L1:  call runtime

#= 32-bit hashing with a rotation
snippet:
1:  lbu a5, 0(a0)
    addi a0, a0, 1
    xor a1, a1, a5
    mulw a1, a1, a2
    slliw a5, a1, 13
    srliw a1, a1, 19
    or a1, a1, a5
    again 1b
    ret
#> hot region at snippet + 0x0
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L1
#>      movzx ecx, byte ptr [rdi]
#>      add rdi, 0x01
#>      xor r10, rcx
#>      imul r10d, r9d
#>      mov rbx, r10
#>      shl ebx, 0x0D
#>      movsxd rbx, ebx
#>      shr r10d, 0x13
#>      or r10, rbx
#>      add r12, 0xFFFFFFFFFFFFFFFF
#>      jnz L0
#>      jmp exit to guest +0x1a
#> L1:  call runtime

#= bit manipulation
snippet:
1:  andi a5, s0, 255
    sh3add a5, a5, a0
    ld a4, 0(a5)
    rori a4, a4, 7
    andn a4, a4, a2
    maxu a1, a1, a4
    ctz a3, a1
    again 1b
    ret
#> hot region at snippet + 0x0
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L1
#>      movzx ecx, r12b
#>      lea rbx, [rdi+rcx*8]
#>      mov rsi, [rbx]
#>      rorx rsi, rsi, 0x07
#>      andn rsi, r9, rsi
#>      cmp r10, rsi
#>      cmovbe r10, rsi
#>      tzcnt r8, r10
#>      add r12, 0xFFFFFFFFFFFFFFFF
#>      jnz L0
#>      jmp exit to guest +0x1e
#> L1:  call runtime

#= a short branch that goes both ways
snippet:
1:  andi a5, s0, 1
    beqz a5, 2f
    addi a1, a1, 5
2:  again 1b
    ret
#> hot region at snippet + 0x0
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      lea rcx, [r10+0x05]
#>      test r12b, 0x01
#>      cmovnz r10, rcx
#>      lea rcx, [r12-0x01]
#>      test rcx, rcx
#>      jz L1
#>      mov rbx, rcx
#>      and ebx, 0x01
#>      lea rcx, [r10+0x05]
#>      cmovnz r10, rcx
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jnz L0
#>      jmp exit to guest +0xc
#> L1:  mov rdx, r12
#>      and edx, 0x01
#>      mov r12, rcx
#>      mov rbx, rdx
#>      jmp exit to guest +0xc
#> L2:  call runtime

#= constants and a global variable
snippet:
1:  lui a5, 0x12345
    addiw a5, a5, 0x678
    ld a4, memory
    add a4, a4, a5
    sd a4, memory, a3
    again 1b
    ret
#> hot region at snippet + 0x0
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L1
#>      mov ebx, 0x12345678
#>      mov rsi, [guest]
#>      add rsi, 0x12345678
#>      lea r8, [guest]
#>      mov [guest], rsi
#>      add r12, 0xFFFFFFFFFFFFFFFF
#>      jnz L0
#>      jmp exit to guest +0x1e
#> L1:  call runtime

#= division
snippet:
1:  divw a4, s0, a2
    li a5, 10
    remu a3, s0, a5
    again 1b
    ret
#> hot region at snippet + 0x0
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L6
#>      mov ebx, 0x0A
#>      lea rcx, [r12-0x01]
#>      test rcx, rcx
#>      jz L2
#>      lea eax, [r9+0x01]
#>      cmp eax, 0x01
#>      jbe L4
#>      mov rax, rcx
#>      cdq
#>      idiv r9d
#>      mov rsi, rax
#> L1:  movsxd rsi, esi
#>      mov rax, rcx
#>      xor edx, edx
#>      div rbx
#>      mov r8, rdx
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jnz L0
#>      jmp exit to guest +0xe
#> L2:  mov rax, r12
#>      xor edx, edx
#>      div rbx
#>      mov rsi, rdx
#>      lea eax, [r9+0x01]
#>      cmp eax, 0x01
#>      jbe L5
#>      mov rax, r12
#>      cdq
#>      idiv r9d
#>      mov r8, rax
#> L3:  movsxd rdx, r8d
#>      mov r12, rcx
#>      mov r8, rsi
#>      mov rsi, rdx
#>      jmp exit to guest +0xe
#> L4:  mov qword ptr [rbp-0xF0], 0x10F
#>      mov qword ptr [rbp-0xD8], 0x00
#>      mov [rbp-0x130], rcx
#>      mov [rbp-0x120], r9
#>      mov rax, helper
#>      call runtime
#>      mov rsi, [rbp-0x130]
#>      jmp L1
#> L5:  mov qword ptr [rbp-0xF0], 0x10F
#>      mov qword ptr [rbp-0xD8], 0x00
#>      mov [rbp-0x130], r12
#>      mov [rbp-0x120], r9
#>      mov rax, helper
#>      call runtime
#>      mov r8, [rbp-0x130]
#>      jmp L3
#> L6:  call runtime

#= registers that are not pinned
snippet:
1:  add s7, s7, s8
    xor s8, s8, s9
    sub s9, s9, t5
    add t5, t5, s7
    again 1b
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x68], r14
#>      mov [rbp-0x60], r11
#>      mov [rbp-0x28], r13
#>      mov [rbp-0x20], rdi
#>      mov rdi, [rbp+0x48]
#>      mov r14, [rbp+0x50]
#>      mov r11, [rbp+0x58]
#>      mov r13, [rbp+0x80]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      add rdi, r14
#>      xor r14, r11
#>      sub r11, r13
#>      add r13, rdi
#>      lea rcx, [r12-0x01]
#>      test rcx, rcx
#>      jz L1
#>      add rdi, r14
#>      xor r14, r11
#>      sub r11, r13
#>      add r13, rdi
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jnz L0
#>      mov [rbp+0x48], rdi
#>      mov rdi, [rbp-0x20]
#>      mov [rbp+0x50], r14
#>      mov r14, [rbp-0x68]
#>      mov [rbp+0x58], r11
#>      mov r11, [rbp-0x60]
#>      mov [rbp+0x80], r13
#>      mov r13, [rbp-0x28]
#>      jmp exit to guest +0x10
#> L1:  mov r12, rcx
#>      mov [rbp+0x48], rdi
#>      mov rdi, [rbp-0x20]
#>      mov [rbp+0x50], r14
#>      mov r14, [rbp-0x68]
#>      mov [rbp+0x58], r11
#>      mov r11, [rbp-0x60]
#>      mov [rbp+0x80], r13
#>      mov r13, [rbp-0x28]
#>      jmp exit to guest +0x10
#> L2:  call runtime

#= a call of a leaf
snippet:
    mv s1, ra
1:  call 2f
    again 1b
    mv ra, s1
    ret
2:  addi a1, a1, 7
    ret
#> hot region at snippet + 0x12
#>      add r10, 0x07
#>      cmp [rsp+0x08], r14
#>      jnz L0
#>      ret
#> L0:  mov rdx, r14
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> hot region at snippet + 0x2
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      lea rcx, [r12-0x01]
#>      test rcx, rcx
#>      jz L1
#>      lea r14, [guest]
#>      lea r10, [r10+0x0E]
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jnz L0
#>      jmp exit to guest +0xc
#> L1:  lea rdx, [r10+0x07]
#>      lea r14, [guest]
#>      mov r12, rcx
#>      mov r10, rdx
#>      jmp exit to guest +0xc
#> L2:  call runtime

#= a call through the PLT
snippet:
    mv s1, ra
    lla a5, 3f
    sd a5, memory, a4
1:  call 2f
    again 1b
    mv ra, s1
    ret
2:  ld t3, memory
    jalr t1, t3
3:  addi a1, a1, 7
    ret
#> hot region at snippet + 0x22
#>      mov rcx, [guest]
#>      mov [rbp+0x70], rcx
#>      lea rax, [guest]
#>      mov [rbp-0x40], rax
#>      lea rax, [guest]
#>      cmp rax, rcx
#>      jnz L0
#>      add r10, 0x07
#>      cmp [rsp+0x08], r14
#>      jnz L1
#>      ret
#> L0:  mov rdx, rcx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L1:  mov rdx, r14
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> hot region at snippet + 0x12
#>      mov [rbp-0x60], r11
#>      mov r11, [rbp-0x40]
#>      mov [rbp-0x28], r13
#>      mov r13, [rbp+0x70]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      lea r14, [guest]
#>      mov r13, [guest]
#>      lea r11, [guest]
#>      lea rax, [guest]
#>      cmp rax, r13
#>      jnz L1
#>      add r10, 0x07
#>      add r12, 0xFFFFFFFFFFFFFFFF
#>      jnz L0
#>      mov [rbp-0x40], r11
#>      mov r11, [rbp-0x60]
#>      mov [rbp+0x70], r13
#>      mov r13, [rbp-0x28]
#>      jmp exit to guest +0xc
#> L1:  mov [rbp-0x40], r11
#>      mov r11, [rbp-0x60]
#>      mov [rbp+0x70], r13
#>      mov rdx, r13
#>      mov r13, [rbp-0x28]
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L2:  call runtime

#= recursion
snippet:
    li a1, 17
1:  addi sp, sp, -32
    sd ra, 24(sp)
    sd s0, 16(sp)
    mv s0, a1
    blt a1, a2, 2f
    addiw a1, s0, -1
    call 1b
    addiw a1, s0, -2
    call 1b
2:  ld ra, 24(sp)
    ld s0, 16(sp)
    addi sp, sp, 32
    ret
#> hot region at snippet + 0x2
#>      cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      add r11, 0xFFFFFFFFFFFFFFE0
#>      mov [r11+0x18], r14
#>      mov [r11+0x10], r12
#>      mov r12, r10
#>      cmp r10, r9
#>      jl L0
#>      add r10d, 0xFFFFFFFF
#>      movsxd r10, r10d
#>      lea r14, [guest]
#>      push r14
#>      call exit to guest +0x0
#>      pop rax
#>      lea r10d, [r12-0x02]
#>      movsxd r10, r10d
#>      lea r14, [guest]
#>      push r14
#>      call exit to guest +0x0
#>      pop rax
#> L0:  mov r14, [r11+0x18]
#>      mov r12, [r11+0x10]
#>      add r11, 0x20
#>      cmp [rsp+0x08], r14
#>      jnz L1
#>      ret
#> L1:  mov rdx, r14
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L2:  call runtime

#= an interpreter's dispatch
snippet:
    lla a3, 4f
1:  andi a5, s0, 1
    slli a5, a5, 2
    add a5, a5, a3
    lw a5, 0(a5)
    add a5, a5, a3
    jr a5
2:  addi a1, a1, 1
    again 1b
    ret
3:  slli a1, a1, 1
    again 1b
    ret
    .section .rodata
    .balign 4
4:  .word 2b - 4b, 3b - 4b
#> hot region at snippet + 0x8
#>      mov rcx, r12
#>      and ecx, 0x01
#>      movsxd rbx, dword ptr [r8+rcx*4]
#>      add rbx, r8
#>      mov rdx, rbx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> hot region at snippet + 0x16
#>      add r10, 0x01
#>      add r12, 0xFFFFFFFFFFFFFFFF
#>      jz exit to guest +0x6
#>      mov rcx, r12
#>      and ecx, 0x01
#>      movsxd rbx, dword ptr [r8+rcx*4]
#>      add rbx, r8
#>      mov rdx, rbx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> hot region at snippet + 0x1e
#>      shl r10, 0x01
#>      add r12, 0xFFFFFFFFFFFFFFFF
#>      jz exit to guest +0x6
#>      mov rcx, r12
#>      and ecx, 0x01
#>      movsxd rbx, dword ptr [r8+rcx*4]
#>      add rbx, r8
#>      mov rdx, rbx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax

#= double-precision arithmetic
snippet:
1:  fld fa5, 0(a0)
    fmul.d fa5, fa5, fa0
    fadd.d fa5, fa5, fa1
    fmadd.d fa4, fa5, fa1, fa4
    fsd fa5, 0(a0)
    addi a0, a0, 8
    again 1b
    ret
#> hot region at snippet + 0x0
#>      vmovsd xmm12, qword ptr [rdi]
#>      vmulsd xmm12, xmm12, xmm3
#>      vaddsd xmm12, xmm12, xmm5
#>      vcmpsd xmm15, xmm12, xmm12, 0x03
#>      vblendvps xmm0, xmm12, [L13], xmm15
#>      vfmadd231sd xmm1, xmm12, xmm5
#>      vucomisd xmm1, xmm1
#>      jp L8
#> L0:  vmovsd [rdi], xmm0
#>      lea rcx, [r12-0x01]
#>      test rcx, rcx
#>      jz L5
#>      vmovsd xmm0, qword ptr [rdi+0x08]
#>      vmulsd xmm0, xmm0, xmm3
#>      vaddsd xmm0, xmm0, xmm5
#>      vcmpsd xmm15, xmm0, xmm0, 0x03
#>      vblendvps xmm12, xmm0, [L13], xmm15
#>      vfmadd231sd xmm1, xmm0, xmm5
#>      vucomisd xmm1, xmm1
#>      jp L9
#> L1:  vmovsd [rdi+0x08], xmm12
#>      lea rdi, [rdi+0x10]
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jz L6
#>      mov [rbp-0x68], r14
#>      mov [rbp-0x60], r11
#>      vmovsd [rbp+0x90], xmm7
#>      vmovsd [rbp+0x98], xmm9
#> L2:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L12
#>      vmovsd xmm7, qword ptr [rdi]
#>      vmulsd xmm7, xmm7, xmm3
#>      vaddsd xmm7, xmm7, xmm5
#>      vcmpsd xmm15, xmm7, xmm7, 0x03
#>      vblendvps xmm0, xmm7, [L13], xmm15
#>      vfmadd231sd xmm1, xmm7, xmm5
#>      vucomisd xmm1, xmm1
#>      jp L10
#> L3:  vmovsd [rdi], xmm0
#>      lea rcx, [r12-0x01]
#>      test rcx, rcx
#>      jz L7
#>      vmovsd xmm0, qword ptr [rdi+0x08]
#>      vmulsd xmm0, xmm0, xmm3
#>      vaddsd xmm0, xmm0, xmm5
#>      vcmpsd xmm15, xmm0, xmm0, 0x03
#>      vblendvps xmm7, xmm0, [L13], xmm15
#>      vfmadd231sd xmm1, xmm0, xmm5
#>      vucomisd xmm1, xmm1
#>      jp L11
#> L4:  vmovsd [rdi+0x08], xmm7
#>      lea rdi, [rdi+0x10]
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jnz L2
#>      vcmpsd xmm15, xmm0, xmm0, 0x03
#>      vblendvps xmm0, xmm0, [L13], xmm15
#>      mov r14, [rbp-0x68]
#>      mov r11, [rbp-0x60]
#>      vmovsd xmm7, qword ptr [rbp+0x90]
#>      vmovsd xmm9, qword ptr [rbp+0x98]
#>      jmp exit to guest +0x16
#> L5:  lea rdx, [rdi+0x08]
#>      mov r12, rcx
#>      mov rdi, rdx
#>      jmp exit to guest +0x16
#> L6:  vmovaps xmm0, xmm12
#>      jmp exit to guest +0x16
#> L7:  lea rdx, [rdi+0x08]
#>      mov r14, [rbp-0x68]
#>      mov r11, [rbp-0x60]
#>      mov r12, rcx
#>      mov rdi, rdx
#>      vmovsd xmm7, qword ptr [rbp+0x90]
#>      vmovsd xmm9, qword ptr [rbp+0x98]
#>      jmp exit to guest +0x16
#> L8:  vxorps xmm15, xmm12, xmm5
#>      vandps xmm15, xmm15, [L14]
#>      vorps xmm15, xmm15, [L15]
#>      vfmadd231sd xmm15, xmm12, xmm5
#>      vmovups xmm1, [L13]
#>      jmp L0
#> L9:  vxorps xmm15, xmm0, xmm5
#>      vandps xmm15, xmm15, [L14]
#>      vorps xmm15, xmm15, [L15]
#>      vfmadd231sd xmm15, xmm0, xmm5
#>      vmovups xmm1, [L13]
#>      jmp L1
#> L10: vxorps xmm15, xmm7, xmm5
#>      vandps xmm15, xmm15, [L14]
#>      vorps xmm15, xmm15, [L15]
#>      vfmadd231sd xmm15, xmm7, xmm5
#>      vmovups xmm1, [L13]
#>      jmp L3
#> L11: vxorps xmm15, xmm0, xmm5
#>      vandps xmm15, xmm15, [L14]
#>      vorps xmm15, xmm15, [L15]
#>      vfmadd231sd xmm15, xmm0, xmm5
#>      vmovups xmm1, [L13]
#>      jmp L4
#> L12: call runtime
#> L13: literal 0x7ff8000000000000
#> L14: literal 0x8000000000000000
#> L15: literal 0x7ff0000000000000

#= single precision, a comparison and a conversion
snippet:
    fcvt.s.w fa0, a2
1:  flw fa5, 0(a0)
    fadd.s fa5, fa5, fa0
    flt.s a5, fa5, fa0
    bnez a5, 2f
    fcvt.w.s a4, fa5, rtz
    fsw fa5, 0(a0)
    again 1b
2:  ret
#> hot region at snippet + 0x4
#>      vmovss xmm12, dword ptr [rdi]
#>      vmovq rcx, xmm3
#>      shr rcx, 0x20
#>      cmp ecx, 0xFFFFFFFF
#>      jnz L8
#>      vaddss xmm12, xmm12, xmm3
#>      vcmpss xmm15, xmm12, xmm12, 0x03
#>      vblendvps xmm13, xmm12, [L31], xmm15
#>      vcomiss xmm3, xmm12
#>      setnbe al
#>      movzx ebx, al
#>      jnbe L9
#>      vcvttss2si esi, xmm12
#>      cmp esi, 0x01
#>      jo L16
#> L0:  vmovss [rdi], xmm13
#>      lea rcx, [r12-0x01]
#>      test rcx, rcx
#>      jz L10
#>      vmovss xmm0, dword ptr [rdi]
#>      vaddss xmm0, xmm0, xmm3
#>      vcmpss xmm15, xmm0, xmm0, 0x03
#>      vblendvps xmm12, xmm0, [L31], xmm15
#>      vcomiss xmm3, xmm0
#>      setnbe al
#>      movzx ebx, al
#>      jnbe L11
#>      vcvttss2si esi, xmm0
#>      cmp esi, 0x01
#>      jo L19
#> L1:  movsxd rsi, esi
#>      vmovss [rdi], xmm12
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jz L12
#>      mov [rbp-0x68], r14
#>      mov [rbp-0x60], r11
#>      vmovsd [rbp+0x90], xmm7
#>      vmovsd [rbp+0x98], xmm9
#> L2:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L30
#>      vmovss xmm7, dword ptr [rdi]
#>      vaddss xmm7, xmm7, xmm3
#>      vcmpss xmm15, xmm7, xmm7, 0x03
#>      vblendvps xmm9, xmm7, [L31], xmm15
#>      vcomiss xmm3, xmm7
#>      setnbe al
#>      movzx ebx, al
#>      jnbe L13
#>      vcvttss2si esi, xmm7
#>      cmp esi, 0x01
#>      jo L22
#> L3:  vmovss [rdi], xmm9
#>      lea rcx, [r12-0x01]
#>      test rcx, rcx
#>      jz L14
#>      vmovss xmm0, dword ptr [rdi]
#>      vaddss xmm0, xmm0, xmm3
#>      vcmpss xmm15, xmm0, xmm0, 0x03
#>      vblendvps xmm7, xmm0, [L31], xmm15
#>      vcomiss xmm3, xmm0
#>      setnbe al
#>      movzx ebx, al
#>      jnbe L15
#>      vcvttss2si esi, xmm0
#>      cmp esi, 0x01
#>      jo L25
#> L4:  movsxd rsi, esi
#>      vmovss [rdi], xmm7
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jnz L2
#>      vcmpss xmm15, xmm0, xmm0, 0x03
#>      vblendvps xmm0, xmm0, [L31], xmm15
#>      vorps xmm0, xmm0, [L32]
#>      mov r14, [rbp-0x68]
#>      mov r11, [rbp-0x60]
#>      vmovsd xmm7, qword ptr [rbp+0x90]
#>      vmovsd xmm9, qword ptr [rbp+0x98]
#>      jmp exit to guest +0x1a
#> L5:  vptest xmm0, [L32]
#>      jnb L28
#> L6:  vptest xmm3, [L32]
#>      jnb L29
#>      vmovaps xmm12, xmm3
#> L7:  vaddss xmm0, xmm0, xmm12
#>      vcmpss xmm15, xmm0, xmm0, 0x03
#>      vblendvps xmm0, xmm0, [L31], xmm15
#>      vorps xmm0, xmm0, [L32]
#>      jmp exit to guest +0x8
#> L8:  vorps xmm13, xmm12, [L32]
#>      vmovaps xmm0, xmm13
#>      jmp L5
#> L9:  vorps xmm14, xmm13, [L32]
#>      vmovaps xmm0, xmm14
#>      jmp exit to guest +0x1a
#> L10: movsxd rdx, esi
#>      vorps xmm12, xmm13, [L32]
#>      mov r12, rcx
#>      mov rsi, rdx
#>      vmovaps xmm0, xmm12
#>      jmp exit to guest +0x1a
#> L11: movsxd rdx, esi
#>      vorps xmm13, xmm12, [L32]
#>      mov r12, rcx
#>      mov rsi, rdx
#>      vmovaps xmm0, xmm13
#>      jmp exit to guest +0x1a
#> L12: vorps xmm13, xmm12, [L32]
#>      vmovaps xmm0, xmm13
#>      jmp exit to guest +0x1a
#> L13: vorps xmm12, xmm9, [L32]
#>      mov r14, [rbp-0x68]
#>      mov r11, [rbp-0x60]
#>      vmovsd xmm7, qword ptr [rbp+0x90]
#>      vmovsd xmm9, qword ptr [rbp+0x98]
#>      vmovaps xmm0, xmm12
#>      jmp exit to guest +0x1a
#> L14: movsxd rdx, esi
#>      vorps xmm7, xmm9, [L32]
#>      mov r14, [rbp-0x68]
#>      mov r11, [rbp-0x60]
#>      mov r12, rcx
#>      mov rsi, rdx
#>      vmovsd xmm9, qword ptr [rbp+0x98]
#>      vmovaps xmm0, xmm7
#>      vmovsd xmm7, qword ptr [rbp+0x90]
#>      jmp exit to guest +0x1a
#> L15: movsxd rdx, esi
#>      vorps xmm9, xmm7, [L32]
#>      mov r14, [rbp-0x68]
#>      mov r11, [rbp-0x60]
#>      mov r12, rcx
#>      mov rsi, rdx
#>      vmovsd xmm7, qword ptr [rbp+0x90]
#>      vmovaps xmm0, xmm9
#>      vmovsd xmm9, qword ptr [rbp+0x98]
#>      jmp exit to guest +0x1a
#> L16: vcomiss xmm12, [L33]
#>      jnp L17
#>      mov esi, 0x7FFFFFFF
#>      jmp L18
#> L17: jbe L18
#>      not esi
#>      jmp L18
#> L18: jmp L0
#> L19: vcomiss xmm0, [L33]
#>      jnp L20
#>      mov esi, 0x7FFFFFFF
#>      jmp L21
#> L20: jbe L21
#>      not esi
#>      jmp L21
#> L21: jmp L1
#> L22: vcomiss xmm7, [L33]
#>      jnp L23
#>      mov esi, 0x7FFFFFFF
#>      jmp L24
#> L23: jbe L24
#>      not esi
#>      jmp L24
#> L24: jmp L3
#> L25: vcomiss xmm0, [L33]
#>      jnp L26
#>      mov esi, 0x7FFFFFFF
#>      jmp L27
#> L26: jbe L27
#>      not esi
#>      jmp L27
#> L27: jmp L4
#> L28: vmovups xmm0, [L31]
#>      jmp L6
#> L29: vmovups xmm12, [L31]
#>      jmp L7
#> L30: call runtime
#> L31: literal 0x7fc00000
#> L32: literal 0xffffffff00000000
#> L33: literal 0x0

#= compare and swap
snippet:
1:  lr.w.aq a5, (a0)
    addiw a4, a5, 1
    sc.w.rl a3, a4, (a0)
    bnez a3, 1b
    again 1b
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x68], r14
#>      mov [rbp-0x60], r11
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L6
#>      test dil, 0x03
#>      jnz L7
#>      mov esi, [rdi]
#>      mov [rbp+0x1A8], rdi
#>      mov [rbp+0x1B0], rsi
#>      lea ecx, [rsi+0x01]
#>      movsxd rcx, ecx
#>      test dil, 0x03
#>      jnz L8
#>      mov rdx, [rbp+0x1A8]
#>      mov qword ptr [rbp+0x1A8], 0x00
#>      cmp rdi, rdx
#>      jnz L1
#>      mov edx, [rbp+0x1B0]
#>      mov rax, rdx
#>      lock cmpxchg [rdi], ecx
#>      mov r11d, eax
#>      cmp r11, rdx
#>      jnz L2
#>      lea r14, [r12-0x01]
#>      test r14, r14
#>      jz L3
#>      test dil, 0x03
#>      jnz L9
#>      mov ebx, [rdi]
#>      mov [rbp+0x1A8], rdi
#>      mov [rbp+0x1B0], rbx
#>      movsxd rbx, ebx
#>      lea esi, [rbx+0x01]
#>      movsxd rsi, esi
#>      test dil, 0x03
#>      jnz L10
#>      mov rcx, [rbp+0x1A8]
#>      mov qword ptr [rbp+0x1A8], 0x00
#>      cmp rdi, rcx
#>      jnz L4
#>      mov ecx, [rbp+0x1B0]
#>      mov rax, rcx
#>      lock cmpxchg [rdi], esi
#>      mov r8d, eax
#>      mov rdx, r8
#>      cmp r8, rcx
#>      setnz al
#>      movzx r8d, al
#>      cmp rdx, rcx
#>      jnz L5
#>      lea r12, [r12-0x02]
#>      test r12, r12
#>      jnz L0
#>      mov r14, [rbp-0x68]
#>      mov r11, [rbp-0x60]
#>      jmp exit to guest +0x12
#> L1:  movsxd r11, esi
#>      mov r14, [rbp-0x68]
#>      mov r8d, 0x01
#>      mov rsi, rcx
#>      mov rbx, r11
#>      mov r11, [rbp-0x60]
#>      jmp exit to guest +0xc
#> L2:  cmp r11, rdx
#>      setnz al
#>      movzx r14d, al
#>      movsxd rbx, esi
#>      mov r8, r14
#>      mov rsi, rcx
#>      jmp L0
#> L3:  cmp r11, rdx
#>      setnz al
#>      movzx ebx, al
#>      movsxd r8, esi
#>      mov r11, [rbp-0x60]
#>      mov r12, r14
#>      mov r14, [rbp-0x68]
#>      mov rsi, rcx
#>      mov [rbp-0x1670], rbx
#>      mov rbx, r8
#>      mov r8, [rbp-0x1670]
#>      jmp exit to guest +0x12
#> L4:  mov r11, [rbp-0x60]
#>      mov r12, r14
#>      mov r14, [rbp-0x68]
#>      mov r8d, 0x01
#>      jmp exit to guest +0xc
#> L5:  mov r12, r14
#>      jmp L0
#> L6:  call runtime
#> L7:  call runtime
#> L8:  call runtime
#> L9:  call runtime
#> L10: call runtime

# What x86-64 code becomes on an x86-64-v3 host. tests/host/host_code_test.py explains this file.
    .intel_syntax noprefix
    .macro again target
    sub ebx, 1
    jne \target
    .endm
    .global _start
_start:
    mov ebx, 4000
    lea rdi, [rip + memory]
    mov esi, 1
    mov ecx, 3
    cvtsi2sd xmm0, ecx
    call snippet
    xor edi, edi
    mov eax, 60
    syscall
    .bss
    .balign 64
memory:
    .zero 262144
    .text

#= cold code
snippet:
    push rbp
    mov eax, [rdi + 4]
    add eax, 1
    je 1f
    mov [rdi + 4], eax
1:  pop rbp
    ret
#> cold region at snippet + 0x0
#>      dec [counter]
#>      js L1
#>      mov [rsi-0x08], r12
#>      mov rcx, rsi
#>      add rsi, 0xFFFFFFFFFFFFFFF8
#>      mov ebx, [r9+0x04]
#>      add ebx, 0x01
#>      mov [rbp+0x18], rbx
#>      mov qword ptr [rbp+0x10], 0x1AC00
#>      jz exit to guest +0xc
#>      inc [counter]
#>      mov [r9+0x04], ebx
#>      mov r12, [rcx-0x08]
#>      mov rdx, [rcx]
#>      lea rsi, [rcx+0x08]
#>      cmp [rsp+0x08], rdx
#>      jnz L0
#>      ret
#> L0:  mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L1:  call runtime

#= sum of an array of ints
snippet:
1:  add eax, [rdi + rbx * 4]
    again 1b
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x68], r11
#>      mov r11, [rbp+0x18]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      mov ecx, [r9+r8*4]
#>      add ebx, ecx
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L1
#>      mov ecx, [r9+rcx*4]
#>      add ebx, ecx
#>      lea r8d, [r8-0x02]
#>      test r8d, r8d
#>      jnz L0
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov r11, r8
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], r8
#>      jmp exit to guest +0x8
#> L1:  mov r11, [rbp-0x68]
#>      mov r8, rcx
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0x8
#> L2:  call runtime

#= counting bytes
snippet:
1:  movzx eax, byte ptr [rdi + rbx]
    add dword ptr [rdi + rax * 4 + 8192], 1
    again 1b
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x68], r11
#>      mov r11, [rbp+0x18]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      movzx ebx, byte ptr [r9+r8*1]
#>      mov ecx, [r9+rbx*4+0x2000]
#>      add ecx, 0x01
#>      mov [r9+rbx*4+0x2000], ecx
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L1
#>      movzx ebx, byte ptr [r9+rcx*1]
#>      mov edx, [r9+rbx*4+0x2000]
#>      add edx, 0x01
#>      mov [r9+rbx*4+0x2000], edx
#>      lea r8d, [r8-0x02]
#>      test r8d, r8d
#>      jnz L0
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov r11, r8
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], r8
#>      jmp exit to guest +0x11
#> L1:  mov r11, [rbp-0x68]
#>      mov r8, rcx
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0x11
#> L2:  call runtime

#= conditional move and set
snippet:
1:  mov eax, [rdi + rbx * 4]
    cmp eax, esi
    cmovg esi, eax
    sete dl
    again 1b
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x68], r11
#>      mov r11, [rbp+0x18]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      mov ebx, [r9+r8*4]
#>      cmp ebx, r10d
#>      mov rcx, r10
#>      cmovnle rcx, rbx
#>      mov edx, ecx
#>      cmp ebx, r10d
#>      setz al
#>      movzx r11d, al
#>      mov dil, r11b
#>      lea r10d, [r8-0x01]
#>      test r10d, r10d
#>      jz L1
#>      mov ebx, [r9+r10*4]
#>      cmp ebx, ecx
#>      mov r10, rdx
#>      cmovnle r10, rbx
#>      cmp ebx, ecx
#>      setz al
#>      movzx ecx, al
#>      mov dil, cl
#>      lea r8d, [r8-0x02]
#>      test r8d, r8d
#>      jnz L0
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov r11, r8
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], r8
#>      jmp exit to guest +0x10
#> L1:  mov r11, [rbp-0x68]
#>      mov r8, r10
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], r10
#>      mov r10, rdx
#>      jmp exit to guest +0x10
#> L2:  call runtime

#= a chain of carries
snippet:
1:  add rax, [rdi]
    adc rdx, [rdi + 8]
    adc r8, 0
    again 1b
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x68], r11
#>      mov [rbp-0x50], rsi
#>      mov [rbp-0x48], r12
#>      mov [rbp-0x40], r10
#>      mov r11, [rbp-0x30]
#>      mov [rbp-0x10], r13
#>      mov rsi, [rbp+0x18]
#>      mov r12, [rbp+0x20]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      mov rcx, [r9]
#>      add rbx, rcx
#>      mov rdx, [r9+0x08]
#>      adc rdi, rdx
#>      setb al
#>      movzx edx, al
#>      adc r11, 0x00
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L1
#>      mov rdx, [r9]
#>      add rbx, rdx
#>      mov r10, [r9+0x08]
#>      adc rdi, r10
#>      setb al
#>      movzx r10d, al
#>      adc r11, 0x00
#>      lea r8d, [r8-0x02]
#>      test r8d, r8d
#>      jnz L0
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov rsi, r8
#>      mov r12, [rbp-0x48]
#>      mov r10, [rbp-0x40]
#>      mov [rbp-0x30], r11
#>      mov r11, [rbp-0x68]
#>      mov r13, [rbp-0x10]
#>      mov [rbp+0x18], rsi
#>      mov rsi, [rbp-0x50]
#>      jmp exit to guest +0x10
#> L1:  mov r8, rcx
#>      mov rsi, [rbp-0x50]
#>      mov r12, [rbp-0x48]
#>      mov r10, [rbp-0x40]
#>      mov [rbp-0x30], r11
#>      mov r11, [rbp-0x68]
#>      mov r13, [rbp-0x10]
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0x10
#> L2:  call runtime

#= shifts and a rotation
snippet:
1:  mov eax, ebx
    shl eax, cl
    rol esi, 13
    xor esi, eax
    again 1b
    ret
#> hot region at snippet + 0x0
#>      shlx ebx, r8d, r11d
#>      rorx r10d, r10d, 0x13
#>      xor r10d, ebx
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L1
#>      shlx ebx, ecx, r11d
#>      rorx r10d, r10d, 0x13
#>      xor r10d, ebx
#>      lea r8d, [r8-0x02]
#>      mov [rbp+0x18], r8
#>      test r8d, r8d
#>      jz L2
#>      mov [rbp-0x60], rdi
#>      mov [rbp-0x50], rsi
#>      mov rdi, r8
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L4
#>      shlx ebx, r8d, r11d
#>      rorx r10d, r10d, 0x13
#>      xor r10d, ebx
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L3
#>      shlx ebx, ecx, r11d
#>      rorx r10d, r10d, 0x13
#>      xor r10d, ebx
#>      lea r8d, [r8-0x02]
#>      mov rdi, r8
#>      mov esi, 0x1A400
#>      test edi, edi
#>      jnz L0
#>      mov [rbp+0x10], rsi
#>      mov rsi, [rbp-0x50]
#>      mov [rbp+0x18], rdi
#>      mov rdi, [rbp-0x60]
#>      jmp exit to guest +0xe
#> L1:  mov r8, rcx
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0xe
#> L2:  mov qword ptr [rbp+0x10], 0x1A400
#>      jmp exit to guest +0xe
#> L3:  mov rdi, [rbp-0x60]
#>      mov r8, rcx
#>      mov rsi, [rbp-0x50]
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0xe
#> L4:  call runtime

#= division
snippet:
1:  mov eax, ebx
    cdq
    idiv ecx
    mov rax, rbx
    xor edx, edx
    div rcx
    again 1b
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x50], rsi
#>      mov [rbp-0x48], r12
#>      mov [rbp-0x40], r10
#>      mov rsi, [rbp+0x18]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L10
#>      test r11d, r11d
#>      jz L11
#>      lea eax, [r11+0x01]
#>      cmp eax, 0x01
#>      jbe L6
#>      mov rax, r8
#>      cdq
#>      idiv r11d
#>      mov rcx, rax
#> L1:  mov rdx, r8
#>      and edx, r11d
#>      and edx, ecx
#>      jl L12
#>      test r11, r11
#>      jz L13
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L4
#>      test r11d, r11d
#>      jz L14
#>      lea eax, [r11+0x01]
#>      cmp eax, 0x01
#>      jbe L7
#>      mov rax, rcx
#>      cdq
#>      idiv r11d
#>      mov r10, rax
#> L2:  mov rdx, rcx
#>      and edx, r11d
#>      and edx, r10d
#>      jl L15
#>      test r11, r11
#>      jz L16
#>      lea rax, [r11+0x01]
#>      cmp rax, 0x01
#>      jz L8
#>      mov rax, rcx
#>      xor edx, edx
#>      div r11
#>      mov rbx, rax
#> L3:  mov rdx, rbx
#>      imul rdx, r11
#>      mov rdi, rcx
#>      sub rdi, rdx
#>      lea r8d, [r8-0x02]
#>      test r8d, r8d
#>      jnz L0
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov rsi, r8
#>      mov r12, [rbp-0x48]
#>      mov r10, [rbp-0x40]
#>      mov [rbp+0x18], rsi
#>      mov rsi, [rbp-0x50]
#>      jmp exit to guest +0x12
#> L4:  lea rax, [r11+0x01]
#>      cmp rax, 0x01
#>      jz L9
#>      mov rax, r8
#>      xor edx, edx
#>      div r11
#>      mov r10, rax
#> L5:  mov rdx, r10
#>      imul rdx, r11
#>      mov r12, r8
#>      sub r12, rdx
#>      mov rbx, r10
#>      mov rdi, r12
#>      mov r8, rcx
#>      mov rsi, [rbp-0x50]
#>      mov r12, [rbp-0x48]
#>      mov r10, [rbp-0x40]
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0x12
#> L6:  mov qword ptr [rbp-0xF0], 0x10F
#>      mov qword ptr [rbp-0xD8], 0x00
#>      mov [rbp-0x130], r8
#>      mov [rbp-0x120], r11
#>      mov rax, helper
#>      call runtime
#>      mov rcx, [rbp-0x130]
#>      jmp L1
#> L7:  mov qword ptr [rbp-0xF0], 0x10F
#>      mov qword ptr [rbp-0xD8], 0x00
#>      mov [rbp-0x130], rcx
#>      mov [rbp-0x120], r11
#>      mov rax, helper
#>      call runtime
#>      mov r10, [rbp-0x130]
#>      jmp L2
#> L8:  mov qword ptr [rbp-0xF0], 0x10
#>      mov qword ptr [rbp-0xD8], 0x00
#>      mov [rbp-0x130], rcx
#>      mov [rbp-0x120], r11
#>      mov rax, helper
#>      call runtime
#>      mov rbx, [rbp-0x130]
#>      jmp L3
#> L9:  mov qword ptr [rbp-0xF0], 0x10
#>      mov qword ptr [rbp-0xD8], 0x00
#>      mov [rbp-0x130], r8
#>      mov [rbp-0x120], r11
#>      mov rax, helper
#>      call runtime
#>      mov r10, [rbp-0x130]
#>      jmp L5
#> L10: call runtime
#> L11: call runtime
#> L12: call runtime
#> L13: call runtime
#> L14: call runtime
#> L15: call runtime
#> L16: call runtime

#= a call of a leaf
snippet:
1:  call 2f
    again 1b
    ret
2:  lea esi, [rsi + 7]
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x70], rbx
#>      mov [rbp-0x68], r11
#>      mov r11, [rbp+0x10]
#>      mov rbx, [rbp+0x18]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L4
#>      lea rcx, [guest]
#>      mov [rsi-0x08], rcx
#>      mov rcx, [rsi-0x08]
#>      lea rax, [guest]
#>      cmp rax, rcx
#>      jnz L1
#>      lea ecx, [r8-0x01]
#>      mov r11d, 0x1A400
#>      test ecx, ecx
#>      jz L2
#>      lea rdx, [guest]
#>      mov [rsi-0x08], rdx
#>      lea r10d, [r10+0x0E]
#>      mov rdx, [rsi-0x08]
#>      lea rax, [guest]
#>      cmp rax, rdx
#>      jnz L3
#>      lea r8d, [r8-0x02]
#>      mov rbx, r8
#>      test ebx, ebx
#>      jnz L0
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rbx
#>      mov rbx, [rbp-0x70]
#>      jmp exit to guest +0xa
#> L1:  lea edx, [r10+0x07]
#>      mov r10, rdx
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rbx
#>      mov rbx, [rbp-0x70]
#>      mov rdx, rcx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L2:  lea edx, [r10+0x07]
#>      mov rbx, [rbp-0x70]
#>      mov r8, rcx
#>      mov r10, rdx
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0xa
#> L3:  mov rbx, [rbp-0x70]
#>      mov r8, rcx
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rcx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L4:  call runtime

#= a call through the PLT
snippet:
    lea rax, [rip + 3f]
    mov [rip + memory], rax
1:  call 2f
    again 1b
    ret
2:  jmp [rip + memory]
3:  lea esi, [rsi + 7]
    ret
#> hot region at snippet + 0x19
#>      mov rcx, [guest]
#>      lea rax, [guest]
#>      cmp rax, rcx
#>      jnz L0
#>      add r10d, 0x07
#>      mov rdx, [rsi]
#>      add rsi, 0x08
#>      cmp [rsp+0x08], rdx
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
#> L1:  mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> hot region at snippet + 0xe
#>      mov [rbp-0x70], rbx
#>      mov [rbp-0x68], r11
#>      mov r11, [rbp+0x10]
#>      mov rbx, [rbp+0x18]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L6
#>      lea rcx, [guest]
#>      mov [rsi-0x08], rcx
#>      mov rcx, [guest]
#>      lea rax, [guest]
#>      cmp rax, rcx
#>      jnz L1
#>      mov rcx, [rsi-0x08]
#>      lea rax, [guest]
#>      cmp rax, rcx
#>      jnz L2
#>      lea ecx, [r8-0x01]
#>      mov r11d, 0x1A400
#>      test ecx, ecx
#>      jz L3
#>      lea rdx, [guest]
#>      mov [rsi-0x08], rdx
#>      mov rdx, [guest]
#>      lea rax, [guest]
#>      cmp rax, rdx
#>      jnz L4
#>      lea r10d, [r10+0x0E]
#>      mov rdx, [rsi-0x08]
#>      lea rax, [guest]
#>      cmp rax, rdx
#>      jnz L5
#>      lea r8d, [r8-0x02]
#>      mov rbx, r8
#>      test ebx, ebx
#>      jnz L0
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rbx
#>      mov rbx, [rbp-0x70]
#>      jmp exit to guest +0xa
#> L1:  lea rdx, [rsi-0x08]
#>      mov rsi, rdx
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rbx
#>      mov rbx, [rbp-0x70]
#>      mov rdx, rcx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L2:  lea edx, [r10+0x07]
#>      mov r10, rdx
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rbx
#>      mov rbx, [rbp-0x70]
#>      mov rdx, rcx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L3:  lea edx, [r10+0x07]
#>      mov rbx, [rbp-0x70]
#>      mov r8, rcx
#>      mov r10, rdx
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0xa
#> L4:  lea rbx, [rsi-0x08]
#>      mov [rbp-0x50], rbx
#>      lea ebx, [r10+0x07]
#>      mov r8, rcx
#>      mov rsi, [rbp-0x50]
#>      mov r10, rbx
#>      mov rbx, [rbp-0x70]
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rcx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L5:  mov rbx, [rbp-0x70]
#>      mov r8, rcx
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rcx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L6:  call runtime

#= recursion
snippet:
    mov esi, 17
1:  push rbx
    mov ebx, esi
    cmp esi, 2
    jle 2f
    lea esi, [rbx - 1]
    call 1b
    lea esi, [rbx - 2]
    call 1b
2:  pop rbx
    ret
#> hot region at snippet + 0x5
#>      cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      mov [rsi-0x08], r8
#>      mov rcx, rsi
#>      add rsi, 0xFFFFFFFFFFFFFFF8
#>      mov r8d, r10d
#>      mov [rbp+0x18], r10
#>      mov qword ptr [rbp+0x10], 0x29C00
#>      cmp r10d, 0x02
#>      jle L0
#>      lea r10d, [r8-0x01]
#>      lea rdx, [guest]
#>      mov [rcx-0x10], rdx
#>      lea rsi, [rcx-0x10]
#>      push rdx
#>      call exit to guest +0x0
#>      pop rax
#>      lea r10d, [r8-0x02]
#>      lea rcx, [guest]
#>      mov [rsi-0x08], rcx
#>      add rsi, 0xFFFFFFFFFFFFFFF8
#>      push rcx
#>      call exit to guest +0x0
#>      pop rax
#> L0:  mov r8, [rsi]
#>      mov rdx, [rsi+0x08]
#>      add rsi, 0x10
#>      cmp [rsp+0x08], rdx
#>      jnz L1
#>      ret
#> L1:  mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L2:  call runtime

#= an interpreter's dispatch
snippet:
    lea rdx, [rip + 4f]
1:  mov eax, ebx
    and eax, 1
    movsxd rax, dword ptr [rdx + rax * 4]
    add rax, rdx
    jmp rax
2:  add esi, 1
    again 1b
    ret
3:  add esi, esi
    again 1b
    ret
4:  .long 2b - 4b, 3b - 4b
#> hot region at snippet + 0x7
#>      mov rbx, r8
#>      and ebx, 0x01
#>      movsxd rbx, dword ptr [rdi+rbx*4]
#>      add rbx, rdi
#>      mov [rbp+0x18], rbx
#>      mov [rbp+0x20], rdi
#>      mov qword ptr [rbp+0x10], 0x2E00
#>      mov rdx, rbx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> hot region at snippet + 0x15
#>      add r10d, 0x01
#>      add r8d, 0xFFFFFFFF
#>      jz L0
#>      mov rbx, r8
#>      and ebx, 0x01
#>      movsxd rbx, dword ptr [rdi+rbx*4]
#>      add rbx, rdi
#>      mov [rbp+0x18], rbx
#>      mov [rbp+0x20], rdi
#>      mov qword ptr [rbp+0x10], 0x2E00
#>      mov rdx, rbx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L0:  mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], r8
#>      jmp exit to guest +0x8
#> hot region at snippet + 0x1e
#>      add r10d, r10d
#>      add r8d, 0xFFFFFFFF
#>      jz L0
#>      mov rbx, r8
#>      and ebx, 0x01
#>      movsxd rbx, dword ptr [rdi+rbx*4]
#>      add rbx, rdi
#>      mov [rbp+0x18], rbx
#>      mov [rbp+0x20], rdi
#>      mov qword ptr [rbp+0x10], 0x2E00
#>      mov rdx, rbx
#>      mov ecx, edx
#>      shr ecx, 0x10
#>      xor cx, dx
#>      mov rax, [rbp-0x80]
#>      movsxd rcx, dword ptr [rax+rcx*4+0x1000]
#>      add rax, rcx
#>      jmp rax
#> L0:  mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], r8
#>      jmp exit to guest +0x7

#= double-precision arithmetic and a comparison
snippet:
1:  movsd xmm1, [rdi + rbx * 8]
    mulsd xmm1, xmm0
    addsd xmm2, xmm1
    comisd xmm1, xmm0
    ja 2f
    again 1b
2:  ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x70], rbx
#>      mov [rbp-0x68], r11
#>      mov [rbp-0x60], rdi
#>      mov rbx, [rbp+0x18]
#>      vmovups [rbp+0xB0], xmm3
#>      vmovups [rbp+0xD0], xmm4
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L4
#>      vmovsd xmm1, qword ptr [r9+r8*8]
#>      vmulsd xmm1, xmm1, xmm0
#>      vaddsd xmm2, xmm2, xmm1
#>      vcomisd xmm1, xmm0
#>      jnbe L1
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L2
#>      vmovsd xmm1, qword ptr [r9+rcx*8]
#>      vmulsd xmm1, xmm1, xmm0
#>      vaddsd xmm2, xmm2, xmm1
#>      vcomisd xmm1, xmm0
#>      jnbe L3
#>      lea r8d, [r8-0x02]
#>      test r8d, r8d
#>      jnz L0
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov rbx, r8
#>      mov r11, [rbp-0x68]
#>      mov rdi, [rbp-0x60]
#>      mov [rbp+0x18], rbx
#>      mov rbx, [rbp-0x70]
#>      vmovups xmm3, [rbp+0xB0]
#>      vmovups xmm4, [rbp+0xD0]
#>      jmp exit to guest +0x18
#> L1:  vucomisd xmm1, xmm0
#>      lahf
#>      movzx eax, ah
#>      lea ecx, [rax-0x02]
#>      mov [rbp+0x18], rcx
#>      mov rbx, [rbp-0x70]
#>      mov r11, [rbp-0x68]
#>      mov rdi, [rbp-0x60]
#>      mov qword ptr [rbp+0x10], 0x00
#>      vmovups xmm3, [rbp+0xB0]
#>      vmovups xmm4, [rbp+0xD0]
#>      jmp exit to guest +0x18
#> L2:  mov rbx, [rbp-0x70]
#>      mov r11, [rbp-0x68]
#>      mov rdi, [rbp-0x60]
#>      mov r8, rcx
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      vmovups xmm3, [rbp+0xB0]
#>      vmovups xmm4, [rbp+0xD0]
#>      jmp exit to guest +0x18
#> L3:  vucomisd xmm1, xmm0
#>      lahf
#>      movzx eax, ah
#>      lea edx, [rax-0x02]
#>      mov [rbp+0x18], rdx
#>      mov rbx, [rbp-0x70]
#>      mov r11, [rbp-0x68]
#>      mov rdi, [rbp-0x60]
#>      mov r8, rcx
#>      mov qword ptr [rbp+0x10], 0x00
#>      vmovups xmm3, [rbp+0xB0]
#>      vmovups xmm4, [rbp+0xD0]
#>      jmp exit to guest +0x18
#> L4:  call runtime

#= searching with SSE2
snippet:
1:  movdqa xmm1, [rdi]
    pcmpeqb xmm1, xmm0
    pmovmskb eax, xmm1
    add rdi, 16
    again 1b
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x68], r11
#>      mov r11, [rbp+0x18]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      vmovaps xmm1, [r9]
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L1
#>      vmovaps xmm1, [r9+0x10]
#>      vpcmpeqb xmm1, xmm1, xmm0
#>      vpmovmskb ebx, xmm1
#>      lea r9, [r9+0x20]
#>      lea r8d, [r8-0x02]
#>      test r8d, r8d
#>      jnz L0
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov r11, r8
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], r8
#>      jmp exit to guest +0x15
#> L1:  vpcmpeqb xmm12, xmm1, xmm0
#>      vpmovmskb edx, xmm12
#>      lea rbx, [r9+0x10]
#>      mov r11, [rbp-0x68]
#>      mov r8, rcx
#>      mov r9, rbx
#>      mov rbx, rdx
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      vmovaps xmm1, xmm12
#>      jmp exit to guest +0x15
#> L2:  call runtime

#= AVX2 and fused multiplication
snippet:
1:  vmovups ymm1, [rdi]
    vfmadd231ps ymm2, ymm1, ymm3
    vpaddd ymm4, ymm4, ymm1
    add rdi, 32
    again 1b
    vzeroupper
    ret
#> hot region at snippet + 0x0
#>      vinsertf128 ymm1, ymm1, xmmword ptr [rbp+0x260], 0x01
#>      vinsertf128 ymm2, ymm2, xmmword ptr [rbp+0x270], 0x01
#>      vinsertf128 ymm3, ymm3, xmmword ptr [rbp+0x280], 0x01
#>      vinsertf128 ymm4, ymm4, xmmword ptr [rbp+0x290], 0x01
#>      mov [rbp-0x70], rbx
#>      mov rbx, [rbp+0x18]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      vmovups ymm1, [r9]
#>      vfmadd231ps ymm2, ymm1, ymm3
#>      vpaddd ymm4, ymm4, ymm1
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L1
#>      vmovups ymm1, [r9+0x20]
#>      vfmadd231ps ymm2, ymm1, ymm3
#>      vpaddd ymm4, ymm4, ymm1
#>      lea r9, [r9+0x40]
#>      lea r8d, [r8-0x02]
#>      test r8d, r8d
#>      jnz L0
#>      vextractf128 xmm12, ymm1, 0x01
#>      vmovups [rbp+0x260], xmm12
#>      vextractf128 xmm12, ymm2, 0x01
#>      vmovups [rbp+0x270], xmm12
#>      vextractf128 xmm12, ymm3, 0x01
#>      vmovups [rbp+0x280], xmm12
#>      vextractf128 xmm12, ymm4, 0x01
#>      vmovups [rbp+0x290], xmm12
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov rbx, r8
#>      mov [rbp+0x18], rbx
#>      mov rbx, [rbp-0x70]
#>      jmp exit to guest +0x16
#> L1:  lea rdx, [r9+0x20]
#>      vextractf128 xmm12, ymm1, 0x01
#>      vmovups [rbp+0x260], xmm12
#>      vextractf128 xmm12, ymm2, 0x01
#>      vmovups [rbp+0x270], xmm12
#>      vextractf128 xmm12, ymm3, 0x01
#>      vmovups [rbp+0x280], xmm12
#>      vextractf128 xmm12, ymm4, 0x01
#>      vmovups [rbp+0x290], xmm12
#>      mov rbx, [rbp-0x70]
#>      mov r8, rcx
#>      mov r9, rdx
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0x16
#> L2:  call runtime

#= locked instructions
snippet:
1:  lock xadd [rdi], esi
    lock cmpxchg [rdi + 8], rcx
    again 1b
    ret
#> hot region at snippet + 0x0
#>      mov [rbp-0x60], rdi
#>      mov rdi, [rbp+0x18]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      mov rax, r10
#>      lock xadd [r9], eax
#>      mov r10d, eax
#>      mov r10d, r10d
#>      lea rcx, [r9+0x08]
#>      mov rax, rbx
#>      lock cmpxchg [rcx], r11
#>      mov rbx, rax
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L1
#>      mov rax, r10
#>      lock xadd [r9], eax
#>      mov r10d, eax
#>      mov r10d, r10d
#>      lea rdx, [r9+0x08]
#>      mov rax, rbx
#>      lock cmpxchg [rdx], r11
#>      mov rbx, rax
#>      lea r8d, [r8-0x02]
#>      test r8d, r8d
#>      jnz L0
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov rdi, r8
#>      mov [rbp+0x18], rdi
#>      mov rdi, [rbp-0x60]
#>      jmp exit to guest +0xf
#> L1:  mov rdi, [rbp-0x60]
#>      mov r8, rcx
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      jmp exit to guest +0xf
#> L2:  call runtime

#= the x87, lent to the host's
snippet:
    fldz
1:  fild dword ptr [rdi + rbx * 4]
    fmul st, st(0)
    faddp
    again 1b
    fstp qword ptr [rdi]
    ret
#> hot region at snippet + 0x2
#>      mov [rbp-0x70], rbx
#>      mov [rbp-0x68], r11
#>      mov [rbp-0x60], rdi
#>      mov [rbp-0x50], rsi
#>      mov [rbp-0x48], r12
#>      mov r11, [rbp+0x10]
#>      mov rbx, [rbp+0x18]
#>      mov rdi, [rbp+0x3D8]
#>      mov rsi, [rbp+0x3E0]
#>      mov r12, [rbp+0x3E8]
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L4
#>      movzx ecx, byte ptr [rbp+0x3D6]
#>      cmp rcx, 0x01
#>      jnz L1
#>      fild [r9+r8*4]
#>      fmul st0, st0
#>      faddp st1, st0
#>      lea ecx, [r8-0x01]
#>      test ecx, ecx
#>      jz L2
#>      movzx edx, byte ptr [rbp+0x3D6]
#>      cmp rdx, 0x01
#>      jnz L3
#>      fild [r9+rcx*4]
#>      lea r12, [r9+rcx*4]
#>      fmul st0, st0
#>      faddp st1, st0
#>      mov edi, 0x6C1
#>      lea rsi, [guest]
#>      lea r8d, [r8-0x02]
#>      mov rbx, r8
#>      mov r11d, 0x1A400
#>      test ebx, ebx
#>      jnz L0
#>      mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rbx
#>      mov rbx, [rbp-0x70]
#>      mov [rbp+0x3D8], rdi
#>      mov rdi, [rbp-0x60]
#>      mov [rbp+0x3E0], rsi
#>      mov rsi, [rbp-0x50]
#>      mov [rbp+0x3E8], r12
#>      mov r12, [rbp-0x48]
#>      jmp exit to guest +0xc
#> L1:  mov [rbp+0x10], r11
#>      mov r11, [rbp-0x68]
#>      mov [rbp+0x18], rbx
#>      mov rbx, [rbp-0x70]
#>      mov [rbp+0x3D8], rdi
#>      mov rdi, [rbp-0x60]
#>      mov [rbp+0x3E0], rsi
#>      mov rsi, [rbp-0x50]
#>      mov [rbp+0x3E8], r12
#>      mov r12, [rbp-0x48]
#>      jmp exit to guest +0x0
#> L2:  lea rdx, [r9+r8*4]
#>      mov [rbp+0x3E8], rdx
#>      mov rbx, [rbp-0x70]
#>      mov r11, [rbp-0x68]
#>      mov rdi, [rbp-0x60]
#>      mov r8, rcx
#>      mov rsi, [rbp-0x50]
#>      mov r12, [rbp-0x48]
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      mov qword ptr [rbp+0x3D8], 0x6C1
#>      lea rax, [guest]
#>      mov [rbp+0x3E0], rax
#>      jmp exit to guest +0xc
#> L3:  lea rbx, [r9+r8*4]
#>      mov [rbp+0x3E8], rbx
#>      mov rbx, [rbp-0x70]
#>      mov r11, [rbp-0x68]
#>      mov rdi, [rbp-0x60]
#>      mov r8, rcx
#>      mov rsi, [rbp-0x50]
#>      mov r12, [rbp-0x48]
#>      mov qword ptr [rbp+0x10], 0x1A400
#>      mov [rbp+0x18], rcx
#>      mov qword ptr [rbp+0x3D8], 0x6C1
#>      lea rax, [guest]
#>      mov [rbp+0x3E0], rax
#>      jmp exit to guest +0x0
#> L4:  call runtime

#= a backward string instruction
snippet:
    lea rdi, [rdi + 8192]
    lea rsi, [rdi - 8]
    mov ecx, ebx
    std
    rep movsb
    cld
    ret
#> hot region at snippet + 0xe
#> L0:  cmp byte ptr [rbp-0x86], 0x00
#>      jnz L2
#>      movzx ecx, byte ptr [r10]
#>      mov [r9], cl
#>      lea rcx, [r11-0x01]
#>      test rcx, rcx
#>      jz L1
#>      movzx edx, byte ptr [r10-0x01]
#>      mov [r9-0x01], dl
#>      lea r10, [r10-0x02]
#>      lea r9, [r9-0x02]
#>      lea r11, [r11-0x02]
#>      test r11, r11
#>      jnz L0
#>      jmp exit to guest +0x2
#> L1:  lea rdx, [r10-0x01]
#>      mov [rbp-0x40], rdx
#>      lea rdx, [r9-0x01]
#>      mov r11, rcx
#>      mov r10, [rbp-0x40]
#>      mov r9, rdx
#>      jmp exit to guest +0x2
#> L2:  call runtime

// The x86-64 routines behind guarded_access.cpp. Each keeps its caller's rbx in r11, where recovery finds it.
#if defined(__x86_64__)
    .intel_syntax noprefix
    .text
    .globl transom_guarded_begin, transom_guarded_end, transom_guarded_recovery
    .globl transom_guarded_copy, transom_guarded_fill, transom_guarded_compare_exchange

// Up to here, a loop is done before a repeated string instruction has started.
.set short_size, 256

.macro copy_if size, move, register
    cmp rdx, \size
    jne 1f
    \move \register, [rsi]
    \move [rdi], \register
    jmp .Lsucceed
1:
.endm

.macro exchange_if size, accumulator, desired
    cmp rsi, \size
    jne 1f
    lock cmpxchg [rdi], \desired
    mov [r8], \accumulator
    jmp .Lsucceed
1:
.endm

transom_guarded_begin:

// rdi: to, rsi: from, rdx: size
transom_guarded_copy:
    mov r11, rbx
    copy_if 8, mov, rax
    copy_if 4, mov, eax
    copy_if 2, mov, ax
    copy_if 1, mov, al
    lea rcx, [rdx - 16]
    cmp rcx, short_size - 16
    ja 2f
    xor eax, eax
    jrcxz 3f
1:  movups xmm0, [rsi + rax]
    movups [rdi + rax], xmm0
    add rax, 16
    cmp rax, rcx
    jb 1b
3:  movups xmm0, [rsi + rcx]
    movups [rdi + rcx], xmm0
    jmp .Lsucceed
2:  mov rcx, rdx
    rep movsb
    jmp .Lsucceed

// rdi: to, rsi: pattern, rdx: size
transom_guarded_fill:
    mov r11, rbx
    mov rax, rsi
    mov rcx, rdx
    shr rcx, 3
    jz 1f
    cmp rdx, short_size
    ja 3f
2:  mov [rdi], rax
    add rdi, 8
    dec ecx
    jnz 2b
    jmp 1f
3:  rep stosq
1:  test dl, 7
    jz .Lsucceed
    stosb
    shr rax, 8
    dec edx
    jmp 1b

// rdi: address, rsi: size, rdx: &expected, rcx: &desired
transom_guarded_compare_exchange:
    mov r11, rbx
    mov r8, rdx
    mov rax, [r8]
    mov rbx, [rcx]
    exchange_if 8, rax, rbx
    exchange_if 4, eax, ebx
    exchange_if 2, ax, bx
    exchange_if 1, al, bl
    mov rdx, [r8 + 8]
    mov rcx, [rcx + 8]
    lock cmpxchg16b [rdi]
    mov [r8], rax
    mov [r8 + 8], rdx

transom_guarded_end:

.Lsucceed:
    mov rbx, r11
    mov eax, 1
    ret

transom_guarded_recovery:
    mov rbx, r11
    xor eax, eax
    ret
#endif

    .section .note.GNU-stack, "", %progbits

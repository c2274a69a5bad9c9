// Assembler macros for each host's entries.S.

.macro label name
    .globl \name
    .hidden \name
\name:
.endm

.macro function name
    .type \name, %function
    .p2align 4
    label \name
.endm

; Exceptions reach the program's handlers, with the address of the instruction that raised them.
%include "check.inc"

        HOOK 00h, skip, unused
        HOOK 06h, skip, unused
        HOOK 0Dh, skip, unused
        HOOK 01h, step, unused
        xor cx, cx
divide: div cx
        EXPECT word [where], divide
invalid:
        ud2
        EXPECT word [where], invalid
        mov bx, 0FFFFh
overrun:
        mov ax, [bx]
        EXPECT word [where], overrun

        push 300h                       ; the trap flag, and interrupts
        popf
        nop
        nop
        push 200h
        popf
        EXPECT word [steps], 3
        PASS

; Notes where the fault was and goes on after its two bytes.
skip:   pop word [where]
        push word [where]
        mov bp, sp
        add word [bp], 2
        iret

step:   inc word [steps]
        iret

unused: dd 0
where:  dw 0
steps:  dw 0

; INT 9 offers each key to INT 15h. The test types 1 and then Enter.
%include "check.inc"

        HOOK 15h, system, old_system
        mov ah, 0
        int 16h
        EXPECT ax, 3920h
        PASS

; Drops 1, and makes Enter a space.
system: cmp ax, 4F02h
        jne .keep
        retf 2                          ; with the carry clear
.keep:  cmp ax, 4F1Ch
        jne .chain
        mov al, 39h
.chain: jmp far [cs:old_system]

old_system:     dd 0

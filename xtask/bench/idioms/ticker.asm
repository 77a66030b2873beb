; ticker: paced by the timer at 70 Hz. It spins on a variable that its handler sets, asking the
; BIOS for a key each time round, and draws 300 pixels a picture through the BIOS.
%include "../common.inc"

main:   mov al, 13h
        call set_mode
        mov byte [due], 0
        push 0
        pop fs
        mov eax, [fs:4 * 1Ch]
        mov [old], eax
        cli
        mov word [fs:4 * 1Ch], tick
        mov [fs:4 * 1Ch + 2], cs
        mov bx, 17045
        call set_rate
.frame: mov ah, 1
        int 16h
        cmp byte [due], 0
        je .frame
        mov byte [due], 0
        mov cx, 300
.pixel: mov bx, [picture]
        add bx, cx
        xor bh, bh
        movzx dx, byte [sine + bx]
        shr dx, 1
        mov al, [picture]
        mov ah, 0Ch
        int 10h
        loop .pixel
        NEXT_PICTURE .frame
        cli
        mov eax, [old]
        mov [fs:4 * 1Ch], eax
        xor bx, bx
        call set_rate
        jmp finish_chained

; Give the timer the period in BX, and allow interrupts.
set_rate:
        mov al, 36h
        out 43h, al
        mov al, bl
        out 40h, al
        mov al, bh
        out 40h, al
        sti
        ret

tick:   mov byte [cs:due], 1
        iret

absolute VARS
old:    resd 1
due:    resb 1

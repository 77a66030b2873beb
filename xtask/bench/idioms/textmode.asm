; textmode: a plasma of characters and attributes, stored a word at a time in mode 3.
%include "../common.inc"

main:   mov al, 3
        call set_mode
        push 0B800h
        pop es
.frame: call wait_retrace
        xor di, di
        xor bx, bx
        mov dh, 25
.row:   mov cx, 80
        mov bl, dh
        shl bl, 2
        add bl, [picture]
        mov dl, [sine + bx]
.cell:  mov bl, cl
        add bl, dl
        mov al, [sine + bx]
        mov ah, al
        shr ah, 1
        stosw
        loop .cell
        dec dh
        jnz .row
        NEXT_PICTURE .frame
        mov ebx, 811C9DC5h
        mov bp, 4000
        call sum_window
        jmp finish

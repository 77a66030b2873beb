; teletype: prints through the BIOS in mode 3, scrolling.
%define PICTURES 2000
%include "../common.inc"

main:   mov al, 3
        call set_mode
.frame: mov cx, 70
.char:  mov ax, [picture]
        add al, cl
        and al, 63
        add al, 32
        mov ah, 0Eh
        mov bx, 7
        int 10h
        loop .char
        mov ax, 0E0Dh
        int 10h
        mov ax, 0E0Ah
        int 10h
        NEXT_PICTURE .frame
        push 0B800h
        pop es
        mov ebx, 811C9DC5h
        mov bp, 4000
        call sum_window
        jmp finish

; scroll: moves the mode 13h screen down a line each picture, by a descending REP MOVSW in video memory.
%define PICTURES 100
%include "../common.inc"

main:   mov al, 13h
        call set_mode
.frame: call wait_retrace
        push ds
        push es
        pop ds
        std
        mov si, 64000 - 320 - 2
        mov di, 64000 - 2
        mov cx, (64000 - 320) / 2
        rep movsw
        cld
        pop ds
        xor di, di
        mov bx, [picture]
        mov cx, 320
.top:   xor bh, bh
        mov al, [sine + bx]
        stosb
        inc bx
        loop .top
        NEXT_PICTURE .frame
        jmp finish_chained

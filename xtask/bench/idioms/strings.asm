; strings: a C library's strlen, memcmp and overlapping memmove, by REP in RAM.
%include "../common.inc"

SIZE    equ 6000
one     equ 5000h
other   equ 8000h

main:   mov al, 13h
        call set_mode
        push ds
        pop es
        xor bx, bx
        mov di, one
        mov cx, SIZE
.fill:  mov al, [sine + bx]
        stosb
        inc bl
        loop .fill
        mov byte [di], 0
.frame: call wait_retrace
        mov di, one
        xor al, al
        or cx, -1
        repne scasb
        mov bp, cx
        mov si, one
        mov di, other
        mov cx, SIZE / 2
        rep movsw
        mov bx, [picture]
        inc byte [other + SIZE - 400 + bx]
        mov si, one
        mov di, other
        mov cx, SIZE
        repe cmpsb
        add bp, cx
        std
        mov si, one + SIZE - 2
        mov di, one + SIZE - 1
        mov cx, SIZE - 1
        rep movsb
        cld
        push 0A000h
        pop fs
        add bx, bx
        mov [fs:bx], bp
        NEXT_PICTURE .frame
        push fs
        pop es
        jmp finish_chained

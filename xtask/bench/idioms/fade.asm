; fade: computes a palette and loads it by REP OUTSB.
%include "../common.inc"

main:   mov al, 13h
        call set_mode
        xor di, di
.fill:  mov ax, di
        add al, ah
        stosb
        cmp di, 64000
        jb .fill
.frame: xor bx, bx
        mov si, VARS
.level: mov al, [picture]
        add al, bl
        movzx di, al
        mov al, [sine + di]
        shr al, 2
        mov [si + bx], al
        inc bx
        cmp bx, 768
        jb .level
        call wait_retrace
        mov dx, DAC_W
        xor al, al
        out dx, al
        inc dx
        mov cx, 768
        rep outsb
        NEXT_PICTURE .frame
        jmp finish_chained

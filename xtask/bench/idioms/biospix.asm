; biospix: a beginner's program, which plots every pixel through the BIOS.
%define PICTURES 20
%include "../common.inc"

main:   mov al, 13h
        call set_mode
.frame: mov dx, 199
.row:   mov cx, 319
.pixel: mov ax, cx
        xor ax, dx
        add ax, [picture]
        mov ah, 0Ch
        xor bx, bx
        int 10h
        dec cx
        jns .pixel
        dec dx
        jns .row
        NEXT_PICTURE .frame
        jmp finish_chained

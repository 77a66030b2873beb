; putpixel: Mode X by a subroutine that sets the Map Mask for every pixel.
%define PICTURES 200
%include "../common.inc"

main:   call set_unchained
.frame: call wait_retrace
        mov si, 4000
.point: mov bx, si
        add bx, [picture]
        xor bh, bh
        movzx ax, byte [sine + bx]
        mov dx, si
        shr dx, 5
        push si
        push dx
        push ax
        call plot
        dec si
        jnz .point
        NEXT_PICTURE .frame
        mov bp, 16000
        jmp finish_planar

plot:   push bp
        mov bp, sp
        mov cx, [bp + 4]
        imul di, [bp + 6], 80
        mov ax, cx
        shr ax, 2
        add di, ax
        and cl, 3
        mov ax, 0102h
        shl ah, cl
        mov dx, SEQ
        out dx, ax
        mov al, [bp + 8]
        mov [es:di], al
        pop bp
        ret 6

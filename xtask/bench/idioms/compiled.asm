; compiled: what a 16-bit compiler makes. Far calls with stack frames plot 2400 pixels a picture,
; and the retrace wait calls a library function for each read of the port.
%include "../common.inc"

main:   mov al, 13h
        call set_mode
        sub sp, 4
        mov bp, sp
.frame: mov word [bp], 0
.row:   mov word [bp + 2], 0
.pixel: mov ax, [bp]
        xor ax, [bp + 2]
        add ax, [picture]
        push ax
        push word [bp]
        mov ax, [picture]
        and ax, 127
        add ax, [bp + 2]
        push ax
        push cs
        call put_pixel
        add sp, 6
        inc word [bp + 2]
        cmp word [bp + 2], 60
        jl .pixel
        inc word [bp]
        cmp word [bp], 40
        jl .row
.leave: call status
        test al, 8
        jnz .leave
.enter: call status
        test al, 8
        jz .enter
        NEXT_PICTURE .frame
        jmp finish_chained

status: push STATUS
        push cs
        call inp
        pop cx
        ret

inp:    push bp
        mov bp, sp
        mov dx, [bp + 6]
        in al, dx
        xor ah, ah
        pop bp
        retf

put_pixel:
        push bp
        mov bp, sp
        push si
        mov ax, [bp + 8]
        mov dx, 320
        imul dx
        add ax, [bp + 6]
        mov si, ax
        les bx, [screen]
        mov al, [bp + 10]
        mov [es:bx + si], al
        pop si
        pop bp
        retf

screen: dw 0, 0A000h

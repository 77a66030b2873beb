; spin: waits for the retrace with a time-out, so that every status read is counted.
%include "../common.inc"

main:   mov al, 13h
        call set_mode
.frame: mov dx, STATUS
        xor cx, cx
.leave: in al, dx
        test al, 8
        loopnz .leave
        xor bx, bx
.enter: inc bx
        in al, dx
        test al, 8
        jz .enter
        mov di, [picture]
        mov ax, di
        stosb
        NEXT_PICTURE .frame
        jmp finish_chained

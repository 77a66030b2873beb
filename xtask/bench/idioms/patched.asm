; patched: self-modifying code. Each row of a 128x100 window patches its steps into the span loop's
; immediates, and one of two opcodes into its blend.
%include "../common.inc"

main:   mov al, 13h
        call set_mode
.frame: call wait_retrace
        mov di, 50 * 320 + 96
        xor bx, bx
        mov bp, 100
.row:   mov ax, [picture]
        add ax, bp
        mov [.step + 2], ax
        mov [.shade + 1], al
        and al, 1
        imul ax, 30h                    ; ADD or XOR
        or al, 04h
        mov [.shade], al
        jmp short .span                 ; empties the prefetch queue
.span:  xor dx, dx
        mov cx, 128
.pixel: mov bl, dh
        mov al, [sine + bx]
.shade: add al, 0
        stosb
.step:  add dx, strict word 0
        loop .pixel
        add di, 320 - 128
        dec bp
        jnz .row
        NEXT_PICTURE .frame
        jmp finish_chained

; A ramp of 256 greys, from black at the left to white at the right.
;
; Faulty: it sends levels of 0 to 255, as a paint program has them. The DAC keeps six bits, so the
; ramp starts again every 64 steps.
; FIXED:  it sends a quarter of each.
%include "common.inc"

main:   call wait_retrace
        call load_greys
        call draw_ramp
.frame: hlt
        call exit_on_key
        jmp .frame

load_greys:
        mov dx, DAC_INDEX
        xor ax, ax
        out dx, al
        mov dx, DAC_DATA
.entry: mov al, ah
%ifdef FIXED
        shr al, 2
%endif
        mov cx, 3
.level: out dx, al
        loop .level
        inc ah
        jnz .entry
        ret

draw_ramp:
        mov di, 32
        mov bx, 200
        xor al, al
.pixel: stosb
        inc al
        jnz .pixel
        add di, 320 - 256
        dec bx
        jnz .pixel
        ret

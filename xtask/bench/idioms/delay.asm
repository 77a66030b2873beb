; delay: paced by empty loops instead of the retrace.
%include "../common.inc"

main:   mov al, 13h
        call set_mode
.frame: mov cx, 60000
        loop $
        mov ax, 50000
.wait:  dec ax
        jnz .wait
        mov di, [picture]
        mov ax, di
        stosb
        NEXT_PICTURE .frame
        jmp finish_chained

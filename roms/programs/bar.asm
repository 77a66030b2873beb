; A bar slides across mode 13h. Moving it takes a fifth of a frame, and the game's logic a third.
;
; Faulty: the logic runs between the retrace and the drawing. By then the beam is well down the
; screen, the drawing overtakes it, and the bar tears.
; FIXED:  the logic runs first, so the drawing starts ahead of the beam and stays there.
%include "common.inc"

WIDTH   equ 32
STEP    equ 4

main:   xor bp, bp                      ; the bar's left edge
.frame:
%ifdef FIXED
        call think
        call wait_retrace
%else
        call wait_retrace
        call think
%endif
        call move_bar
        call exit_on_key
        jmp .frame

; Stands for a game's logic.
think:  mov cx, 12000
.busy:  loop .busy
        ret

; On each row, uncovers the bar's left end and paints it a step further on.
move_bar:
        mov di, bp
        mov bx, 200
.row:   xor ax, ax
        mov cx, STEP / 2
        rep stosw
        mov ax, 2C2Ch
        mov cx, WIDTH / 2
        rep stosw
        add di, 320 - STEP - WIDTH
        dec bx
        jnz .row
        add bp, STEP
        cmp bp, 320
        jb .done
        xor bp, bp
.done:  ret

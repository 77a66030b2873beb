; Included first by each program: the ports, the retrace wait and the way out.

cpu 286
org 100h

SEQUENCER       equ 3C4h
DAC_INDEX       equ 3C8h
DAC_DATA        equ 3C9h
CRTC            equ 3D4h
STATUS          equ 3DAh
RETRACE         equ 8

        mov ax, 13h
        int 10h
        push 0A000h
        pop es
        cld
        jmp main

; Waits for the next vertical retrace to begin.
wait_retrace:
        mov dx, STATUS
.leave: in al, dx
        test al, RETRACE
        jnz .leave
.enter: in al, dx
        test al, RETRACE
        jz .enter
        ret

; Returns unless a key has been pressed.
exit_on_key:
        mov ah, 1
        int 16h
        jnz .exit
        ret
.exit:  mov ah, 0
        int 16h
        mov ax, 3
        int 10h
        mov ax, 4C00h
        int 21h

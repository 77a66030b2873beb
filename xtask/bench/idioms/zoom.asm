; zoom: 386 texture mapping. 32-bit fixed point and 32-bit addresses fill a 160x100 back buffer,
; whose rows are then copied to the screen.
%include "../common.inc"

BUFFER  equ 8000h

main:   mov al, 13h
        call set_mode
.frame: movzx ebp, word [picture]
        shl ebp, 8
        mov edi, BUFFER
        xor ebx, ebx
        xor esi, esi
.row:   mov edx, esi
        mov cx, 160
.pixel: add edx, ebp
        mov ebx, edx
        shr ebx, 16
        and ebx, 127
        mov al, [sine + ebx * 2]
        mov [edi], al
        inc edi
        dec cx
        jnz .pixel
        lea esi, [esi + ebp * 2 + 12345]
        cmp di, BUFFER + 16000
        jb .row
        call wait_retrace
        mov si, BUFFER
        mov di, 50 * 320 + 80
.copy:  mov cx, 40
        rep movsd
        add di, 160
        cmp si, BUFFER + 16000
        jb .copy
        NEXT_PICTURE .frame
        jmp finish_chained

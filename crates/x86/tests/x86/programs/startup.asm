; The registers and the PSP that DOS starts a .COM program with.
%include "check.inc"

        EXPECT ax, 0
        EXPECT bx, 0
        EXPECT cx, 0FFh
        EXPECT si, 100h
        EXPECT di, 0FFFEh
        EXPECT sp, di
        EXPECT bp, 091Ch
        mov ax, cs
        EXPECT dx, ax
        EXPECT word [0], 20CDh
        EXPECT word [2], 0A000h
        mov ah, 40h                     ; print the command line
        mov bx, 1
        movzx cx, byte [80h]
        mov dx, 81h
        int 21h
        ret

; Calls the resident program, then runs STARTUP.COM with an argument.
%include "check.inc"

        int 60h
        EXPECT ax, 42
        call execute
        EXPECT ax, 8                    ; this program still has all the memory
        mov ah, 4Ah
        mov bx, 1000h
        int 21h
        call execute
        setc al
        EXPECT al, 0
        mov ah, 4Dh
        int 21h
        EXPECT ax, 0
        PASS

execute:
        mov [block + 4], cs
        mov ax, 4B00h
        mov bx, block
        mov dx, name
        int 21h
        ret

name:   db "startup.com", 0
tail:   db 6, " child", 13
block:  dw 0, tail, 0, 0, 0, 0, 0

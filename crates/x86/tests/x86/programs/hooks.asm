; Handlers for the timer, the keyboard and the mouse, which chain to the BIOS. The test holds down
; Enter and then clicks.
%include "check.inc"

        HOOK 08h, timer, old_timer
        HOOK 1Ch, user_tick, unused
        HOOK 09h, keyboard, old_keyboard
        xor ax, ax
        int 33h
        EXPECT ax, 0FFFFh
        push cs
        pop es
        mov ax, 0Ch
        mov cx, 2                       ; presses of the left button
        mov dx, mouse
        int 33h
        mov ah, 0
        int 1Ah
        mov bp, dx

        mov ah, 0
        int 16h
        EXPECT ax, 1C0Dh
        EXPECT byte [scan_code], 1Ch
.wait:  cmp word [mouse_events], 0
        je .wait
        EXPECT word [mouse_events], 2
.tick:  cmp word [ticks], 10
        jb .tick
        EXPECT word [user_ticks], 10
        mov ah, 0
        int 1Ah
        sub dx, bp
        EXPECT dx, 10
        PASS

timer:  inc word [cs:ticks]
        jmp far [cs:old_timer]

user_tick:
        inc word [cs:user_ticks]
        iret

keyboard:
        push ax
        in al, 60h
        mov [cs:scan_code], al
        pop ax
        jmp far [cs:old_keyboard]

mouse:  mov [cs:mouse_events], ax
        retf

old_timer:      dd 0
old_keyboard:   dd 0
unused:         dd 0
ticks:          dw 0
user_ticks:     dw 0
mouse_events:   dw 0
scan_code:      db 0

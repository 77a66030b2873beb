; A box slides across two pages of unchained mode 13h.
;
; Faulty: it waits for the retrace and then flips. The card took its start address as the retrace
; began, so the flip comes a frame late, and the page that is being redrawn is the one on show.
; FIXED:  it flips and then waits.
%include "common.inc"

PAGE    equ 4000h
ROW     equ 80

main:   mov dx, SEQUENCER
        mov ax, 0604h                   ; chain-4 off
        out dx, ax
        mov ax, 0F02h                   ; write to all four planes
        out dx, ax
        mov dx, CRTC
        mov ax, 0014h                   ; doubleword addressing off
        out dx, ax
        mov ax, 0E317h                  ; byte addressing on
        out dx, ax
        xor di, di
        xor ax, ax
        mov cx, 8000h
        rep stosw

        mov si, PAGE                    ; the hidden page
        xor bp, bp                      ; the box's left edge, in fours of pixels
.frame: call clear_page
        call draw_box
%ifdef FIXED
        call show_page
        call wait_retrace
%else
        call wait_retrace
        call show_page
%endif
        xor si, PAGE
        inc bp
        and bp, 63
        call exit_on_key
        jmp .frame

clear_page:
        mov di, si
        xor ax, ax
        mov cx, 200 * ROW / 2
        rep stosw
        ret

draw_box:
        lea di, [bp + si + 10 * ROW]
        mov ax, 2828h
        mov bx, 60
.row:   mov cx, 8
        rep stosw
        add di, ROW - 16
        dec bx
        jnz .row
        ret

; The pages begin on multiples of 256, so only the start address's high byte changes.
show_page:
        mov dx, CRTC
        mov ax, si
        mov al, 0Ch
        out dx, ax
        ret

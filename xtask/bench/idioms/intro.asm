; intro: a small intro's unpaced loop. Twelve screens of rings, with a square root and a sine a pixel.
%include "../common.inc"

absolute VARS
x:      resw 1
y:      resw 1
colour: resw 1

section .text
main:   mov al, 13h
        call set_mode
        fninit
.frame: xor di, di
.pixel: mov ax, 0CCCDh
        mul di
        movsx ax, dl
        mov [x], ax
        movzx ax, dh
        sub ax, 100
        mov [y], ax
        fild word [x]
        fmul st0
        fild word [y]
        fmul st0
        faddp st1
        fsqrt
        fiadd word [picture]
        fidiv word [nine]
        fsin
        fimul word [height]
        fistp word [colour]
        mov al, [colour]
        stosb
        cmp di, 64000
        jb .pixel
        inc word [picture]
        cmp word [picture], 12
        jb .frame
        jmp finish_chained

nine:   dw 9
height: dw 61

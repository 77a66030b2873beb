; fire: the classic blur, which reads its neighbours straight from video memory.
%define PICTURES 100
%include "../common.inc"

main:   mov al, 13h
        call set_mode
        mov bp, 1
.frame: call wait_retrace
        mov di, 199 * 320
        mov cx, 320
.seed:  imul bp, 25173
        add bp, 13849
        mov ax, bp
        mov al, ah
        stosb
        loop .seed
        mov di, 130 * 320
.pixel: movzx ax, byte [es:di + 319]
        add al, [es:di + 320]
        adc ah, 0
        add al, [es:di + 321]
        adc ah, 0
        add al, [es:di + 640]
        adc ah, 0
        shr ax, 2
        stosb
        cmp di, 198 * 320
        jb .pixel
        NEXT_PICTURE .frame
        jmp finish_chained

; rare: instructions that few inner loops use: bit tests and scans, SETcc, flag saves, ENTER, long addresses.
%define PICTURES 100
%include "../common.inc"

main:   mov al, 13h
        call set_mode
        mov ebx, 12345
        mov di, VARS
        mov cx, 256
.clear: mov [di], cl
        inc di
        loop .clear
.frame: mov cx, 20000
.step:  call mix
        loop .step
        mov di, [picture]
        shl di, 2
        mov [es:di], ebx
        NEXT_PICTURE .frame
        jmp finish_chained

mix:    enter 4, 0
        imul ebx, ebx, 69069
        inc ebx
        mov eax, ebx
        shr eax, 24
        bt ebx, eax
        setc dl
        btc [VARS], ax
        pushf
        or al, 1
        bsr si, ax
        shld ebx, eax, cl
        popf
        lahf
        adc bl, dl
        sahf
        adc bx, si
        movzx eax, al
        xor bl, [VARS + eax]
        cmp bl, [VARS + eax]
        setb dl
        sub bl, dl
        leave
        ret

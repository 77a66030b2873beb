; Code that changes its own immediates, displacements, jumps and opcodes, often enough that each is
; cached in every way that the CPU has.
%include "check.inc"

        xor ax, ax                      ; 1 + 2 + ... + 100, by the very next instruction
        mov cx, 100
sum:    mov [.add + 1], cx
.add:   add ax, strict word 0
        loop sum
        EXPECT ax, 5050

        mov cx, 8                       ; a displacement and an immediate of one instruction
fill:   dec byte [.store + 3]
        dec byte [.store + 2]
        mov bx, table
.store: mov byte [bx + 8], 18
        loop fill
        EXPECT dword [table], 0D0C0B0Ah
        EXPECT dword [table + 4], 11100F0Eh

        xor ax, ax                      ; a jump into a run of INCs
        mov cx, 6
land:   mov [.jump + 1], cl
.jump:  jmp short .run
.run:   times 6 inc ax
        loop land
        EXPECT ax, 0 + 1 + 2 + 3 + 4 + 5

        xor ax, ax                      ; one instruction that takes four forms
        xor dx, dx
        mov cx, 1000
swap:   mov bl, cl
        and bl, 0Ah                     ; INC AX, INC DX, DEC AX or DEC DX
        or bl, 40h
        test cl, 20h
        jz .patch
        and bl, ~8
.patch: mov [.op], bl
.op:    nop
        loop swap
        EXPECT ax, 244
        EXPECT dx, 244

        mov bp, 5                       ; a routine that REP MOVS replaces after it has been called
again:  mov [new + 1], bp
        mov si, new
        mov di, routine
        mov cx, 4
        rep movsb
        call routine
        EXPECT ax, bp
        dec bp
        jnz again
        PASS

new:    mov ax, 0
        ret
routine:
        times 4 nop
table:  times 8 db 0

; Included first by each test program, which exits with 0 or with the line of the check that failed.
; `cargo xtask programs` assembles them.

org 100h

; EXPECT a, b
%macro EXPECT 2
        cmp %1, %2
        je %%good
        mov ax, 4C00h + __?LINE?__
        int 21h
%%good:
%endmacro

%macro PASS 0
        mov ax, 4C00h
        int 21h
%endmacro

; HOOK vector, handler, where to keep the old handler
%macro HOOK 3
        mov ax, 3500h + %1
        int 21h
        mov [%3], bx
        mov [%3 + 2], es
        mov dx, %2
        mov ax, 2500h + %1
        int 21h
%endmacro

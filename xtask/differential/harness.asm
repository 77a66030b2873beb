; Runs every case on every input and writes out the results: as a DOS program to RESULTS, or with
; -DNATIVE as a 32-bit Linux program to standard output. `cargo xtask differential` supplies
; cases.inc and inputs.bin, and knows the layout of a record.

RECORD  equ 64
FLAGS   equ record + 16
CONTROL equ record + 18                 ; the x87's control word, with any rounding
STATUS  equ record + 20
x       equ record + 24                 ; a double: ST(0)
y       equ record + 32                 ; a double: ST(1)
m       equ record + 40                 ; 16 random bytes
f       equ record + 56                 ; a single

%macro X87_BEGIN 0
        fninit
        fldcw [double_precision]
        fldz
        fld qword [y]
        fld qword [x]
%endmacro

%macro X87_END 0
        fnstsw [STATUS]
        fldcw [double_precision]
        fstp qword [x]
        fstp qword [y]
%endmacro

%ifdef NATIVE
        bits 32
        global _start
        %define POINTER dd
%else
        org 100h
        %define POINTER dw
%endif

section .text
_start:
%ifndef NATIVE
        mov ah, 3Ch
        xor cx, cx
        mov dx, name
        int 21h
        mov [handle], ax
%endif
.case:  mov dword [done], 0
.input: mov esi, [done]
        add esi, inputs
        mov edi, record
        mov ecx, RECORD
        a32 rep movsb
        mov eax, [record]
        mov ecx, [record + 4]
        mov edx, [record + 8]
        mov ebx, [record + 12]
        mov esi, [case]
        push word [FLAGS]
        popfw
        call [esi]
        pushfw
        pop word [FLAGS]
        cld
        mov [record], eax
        mov [record + 4], ecx
        mov [record + 8], edx
        mov [record + 12], ebx
%ifdef NATIVE
        mov eax, 4
        mov ebx, 1
        mov ecx, record
        mov edx, RECORD
        int 80h
%else
        mov ah, 40h
        mov bx, [handle]
        mov cx, RECORD
        mov dx, record
        int 21h
%endif
        add dword [done], RECORD
        cmp dword [done], inputs.end - inputs
        jb .input
        add dword [case], __?BITS?__ / 8
        cmp dword [case], cases.end
        jb .case
%ifdef NATIVE
        mov eax, 1
        xor ebx, ebx
        int 80h
%else
        mov ax, 4C00h
        int 21h
%endif

%include "cases.inc"

section .data
name:   db "RESULTS", 0
handle: dw 0
case:   dd cases
done:   dd 0
double_precision: dw 027Fh
record: times RECORD db 0
inputs: incbin "inputs.bin"
.end:

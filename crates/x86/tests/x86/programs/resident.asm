; Stays resident, with a service on INT 60h that returns 42.
%include "check.inc"

        HOOK 60h, service, old
        EXPECT dword [old], 0
        mov ax, 3100h
        mov dx, 20h
        int 21h

service:
        mov ax, 42
        iret

old:    dd 0

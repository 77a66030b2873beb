//! Real-mode DOS programs as Retrace guests: CPU, loader and DOS services.

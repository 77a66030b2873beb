//! Tests of DOS programs as guests.

mod blocks;
mod control_blocks;
mod files;
mod loading;
mod mouse;
mod repeats;
mod running;
mod services;
mod strings;
mod support;
mod symbols;
mod waiting;
mod workloads;

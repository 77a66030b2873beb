//! Tests of DOS programs as guests.

mod blocks;
mod files;
mod loading;
mod running;
mod services;
mod strings;
mod support;
mod symbols;
mod waiting;
mod workloads;

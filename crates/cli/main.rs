//! The `retrace` command.

fn main() -> std::process::ExitCode {
    retrace::main()
}

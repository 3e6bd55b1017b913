//! The `ralphloop` program.

fn main() -> std::process::ExitCode {
    ralphloop::main()
}

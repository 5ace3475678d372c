//! The `trainer` program.

fn main() -> std::process::ExitCode {
    sprig_trainer::cli::main()
}

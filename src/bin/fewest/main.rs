//! The `fewest` command. The Python package runs the same `cli`.

mod cli;

fn main() -> std::process::ExitCode {
    let itself = || std::env::current_exe().map(|path| vec![path.into()]);
    cli::main(std::env::args_os(), itself).into()
}

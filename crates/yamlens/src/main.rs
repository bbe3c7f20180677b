//! The `yamlens` program: a language server and a command-line checker over the same analysis.

mod cli;
mod config;
mod server;
mod text_file;
mod walk;
mod workspace;

fn main() -> std::process::ExitCode {
    cli::run()
}

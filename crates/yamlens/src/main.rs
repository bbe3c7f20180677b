//! The `yamlens` program: a language server and a command-line checker over the same analysis.

mod bounded_disk;
mod cli;
mod config;
mod copies;
mod definitions;
mod disk;
mod fetch;
mod locks;
mod server;
mod walk;

/// It makes `check` faster than the system's allocator does; see docs/measurements.md.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}

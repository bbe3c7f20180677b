//! The language server.
//!
//! tower-lsp interleaves handlers at every `.await`, so each handler does all its work on the [`Session`] at once,
//! and leaves whatever must be sent or waited for to the tasks in [`background`].

mod actions;
mod background;
mod capabilities;
mod diagnostics;
mod handlers;
mod positions;
mod session;
mod transport;

use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use tower_lsp::{LspService, Server};

use handlers::Backend;
use session::Session;
use transport::{Ending, Guarded, Input};

pub(crate) fn run() -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let ending = Arc::new(Ending::default());
    let service = LspService::build(|client| Backend { client, session: Arc::new(Mutex::new(Session::new())) })
        .custom_method("yamlens/status", Backend::status)
        .custom_method("yamlens/rule", Backend::rule);
    #[cfg(debug_assertions)]
    let service = service.custom_method("yamlens/panic", Backend::panic);
    let (service, socket) = service.finish();
    let input = Input { stdin: tokio::io::stdin(), ending: ending.clone() };
    let server = Server::new(input, tokio::io::stdout(), socket);
    runtime.block_on(server.serve(Guarded { inner: service, ending: ending.clone() }));
    // A thread may still be waiting for standard input, or indexing.
    runtime.shutdown_background();
    ending.status()
}

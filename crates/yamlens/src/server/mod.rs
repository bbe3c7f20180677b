//! The language server.
//!
//! The main thread keeps the [`session`]: each document's text and version. A message changes it at once, in the
//! order of arrival, and leaves all parsing and analysis to the document's [`queue`], which worker threads run on
//! snapshots. The files that are not open are left to [`workspace`].

mod actions;
mod capabilities;
mod completion;
mod copies;
mod diagnostics;
mod edits;
mod fetch_offer;
mod files;
mod folders;
mod formatting;
mod handlers;
mod indexer;
mod inspection;
mod logging;
mod markup;
mod navigation;
mod parent;
mod pool;
mod positions;
mod preferences;
mod previews;
mod progress;
mod publisher;
mod queue;
mod ranges;
mod rename;
mod session;
mod status;
mod stdio;
mod symbols;
mod transport;
mod view;
mod watcher;
mod workspace;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use tower_lsp::{LspService, Server};

use handlers::Backend;
use transport::{Ending, Guarded};

/// As much as a main thread has. Only what is used takes memory.
const WORKER_STACK_SIZE: usize = 8 << 20;

pub(crate) fn run() -> Result<ExitCode> {
    logging::start();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_name("worker")
        .thread_stack_size(WORKER_STACK_SIZE)
        .build()?;
    let ending = Arc::new(Ending::default());
    let input = stdio::Input::start(ending.clone())?;
    let (output, writer) = stdio::Output::start()?;
    runtime.block_on(async {
        let service = LspService::build(|client| Backend::start(client, ending.clone()))
            .custom_method("yamlens/status", Backend::status)
            .custom_method("yamlens/missingCharts", Backend::missing_charts)
            .custom_method("yamlens/deployments", Backend::deployments)
            .custom_method("yamlens/rule", Backend::rule);
        #[cfg(debug_assertions)]
        let service =
            service.custom_method("yamlens/panic", Backend::panic).custom_method("yamlens/hold", Backend::hold);
        let (service, socket) = service.finish();
        // A request that waits for its document must not keep others waiting for a place. The pool limits the work.
        let server = Server::new(input, output, socket).concurrency_level(usize::MAX);
        server.serve(Guarded { inner: service, ending: ending.clone() }).await;
    });
    // A thread may still be parsing or indexing.
    runtime.shutdown_background();
    _ = writer.join();
    ending.status()
}

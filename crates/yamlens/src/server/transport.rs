//! Mends what tower-lsp does at the edges: exiting, malformed frames, the order of messages, and panics in handlers.

use std::io::Write;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};

use anyhow::{Result, ensure};
use futures::FutureExt;
use futures::future::{self, BoxFuture, Either};
use tokio::sync::watch;
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_service::Service;

/// How the conversation ended.
#[derive(Default)]
pub(super) struct Ending {
    shut_down: AtomicBool,
    /// `exit` came, or the input ended.
    closed: watch::Sender<bool>,
}

impl Ending {
    pub(super) fn close(&self) {
        self.closed.send_replace(true);
    }

    pub(super) fn is_closed(&self) -> bool {
        *self.closed.borrow()
    }

    /// Gives up a wait when the conversation ends, since the server stays until all requests are answered.
    pub(super) async fn unless_closed<T>(&self, work: impl Future<Output = T>) -> Result<T, Error> {
        let mut closed = self.closed.subscribe();
        match future::select(pin!(work), pin!(closed.wait_for(|closed| *closed))).await {
            Either::Left((result, _)) => Ok(result),
            Either::Right(_) => Err(Error::request_cancelled()),
        }
    }

    pub(super) fn status(&self) -> Result<ExitCode> {
        ensure!(self.is_closed(), "the editor sent a malformed message, so the language server has stopped");
        if self.shut_down.load(Relaxed) {
            return Ok(ExitCode::SUCCESS);
        }
        _ = writeln!(std::io::stderr(), "yamlens: the conversation with the editor ended before `shutdown`");
        Ok(ExitCode::FAILURE)
    }
}

pub(super) struct Guarded<S> {
    pub inner: S,
    pub ending: Arc<Ending>,
}

impl<S> Service<Request> for Guarded<S>
where
    S: Service<Request, Response = Option<Response>, Error: Send + 'static, Future: Send + 'static>,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<S::Response, S::Error>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let (method, id, mut params) = request.into_parts();
        tracing::debug!(%method, "a message has come");
        match &*method {
            // What was sent behind `exit` counts for nothing, even if it has been read already.
            _ if self.ending.is_closed() => return future::ok(None).boxed(),
            // tower-lsp would hang if any message came after this one, so it only sees the input end.
            "exit" => {
                self.ending.close();
                return future::ok(None).boxed();
            }
            "shutdown" => {
                self.ending.shut_down.store(true, Relaxed);
                // tower-lsp rejects the `params: null` that some clients send.
                params = None;
            }
            "initialize" => {
                // lsp-types 0.94 looks for this capability under the wrong name.
                let workspace =
                    params.as_mut().and_then(|params| params.pointer_mut("/capabilities/workspace")?.as_object_mut());
                if let Some(workspace) = workspace
                    && let Some(diagnostics) = workspace.remove("diagnostics")
                {
                    workspace.insert("diagnostic".into(), diagnostics);
                }
            }
            _ => {}
        }
        let mut request = Request::build(method);
        if let Some(id) = id.clone() {
            request = request.id(id);
        }
        if let Some(params) = params {
            request = request.params(params);
        }
        let failed = |_| Ok(id.map(|id| Response::from_error(id, Error::internal_error())));
        let handler = AssertUnwindSafe(self.inner.call(request.finish()));
        let mut handler = handler.catch_unwind().map(|result| result.unwrap_or_else(failed)).boxed();
        // Run now, each message has changed the session, or joined its document's queue, before the next is looked at.
        (&mut handler).now_or_never().map_or(handler, |done| future::ready(done).boxed())
    }
}

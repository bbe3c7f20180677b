//! Standard input and output, each on a thread of its own.
//!
//! Tokio's own would hand every read, write and flush to the pool and back, which a keystroke has no time for.

use std::io::{self, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::thread::{self, JoinHandle};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc;

use super::transport::Ending;

/// As much as a pipe holds.
const CHUNK_SIZE: usize = 64 << 10;
const CHUNKS_AHEAD: usize = 16;

/// Standard input, which ends after `exit` even if the client keeps it open. Pending responses are still written.
pub(super) struct Input {
    chunks: mpsc::Receiver<Vec<u8>>,
    current: io::Cursor<Vec<u8>>,
    ending: Arc<Ending>,
}

impl Input {
    pub(super) fn start(ending: Arc<Ending>) -> io::Result<Self> {
        let (sender, chunks) = mpsc::channel(CHUNKS_AHEAD);
        thread::Builder::new().name("input".into()).spawn(move || {
            let mut buffer = vec![0; CHUNK_SIZE];
            loop {
                match io::stdin().read(&mut buffer) {
                    Ok(length @ 1..) if sender.blocking_send(buffer[..length].into()).is_ok() => {}
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => break,
                }
            }
        })?;
        Ok(Self { chunks, current: io::Cursor::default(), ending })
    }
}

impl AsyncRead for Input {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        if self.ending.is_closed() {
            return Poll::Ready(Ok(()));
        }
        if self.current.position() == self.current.get_ref().len() as u64 {
            match ready!(self.chunks.poll_recv(cx)) {
                Some(chunk) => self.current = io::Cursor::new(chunk),
                None => self.ending.close(),
            }
        }
        Pin::new(&mut self.current).poll_read(cx, buffer)
    }
}

/// Standard output, which never makes the main thread wait for a client that is slow to read.
pub(super) struct Output(std::sync::mpsc::Sender<Vec<u8>>);

impl Output {
    /// The thread ends when the output has been dropped and all is written.
    pub(super) fn start() -> io::Result<(Self, JoinHandle<io::Result<()>>)> {
        let (sender, chunks) = std::sync::mpsc::channel::<Vec<u8>>();
        let writer = thread::Builder::new().name("output".into()).spawn(move || {
            let mut stdout = io::stdout().lock();
            chunks.iter().try_for_each(|chunk| stdout.write_all(&chunk).and_then(|()| stdout.flush()))
        })?;
        Ok((Self(sender), writer))
    }
}

impl AsyncWrite for Output {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        // If the client has gone, the input ends too, and with it the server.
        _ = self.0.send(bytes.into());
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

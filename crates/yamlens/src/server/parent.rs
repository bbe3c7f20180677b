//! Ends the server along with the editor.
//!
//! The end of the input usually tells that the editor has gone, but another process may have inherited the pipe.

use waitpid_any::WaitHandle;

/// A process that cannot be found is not waited for: a server in a container cannot see the editor.
pub(super) fn exit_with(process_id: u32) {
    let opened = i32::try_from(process_id).map_err(std::io::Error::other).and_then(WaitHandle::open);
    let waiting = opened.and_then(|mut editor| {
        std::thread::Builder::new().name("parent".into()).spawn(move || {
            if editor.wait().is_ok() {
                tracing::warn!("the editor's process has ended");
                std::process::exit(1);
            }
        })
    });
    if let Err(error) = waiting {
        tracing::info!(%error, process_id, "the editor's process cannot be watched");
    }
}

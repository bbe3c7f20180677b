//! "Show Rendered": the code lens, the deployments to pick from, and the previews that are open.
//!
//! A preview is a document with a `yamlens-rendered:` URI. The client opens it like any other, and is sent its text then
//! and whenever that changes. None of this runs on a document's worker, so no keystroke waits for it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use ropey::Rope;
use serde_json::{Value as Json, json};
use tokio::task::{JoinHandle, spawn_blocking};
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::*;
use yamlens_analysis::preview::{self, Choice, Preview};
use yamlens_workspace::{Cancellation, FileId, Lookup};

use super::session::{CancelOnDrop, Shared};
use crate::locks::lock;

/// The client's own command, which it lists under `experimental.commands`. Its argument is the document's URI.
pub(super) const COMMAND: &str = "yamlens.showRendered";

const SCHEME: &str = "yamlens-rendered";

/// How long after a change a preview is made again. The keystrokes in that time share one build.
const DELAY: Duration = Duration::from_millis(150);

/// Some editors show the URI, so the signs that most ids have are left readable.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b':').remove(b',');

enum RenderedText {}

impl Notification for RenderedText {
    type Params = Json;
    const METHOD: &'static str = "yamlens/rendered";
}

/// The previews that the client has open.
#[derive(Default)]
pub(super) struct Previews(HashMap<Url, OpenPreview>);

struct OpenPreview {
    follower: JoinHandle<()>,
    /// The one whose text the client has.
    latest: Arc<Mutex<Arc<Preview>>>,
}

impl Drop for OpenPreview {
    fn drop(&mut self) {
        self.follower.abort();
    }
}

pub(super) fn is_preview(uri: &Url) -> bool {
    uri.scheme() == SCHEME
}

impl Previews {
    pub(super) fn open(&mut self, uri: Url, client: Client, shared: Shared) {
        let latest = Arc::<Mutex<_>>::default();
        let follower = tokio::spawn(follow(uri.clone(), client, shared, latest.clone()));
        self.0.insert(uri, OpenPreview { follower, latest });
    }

    pub(super) fn close(&mut self, uri: &Url) {
        self.0.remove(uri);
    }

    pub(super) fn latest(&self, uri: &Url) -> Option<Arc<Preview>> {
        self.0.get(uri).map(|open| lock(&open.latest).clone())
    }
}

/// Sends a preview's text, and again after each change to the project that makes a difference to it.
async fn follow(uri: Url, client: Client, shared: Shared, latest: Arc<Mutex<Arc<Preview>>>) {
    let mut changes = lock(&shared).changes.subscribe();
    loop {
        changes.mark_unchanged();
        let preview = match subject_of(&uri) {
            Some((path, id)) => with_lookup(&shared, move |lookup| Preview::of(FileId::new(&path), &id, lookup))
                .await
                .unwrap_or_else(|| Preview::of_note("Rendering has failed, which is a bug in yamlens.")),
            None => Preview::of_note("This address names no file and deployment."),
        };
        let preview = Arc::new(preview);
        let earlier = std::mem::replace(&mut *lock(&latest), preview.clone());
        if earlier.text != preview.text {
            client.send_notification::<RenderedText>(json!({ "uri": uri, "text": preview.text })).await;
        }
        if changes.changed().await.is_err() {
            return;
        }
        tokio::time::sleep(DELAY).await;
    }
}

/// Does work on another thread, with the project as it is now. `None` if the work panics.
async fn with_lookup<T: Send + 'static>(
    shared: &Shared,
    work: impl FnOnce(&Lookup<'_>) -> T + Send + 'static,
) -> Option<T> {
    let project = lock(shared).project.clone();
    let cancellation = CancelOnDrop(Cancellation::default());
    let snapshot = project.snapshot().in_background().cancelled_by(cancellation.0.clone());
    spawn_blocking(move || work(&Lookup::new(&project, &snapshot))).await.ok()
}

/// A preview's URI is that of its file with another scheme, and with the deployment as its query.
fn uri_of(document: &Url, choice: &Choice) -> String {
    let (host, id) = (document.host_str().unwrap_or_default(), utf8_percent_encode(&choice.id, ESCAPED));
    format!("{SCHEME}://{host}{}?{id}", document.path())
}

fn subject_of(uri: &Url) -> Option<(PathBuf, String)> {
    let file = Url::parse(&format!("file://{}{}", uri.host_str().unwrap_or_default(), uri.path())).ok()?;
    Some((file.to_file_path().ok()?, percent_decode_str(uri.query()?).decode_utf8().ok()?.into_owned()))
}

/// `yamlens/deployments`: the previews that a file has.
pub(super) async fn choices(shared: &Shared, uri: &Url) -> Option<Vec<Json>> {
    let Some(file) = file_of(shared, uri) else { return Some(Vec::new()) };
    let choices = with_lookup(shared, move |lookup| preview::choices(file, lookup)).await?;
    let converted = |it: &Choice| json!({ "label": it.label, "detail": it.detail, "uri": uri_of(uri, it) });
    Some(choices.iter().map(converted).collect())
}

pub(super) async fn lens(shared: &Shared, uri: &Url) -> Option<CodeLens> {
    let file = file_of(shared, uri)?;
    if !with_lookup(shared, move |lookup| preview::has_choices(file, lookup)).await? {
        return None;
    }
    let command = Command::new("Show Rendered".into(), COMMAND.into(), Some(vec![json!(uri)]));
    Some(CodeLens { range: Range::default(), command: Some(command), data: None })
}

fn file_of(shared: &Shared, uri: &Url) -> Option<FileId> {
    lock(shared).documents.get(uri)?.path.as_deref().map(FileId::new)
}

/// Where a place in a preview comes from.
pub(super) async fn definition(shared: &Shared, preview: Arc<Preview>, position: Position) -> Option<Location> {
    let encoding = lock(shared).abilities.encoding;
    let find = move |lookup: &Lookup<'_>| {
        let source = preview.source_at(encoding.offset(position, &Rope::from(preview.text.as_str())), lookup)?;
        let text = Rope::from(lookup.read(&source.file).ok()?);
        Some(Location::new(Url::from_file_path(source.file.path()).ok()?, encoding.range(&source.span, &text)))
    };
    with_lookup(shared, find).await?
}

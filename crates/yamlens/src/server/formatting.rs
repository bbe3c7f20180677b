//! `textDocument/formatting`, and the message that says why a document was left as it is.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};

use tower_lsp::lsp_types::{TextEdit, Url};
use yamlens_analysis::NotFormatted;

use super::markup::without_links;
use super::view::View;

pub(super) fn edits(View { document, context }: &mut View<'_>, indent: u32) -> Result<Vec<TextEdit>, NotFormatted> {
    if context.excluded {
        return Ok(Vec::new());
    }
    Ok(context.encoding.edits(&document.format(indent as usize)?, &context.text))
}

/// The reasons that the user has been shown. An editor may format at every save, so each is shown once for a document.
#[derive(Default)]
pub(super) struct ShownReasons(HashSet<(Url, Discriminant<NotFormatted>)>);

impl ShownReasons {
    /// Whether to show a reason now. For the others, the log is enough.
    pub(super) fn is_news(&mut self, uri: &Url, reason: &NotFormatted) -> bool {
        let is_expected = matches!(reason, NotFormatted::NotYaml | NotFormatted::Template);
        !is_expected && self.0.insert((uri.clone(), discriminant(reason)))
    }
}

pub(super) fn message(reason: &NotFormatted) -> String {
    let reason = without_links(&reason.to_string().replace('`', "\""));
    format!("yamlens has not formatted this file, because {reason}.")
}

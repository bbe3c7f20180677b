//! What is offered right under the dash of a list's item, where an editor leaves the cursor after Enter.
//!
//! A key there may continue that item or begin the next. If the list is not indented, it may also follow the list.

use yamlens_model::file::File;
use yamlens_syntax::Source;

use super::layout::Layout;
use super::line::{Role, Word, indent_of, is_item, key_column, lines_above};
use super::probe::Probe;
use super::{Completion, CompletionKind, Site};

pub(super) struct ItemAbove {
    key_column: usize,
    /// Its dash is on the line above. Otherwise the user has gone back to this column, and has likely finished it.
    is_just_begun: bool,
}

impl ItemAbove {
    pub(super) fn of(word: &Word, source: &Source) -> Option<Self> {
        if word.role != Role::Start || !word.begins_line || word.in_flow() {
            return None;
        }
        let mut line_below = None;
        for line in lines_above(source, word.span.start) {
            if indent_of(line) > word.column {
                line_below = Some(line);
                continue;
            }
            if indent_of(line) < word.column || !is_item(line) {
                return None;
            }
            let key_column = if line.trim() == "-" { indent_of(line_below?) } else { key_column(line) };
            return Some(Self { key_column, is_just_begun: line_below.is_none() });
        }
        None
    }

    /// `usual` is what the word's own column gives: new items if it `has_new_dash`, and else the keys beside the list.
    pub(super) fn add_to(
        &self,
        usual: Option<Vec<Completion>>,
        word: &Word,
        layout: &Layout,
        has_new_dash: bool,
        file: File<'_>,
    ) -> Option<Vec<Completion>> {
        let offered = |word: &Word, with_dash: bool| {
            Site { word, layout, probe: &Probe::insert_as(word, with_dash, file.source)? }.offered(file)
        };
        let indent = " ".repeat(self.key_column - word.column);
        // This fails below an item that is no mapping.
        let Some(mut continuing) = offered(&Word { space_before: indent.clone(), ..word.clone() }, false) else {
            return usual;
        };
        continuing.retain(|item| item.kind == CompletionKind::Key);
        for item in &mut continuing {
            item.text.insert_str(0, &indent);
            item.detail = with_note("in the item above", &item.detail);
        }
        let (beside, new_items) = if has_new_dash { (None, usual) } else { (usual, offered(word, true)) };
        let (beside, mut new_items) = (beside.unwrap_or_default(), new_items.unwrap_or_default());
        for item in new_items.iter_mut().filter(|item| item.kind == CompletionKind::Key) {
            item.label.insert_str(0, "- ");
            item.detail = with_note("new item", &item.detail);
        }
        let groups = if self.is_just_begun { [continuing, beside, new_items] } else { [beside, new_items, continuing] };
        Some(groups.concat())
    }
}

fn with_note(note: &str, detail: &str) -> String {
    if detail.is_empty() { note.into() } else { format!("{note}: {detail}") }
}

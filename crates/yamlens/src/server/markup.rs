//! Hovers, documentation and notifications in the form that the client can show.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use tower_lsp::lsp_types::{MarkupContent, MarkupKind};

pub(super) fn content(markdown: String, shows_markdown: bool) -> MarkupContent {
    match shows_markdown {
        true => MarkupContent { kind: MarkupKind::Markdown, value: markdown },
        false => MarkupContent { kind: MarkupKind::PlainText, value: plain_text(&markdown) },
    }
}

/// The same words without any marks. A table's row becomes a line, and a link its label.
pub(super) fn plain_text(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(words) | Event::Code(words) => text += &words.replace('\u{a0}', " ").replace('\u{2003}', ""),
            Event::SoftBreak => text.push(' '),
            Event::Start(Tag::Item) => text += "- ",
            Event::Start(Tag::TableCell) if !text.is_empty() && !text.ends_with('\n') => text += ": ",
            Event::End(TagEnd::Paragraph) => text += "\n\n",
            Event::HardBreak
            | Event::End(TagEnd::Item | TagEnd::List(_) | TagEnd::CodeBlock)
            | Event::End(TagEnd::Table | TagEnd::TableHead | TagEnd::TableRow) => text.push('\n'),
            _ => {}
        }
    }
    text.truncate(text.trim_end().len());
    text
}

/// The user's text as a part of a notification, in which editors make a link of `[a](b)`.
pub(super) fn without_links(text: &str) -> String {
    text.replace("](", "] (")
}

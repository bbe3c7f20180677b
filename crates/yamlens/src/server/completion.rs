//! Completions as the protocol's items.

use tower_lsp::lsp_types::*;
use yamlens_analysis::{Completion, CompletionKind, Span};

use super::markup;
use super::view::{Context, View};

/// A space brings up a field's values, a dot a template's fields, a quote its named templates, a star the anchors, a
/// slash the files of a folder, and the brace of `${` Flux's variables.
const TRIGGERS: [&str; 7] = [" ", ".", "\"", "$", "*", "/", "{"];

/// Opens the list of completions. It is VS Code's own, and a client that has it lists it in `experimental.commands`.
const SUGGEST: &str = "editor.action.triggerSuggest";

/// What the client can do with an item.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Support {
    snippets: bool,
    markdown: bool,
    /// It can be told to insert the lines as they are, or to indent them like the first.
    as_is: bool,
    adjusted: bool,
    /// It indents them unless it is told otherwise.
    adjusts_unasked: bool,
    /// It has the command [`SUGGEST`].
    reopens_list: bool,
}

impl Support {
    pub(super) fn of(client: &ClientCapabilities) -> Self {
        let completion = client.text_document.as_ref().and_then(|text| text.completion.clone()).unwrap_or_default();
        let item = completion.completion_item.unwrap_or_default();
        let modes = item.insert_text_mode_support.map(|support| support.value_set).unwrap_or_default();
        let commands = client.experimental.as_ref().and_then(|experimental| experimental["commands"].as_array());
        Self {
            reopens_list: commands.is_some_and(|commands| commands.iter().any(|command| command == SUGGEST)),
            snippets: item.snippet_support == Some(true),
            markdown: item.documentation_format.is_some_and(|formats| formats.contains(&MarkupKind::Markdown)),
            as_is: modes.contains(&InsertTextMode::AS_IS),
            adjusted: modes.contains(&InsertTextMode::ADJUST_INDENTATION),
            adjusts_unasked: completion.insert_text_mode == Some(InsertTextMode::ADJUST_INDENTATION),
        }
    }
}

pub(super) fn options() -> CompletionOptions {
    CompletionOptions { trigger_characters: Some(TRIGGERS.map(String::from).into()), ..Default::default() }
}

pub(super) fn at(View { document, context }: &mut View<'_>, params: &CompletionParams) -> Option<CompletionResponse> {
    if !context.preferences.completion || context.excluded {
        return None;
    }
    let offset = context.encoding.offset(params.text_document_position.position, &context.text);
    let trigger = params.context.as_ref().and_then(|context| context.trigger_character.as_deref());
    if trigger == Some("{") && offset.checked_sub("${".len()).map(|at| context.text.byte(at)) != Some(b'$') {
        return None;
    }
    let mut completions = document.completions(offset)?;
    if trigger == Some("/") {
        completions.items.retain(|item| matches!(item.kind, CompletionKind::File | CompletionKind::Folder));
    }
    // A list that opens unasked would take the next Enter, so indenting a line must not bring one up.
    if trigger == Some(" ") {
        completions.items.retain(|item| item.kind == CompletionKind::Value);
        completions.is_incomplete &= !completions.items.is_empty();
    }
    let writer = Writer::new(context, &completions.span);
    let items = completions.items.into_iter().enumerate().map(|(rank, item)| writer.item(item, rank)).collect();
    Some(CompletionResponse::List(CompletionList { is_incomplete: completions.is_incomplete, items }))
}

struct Writer<'a> {
    context: &'a Context,
    range: Range,
    /// The spaces that the line begins with.
    indent: String,
    /// The quote that the replaced text begins with, if any. The client matches an item against all of that text.
    quote: String,
}

impl<'a> Writer<'a> {
    fn new(context: &'a Context, span: &Span) -> Self {
        let line = context.text.line(context.text.byte_to_line(span.start));
        let replaced = context.text.byte_slice(span.clone());
        Self {
            context,
            range: context.encoding.range(span, &context.text),
            indent: line.chars().take_while(|c| *c == ' ').collect(),
            quote: replaced.chars().take(1).filter(|first| matches!(first, '"' | '\'')).collect(),
        }
    }

    fn item(&self, completion: Completion, rank: usize) -> CompletionItem {
        let (context, support) = (self.context, self.context.abilities.completion);
        let documentation = Some(completion.documentation).filter(|markdown| !markdown.is_empty());
        let mut item = CompletionItem {
            kind: Some(kind_of(completion.kind)),
            detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
            documentation: documentation.map(|markdown| match support.markdown {
                true => Documentation::MarkupContent(markup::content(markdown, true)),
                false => Documentation::String(markup::plain_text(&markdown)),
            }),
            sort_text: Some(format!("{rank:04}")),
            // Neovim shows an item that has none whatever is typed.
            filter_text: Some(format!("{0}{1}{0}", self.quote, completion.filter_text)),
            additional_text_edits: completion.other_edit.map(|edit| context.encoding.edits(&[edit], &context.text)),
            label: completion.label,
            ..Default::default()
        };
        if completion.has_choices && support.reopens_list {
            item.command = Some(Command::new("Show the values".into(), SUGGEST.into(), None));
        }
        let mut text = completion.text;
        if text.contains([' ', '\n']) && support.snippets {
            // Neovim 0.11 cuts any other text at its first space. Every snippet engine indents the later lines itself.
            text = format!("{}$0", escaped(&self.unindented(&text)));
            item.insert_text_format = Some(InsertTextFormat::SNIPPET);
            item.insert_text_mode = support.adjusted.then_some(InsertTextMode::ADJUST_INDENTATION);
        } else if text.contains('\n') && support.as_is {
            item.insert_text_mode = Some(InsertTextMode::AS_IS);
        } else if support.adjusts_unasked {
            text = self.unindented(&text);
        }
        CompletionItem { text_edit: Some(TextEdit::new(self.range, text).into()), ..item }
    }

    fn unindented(&self, text: &str) -> String {
        text.replace("\r\n", "\n").replace(&format!("\n{}", self.indent), "\n")
    }
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$")
}

fn kind_of(kind: CompletionKind) -> CompletionItemKind {
    match kind {
        CompletionKind::Key => CompletionItemKind::PROPERTY,
        CompletionKind::Anchor => CompletionItemKind::REFERENCE,
        CompletionKind::Object => CompletionItemKind::CLASS,
        CompletionKind::Variable => CompletionItemKind::VARIABLE,
        CompletionKind::NamedTemplate => CompletionItemKind::MODULE,
        CompletionKind::File => CompletionItemKind::FILE,
        CompletionKind::Folder => CompletionItemKind::FOLDER,
        CompletionKind::Function => CompletionItemKind::FUNCTION,
        _ => CompletionItemKind::VALUE,
    }
}

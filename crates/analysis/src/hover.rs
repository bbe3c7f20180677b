//! The Markdown that explains a scalar: the verdict first, then the readers grouped by outcome.

use std::fmt::Write;

use yamlens_readers::{Emitter, Reader, Value};
use yamlens_syntax::{Kind, Style};

use crate::context::{Context, File};
use crate::embedded::Embedded;
use crate::expectation::Otherwise;
use crate::json::Schema;
use crate::place::Walker;
use crate::scalar::Scalar;
use crate::wording::{code, described, listed, shown_value, type_word, whole_code};
use crate::{Span, outcomes};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

pub(crate) fn at(file: File<'_>, context: &Context, offset: usize) -> Option<Hover> {
    let own = context.profile().is_yaml.then(|| on_scalar(file, context, offset)).flatten();
    let mut hover = match own {
        Some(Found::Embedded(hover)) => return Some(hover),
        Some(Found::Own(hover)) => context.consumer.hover(file, context, offset, Some(hover)),
        None => context.consumer.hover(file, context, offset, None),
    }?;
    _ = write!(hover.markdown, "\n\nRead as {}: {}.", context.profile().label, context.reason);
    if let Some((location, Schema::Remote)) = &context.schema {
        let advice = "yamlens fetches nothing; `[schemas]` in yamlens.toml can map it to a local file";
        _ = write!(hover.markdown, " The schema {} is not used: {advice}.", whole_code(location));
    }
    Some(hover)
}

enum Found {
    Own(Hover),
    Embedded(Hover),
}

fn on_scalar(file: File<'_>, context: &Context, offset: usize) -> Option<Found> {
    let leaf = file.source.leaf_at(offset)?;
    let mut walker = Walker::new(file, context);
    let place = walker.go_to(leaf);
    if let Some(embedded) = Embedded::in_node(leaf, walker.path(), file, context)
        && let Some(inner_offset) = embedded.to_inner(offset)
    {
        let inner = embedded.file(file);
        let hover = at(inner, &Context::around(inner, inner.source.segment_at(inner_offset)?), inner_offset)?;
        let span = embedded.to_outer(hover.span.start)..embedded.to_outer(hover.span.end);
        return Some(Found::Embedded(Hover { span, ..hover }));
    }
    let node = leaf.resolved()?;
    let is_key = leaf.as_child().is_some_and(|child| child.key == Some(leaf));
    let written = code(leaf.written());
    let mut markdown = match (Scalar::new(node, is_key, &place, &walker), node.kind()) {
        (Some(scalar), _) => explained(&scalar),
        (None, Kind::Mapping) => format!("{written} stands for a mapping."),
        (None, Kind::Sequence) => format!("{written} stands for a list."),
        (None, _) if place.merged => format!("{written} merges the entries of other mappings into this one."),
        (None, _) => format!("The type of {written} is unknown until a placeholder, tag or fault in it is resolved."),
    };
    if let Some(expectation) = walker.expectation(&place).filter(|_| !place.merged && !place.opaque) {
        let source = match expectation.otherwise {
            Otherwise::RejectedBy("the schema") => context.schema.as_ref().map(|(location, _)| code(location)),
            _ => context.consumer.owner(walker.path()),
        };
        let source = source.map(|source| format!(" ({source})")).unwrap_or_default();
        let sentence = format!(" {} takes {}{source}.", walker.path().shown(), expectation.described());
        markdown.insert_str(markdown.find('\n').unwrap_or(markdown.len()), &sentence);
    }
    Some(Found::Own(Hover { span: leaf.span_with_tag(), markdown }))
}

fn emphasised(value: &Value) -> String {
    match (shown_value(value), value) {
        (Some(shown), _) => format!("the {} **{shown}**", type_word(value)),
        (None, Value::Null) => "**null**".into(),
        (None, Value::Error) => "an **error**".into(),
        (None, _) => format!("a **{}**", type_word(value)),
    }
}

fn explained(scalar: &Scalar<'_>) -> String {
    let deciding = scalar.context.deciding_readers();
    let own: Vec<Reader> = deciding.iter().copied().chain(scalar.context.declared_readers()).collect();
    let outcomes = outcomes(&own, |reader| scalar.read(reader));
    let verdicts = outcomes.iter().filter_map(|outcome| {
        let labels: Vec<&str> =
            outcome.readers.iter().filter(|reader| own.contains(reader)).map(|reader| reader.label()).collect();
        let who = if outcomes.len() == 1 { "every reader".into() } else { listed(&labels, "and") };
        (!labels.is_empty()).then(|| format!("{} for {who}", emphasised(&outcome.value)))
    });
    let subject = if scalar.is_key { "The key " } else { "" };
    let mut markdown =
        format!("{subject}{} is {}.", code(&scalar.written()), verdicts.collect::<Vec<_>>().join(", but "));
    if outcomes.len() > 1 {
        // VS Code leaves no room between columns, so the heading makes some.
        markdown += "\n\n| What\u{a0}it\u{a0}becomes&emsp; | Readers |\n| :-- | :-- |";
        for outcome in &outcomes {
            let label = |reader: &Reader| {
                if own.contains(reader) { format!("**{}**", reader.label()) } else { reader.label().into() }
            };
            let readers: Vec<String> = outcome.readers.iter().map(label).collect();
            _ = write!(markdown, "\n| {} | {} |", outcome.label(), readers.join(", "));
        }
    }
    if let Some(sentences) = about_quotes(scalar, &own) {
        _ = write!(markdown, "\n\n{sentences}");
    }
    markdown
}

/// Whether a quoted scalar needs its quotes, and which emitters would drop quotes that matter.
fn about_quotes(scalar: &Scalar<'_>, own: &[Reader]) -> Option<String> {
    let text = &*scalar.text;
    let quoted = matches!(scalar.style, Style::SingleQuoted | Style::DoubleQuoted);
    if scalar.tag.is_some() || !(quoted || scalar.style == Style::Plain) {
        return None;
    }
    if quoted && !can_stand_bare(text, scalar.node.in_flow()) {
        return Some("The quotes are needed: this text cannot be written bare.".into());
    }
    let Some(misreader) = own.iter().chain(Reader::ALL).find(|reader| reader.read(text) != Value::Str) else {
        return quoted.then(|| "The quotes are not needed: every reader takes the bare text for a string.".into());
    };
    let dropping: Vec<&str> =
        Emitter::ALL.iter().filter(|emitter| !emitter.quotes(text)).map(|emitter| emitter.label()).collect();
    let mut sentences = Vec::new();
    if quoted {
        let bare = misreader.read(text);
        if scalar.expectation.is_some_and(|field| field.wants_instead(&bare, text)) {
            return Some(format!(
                "The quotes make it a string: bare, it is {} for {}.",
                described(&bare),
                misreader.label()
            ));
        }
        let need =
            if own.contains(misreader) { "The quotes are needed" } else { "The quotes are needed for other readers" };
        sentences.push(format!("{need}: bare, it is {} for {}.", described(&bare), misreader.label()));
    }
    if !dropping.is_empty() {
        let quotes = if quoted { "the quotes" } else { "quotes around it" };
        sentences.push(format!("Loading and rewriting the file with {} would drop {quotes}.", listed(&dropping, "or")));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Whether a text written without quotes is one plain scalar.
pub fn can_stand_bare(text: &str, in_flow: bool) -> bool {
    let mut chars = text.chars();
    let opens_well = match chars.next() {
        Some('-' | '?' | ':') => chars.next().is_some_and(|next| next != ' '),
        Some(first) => !",[]{}#&*!|>'\"%@` ".contains(first),
        None => true,
    };
    let breaks_off =
        text.contains(": ") || text.contains(" #") || text.ends_with([' ', ':']) || text.contains(char::is_control);
    opens_well && !breaks_off && !(in_flow && text.contains([',', '[', ']', '{', '}']))
}

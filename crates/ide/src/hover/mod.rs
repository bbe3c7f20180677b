//! Hovers. [`at`] gives the Markdown for an offset.
//!
//! A key's hover leads with its field: the type, and what it is for. A value's hover leads with what it resolves to.
//! Then come the places that it names or reaches, and last how the document is read.

mod field;
mod scalar;

use std::fmt::Write;

use yamlens_check::engine::{CheckedSegments, with_checked_segments};
use yamlens_consumers::schemas::Schema;
use yamlens_consumers::{Context, Scalar, Syntax, Walker};
use yamlens_model::file::File;
use yamlens_model::place::Place;
use yamlens_model::wording::{code, whole_code};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Kind, Node};

use super::fields::Facts;
use super::routes::Routes;
use super::{flink, folded, markdown};
use crate::Hover;

pub fn at(file: File<'_>, offset: usize) -> Option<Hover> {
    if let Some(hover) = super::terraform::hover(file, offset, at) {
        return Some(hover);
    }
    with_checked_segments(file, |segments| {
        let context = segments.context(file.source.segment_at(offset)?)?;
        let leaf = if context.profile().is_yaml() { file.source.leaf_at(offset) } else { None };
        if let Some(mut hover) = leaf.and_then(|block| in_embedded_file(file, segments, block, offset)) {
            hover.markdown += &super::names::hover::paragraphs(file, offset);
            return Some(hover);
        }
        let routes = Routes::at(file, offset);
        let usual = leaf.and_then(|leaf| on_leaf(file, &context, leaf, &routes));
        let mut hover = match (context.profile().syntax, context.profile().chart_part) {
            (Syntax::FlinkLines, _) => flink::on_line(file, offset),
            (_, Some(part)) => super::helm::hover(file, part, offset, usual),
            (Syntax::Text, None) => super::helm::on_mention(file, offset),
            (_, None) => usual,
        }?;
        hover.markdown += &super::names::hover::paragraphs(file, offset);
        hover.markdown += &routes.paragraphs();
        hover.markdown += &about_document(&context);
        if let Some(sentence) = leaf.and_then(|leaf| field::about_source(leaf, file, &context)) {
            _ = write!(hover.markdown, " {sentence}");
        }
        Some(hover)
    })
}

fn in_embedded_file(file: File<'_>, segments: &CheckedSegments, block: Node<'_>, offset: usize) -> Option<Hover> {
    let embedded = segments.embedded_in(block, file.source)?;
    let hover = at(embedded.file(file), embedded.to_inner(block, offset)?)?;
    Some(Hover { span: embedded.to_outer(block, hover.span.start)..embedded.to_outer(block, hover.span.end), ..hover })
}

/// The closing paragraph of every hover.
fn about_document(context: &Context) -> String {
    let mut markdown = format!("\n\nRead as {}: {}.", context.profile().label, context.reason);
    if let Some((location, Schema::Remote)) = &context.schema {
        let advice = "`yamlens schemas fetch` downloads it, or `[schemas]` in yamlens.toml maps it to a local file";
        _ = write!(markdown, " The schema {} is not used: {advice}.", whole_code(location));
    }
    markdown
}

fn on_leaf(file: File<'_>, context: &Context, leaf: Node<'_>, routes: &Routes) -> Option<Hover> {
    let mut walker = Walker::new(file, context);
    let place = walker.go_to(leaf);
    let node = leaf.resolved()?;
    let is_key = leaf.as_child().is_some_and(|child| child.key == Some(leaf));
    let facts = field::facts(leaf, file, context).unwrap_or_default();
    let written = code(leaf.written());
    let verdict = match (Scalar::new(node, is_key, &place, &walker), node.kind(), routes.substituted()) {
        (Some(key), ..) if is_key => {
            return Some(Hover { span: leaf.span_with_tag(), markdown: on_key(&key, leaf, &walker, &place, &facts) });
        }
        (_, _, Some(result)) => format!("{written} becomes {result} once Flux has substituted it."),
        (Some(scalar), ..) => scalar::explained(&scalar),
        (None, Kind::Mapping, _) => format!("{written} stands for a mapping."),
        (None, Kind::Sequence, _) => format!("{written} stands for a list."),
        (None, ..) if place.merged => format!("{written} merges the entries of other mappings into this one."),
        (None, ..) => format!("The type of {written} is unknown until a placeholder, tag or fault in it is resolved."),
    };

    let (lead, details) = verdict.split_once("\n\n").unwrap_or((&verdict, ""));
    // That it is required matters to a field that is missing, and this one has a value.
    let facts = Facts { is_required: false, ..facts };
    let mut sentences = vec![lead.to_owned()];
    sentences.extend(field::type_sentence(&walker, &place, &facts, false));
    sentences.extend(facts.sentences());
    let purpose = facts.description.as_deref().map(markdown::first_sentence).unwrap_or_default();
    let mut markdown = paragraphs([sentences.join(" "), details.into(), purpose]);
    // What a template's lines fold to is not known before it has run.
    if !context.profile().templated {
        markdown.extend(folded::value_of(node));
    }
    Some(Hover { span: leaf.span_with_tag(), markdown })
}

/// How the key itself is read is told only if some reader takes its text for no string, and first if that does harm.
fn on_key(key: &Scalar<'_>, leaf: Node<'_>, walker: &Walker<'_>, place: &Place, facts: &Facts) -> String {
    let lead = field::type_sentence(walker, place, facts, true).unwrap_or_else(|| held_value(leaf, walker, place));
    let field = [vec![lead], facts.sentences()].concat().join(" ");
    let purpose = facts.description.as_deref().map(markdown::prose).unwrap_or_default();
    if key.reading().1 != Value::Str && !key.is_kept_as_written() {
        return paragraphs([scalar::explained(key), field, purpose]);
    }
    let is_plain_word = Reader::ALL.iter().all(|reader| reader.read(&key.text) == Value::Str);
    paragraphs([field, purpose, if is_plain_word { String::new() } else { scalar::explained(key) }])
}

/// For a key whose field has no known type: "`image.tag` holds a **string**."
fn held_value(key: Node<'_>, walker: &Walker<'_>, place: &Place) -> String {
    let value = key.as_child().and_then(|entry| entry.value.resolved());
    let held = value.and_then(|value| match value.kind() {
        Kind::Mapping => Some("a **mapping**".into()),
        Kind::Sequence => Some("a **list**".into()),
        _ => Some(scalar::emphasised(&Scalar::new(value, false, place, walker)?.reading().1)),
    });
    format!("{} holds {}.", walker.path().shown(), held.as_deref().unwrap_or("a value of unknown type"))
}

fn paragraphs(parts: [String; 3]) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n")
}

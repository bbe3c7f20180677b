//! The Markdown that explains a scalar: the verdict first, then the readers grouped by reading.

use std::fmt::Write;

use yamlens_check::engine::{CheckedSegments, with_checked_segments};
use yamlens_consumers::Context;
use yamlens_consumers::Scalar;
use yamlens_consumers::Syntax;
use yamlens_consumers::Walker;
use yamlens_consumers::chart::layout::holds_defaults;
use yamlens_consumers::schemas::Schema;
use yamlens_model::file::File;
use yamlens_model::merge::is_merge_key;
use yamlens_model::quoting::can_stand_bare;
use yamlens_model::wording::{code, described, listed, shown_value, type_word, whole_code};
use yamlens_readers::{Emitter, Reader, Value};
use yamlens_schema::Source;
use yamlens_syntax::{Kind, Node, Style};

use super::chart::ValuePath;
use super::fields::{Facts, Position};
use super::{flink, folded, markdown};
use crate::{Hover, readings};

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
        let usual = leaf.and_then(|leaf| on_scalar(file, &context, leaf));
        let mut hover = match (context.profile().syntax, context.profile().chart_part) {
            (Syntax::FlinkLines, _) => flink::on_line(file, offset),
            (_, Some(part)) => super::helm::hover(file, part, offset, usual),
            (Syntax::Text, None) => super::helm::on_mention(file, offset),
            (_, None) => usual,
        }?;
        hover.markdown += &super::names::hover::paragraphs(file, offset);
        super::routes::add_to(&mut hover, file, offset);
        hover.markdown += &about_document(&context);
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

fn on_scalar(file: File<'_>, context: &Context, leaf: Node<'_>) -> Option<Hover> {
    let mut walker = Walker::new(file, context);
    let place = walker.go_to(leaf);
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
    if let Some(expectation) = walker.expectation(&place)
        && !place.merged
        && !place.opaque
    {
        let source = match &context.schema {
            Some((location, _)) if expectation.is_from_schema => Some(schema_link(location, file)),
            _ => context.consumer.owner(walker.path()),
        };
        let source = source.map(|source| format!(" ({source})")).unwrap_or_default();
        let sentence = format!(" {} takes {}{source}.", walker.path().shown(), expectation.described());
        markdown.insert_str(markdown.find('\n').unwrap_or(markdown.len()), &sentence);
    }
    add_facts(&mut markdown, leaf, file, context);
    // What a template's lines fold to is not known before it has run.
    if !context.profile().templated {
        markdown.extend(folded::value_of(node));
    }
    markdown.extend(place.ruling_field().and_then(|field| about_source(field.source(), leaf, file)));
    Some(Hover { span: leaf.span_with_tag(), markdown })
}

fn schema_link(location: &str, file: File<'_>) -> String {
    let name = location.split('#').next().filter(|name| !name.contains("://"));
    let path = name.zip(file.folder()).map(|(name, folder)| yamlens_workspace::joined(folder, name));
    path.map_or_else(|| code(location), |path| markdown::link(&code(location), &path, 1))
}

/// Adds whether the field is required and which values it has to the first paragraph, and its description after that.
fn add_facts(markdown: &mut String, leaf: Node<'_>, file: File<'_>, context: &Context) -> Option<()> {
    let (collection, child) = (leaf.parent()?, leaf.as_child()?);
    let key = child.key.filter(|key| !is_merge_key(*key)).and_then(Node::resolved).map(Node::text);
    let position = Position::inside(collection, None, file, context).filter(|position| !position.place.opaque)?;
    if key.is_none() && (child.key.is_some() || position.place.merged) {
        return None;
    }
    let mut facts = position.facts_of(collection, key, child.index);
    if let Some(path) = ValuePath::of(leaf, file, context) {
        let of_chart = path.facts(file.lookup);
        // The chart's own file shows its default already.
        facts.fill_from(Facts {
            default: of_chart.default.clone().filter(|_| !holds_defaults(file, &path.chart)),
            ..of_chart
        });
    }
    let sentences: String = facts.sentences().iter().map(|sentence| format!(" {sentence}")).collect();
    let description = facts.description.map(|text| format!("\n\n{}", markdown::prose(&text))).unwrap_or_default();
    markdown.insert_str(markdown.find('\n').unwrap_or(markdown.len()), &(sentences + &description));
    Some(())
}

/// Names the source of a custom resource's types, which may differ from what the cluster has.
fn about_source(source: &Source, leaf: Node<'_>, file: File<'_>) -> Option<String> {
    match source {
        Source::Crd { name } => {
            let place = super::navigation::place_of_definition(leaf, file);
            let name =
                place.map_or_else(|| whole_code(name), |(path, line)| markdown::link(&whole_code(name), &path, line));
            Some(format!("\n\nThe types are those of your CRD {name}."))
        }
        Source::Catalogue { package, release, .. } => {
            Some(format!("\n\nThe types are from the bundled catalogue, which took them from `{package}` {release}."))
        }
        _ => None,
    }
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
    let readings = readings(&own, |reader| scalar.read(reader));
    let verdicts = readings.iter().filter_map(|reading| {
        let labels: Vec<&str> =
            reading.readers.iter().filter(|reader| own.contains(reader)).map(|reader| reader.label()).collect();
        let who = if readings.len() == 1 { "every reader".into() } else { listed(&labels, "and") };
        (!labels.is_empty()).then(|| format!("{} for {who}", emphasised(&reading.value)))
    });
    let subject = if scalar.is_key { "The key " } else { "" };
    let mut markdown =
        format!("{subject}{} is {}.", code(&scalar.written()), verdicts.collect::<Vec<_>>().join(", but "));
    if scalar.is_kept_as_written() && scalar.reading().1 != Value::Str && readings.len() > 1 {
        _ = write!(markdown, " {} still takes it as it is written.", scalar.context.profile().label);
    }
    if readings.len() > 1 {
        // VS Code leaves no room between columns, so the heading makes some.
        markdown += "\n\n| What\u{a0}it\u{a0}becomes&emsp; | Readers |\n| :-- | :-- |";
        for reading in &readings {
            let label = |reader: &Reader| {
                if own.contains(reader) { format!("**{}**", reader.label()) } else { reader.label().into() }
            };
            let readers: Vec<String> = reading.readers.iter().map(label).collect();
            _ = write!(markdown, "\n| {} | {} |", reading.label(), readers.join(", "));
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
        Emitter::LIBRARIES.iter().filter(|emitter| !emitter.quotes(text)).map(|emitter| emitter.label()).collect();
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

//! What readers make of a scalar: the verdict first, then the readers grouped by reading, and the need for quotes.

use std::fmt::Write;

use yamlens_consumers::Scalar;
use yamlens_model::quoting::can_stand_bare;
use yamlens_model::wording::{code, described, listed, shown_value, type_word};
use yamlens_readers::{Emitter, Reader, Value};
use yamlens_syntax::Style;

use crate::readings;

pub(super) fn emphasised(value: &Value) -> String {
    match (shown_value(value), value) {
        (Some(shown), _) => format!("the {} **{shown}**", type_word(value)),
        (None, Value::Null) => "**null**".into(),
        (None, Value::Error) => "an **error**".into(),
        (None, _) => format!("a **{}**", type_word(value)),
    }
}

pub(super) fn explained(scalar: &Scalar<'_>) -> String {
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

//! `yamlens explain`.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use serde_json::{Map, Value as Json, json};
use yamlens_analysis::{can_stand_bare, printable, readings};
use yamlens_readers::{Emitter, Reader, Value};

use super::TextOrJson;
use crate::disk::text_file::TextFile;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scalars as they would stand after `key: `, or `-` to read one from each line of standard input
    #[arg(required = true, allow_hyphen_values = true)]
    scalars: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

/// A scalar as it was typed, taken apart.
struct Typed<'a> {
    written: &'a str,
    tag: Option<&'a str>,
    /// Without tag and quotes.
    text: String,
    quoted: bool,
}

impl<'a> Typed<'a> {
    fn new(written: &'a str) -> Self {
        let tagged = written.split_once(' ').filter(|(tag, _)| tag.starts_with('!'));
        let (tag, rest) = tagged.map_or((None, written), |(tag, rest)| (Some(tag), rest.trim_start()));
        let between = |quote: char| rest.strip_prefix(quote)?.strip_suffix(quote);
        let unquoted = between('\'').map(|inner| inner.replace("''", "'"));
        let unquoted = unquoted.or(between('"').map(|inner| serde_json::from_str(rest).unwrap_or(inner.into())));
        Self { written, tag, quoted: unquoted.is_some(), text: unquoted.unwrap_or(rest.into()) }
    }

    /// Whether it is one scalar at all, unlike `[1]`, `*a` or `a: b`.
    fn is_scalar(&self) -> bool {
        self.quoted || can_stand_bare(&self.text, false)
    }

    fn read(&self, reader: Reader) -> Value {
        match self.tag {
            Some(tag) => reader.read_tagged(tag, &self.text),
            None if self.quoted => Value::Str,
            None => reader.read(&self.text),
        }
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (scalars, format) = arguments.with_late_format()?;
    let piped = match scalars.as_slice() {
        ["-"] => Some(TextFile::decode(&super::standard_input()?).context("standard input")?.text),
        _ => None,
    };
    let scalars = piped.as_ref().map_or(scalars, |text| text.lines().collect());
    let mut out = BufWriter::new(io::stdout().lock());
    let written = scalars.into_iter().map(Typed::new).enumerate().try_for_each(|(index, scalar)| match format {
        TextOrJson::Json => writeln!(out, "{}", as_json(&scalar)),
        TextOrJson::Text => write!(out, "{}{}", if index > 0 { "\n" } else { "" }, as_table(&scalar)),
    });
    super::unless_closed(written.and_then(|()| out.flush()))
}

impl Arguments {
    /// Scalars such as `-.inf` begin with a hyphen, so clap takes a `--format` after the first one for a scalar too.
    fn with_late_format(&self) -> Result<(Vec<&str>, TextOrJson)> {
        let (mut scalars, mut format) = (Vec::new(), self.format);
        let mut words = self.scalars.iter().map(String::as_str);
        while let Some(word) = words.next() {
            match if word == "--format" { words.next() } else { word.strip_prefix("--format=") } {
                Some(name) => {
                    format = clap::ValueEnum::from_str(name, false).ok().context("--format takes text or json")?
                }
                None => scalars.push(word),
            }
        }
        Ok((scalars, format))
    }
}

fn as_json(scalar: &Typed<'_>) -> Json {
    let reading = |reader: &Reader| {
        let value = scalar.read(*reader);
        (reader.name().to_owned(), json!({ "type": value.type_name(), "value": value.text(&scalar.text) }))
    };
    let style = |emitter: &Emitter| {
        (emitter.name().to_owned(), json!(if emitter.quotes(&scalar.text) { "quoted" } else { "plain" }))
    };
    json!({
        "scalar": scalar.written,
        "is_scalar": scalar.is_scalar(),
        "readers": Reader::ALL.iter().map(reading).collect::<Map<_, _>>(),
        "emitters": Emitter::ALL.iter().map(style).collect::<Map<_, _>>(),
    })
}

fn as_table(scalar: &Typed<'_>) -> String {
    if !scalar.is_scalar() {
        return format!("{}\n  not one bare scalar: as text, it needs quotes\n", printable(scalar.written));
    }
    let readings = readings(&[], |reader| scalar.read(reader));
    let mut rows: Vec<(String, Vec<&str>)> = Vec::new();
    for reading in &readings {
        let readers = reading.readers.iter().map(|reader| reader.label()).collect();
        rows.push((reading.label(), if readings.len() == 1 { vec!["every reader"] } else { readers }));
    }
    if Reader::ALL.iter().any(|reader| reader.read(&scalar.text) != Value::Str) {
        for (label, quotes) in [("quotes dropped by", false), ("quotes kept by", true)] {
            let emitters = Emitter::ALL.iter().filter(|emitter| emitter.quotes(&scalar.text) == quotes);
            rows.push((label.into(), emitters.map(|emitter| emitter.label()).collect()));
        }
    }
    rows.retain(|(_, names)| !names.is_empty());
    let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    let row = |(label, names): &(String, Vec<&str>)| {
        let lines: Vec<String> = names.chunks(6).map(|names| names.join(", ")).collect();
        format!("  {label:width$}  {}\n", lines.join(&format!(",\n{:1$}", "", width + 4)))
    };
    format!("{}\n{}", printable(scalar.written), rows.iter().map(row).collect::<String>())
}

//! `yamlens/status`: who a YAML document is taken to be for.

use std::path::Path;

use serde_json::{Value as Json, json};
use tower_lsp::lsp_types::Position;

use super::view::View;
use crate::config::ConfigError;

pub(super) fn at(
    View { document, context }: &mut View<'_>,
    position: Position,
    config_file: Option<&Path>,
    broken_settings: Option<&ConfigError>,
) -> Option<Json> {
    let status = document.status(context.encoding.offset(position, &context.text))?;
    let deciding: Vec<&str> = status.deciding_readers.iter().map(|reader| reader.label()).collect();
    let reader_label = if deciding.is_empty() { "line splitter".into() } else { deciding.join(" and ") };
    let mut readers = Vec::new();
    for reader in status.deciding_readers.iter().chain(&status.declared_readers) {
        if !readers.contains(&reader.name()) {
            readers.push(reader.name());
        }
    }
    let mut summary = if context.excluded { "Excluded".into() } else { summary(status.label, &deciding) };
    if broken_settings.is_some() {
        summary += " · fixes paused";
    }
    Some(json!({
        "consumer": status.consumer,
        "consumerLabel": status.label,
        "reason": status.reason,
        "reader": readers.first().unwrap_or(&"lines"),
        "readerLabel": reader_label,
        "readers": readers,
        "summary": summary,
        "configFile": config_file.map(|path| path.display().to_string()),
        "excluded": context.excluded,
        "paused": broken_settings.map(ConfigError::summary),
    }))
}

/// A few words for a status bar. The consumer's label is written for the middle of a sentence, and may name the reader
/// already.
fn summary(consumer: &str, readers: &[&str]) -> String {
    let mut summary = consumer.strip_prefix("a ").or(consumer.strip_prefix("an ")).unwrap_or(consumer).to_owned();
    // The names of tools keep their own spelling.
    if summary.starts_with("plain ") || summary.len() < consumer.len() {
        summary[..1].make_ascii_uppercase();
    }
    if readers.iter().any(|reader| !consumer.contains(reader)) {
        summary += &format!(" · {}", readers.join(" and ").replace(" and YAML ", " and "));
    }
    summary
}

//! Finds the release that a place in a file gives a value to.

use std::path::PathBuf;
use std::sync::Arc;

use yamlens_deploy::graph::releases_reading;
use yamlens_deploy::release::{Release, Written};
use yamlens_model::Span;
use yamlens_model::file::File;
use yamlens_model::value::{FileRange, Step, Value};
use yamlens_syntax::Node;
use yamlens_workspace::FileId;

use super::{Key, ValuePath, keys_between};

/// The keys under which a release has its values.
const KEYS_OF_VALUES: [&str; 3] = ["values", "valuesObject", "valuesInline"];

/// The path of a node in the inline values of a release whose chart is at hand.
pub(super) fn path_of(node: Node<'_>, file: File<'_>) -> Option<ValuePath> {
    let upwards: Vec<Node<'_>> = node.ancestors().collect();
    let is_values = |node: &Node<'_>| {
        node.as_child().and_then(|child| child.key).is_some_and(|key| KEYS_OF_VALUES.contains(&&*key.text()))
    };
    let outermost = upwards.iter().rposition(is_values)?;
    // In a helmfile, `values` is a list of mappings.
    let is_item = |node: &&Node<'_>| node.as_child().is_some_and(|child| child.key.is_none());
    let mapping = *upwards[..outermost].last().filter(is_item).unwrap_or(&upwards[outermost]);

    let own_keys = mapping.children().filter_map(|child| child.key).chain(mapping.as_child().and_then(|it| it.key));
    let spans: Vec<Span> = own_keys.map(Node::span).collect();
    let id = FileId::new(file.path?);
    let is_written_here = |value: &Arc<Value>| {
        let is_parameter = value.origin.steps().any(|step| *step == Step::Parameter);
        value.origin.file == id && !is_parameter && value.origin.key.as_ref().is_some_and(|key| spans.contains(key))
    };
    let chart = chart_of(file, |release| {
        let top_level = release.layers.iter().flat_map(|layer| layer.values.entries()).flat_map(|it| it.values());
        top_level.chain(release.layers.iter().map(|layer| &layer.values)).any(is_written_here)
    })?;
    let keys: Vec<Key> = keys_between(mapping, node);
    Some(ValuePath { chart, keys })
}

/// The chart that gets the values in a literal block.
pub(crate) fn chart_of_block(block: Node<'_>, file: File<'_>) -> Option<PathBuf> {
    let written = Written::Text(FileRange { file: FileId::new(file.path?), span: block.span() });
    chart_of(file, |release| release.layers.iter().any(|layer| layer.written == written))
}

/// Completion asks about a text that the project does not have, in which the line that is being typed is made whole.
fn chart_of(file: File<'_>, is_meant: impl Fn(&Release) -> bool) -> Option<PathBuf> {
    let (id, text) = (FileId::new(file.path.filter(|_| file.nesting == 0)?), file.source.rope());
    let releases = match file.lookup.read(&id) {
        Ok(known) if *text == known => releases_reading(id, file.lookup),
        _ => file.lookup.with_texts(&[(id, text.clone())], |lookup| releases_reading(id, lookup)),
    };
    let mut meant = releases.iter().filter(|release| is_meant(release)).peekable();
    meant.peek()?;
    file.settings.chart.clone().or_else(|| meant.find_map(|release| Some(release.chart.folder()?.to_path_buf())))
}

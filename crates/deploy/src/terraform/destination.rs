//! Tells where a text goes, from the arguments or the keys that it is given under.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_model::value::FileRange;
use yamlens_workspace::{FileId, joined};

use super::text::Text;
use super::value::{Kind, Value};

/// The arguments that name a file, and those that give its text.
const NAME_KEYS: [&str; 6] = ["filename", "destination", "path", "file", "key", "name"];
const CONTENT_KEYS: [&str; 5] = ["content", "contents", "content_base64", "sensitive_content", "source_content"];

const OTHER_ENDINGS: [&str; 11] = ["cfg", "cnf", "conf", "env", "hcl", "ini", "properties", "sh", "sql", "toml", "xml"];

/// A text that a module makes, with one place that it goes to.
#[derive(Clone)]
pub struct TextUse {
    pub text: Arc<Text>,
    pub destination: Destination,
    /// The expression that gives the text.
    pub written_at: Option<FileRange>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    Unknown,
    /// A file of this name, or a ConfigMap's key.
    File(String),
    /// A file or a key whose name gives it another format.
    OtherFormat,
    /// The `yaml_body` of a `kubectl_manifest`.
    Manifest,
    /// A chart's values. The chart's folder is given if it is at hand.
    Values {
        chart: Option<PathBuf>,
    },
    Decoded,
}

impl Destination {
    /// A text is often kept under a name on its way, so a name tells less than a tool that is seen to read it.
    fn certainty(&self) -> u8 {
        match self {
            Self::Unknown => 0,
            Self::OtherFormat => 1,
            Self::File(_) if !self.is_flink_conf() => 1,
            _ => 2,
        }
    }

    pub fn is_flink_conf(&self) -> bool {
        matches!(self, Self::File(name) if name == "flink-conf.yaml")
    }
}

impl TextUse {
    /// The heredoc or the call that gives the text, or else any other expression.
    pub fn expression(&self) -> Option<&FileRange> {
        self.text.origin.as_ref().map(|origin| &origin.range).or(self.written_at.as_ref())
    }

    /// The files that have a part in it.
    pub(super) fn files(&self) -> BTreeSet<FileId> {
        let text = &self.text;
        let ranges = text.origin.iter().map(|origin| &origin.range).chain(&self.written_at);
        let ranges = ranges.chain(text.encodings.iter().map(|(_, encoding)| &encoding.call));
        let copied_from = text.copies.pieces().iter().map(|piece| piece.origin.0);
        ranges.map(|range| range.file).chain(copied_from).chain(text.file()).collect()
    }
}

/// One for each text that a value may be.
pub(super) fn uses_of(value: &Value, destination: &Destination) -> Vec<TextUse> {
    let mut uses = Vec::new();
    for Value { kind, written_at, .. } in value.alternatives() {
        match kind {
            Kind::Base64(inner) => uses.extend(uses_of(&inner, destination)),
            Kind::Text(text) => uses.push(TextUse { text, destination: destination.clone(), written_at }),
            _ => {}
        }
    }
    uses
}

/// The texts among the arguments of a block, or the entries of an object, whose keys tell where they go.
pub(super) fn uses_among(
    entries: &BTreeMap<String, Value>,
    module: &Path,
    is_chart: impl Fn(&Path) -> bool,
) -> Vec<TextUse> {
    let mut uses = Vec::new();
    for (key, value) in entries {
        if let Some(file) = yaml_file(key) {
            uses.extend(uses_of(value, &file));
        } else if key.rsplit_once('.').is_some_and(|(_, ending)| OTHER_ENDINGS.contains(&ending)) {
            uses.extend(
                uses_of(value, &Destination::OtherFormat).into_iter().filter(|used| used.text.origin.is_some()),
            );
        } else if CONTENT_KEYS.contains(&key.as_str()) {
            let mut names = NAME_KEYS.iter().filter_map(|key| entries.get(*key)?.printed());
            if let Some(file) = names.find_map(|name| yaml_file(&name.content)) {
                uses.extend(uses_of(value, &file));
            }
        } else if key == "yaml_body" {
            uses.extend(uses_of(value, &Destination::Manifest));
        } else if key == "values" {
            let chart = local_chart(entries, module).filter(|chart| is_chart(chart));
            for document in values_documents(value, entries) {
                uses.extend(uses_of(&document, &Destination::Values { chart: chart.clone() }));
            }
        }
    }
    uses
}

pub(super) fn local_chart(entries: &BTreeMap<String, Value>, module: &Path) -> Option<PathBuf> {
    if entries.contains_key("repository") {
        return None;
    }
    Some(joined(module, entries.get("chart")?.known_text()?))
}

/// Modules that wrap a `helm_release` take its `values` under the same name, and often know the chart themselves.
pub(super) fn values_documents(values: &Value, entries: &BTreeMap<String, Value>) -> Vec<Value> {
    let is_document = |text: Arc<Text>| text.file().is_some() || text.content.contains(":\n");
    let mut documents = Vec::new();
    for list in values.alternatives() {
        if let Kind::List { items, .. } = &list.kind {
            documents.extend(items.iter().flat_map(Value::alternatives));
        }
    }
    documents.retain(|item| entries.contains_key("chart") || item.printed().is_some_and(is_document));
    documents
}

/// Keeps only the surest destinations of each heredoc and each call, and each text only once for each.
pub(super) fn keep_surest(uses: &mut Vec<TextUse>) {
    let origin = |used: &TextUse| used.text.origin.as_ref().map(|origin| origin.range.clone());
    let reached: FxHashSet<(FileRange, u8)> =
        uses.iter().filter_map(|used| Some((origin(used)?, used.destination.certainty()))).collect();
    let mut seen = FxHashSet::default();
    uses.retain(|used| {
        let mut surer = used.destination.certainty() + 1..=2;
        let has_surer = origin(used).is_some_and(|range| surer.any(|it| reached.contains(&(range.clone(), it))));
        let place = (used.expression().cloned(), used.text.file());
        !has_surer && seen.insert((place, used.destination.clone(), used.text.content.clone()))
    });
}

pub(super) fn yaml_file(path: &str) -> Option<Destination> {
    let name = path.rsplit(['/', '\\']).next()?;
    (name.ends_with(".yaml") || name.ends_with(".yml")).then(|| Destination::File(name.into()))
}

//! The texts that a module makes, each with where it goes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_workspace::joined;

use super::module::Module;
use super::text::Text;
use super::value::{Kind, Site, Value};

/// The arguments that name a file, and those that give its text.
const NAME_KEYS: [&str; 6] = ["filename", "destination", "path", "file", "key", "name"];
const CONTENT_KEYS: [&str; 5] = ["content", "contents", "content_base64", "sensitive_content", "source_content"];

#[derive(Default)]
pub struct Outputs {
    pub texts: Vec<Output>,
    /// The references that lead into a cycle or past a limit.
    pub unfollowed: Vec<Site>,
}

pub struct Output {
    pub text: Arc<Text>,
    pub destination: Destination,
    /// The expression that gives the text.
    pub written_at: Option<Site>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    Unknown,
    /// A file of this name, or a ConfigMap's key.
    File(String),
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
            Self::File(_) if !self.is_flink_conf() => 1,
            _ => 2,
        }
    }

    pub fn is_flink_conf(&self) -> bool {
        matches!(self, Self::File(name) if name == "flink-conf.yaml")
    }
}

impl Outputs {
    pub(super) fn add(&mut self, value: &Value, destination: &Destination) {
        for value in value.alternatives() {
            match value.kind {
                Kind::Packed(inner) => self.add(&inner, destination),
                Kind::Text(text) => {
                    self.texts.push(Output { text, destination: destination.clone(), written_at: value.written_at });
                }
                _ => {}
            }
        }
    }

    /// Notes the texts among the arguments of a block, or the entries of an object, whose keys tell where they go.
    pub(super) fn add_entries(&mut self, entries: &BTreeMap<String, Value>, module: Module<'_>) {
        for (key, value) in entries {
            if let Some(file) = yaml_file(key) {
                self.add(value, &file);
            } else if CONTENT_KEYS.contains(&key.as_str()) {
                let mut names = NAME_KEYS.iter().filter_map(|key| entries.get(*key)?.printed());
                names.find_map(|name| yaml_file(&name.content)).inspect(|file| self.add(value, file));
            } else if key == "yaml_body" {
                self.add(value, &Destination::Manifest);
            } else if key == "values" {
                self.add_values(value, entries, module);
            }
        }
    }

    /// Modules that wrap a `helm_release` take its `values` under the same name, and often know the chart themselves.
    fn add_values(&mut self, values: &Value, entries: &BTreeMap<String, Value>, module: Module<'_>) {
        let chart = entries.get("chart").filter(|_| !entries.contains_key("repository")).and_then(Value::known_text);
        let chart = chart.map(|chart| joined(module.folder, chart));
        let chart = chart.filter(|chart| module.lookup.exists(&chart.join("Chart.yaml")));
        for list in values.alternatives() {
            let Kind::List { items, .. } = &list.kind else { continue };
            for item in items.iter().flat_map(Value::alternatives) {
                let is_document = |text: Arc<Text>| text.file().is_some() || text.content.contains(":\n");
                if entries.contains_key("chart") || item.printed().is_some_and(is_document) {
                    self.add(&item, &Destination::Values { chart: chart.clone() });
                }
            }
        }
    }

    /// Keeps only the surest destinations of each heredoc and each call, and each text only once for each.
    pub(super) fn settle(&mut self) {
        let home = |output: &Output| output.text.home.as_ref().map(|home| home.site.clone());
        let reached: FxHashSet<(Site, u8)> =
            self.texts.iter().filter_map(|output| Some((home(output)?, output.destination.certainty()))).collect();
        let mut seen = FxHashSet::default();
        self.texts.retain(|output| {
            let mut surer = output.destination.certainty() + 1..=2;
            let is_outdone = home(output).is_some_and(|site| surer.any(|it| reached.contains(&(site.clone(), it))));
            let place = (home(output).or(output.written_at.clone()), output.text.file().cloned());
            !is_outdone && seen.insert((place, output.destination.clone(), output.text.content.clone()))
        });
    }
}

pub(super) fn yaml_file(path: &str) -> Option<Destination> {
    let name = path.rsplit(['/', '\\']).next()?;
    (name.ends_with(".yaml") || name.ends_with(".yml")).then(|| Destination::File(name.into()))
}

//! `Settings` for one file, from `yamlens.toml`, and the `Overrides` that a comment in the file can also give.

use std::path::PathBuf;

use yamlens_readers::{Emitter, Reader};
use yamlens_schema::KubernetesRelease;

use crate::Severity;
use crate::wording::code;

/// All that is set for one file from outside its text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// Rule names with their level; `None` turns a rule off.
    pub levels: Vec<(String, Option<Severity>)>,
    pub overrides: Overrides,
    /// Files with further custom resource definitions.
    pub crd_files: Vec<PathBuf>,
    /// URLs of schemas, or their beginnings, with the local file or folder that stands for each.
    pub schema_urls: Vec<(String, PathBuf)>,
    /// The folder that holds the copies of schemas that are named by URL.
    pub fetched_schemas: Option<PathBuf>,
    /// A document without types gets no schema from SchemaStore or another public collection.
    pub ignores_published_schemas: bool,
    /// A schema whose URL has a mirror is fetched from there, and its copy is kept under that address.
    pub mirrors: std::sync::Arc<crate::mirrors::Mirrors>,
    /// The release of the clusters that the manifests are for. `None` allows for any.
    pub kubernetes_version: Option<KubernetesRelease>,
    pub references: ReferenceSettings,
    /// The folder of the chart that gets the file's values, as an absolute path.
    pub chart: Option<PathBuf>,
    /// The values in a derived text need not meet that chart's schema.
    pub skips_chart_schema: bool,
    /// A derived text goes to its consumer as it is, with nothing more merged in.
    pub is_whole: bool,
    /// What messages call the consumer's parser in a derived text: "Kustomize" instead of "kubectl".
    pub reader_name: Option<&'static str>,
}

impl Settings {
    /// The settings for a text that is made from this file or embedded in it. What is said of the tools that read
    /// this file does not hold for that text. With no `consumer`, one is detected.
    pub fn for_derived_text(&self, consumer: Option<&str>) -> Self {
        let overrides = Overrides {
            consumer: consumer.map(String::from),
            templated: self.overrides.templated,
            ..Overrides::default()
        };
        Self { overrides, chart: None, is_whole: false, reader_name: None, ..self.clone() }
    }
}

/// What is said of the references between objects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ReferenceSettings {
    pub made_elsewhere: Vec<ObjectPattern>,
    /// A reference that resolves to nothing is reported even without a sign of a mistake.
    pub reports_all: bool,
}

/// The namespace and the name may each have a `*` for any text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectPattern {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

/// What is said of the tools that read a file, instead of being detected. A comment in the file can say these too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// One of `consumer_names`.
    pub consumer: Option<String>,
    pub readers: Option<Vec<Reader>>,
    pub rewritten_by: Option<Emitter>,
    /// A URL, or a path that is absolute or relative to the checked file.
    pub schema: Option<String>,
    /// Whether a template engine fills the file in before YAML is read.
    pub templated: Option<bool>,
}

impl Overrides {
    /// Takes whatever `later` says.
    pub fn merge(&mut self, later: &Self) {
        self.consumer = later.consumer.clone().or(self.consumer.take());
        self.readers = later.readers.clone().or(self.readers.take());
        self.rewritten_by = later.rewritten_by.or(self.rewritten_by);
        self.schema = later.schema.clone().or(self.schema.take());
        self.templated = later.templated.or(self.templated);
    }
}

/// Says that `given` is no known `what`, and suggests the nearest name or lists them all.
pub fn unknown_name<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let lower: String = given.chars().take(64).flat_map(char::to_lowercase).collect();
    let closeness = |name: &str| strsim::jaro_winkler(&lower, name);
    let nearest = known.iter().copied().max_by(|a, b| closeness(a).total_cmp(&closeness(b)));
    match nearest.filter(|name| closeness(name) > 0.75) {
        Some(name) => format!("unknown {what} {}; did you mean `{name}`?", code(given)),
        None => format!("unknown {what} {}; expected one of {}", code(given), known.join(", ")),
    }
}

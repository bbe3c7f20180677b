//! The shape of `yamlens.toml`. The doc comments here become the descriptions in its JSON Schema.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;
use yamlens_analysis::{RULES, consumer_names, unknown_name};
use yamlens_readers::{Emitter, Reader};

/// Settings for yamlens. The nearest such file above a YAML file applies to it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "yamlens.toml")]
pub(super) struct File {
    /// Files that are not checked, as patterns in the style of .gitignore.
    #[schemars(with = "Vec<String>")]
    pub exclude: Vec<Spanned<String>>,
    /// Files with further custom resource definitions, such as saved `kubectl get crd -o yaml` output.
    #[schemars(with = "Vec<String>")]
    pub crds: Vec<Spanned<String>>,
    /// The Kubernetes release that the manifests are for, such as "1.34". An API version that it lacks is an error.
    #[schemars(with = "Option<String>")]
    pub kubernetes_version: Option<Spanned<String>>,
    /// The file of accepted findings that `yamlens check --write-baseline` writes. They are neither shown nor fixed.
    #[schemars(with = "Option<String>")]
    pub baseline: Option<Spanned<String>>,
    /// The level of each rule's findings.
    pub rules: RuleLevels,
    /// How references between objects are checked.
    pub references: References,
    /// The local file for a schema's URL, or the local folder for a URL that ends in a slash.
    pub schemas: BTreeMap<String, String>,
    /// A folder for `yamlens schemas fetch` to fill, and for you to commit, instead of the user's cache.
    pub fetched_schemas: Option<String>,
    /// Whether `yamlens fetch` gets published schemas for documents that have no types, and they apply. The default is true.
    pub published_schemas: Option<bool>,
    /// A folder for `yamlens fetch` to fill with charts, and for you to commit, instead of the user's cache.
    pub fetched_charts: Option<String>,
    /// For the address of charts, schemas or a Git repository, and all below it: another address, or a local folder.
    #[schemars(with = "BTreeMap<String, String>")]
    pub mirrors: BTreeMap<Spanned<String>, Spanned<String>>,
    /// Settings for the files that match. Where several sections match, the later one wins.
    pub files: Vec<Section>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct References {
    /// Objects that are made outside the repository, each as "Kind/name" or "Kind/namespace/name". A `*` stands for any text.
    #[schemars(with = "Vec<String>")]
    pub made_elsewhere: Vec<Spanned<String>>,
    /// Whether every reference that resolves to nothing is a warning, even with no other sign of a mistake.
    pub report_all: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Section {
    /// Patterns in the style of .gitignore.
    #[serde(rename = "match")]
    #[schemars(with = "Vec<String>")]
    pub patterns: Vec<Spanned<String>>,
    /// The tool that the files are written for, instead of the one that is detected.
    pub consumer: Option<Name<Consumers>>,
    /// Other parsers that also load the files.
    pub readers: Option<Vec<Name<Readers>>>,
    /// The library or tool that loads the files and writes them again before the consumer sees them.
    pub rewritten_by: Option<Name<Emitters>>,
    /// A JSON Schema for the files: a path, or a URL that is fetched or that `schemas` maps.
    pub schema: Option<String>,
    /// The Kubernetes release that these files are for, instead of the one that is named at the top.
    #[schemars(with = "Option<String>")]
    pub kubernetes_version: Option<Spanned<String>>,
    /// Whether a template engine fills the files in before YAML is read, instead of what is detected.
    pub templated: Option<bool>,
    /// The Helm chart that gets the values in these files: its folder, or a `.tgz`.
    #[schemars(with = "Option<String>")]
    pub chart: Option<Spanned<String>>,
    /// The level of each rule's findings in these files, instead of the one that is named at the top.
    pub rules: Option<RuleLevels>,
}

pub(super) type RuleLevels = BTreeMap<Name<RuleNames>, Name<Levels>>;

pub(super) trait Names {
    const WHAT: &str;
    fn all() -> Vec<&'static str>;
}

macro_rules! names {
    ($($set:ident: $what:literal = $all:expr;)*) => {$(
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        pub(super) struct $set;

        impl Names for $set {
            const WHAT: &str = $what;
            fn all() -> Vec<&'static str> {
                $all.into_iter().collect()
            }
        }
    )*};
}

names! {
    RuleNames: "rule" = RULES.iter().map(|rule| rule.name);
    Levels: "level" = ["off", "hint", "warning", "error"];
    Consumers: "consumer" = consumer_names();
    Readers: "reader" = Reader::ALL.iter().map(|reader| reader.name());
    Emitters: "emitter" = Emitter::ALL.iter().map(|emitter| emitter.name());
}

/// One of a set of names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name<Set>(pub String, PhantomData<Set>);

impl<'de, Set: Names> Deserialize<'de> for Name<Set> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Self(String::new(), PhantomData))
    }
}

/// Failing inside the visitor is what makes the error point at the name itself.
impl<Set: Names> de::Visitor<'_> for Name<Set> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the name of a {}", Set::WHAT)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        if !Set::all().contains(&name) {
            return Err(E::custom(unknown_name(Set::WHAT, name, Set::all())));
        }
        Ok(Self(name.into(), PhantomData))
    }
}

impl<Set: Names> JsonSchema for Name<Set> {
    fn schema_name() -> Cow<'static, str> {
        Set::WHAT.into()
    }

    fn json_schema(_generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": Set::all() })
    }
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`" to suggest the nearest key.
pub(super) fn reworded(message: &str) -> String {
    match message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected ")) {
        Some((key, known)) => unknown_name("key", key, known.split('`').skip(1).step_by(2)),
        None if message == "invalid type: map, expected a sequence" => {
            "expected a list; a section for files has double brackets: `[[files]]`".into()
        }
        None => message.into(),
    }
}

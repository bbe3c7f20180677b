//! The tools that documents are written for. A new one is a file here and a line in [`CONSUMERS`].

mod ansible;
mod cloudformation;
mod compose;
mod flink;
mod flink_standard;
mod github_actions;
mod gitlab_ci;
mod helm;
mod helm_chart;
mod helm_helpers;
mod helm_values;
mod kubernetes;
mod kustomization;
mod kustomized;
mod openapi;
mod plain;

use yamlens_readers::{Emitter, Reader, Value};
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Kind, Node};

use crate::context::{Context, File};
use crate::expectation::Expectation;
use crate::place::{Path, child_field};
use crate::scalar::Scalar;
use crate::{Finding, Hover, InlayHint, InlayLevel};

/// In the order in which they are asked.
const CONSUMERS: &[&dyn Consumer] = &[
    &helm_helpers::HelmHelpers,
    &helm::Helm,
    &helm_values::HelmValues,
    &helm_chart::HelmChart,
    &flink::Flink,
    &kustomization::Kustomization,
    &kustomized::Kustomized,
    &kubernetes::Kubernetes,
    &cloudformation::CloudFormation,
    &github_actions::GitHubActions,
    &gitlab_ci::GitLabCi,
    &openapi::OpenApi,
    &compose::Compose,
    &flink_standard::FlinkStandard,
    &ansible::Ansible,
    &plain::Plain,
];

/// The only keys that a consumer may read beside a scalar's ancestors. Findings are cached on that promise.
pub(crate) const STEERING_KEYS: &[&str] = &["apiVersion", "kind", "Type", "type", "extends"];

/// What a consumer does with any document.
pub(crate) struct Profile {
    pub name: &'static str,
    pub label: &'static str,
    /// `None` where the parser is unknown.
    pub reader: Option<Reader>,
    pub is_yaml: bool,
    /// Its files are templates, whether or not they look it.
    pub templated: bool,
    /// It has no tags of its own, so a tag does not make a value opaque.
    pub ignores_tags: bool,
    /// It rejects a tag that it does not know, whatever its reader would do.
    pub rejects_tags: bool,
    /// It has expectations that come from a path alone, with no table behind them.
    pub types_by_path: bool,
    /// A null takes a setting away, so no schema sees it.
    pub null_is_unset: bool,
    /// Its language prints the float 3.0 as `3.0` and not as `3`.
    pub prints_point_zero: bool,
    pub keys: Keys,
}

/// What becomes of a key that is not read as a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keys {
    Unknown,
    /// It is printed again as kubectl does, for JSON.
    Printed,
    Rejected,
}

impl Profile {
    const fn new(name: &'static str, label: &'static str, reader: Option<Reader>) -> Self {
        Self {
            name,
            label,
            reader,
            is_yaml: true,
            templated: false,
            ignores_tags: false,
            rejects_tags: false,
            types_by_path: false,
            null_is_unset: false,
            prints_point_zero: false,
            keys: Keys::Unknown,
        }
    }
}

/// A spelling on which readers differ, but that a consumer's users write on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Idiom {
    /// Worth a hint at most.
    Customary,
    /// The consumer asks for it.
    Required,
}

pub(crate) trait Consumer: Sync {
    fn profile(&self) -> &'static Profile;

    /// If the document is this consumer's, the reason, in words that follow "Read as Kubernetes:".
    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String>;

    /// The JSON Schema that it applies to the file unasked, relative to the file.
    fn schema(&self, _file: File<'_>) -> Option<String> {
        None
    }

    /// The field of the collection at `path`, given the one that it inherits from above.
    fn field_of(
        &self,
        _collection: Node<'_>,
        _path: Path<'_>,
        inherited: Option<Field>,
        _file: File<'_>,
    ) -> Option<Field> {
        inherited
    }

    /// The field at `path`, given the one a step above.
    fn field_below(&self, field: &Field, path: Path<'_>) -> Option<Field> {
        child_field(field, path.0.last()?)
    }

    /// What the value at `path` must be, given the types that its field declares.
    fn expectation(&self, _path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        None
    }

    /// Whether a null at `path` is rejected unless the field declares it. Most tools take it for no value.
    fn rejects_null(&self, _path: Path<'_>, _file: File<'_>) -> bool {
        false
    }

    /// The text that it makes of a number, where that is not the usual decimal.
    fn prints(&self, _number: &Value) -> Option<String> {
        None
    }

    /// What the field at `path` belongs to, as Markdown: "ConfigMap, v1".
    fn owner(&self, _path: Path<'_>) -> Option<String> {
        None
    }

    fn idiom(&self, _scalar: &Scalar<'_>) -> Option<Idiom> {
        None
    }

    /// Whether the values in a collection with this application tag are still ordinary YAML.
    fn knows_tag(&self, _tag: &str) -> bool {
        false
    }

    /// Findings that take the whole file, or other files, to work out. They are made anew after each edit.
    fn check_file(&self, _file: File<'_>, _context: &Context) -> Vec<Finding> {
        Vec::new()
    }

    /// Inlay hints beyond those on scalars, for the whole file.
    fn inlay_hints(&self, _file: File<'_>, _level: InlayLevel) -> Vec<InlayHint> {
        Vec::new()
    }

    /// Replaces or extends the usual hover.
    fn hover(&self, _file: File<'_>, _context: &Context, _offset: usize, usual: Option<Hover>) -> Option<Hover> {
        usual
    }
}

/// How many top-level entries a document is known by. Each keystroke looks through them again.
const RECOGNISED_WITHIN: usize = 200;

/// A document that is to be recognised.
pub(crate) struct Candidate<'a> {
    pub file: File<'a>,
    pub root: Option<Node<'a>>,
}

impl<'a> Candidate<'a> {
    fn get(&self, key: &str) -> Option<Node<'a>> {
        self.root?.get_within(RECOGNISED_WITHIN, key)
    }

    fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The file's name without `.yaml` or `.yml`.
    fn stem(&self) -> &'a str {
        let name = self.file.name();
        name.strip_suffix(".yaml").or(name.strip_suffix(".yml")).unwrap_or(name)
    }

    /// The names of the folders above the file, nearest first.
    fn folders(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.file.folder().into_iter().flat_map(|folder| folder.iter().rev()).filter_map(|name| name.to_str())
    }
}

/// The first few values of a collection, which are enough to know it by.
fn sample<'a>(collection: Option<Node<'a>>, kind: Kind) -> impl Iterator<Item = Node<'a>> {
    collection.filter(|node| node.kind() == kind).into_iter().flat_map(Node::children).take(16).map(|child| child.value)
}

pub(crate) fn recognise(candidate: &Candidate<'_>) -> (&'static dyn Consumer, String) {
    let found = CONSUMERS.iter().find_map(|consumer| Some((*consumer, consumer.recognise(candidate)?)));
    found.unwrap_or_else(|| (&plain::Plain, "no known tool was recognised, so both specifications count".into()))
}

/// What a `consumer` setting can name: a consumer, perhaps with a tool that stands before it.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub name: &'static str,
    pub consumer: &'static dyn Consumer,
    pub reader: Option<Reader>,
    pub emitter: Option<Emitter>,
}

fn choices() -> impl Iterator<Item = Choice> {
    let alone = |consumer: &'static dyn Consumer| Choice {
        name: consumer.profile().name,
        consumer,
        reader: None,
        emitter: None,
    };
    let kubernetes = alone(&kubernetes::Kubernetes);
    CONSUMERS.iter().copied().map(alone).chain([
        Choice { name: "pulumi", reader: Some(Reader::JsYaml3), ..kubernetes },
        Choice { name: "krane", emitter: Some(Emitter::Psych), ..kubernetes },
    ])
}

pub(crate) fn named(name: &str) -> Option<Choice> {
    choices().find(|choice| choice.name == name)
}

pub fn consumer_names() -> impl Iterator<Item = &'static str> {
    choices().map(|choice| choice.name)
}

/// Whether a scalar is permission bits written in octal, as everyone writes them.
fn is_octal_mode(scalar: &Scalar<'_>) -> bool {
    let is_mode =
        scalar.expectation.is_some_and(|expectation| expectation.meaning == crate::expectation::Meaning::FileMode);
    let digits = scalar.text.strip_prefix("0o").or(scalar.text.strip_prefix('0'));
    is_mode && digits.is_some_and(|digits| digits.bytes().all(|digit| matches!(digit, b'0'..=b'7')))
}

/// Whether a scalar is one of YAML 1.1's words for a boolean, in a field that takes a boolean.
fn is_boolean_word_in_place(scalar: &Scalar<'_>) -> bool {
    scalar.expectation.is_some_and(|expectation| expectation.is_boolean())
        && matches!(Reader::Yaml11.read(&scalar.text), Value::Bool(_))
}

fn is_timestamp(scalar: &Scalar<'_>) -> bool {
    Reader::Yaml11.read(&scalar.text) == Value::Timestamp
}

/// For a format that only its own tool reads: text that this tool takes for text is right, whatever others would do.
fn is_text_for_its_only_reader(scalar: &Scalar<'_>) -> Option<Idiom> {
    (scalar.reading().1 == Value::Str).then_some(Idiom::Customary)
}

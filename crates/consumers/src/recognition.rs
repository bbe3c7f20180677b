//! Tells which consumer a document is for.

use yamlens_model::endings::rendered_name;
use yamlens_model::file::File;
use yamlens_readers::{Emitter, Reader};
use yamlens_syntax::{Kind, Node};

use super::Consumer;
use super::tools::{CONSUMERS, Kubernetes, Plain};

/// How many top-level entries a document is known by. Each keystroke looks through them again.
pub(super) const RECOGNISED_WITHIN: usize = 200;

const PULUMI_RELEASES: &str =
    "This holds for @pulumi/kubernetes up to 0.25.2; with a later release, set `consumer = \"kubernetes\"`";
const KRANE_RELEASES: &str = "This holds for Krane before 2.0; with a later release, set `consumer = \"kubernetes\"`";

/// A document that is to be recognised.
pub struct Candidate<'a> {
    pub file: File<'a>,
    pub root: Option<Node<'a>>,
}

impl<'a> Candidate<'a> {
    pub(super) fn get(&self, key: &str) -> Option<Node<'a>> {
        self.root?.get_within(RECOGNISED_WITHIN, key)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The file's name without `.yaml` or `.yml`, and without a template's ending after that.
    pub(super) fn stem(&self) -> &'a str {
        let name = rendered_name(self.file.name());
        name.strip_suffix(".yaml").or(name.strip_suffix(".yml")).unwrap_or(name)
    }

    /// The names of the folders above the file, nearest first.
    pub(super) fn folders(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.file.folder().into_iter().flat_map(|folder| folder.iter().rev()).filter_map(|name| name.to_str())
    }
}

/// The first few values of a collection, which are enough to know it by.
pub(super) fn sample<'a>(collection: Option<Node<'a>>, kind: Kind) -> impl Iterator<Item = Node<'a>> {
    collection.filter(|node| node.kind() == kind).into_iter().flat_map(Node::children).take(16).map(|child| child.value)
}

pub(crate) fn recognise(candidate: &Candidate<'_>) -> (&'static dyn Consumer, String) {
    let found = CONSUMERS.iter().find_map(|consumer| Some((*consumer, consumer.recognise(candidate)?)));
    found.unwrap_or_else(|| (&Plain, "no known tool was recognised, so both specifications count".into()))
}

/// What a `consumer` setting can name: a consumer, perhaps with a tool that stands before it.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub name: &'static str,
    pub consumer: &'static dyn Consumer,
    pub reader: Option<Reader>,
    pub emitter: Option<Emitter>,
    /// Says which releases of that tool have that reader or emitter.
    pub releases: Option<&'static str>,
}

fn choices() -> impl Iterator<Item = Choice> {
    let alone = |consumer: &'static dyn Consumer| Choice {
        name: consumer.profile().name,
        consumer,
        reader: None,
        emitter: None,
        releases: None,
    };
    let kubernetes = alone(&Kubernetes);
    CONSUMERS.iter().copied().map(alone).chain([
        Choice { name: "pulumi", reader: Some(Reader::JsYaml3), releases: Some(PULUMI_RELEASES), ..kubernetes },
        Choice { name: "krane", emitter: Some(Emitter::Psych), releases: Some(KRANE_RELEASES), ..kubernetes },
    ])
}

pub(crate) fn named(name: &str) -> Option<Choice> {
    choices().find(|choice| choice.name == name)
}

pub fn consumer_names() -> impl Iterator<Item = &'static str> {
    choices().map(|choice| choice.name)
}

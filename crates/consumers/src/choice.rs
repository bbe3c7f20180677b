//! Chooses a consumer, by a document's signs or by its name in a setting.

use yamlens_readers::{Emitter, Reader};

use super::Consumer;
use super::candidate::Candidate;
use super::tools::{CONSUMERS, Kubernetes, Plain};

const PULUMI_RELEASES: &str =
    "This holds for @pulumi/kubernetes up to 0.25.2; with a later release, set `consumer = \"kubernetes\"`";
const KRANE_RELEASES: &str = "This holds for Krane before 2.0; with a later release, set `consumer = \"kubernetes\"`";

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

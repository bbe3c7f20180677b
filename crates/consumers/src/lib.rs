//! What the tools that read YAML do with it: how each is recognised, which parser it has, and what its fields take.
//!
//! A consumer states facts. It reports nothing and writes no hover.

mod candidate;
pub mod chart;
mod choice;
mod context;
pub mod directive;
pub mod fit;
pub mod flink_lines;
pub mod helmfile;
mod idioms;
pub mod openshift_template;
pub mod own_types;
mod profile;
pub mod published;
pub mod purpose;
mod recognition;
mod scalar;
pub mod schemas;
mod scripts;
mod structure;
mod tools;
mod walker;

use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::place::child_field;
use yamlens_readers::Value;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::{Node, Options, Source};

use candidate::Candidate;
pub use choice::consumer_names;
pub use context::Context;
pub use idioms::Idiom;
pub use profile::{Braces, ChartPart, Keys, Profile, RepeatedKey, Syntax};
pub use scalar::Scalar;
pub use schemas::{DEFINITION_KIND, FetchedSchema, custom_resources};
pub use structure::{Grade, Reference, Strictness, Structure};
pub use walker::Walker;

/// The only keys that a consumer may read beside a scalar's ancestors. Findings are cached on that promise.
pub const STEERING_KEYS: &[&str] =
    &["apiVersion", "kind", "Type", "type", "extends", "include", "uses", "Fn::Transform"];

/// SOPS puts this in place of a value, and of its own signature.
pub const SOPS_VALUE: &str = "ENC[AES256_GCM,";

/// The annotation in which a manifest carries its own signature.
pub const COSIGN_ANNOTATION: &str = "cosign.sigstore.dev/signature";

const OPTIONS: Options = Options {
    steering_keys: STEERING_KEYS,
    watchwords: &[DEFINITION_KIND, SOPS_VALUE, COSIGN_ANNOTATION],
    sketch: false,
    sketch_at_opening: false,
};

/// Parses a text whose findings are kept from one edit to the next.
pub fn parse(text: &str, sketch: bool) -> Source {
    Source::new(text, Options { sketch, ..OPTIONS })
}

/// Like [`parse`], for a text that is opened in an editor.
pub fn parse_buffer(text: &str) -> Source {
    Source::new(text, Options { sketch_at_opening: true, ..OPTIONS })
}

/// A part of YAML that a consumer lacks. Each has the words that follow the text in a message.
#[derive(Clone, Copy, Debug)]
pub enum Unsupported {
    Rejects(&'static str),
    Changes(&'static str),
}

/// A tool that documents are written for.
pub trait Consumer: Sync {
    fn profile(&self) -> &'static Profile;

    /// If the document is this consumer's, the reason, in words that follow "Read as Kubernetes:".
    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String>;

    /// Whether it parses this file as it lies on disk, so that its own expressions are ordinary text to the parser.
    fn parses_as_written(&self, _file: File<'_>) -> bool {
        false
    }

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

    /// Whether it works this value out or takes it away, so that what is written need not fit the field.
    fn computes(&self, _value: Node<'_>) -> bool {
        false
    }

    /// What the value at `path` must be, given the types that its field declares.
    fn expectation(&self, _path: Path<'_>, _declared: Option<Accepts>) -> Option<Expectation> {
        None
    }

    /// Whether a null at `path` is rejected unless the field declares it. Most tools take it for no value.
    fn rejects_null(&self, _path: Path<'_>, _file: File<'_>) -> bool {
        false
    }

    /// What follows if this scalar is not what its field takes, where that is not the same for every value and file.
    fn outcome(&self, _scalar: &Scalar<'_>, _file: File<'_>) -> Option<Otherwise> {
        None
    }

    /// What it has against a scalar that its parser reads well.
    fn unsupported(&self, _scalar: &Scalar<'_>) -> Option<Unsupported> {
        None
    }

    /// What it has against a `<<` in the mapping at `path`.
    fn unsupported_merge(&self, _path: Path<'_>, _file: File<'_>) -> Option<Unsupported> {
        None
    }

    /// The text that it makes of a number or a boolean, where that is not the usual one.
    fn prints(&self, _value: &Value) -> Option<String> {
        None
    }

    /// What the field at `path` belongs to, as Markdown: "ConfigMap, v1".
    fn owner(&self, _path: Path<'_>) -> Option<String> {
        None
    }

    fn idiom(&self, _scalar: &Scalar<'_>) -> Option<Idiom> {
        None
    }

    /// Whether those who use the file pass the value at `path` as it is read today, so that a change could break them.
    fn is_passed_by_callers(&self, _path: Path<'_>) -> bool {
        false
    }

    /// Whether the values in a collection with this application tag are still ordinary YAML.
    fn knows_tag(&self, _tag: &str) -> bool {
        false
    }
}

//! Where a value is written, and what tools have done to it since.

use std::sync::Arc;

use yamlens_syntax::Style;
use yamlens_workspace::FileId;

use super::Value;
use crate::Span;

/// A range in a file that the user can open.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileRange {
    pub file: FileId,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub file: FileId,
    /// A scalar with its quotes. A block collection has an empty span, at its start.
    pub span: Span,
    /// Where its key is written, if it was loaded as an entry of a mapping.
    pub key: Option<Span>,
    /// It is a part of the text of another scalar, which has this style: an inline patch, or a `KEY=value`.
    pub inside: Option<Style>,
    last_step: Option<Arc<Link>>,
}

#[derive(Debug, PartialEq)]
struct Link {
    step: Step,
    earlier: Option<Arc<Self>>,
}

/// Something that a tool has done to a value on its way into an object.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// A patch or a setting has put it in the place of this value.
    Replaced(Arc<Value>),
    /// It is written bare, and has got the quotes of the scalar that it replaced.
    InheritedQuotes,
    /// It replaces a scalar that is not known, and gets its quotes if it has any.
    MayInheritQuotes,
    /// The patch that is written here has changed this whole object.
    Patched(FileRange),
    /// The replacement or variable that is written here has copied it from another field.
    Copied(FileRange),
    /// A tool has read it, and written other text for it. This is the text that it had.
    Respelt(Arc<str>),
    /// It is written as a list or a mapping where Kustomize takes only text, and has become an empty one.
    Emptied,
    /// A tool has handed its text to Helm's `--set`, which has given it its type.
    Parameter,
    /// Flux has taken it from a Secret for a release.
    FromSecret,
    /// Flux has filled in its variables, and parsed it again.
    Substituted(Arc<Substitution>),
    /// It was given with Helm's `--set`, so that a template gets an `int64` and not a float.
    SetAsInteger(i64),
    /// It is one of a chart's values, and a template has printed it.
    Printed(Arc<Printing>),
    /// It stands in a template, which has put this value into it.
    MadeFrom(Arc<Value>),
    /// A named template has printed it, for the action that is written here.
    Included(FileRange),
    /// A template has printed it under a key that is written here, in another file.
    KeyedAt(FileRange),
    /// Other values could add to it: a template has printed an empty one in it, or has skipped a branch beside a key.
    LeftOpen,
    /// A template has printed its key twice, and this is the later value.
    Repeated(Arc<PrintedTwice>),
}

#[derive(Debug, PartialEq)]
pub struct Printing {
    /// The action that printed it.
    pub at: FileRange,
    /// Where its key comes from, unless that is handed on from the values with the mapping around it.
    pub key: Option<FileRange>,
    /// `toYaml` or `toJson` has handed it on with its type.
    pub is_serialised: bool,
}

#[derive(Debug, PartialEq)]
pub struct PrintedTwice {
    pub key: Arc<str>,
    /// The later key, or the action that has brought it to the earlier one.
    pub at: FileRange,
    pub earlier: FileRange,
    /// The earlier one has the same scalar, or an empty one.
    pub loses_nothing: bool,
    /// It is the `kind` of an object, so two documents have run together.
    pub joins_documents: bool,
}

#[derive(Debug, PartialEq)]
pub struct Substitution {
    /// The name of the Flux Kustomization.
    pub by: Arc<str>,
    /// The text with its `${NAME}`, and with those filled in.
    pub before: Arc<str>,
    pub after: Arc<str>,
    /// Kustomize had written it without quotes.
    pub is_bare: bool,
    pub variables: Vec<VariableUse>,
    /// The cluster has the same values. That of a ConfigMap may differ from the repository's.
    pub is_certain: bool,
}

#[derive(Debug, PartialEq)]
pub struct VariableUse {
    pub name: Arc<str>,
    pub source: VariableSource,
    /// The key that sets it.
    pub at: Option<FileRange>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VariableSource {
    Substitute,
    /// Each has its name.
    ConfigMap(Arc<str>),
    Secret(Arc<str>),
    /// A source that is not at hand may set it.
    Unseen,
    /// It is not set, and the reference has a default.
    Default,
    Unset,
}

impl Origin {
    pub fn new(file: FileId, span: Span) -> Self {
        Self { file, span, key: None, inside: None, last_step: None }
    }

    pub fn range(&self) -> FileRange {
        FileRange { file: self.file, span: self.span.clone() }
    }

    /// The value's key, or else the value.
    pub fn key_range(&self) -> FileRange {
        if let Some(key) = self.printing().and_then(|printing| printing.key.clone()) {
            return key;
        }
        FileRange { file: self.file, span: self.key.clone().unwrap_or(self.span.clone()) }
    }

    /// How a template last printed it, if it is one of a chart's values.
    pub fn printing(&self) -> Option<&Printing> {
        self.steps().find_map(|step| if let Step::Printed(printing) = step { Some(&**printing) } else { None })
    }

    /// The same origin, one step further on.
    pub fn then(&self, step: Step) -> Self {
        Self { last_step: Some(Arc::new(Link { step, earlier: self.last_step.clone() })), ..self.clone() }
    }

    /// The latest comes first.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        std::iter::successors(self.last_step.as_deref(), |link| link.earlier.as_deref()).map(|link| &link.step)
    }
}

/// An object may have thousands of patches, which is too deep to drop by recursion.
impl Drop for Link {
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some(mut link) = earlier.and_then(Arc::into_inner) {
            earlier = link.earlier.take();
        }
    }
}

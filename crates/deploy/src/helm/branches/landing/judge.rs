//! How rules get their say on rendered text, which is gone once its landings are known.

use std::hash::{Hash, Hasher};

use yamlens_consumers::{Context, Scalar, Walker};
use yamlens_model::Finding;
use yamlens_model::expectation::Expectation;
use yamlens_model::file::File;
use yamlens_syntax::Node;

/// The functions that say what is wrong with a value where it lands. The caller brings them.
#[derive(Clone, Copy)]
pub struct Judge {
    /// Tells judges apart in the keys of stored results, since functions cannot be compared.
    pub name: &'static str,
    /// Asked first, about a value that is printed without quotes.
    pub bare_text: fn(&BareText<'_>) -> Option<ScalarFinding>,
    pub scalar: fn(&Scalar<'_>) -> Option<ScalarFinding>,
    /// Asked about all the text of a pass.
    pub objects: for<'a> fn(File<'a>, &'a Context) -> Vec<ObjectFinding<'a>>,
}

/// A finding about the syntax or the structure of rendered text.
pub struct ObjectFinding<'a> {
    pub finding: Finding,
    pub subject: Subject<'a>,
}

/// What a finding is about.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Syntax,
    /// That this document is no object at all.
    Document(Node<'a>),
    /// The key of this value.
    Key(Node<'a>),
    /// That this is a list, or a mapping.
    Shape(Node<'a>),
    /// What this value says.
    Content(Node<'a>),
}

impl PartialEq for Judge {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Judge {}

impl Hash for Judge {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// Text that stands bare where a value belongs. YAML may not take it for one scalar at all.
pub struct BareText<'a> {
    pub text: &'a str,
    /// It is empty, and leaves a colon at the end of a longer value.
    pub ends_in_colon: bool,
    /// What the parser has made of it.
    pub node: Node<'a>,
    pub expectation: Option<Expectation>,
    /// It stands at the node.
    pub walker: &'a Walker<'a>,
}

pub struct ScalarFinding {
    /// As it would be reported on the rendered text.
    pub finding: Finding,
    pub cure: Option<Cure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cure {
    Quote,
    Unquote,
}

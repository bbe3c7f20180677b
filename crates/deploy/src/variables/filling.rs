//! What a manifest's scalars are once Flux has filled them in and parsed them again.

use yamlens_model::file::parse_once;
use yamlens_model::quoting::{can_stand_bare, double_quoted};
use yamlens_syntax::{Kind, Node, Source, Style};

use super::SWITCH;
use super::substitution::filled;
use super::variables::Variables;
use crate::patching::tree::is_broken;

/// What comes of one scalar.
pub struct Filling {
    /// The text with its variables filled in.
    pub text: String,
    /// Kustomize has written the scalar without quotes.
    pub is_bare: bool,
    pub outcome: Outcome,
}

pub enum Outcome {
    /// The value, spelt so that it can stand anywhere in a document.
    Value(String),
    /// A ` #` in it starts a comment.
    Cut,
    NotYaml,
}

/// The keys and values that hold a `${`, in the objects that leave substitution on.
pub fn substituted_scalars(source: &Source) -> Vec<Node<'_>> {
    let segments = source.segments().filter(|segment| segment.text().contains("${"));
    let is_wanted = |leaf: &Node<'_>| matches!(leaf.kind(), Kind::Scalar(_)) && leaf.written().contains("${");
    segments.flat_map(|segment| segment.leaves()).filter(|leaf| is_wanted(leaf) && is_substituted(*leaf)).collect()
}

pub fn is_substituted(scalar: Node<'_>) -> bool {
    let object = std::iter::successors(Some(scalar), |node| node.parent()).last();
    let Some(object) = object.filter(|object| object.is_root()) else { return false };
    let has_switch = |map: &str| object.get("metadata")?.get(map)?.resolved()?.get(SWITCH);
    ["annotations", "labels"].iter().all(|map| has_switch(map).is_none_or(|value| value.text() != "disabled"))
}

/// `None` if a variable is not known, or if the scalar is a key.
pub fn filling(scalar: Node<'_>, variables: &Variables) -> Option<Filling> {
    let written = Some(scalar.text()).filter(|_| scalar.as_child().is_some_and(|child| child.value == scalar))?;
    let text = filled(&written, variables)?;
    // Kustomize keeps only the quotes that a text needs, and writes one of several lines as a block.
    let is_bare = can_stand_bare(&written, false);
    let outcome = match is_bare {
        true => read_again(&text),
        false if written.contains(char::is_control) => Outcome::Value(double_quoted(&text)),
        false => read_again(&format!("'{}'", filled(&written.replace('\'', "''"), variables)?)),
    };
    Some(Filling { text, is_bare, outcome })
}

fn read_again(spelling: &str) -> Outcome {
    let source = parse_once(&format!("key: {spelling}\n"));
    let value = source.roots().next().and_then(|root| root.get("key"));
    let faults = || source.segments().flat_map(|segment| segment.faults());
    let is_harmed = is_broken(&source) && faults().any(|fault| fault.problem.harms_tree());
    let Some(value) = value.filter(|value| !is_harmed && value.kind() != Kind::Alias) else { return Outcome::NotYaml };
    match value.kind() {
        Kind::Scalar(Style::Plain) if spelling.starts_with('#') || spelling.contains(" #") => Outcome::Cut,
        Kind::Scalar(Style::Plain) if value.text().is_empty() => Outcome::Value("null".into()),
        Kind::Scalar(Style::Plain) if can_stand_bare(&value.text(), true) => Outcome::Value(value.text().into()),
        Kind::Scalar(_) => Outcome::Value(double_quoted(&value.text())),
        _ if value.written().is_empty() => Outcome::NotYaml,
        _ => Outcome::Value(value.written().into()),
    }
}

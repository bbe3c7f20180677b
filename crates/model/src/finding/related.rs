//! The other places that a finding links to.

use std::path::PathBuf;

use crate::Span;
use crate::wording::code;

/// The other end of a finding: an anchor, a colliding key, the value behind a template action.
#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    /// `None` is the finding's own file.
    pub path: Option<PathBuf>,
    pub span: Span,
    pub kind: RelatedKind,
}

/// What a related place is to its finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RelatedKind {
    /// The key or collection that an alias has brought to the finding's place.
    AliasedText,
    /// The value that an alias or a template action stands for.
    ValueSource,
    /// The value that a template asks for.
    Value,
    /// Where a Terraform expression gets its value.
    Expression,
    Variable,
    /// The replacement or variable of Kustomize that copies the value to its field.
    Copy,
    Printed,
    /// The `include` of the named template that prints the marked text.
    Included,
    /// For a finding at the call of a Terraform template, its place in that template.
    PrintedByTemplate,
    Asked,
    Tested,
    Conflict,
    /// The key of a field that counts as absent, since it has no value.
    EmptyField,
    /// The default of a chart that a release leaves as it is.
    Default,
    EarlierKey,
    OtherKey,
    Occurrence,
    /// The object, key or port that a reference leads to.
    Target,
    /// What a reference that leads nowhere was likely meant for.
    LikelyTarget,
    /// A reference to the marked object.
    Reference,
    /// A field that a chart's value lands in, as Markdown. An editor shows only a file's name, which many charts
    /// share, so `template` is its path from the chart's own folder on.
    Landing {
        field: String,
        template: Option<String>,
    },
}

impl Related {
    pub fn message(&self) -> String {
        match &self.kind {
            RelatedKind::AliasedText => "it is written here".into(),
            RelatedKind::ValueSource => "the value comes from here".into(),
            RelatedKind::Value => "the value is here".into(),
            RelatedKind::Expression => "the value is written here".into(),
            RelatedKind::Variable => "the variable is set here".into(),
            RelatedKind::Copy => "this copies it".into(),
            RelatedKind::Printed => "it is printed here".into(),
            RelatedKind::Included => "it is included here".into(),
            RelatedKind::PrintedByTemplate => "the template prints it here".into(),
            RelatedKind::Asked => "it is asked for here".into(),
            RelatedKind::Tested => "it is tested here".into(),
            RelatedKind::Conflict => "it conflicts with this".into(),
            RelatedKind::EmptyField => "it is empty here".into(),
            RelatedKind::Default => "its default is here".into(),
            RelatedKind::EarlierKey => "the earlier key".into(),
            RelatedKind::OtherKey => "the other key".into(),
            RelatedKind::Target => "its target is here".into(),
            RelatedKind::LikelyTarget => "this may be meant".into(),
            RelatedKind::Reference => "it is named here".into(),
            RelatedKind::Occurrence => "it stands here".into(),
            RelatedKind::Landing { field, template: Some(name) } => format!("it lands in {field} in {}", code(name)),
            RelatedKind::Landing { field, template: None } => format!("it lands in {field} here"),
        }
    }
}

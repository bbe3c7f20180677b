//! Reasons to doubt that a finding does the harm that its rule saw.

use super::Severity;
use super::message::append_sentence;
use crate::wording::code;

/// Each sets a limit to the severity, and most say so in the message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// A test reads the file, so it may be wrong on purpose.
    TestData,
    /// A test compares objects with the file, and never applies it.
    OnlyCompared,
    /// They are the values of a chart's tests, whose output seldom goes to a cluster.
    OnlyRendered,
    /// The file is a saved output of a chart that is at hand, so its mistakes are mended there.
    SavedOutput,
    /// A package manager has put the file there.
    InstalledPackage,
    /// No cluster gets it, since a kustomization has ceased to list it.
    Retired,
    /// The workspace has Flux or Argo CD clusters, and none of them reaches it.
    Leftover,
    /// Its folder says that it is no longer kept up.
    Archived,
    /// It is a part of a release, and a later one is kept beside that.
    Superseded,
    /// A tool has written it as a start, and nobody has filled it in.
    Scaffold,
    /// It is in a file of this name that is only text to the file around it.
    Embedded { name: String, is_reader_known: bool },
    /// A patch replaces the value in every overlay.
    ReplacedInEveryOverlay,
    /// It lacks a namespace, which an overlay elsewhere may give it.
    MayBeBase,
    /// A patch's value takes on the quotes of the one that it replaces, and that one cannot be seen.
    MayInheritQuotes,
    /// Flux does not send a label that is not text. It drops all the labels of that object.
    LabelsDropped,
    /// The deployment with this label is not refused for a field that the kind lacks. The field is lost on the way.
    FieldDropped(&'static str),
    /// It rests on the default of a Terraform variable.
    VariableDefault,
    /// It rests on the value that a `.tfvars` file gives to a Terraform variable.
    AssignedVariable,
    /// What is deployed may have values or a revision that cannot be seen. The message does not mention it.
    UnseenInput,
    /// The deployment takes a tag or a branch that may not be the one at hand.
    OtherRevision,
    /// It rests on a default of a chart that every release overrides.
    DefaultOverridden,
    /// It rests on a key's name, but the chart puts the value where a number or a boolean belongs.
    TypedByChart,
    /// It rests on what most charts do, but this one is known to quote the value.
    QuotedByChart,
    /// It is in a part of a chart that today's values do not render.
    NotRendered,
    /// It rests on a value that the chart leaves to whoever installs it.
    ValueMayBeGiven,
    /// It rests on a later document of a values file, which Helm 3 does not read.
    OnlyHelm4,
    /// The chart tests the value and never prints it, so its key's name is no sign of harm.
    OnlyTested,
}

impl Caveat {
    pub(super) fn max_severity(&self) -> Severity {
        match self {
            Self::TestData
            | Self::OnlyCompared
            | Self::OnlyRendered
            | Self::SavedOutput
            | Self::DefaultOverridden
            | Self::TypedByChart
            | Self::QuotedByChart
            | Self::InstalledPackage
            | Self::Retired
            | Self::Archived
            | Self::Superseded
            | Self::Scaffold
            | Self::MayBeBase
            | Self::OnlyTested => Severity::Hint,
            Self::Embedded { is_reader_known: true, .. } => Severity::Error,
            _ => Severity::Warning,
        }
    }

    /// Whether its words are a condition of the consequence, and so stand before any advice.
    pub(super) fn is_condition(&self) -> bool {
        matches!(self, Self::NotRendered | Self::ValueMayBeGiven | Self::OtherRevision)
    }

    pub(super) fn append_to(&self, message: &mut String) {
        match self {
            Self::TestData => *message += " (in test data, this may be on purpose)",
            Self::OnlyCompared => *message += " (a test only compares objects with this file)",
            Self::OnlyRendered => *message += " (a test may only render these values)",
            Self::SavedOutput => *message += " (this is saved output of the chart above it)",
            Self::Archived => *message += " (this file is archived)",
            Self::Superseded => *message += " (a later release is kept beside this one)",
            Self::Scaffold => *message += " (this sample is yet to be filled in)",
            Self::InstalledPackage => *message += " (this file belongs to an installed package)",
            Self::Retired => *message += " (the kustomization does not list this at present)",
            Self::Leftover => append_sentence(message, "No cluster of this repository deploys this file"),
            Self::Embedded { name, .. } => {
                let file = code(name);
                append_sentence(
                    message,
                    &format!("The fault is in the embedded {file}, which is only text to the file around it"),
                );
            }
            Self::ReplacedInEveryOverlay => append_sentence(message, "Today a patch replaces it in every overlay"),
            Self::MayBeBase => *message += ", unless an overlay sets `namespace`",
            Self::MayInheritQuotes => *message += ", unless the value that it replaces is quoted",
            Self::LabelsDropped => append_sentence(message, "Flux then applies the object without any of its labels"),
            Self::FieldDropped(label) => {
                append_sentence(message, &format!("The {label} applies the object without it"))
            }
            Self::VariableDefault => *message += ", unless the variable's default is replaced",
            Self::AssignedVariable => *message += ", unless the variable is given another value",
            Self::DefaultOverridden => append_sentence(message, "Today every release overrides that default"),
            Self::TypedByChart => append_sentence(message, "The chart puts it in a field that takes no text"),
            Self::QuotedByChart => append_sentence(message, "This chart is known to quote it"),
            Self::OtherRevision => *message += ", unless its `targetRevision` has other files",
            Self::UnseenInput => {}
            Self::NotRendered => *message += " once that part of the chart is rendered",
            Self::ValueMayBeGiven => *message += " unless it is given a value",
            Self::OnlyTested => *message += " (the chart only tests it)",
            Self::OnlyHelm4 => *message += " under Helm 4. Helm 3 does not read the document that holds the value",
        }
    }
}

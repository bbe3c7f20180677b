//! What each tool was seen to do with a repeated key.

use yamlens_readers::Reader;

use crate::consumers::Walker;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// Each names the tool or parser.
    Rejected(&'static str),
    LastWins(&'static str),
    FirstWins(&'static str),
    /// The parser is unknown, or was not tried.
    Unknown,
}

impl Outcome {
    /// For the mapping that the walker stands at.
    pub(super) fn of(walker: &Walker<'_>) -> Self {
        let (context, profile) = (walker.context, walker.context.profile());
        // Only a patch may name another object than it is written for.
        let is_patch = || !profile.structure.keeps_identity(walker.file);
        let is_in_metadata = walker.path().keys().next() == Some("metadata");
        let own = match profile.name {
            "github-actions" => Self::Rejected("GitHub"),
            "compose" => Self::Rejected("Compose"),
            "kustomize" if is_patch() && !is_in_metadata => Self::FirstWins("Kustomize"),
            "kustomize" => Self::Rejected("Kustomize"),
            "kustomization" => Self::LastWins("Kustomize"),
            "ansible" => Self::LastWins("Ansible"),
            _ if profile.chart_part.is_some() => Self::LastWins("Helm"),
            _ => profile.reader.map_or(Self::Unknown, Self::of_reader),
        };
        // A tool that writes the file again leaves no repeat for the consumer to see.
        let own = context.emitter.map_or(own, |emitter| Self::of_reader(emitter.reader()));
        let all = || std::iter::once(own).chain(context.readers.iter().copied().map(Self::of_reader));
        let rejection = all().find(|outcome| matches!(outcome, Self::Rejected(_)));
        rejection.or_else(|| all().find(|outcome| *outcome != Self::Unknown)).unwrap_or(Self::Unknown)
    }

    fn of_reader(reader: Reader) -> Self {
        match reader {
            Reader::GoYamlV3 | Reader::Ruamel | Reader::JsYaml3 | Reader::JsYaml4 | Reader::JsYaml5 => {
                Self::Rejected(reader.label())
            }
            Reader::Kubectl
            | Reader::GoYamlV2
            | Reader::PyYaml
            | Reader::Psych
            | Reader::SnakeYaml
            | Reader::Terraform => Self::LastWins(reader.label()),
            Reader::Yaml11 | Reader::Yaml12 | Reader::FlinkStandard | Reader::CloudFormation => Self::Unknown,
        }
    }
}

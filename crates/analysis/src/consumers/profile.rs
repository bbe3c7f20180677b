//! The facts about a consumer that hold for all its documents.

use yamlens_readers::Reader;

use super::structure::{Structure, Unjudged};

/// What a consumer does with any document.
pub(crate) struct Profile {
    pub name: &'static str,
    pub label: &'static str,
    /// `None` where the parser is unknown.
    pub reader: Option<Reader>,
    pub syntax: Syntax,
    pub chart_part: Option<ChartPart>,
    /// Its files are templates, whether or not they look it.
    pub templated: bool,
    /// It has no tags of its own, so a tag does not make a value opaque.
    pub ignores_tags: bool,
    /// It rejects a tag that it does not know, whatever its reader would do.
    pub rejects_tags: bool,
    /// It has expectations that come from a path alone, with no table behind them.
    pub types_by_path: bool,
    /// It parses durations and the like out of strings, so even an ordinary word may be wrong in a field for text.
    pub parses_strings: bool,
    /// A null takes a setting away, so no schema sees it.
    pub null_is_unset: bool,
    /// Its language prints the float 3.0 as `3.0` and not as `3`.
    pub prints_point_zero: bool,
    pub keys: Keys,
    pub structure: &'static dyn Structure,
}

/// How a consumer cuts its files into keys and values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Yaml,
    /// One setting on each line; see [`flink_lines`](super::flink_lines).
    FlinkLines,
    /// It does not: the file is any text.
    Text,
}

/// What a file is to the Helm chart that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChartPart {
    Template,
    Values,
    /// Chart.yaml.
    Description,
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
    pub(crate) fn is_yaml(&self) -> bool {
        self.syntax == Syntax::Yaml
    }

    pub(super) const fn new(name: &'static str, label: &'static str, reader: Option<Reader>) -> Self {
        Self {
            name,
            label,
            reader,
            syntax: Syntax::Yaml,
            chart_part: None,
            templated: false,
            ignores_tags: false,
            rejects_tags: false,
            types_by_path: false,
            parses_strings: false,
            null_is_unset: false,
            prints_point_zero: false,
            keys: Keys::Unknown,
            structure: &Unjudged,
        }
    }
}

//! The facts about a consumer that hold for all its documents.

use yamlens_readers::Reader;

use super::structure::{Structure, Unjudged};

/// What a consumer does with any document.
pub struct Profile {
    pub name: &'static str,
    pub label: &'static str,
    /// `None` where the parser is unknown.
    pub reader: Option<Reader>,
    /// What messages call that parser, where its own name would blame a tool that never sees the file.
    pub reader_name: Option<&'static str>,
    /// A parser that often loads the files too, with the name that messages give it.
    pub second_reader: Option<(Reader, &'static str)>,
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
    /// Keys that differ only in case are one key.
    pub keys_ignore_case: bool,
    /// What it does with a repeated key, where that is not just what its parser does.
    pub repeated_key: Option<RepeatedKey>,
    /// It takes a second `<<` in a mapping for a repeated key, where others merge both.
    pub rejects_second_merge: bool,
    /// An object that has `metadata.annotations` twice gets the entries of both.
    pub merges_repeated_annotations: bool,
    pub braces: Braces,
    /// It takes a lone backslash out of a command before a shell sees it.
    pub drops_lone_backslash: bool,
    /// It splits a `command` or an `entrypoint` into words itself, and takes the backslashes out of double quotes.
    pub unescapes_quoted_commands: bool,
    /// It trims what each of its `{{ … }}` templates gives.
    pub trims_templates: bool,
    /// It takes each `<<` in a text for the start of a tag, as in `<< parameters.name >>`.
    pub has_angle_tags: bool,
    /// Where its parser refuses an escape such as `\s`, it doubles the backslash and parses again.
    pub keeps_unknown_escapes: bool,
    pub structure: &'static dyn Structure,
}

/// How a consumer cuts its files into keys and values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    /// One setting on each line; see [`flink_lines`](super::flink_lines).
    FlinkLines,
    /// It does not: the file is any text.
    Text,
}

/// What a file is to the Helm chart that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartPart {
    Template,
    Values,
    /// Chart.yaml.
    Description,
}

/// What becomes of a key that is not read as a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    Unknown,
    /// It is printed again as kubectl does, for JSON.
    Printed,
    Rejected,
}

/// What a tool was seen to do with a repeated key. Each names the tool or parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RepeatedKey {
    Rejected(&'static str),
    LastWins(&'static str),
    FirstWins(&'static str),
    /// The parser is unknown, or was not tried.
    Unknown,
}

impl RepeatedKey {
    pub fn under(reader: Reader) -> Self {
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

/// What `{{ … }}` is to a consumer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Braces {
    /// Some tool may fill them in before the consumer reads the file.
    Unknown,
    /// Jinja, which it fills in after YAML is read.
    JinjaAfterYaml,
    /// A template of its own, which it fills in after YAML is read, in any of its files.
    FilledAfterYaml,
    /// An expression, once a `$` stands before it.
    NeedDollar,
    /// It reads the file as it is on disk.
    NeverFilled,
}

impl Profile {
    pub fn is_yaml(&self) -> bool {
        self.syntax == Syntax::Yaml
    }

    pub(super) const fn new(name: &'static str, label: &'static str, reader: Option<Reader>) -> Self {
        Self {
            name,
            label,
            reader,
            reader_name: None,
            second_reader: None,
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
            keys_ignore_case: false,
            repeated_key: None,
            rejects_second_merge: false,
            merges_repeated_annotations: false,
            braces: Braces::Unknown,
            drops_lone_backslash: false,
            unescapes_quoted_commands: false,
            trims_templates: false,
            has_angle_tags: false,
            keeps_unknown_escapes: false,
            structure: &Unjudged,
        }
    }
}

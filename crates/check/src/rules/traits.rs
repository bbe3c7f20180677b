//! What kind of thing a rule judges. Code that treats some findings differently asks for a trait, not for rule names.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use yamlens_model::Finding;

use super::{RULES, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// It judges what a field gets, and not how the text is written.
    JudgesFields,
    /// It judges the type of a value, and not its words. The template action that prints a scalar can change that.
    JudgesType,
    /// It says only that a key, a value or a kind is refused or missing. Another rule may know why.
    Structure,
    /// It reports a field that an object's kind lacks, which some tools leave out before they apply the object.
    StrayField,
    /// It reports that the files of a build do not fit each other.
    JudgesBuild,
    /// It reports a file that is not there, which is no fault in a deployment that is out of use.
    MissingInput,
    /// It rests on the type of the field, and so on the keys above it.
    NeedsFieldType,
    /// It holds values against a schema, so it is only as right as that schema.
    ComparesWithSchema,
    /// It can speak of several fields together, so a part of an object is not enough for it.
    NeedsWholeObject,
    /// It reports what a mapping lacks. The key that it marks may have a mistake of its own.
    Absence,
    /// It says whether the text could be read at all.
    Parsing,
    /// It rests on how the lines fit together, which a template's source does not show.
    Layout,
    /// A line that is wrongly kept or left out anywhere in the text can make it wrong.
    NeedsWholeText,
    /// It names why a value is wrong, where another rule may only see that it is.
    Cause,
    /// It blames a reader or an emitter that the user has declared.
    BlamesDeclaredTool,
    /// It is about the comments and settings that configure a file.
    Setup,
}

impl Trait {
    /// Whether the rule of a finding has this trait.
    pub fn holds_for(self, finding: &Finding) -> bool {
        static BY_NAME: LazyLock<FxHashMap<&str, &Rule>> =
            LazyLock::new(|| RULES.iter().map(|rule| (rule.name, *rule)).collect());
        BY_NAME.get(finding.rule).is_some_and(|rule| rule.has(self))
    }
}

//! The rules, each in a file with its manual. A new one is a file here and a line in its folder's list.
//!
//! A rule states the scopes that it looks at. The engine does the walking, and calls it.

pub mod build;
mod flink;
pub(crate) mod object;
pub(crate) mod reference;
mod repeats;
pub(crate) mod scalar;
mod scope;
mod setup;
pub mod syntax;
pub mod template;
pub(crate) mod terraform;
pub(crate) mod text;
mod traits;

use yamlens_model::Finding;

pub(crate) use scope::{CHECKS, Check, Entry, Reach, Visit, through_alias};
pub(crate) use setup::Setup;
pub use traits::Trait;

/// A scalar gets the finding of the first rule that has one, so the most specific come first.
const GROUPS: &[&[&Rule]] = &[
    scalar::RULES,
    object::RULES,
    text::RULES,
    template::RULES,
    flink::RULES,
    build::RULES,
    reference::RULES,
    terraform::RULES,
    syntax::RULES,
    setup::RULES,
];

/// Every rule.
pub const RULES: &[&Rule] = &all_rules::<{ rule_count() }>();

pub struct Rule {
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    why: &'static str,
    /// The name of the file in the examples, a text that breaks the rule, and one that does not. Tests run both.
    pub example: [&'static str; 3],
    traits: &'static [Trait],
    checks: &'static [Check],
}

impl Rule {
    pub fn named(name: &str) -> Option<&'static Self> {
        RULES.iter().copied().find(|rule| rule.name == name)
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    /// Whether a finding is one of this rule's.
    pub fn reported(&self, finding: &Finding) -> bool {
        finding.rule == self.name
    }

    /// What goes wrong and why, in Markdown.
    pub fn explanation(&self) -> &'static str {
        self.why
    }

    /// The rule's manual, in Markdown.
    pub fn manual(&self) -> String {
        let Self { name, summary, why, example: [file, wrong, right], .. } = self;
        let place = if *file == "app.yaml" { String::new() } else { format!(", in `{file}`") };
        format!(
            "## {name}\n\n{summary}\n\n{why}\n\nReported{place}:\n\n```yaml\n{wrong}```\n\nInstead:\n\n```yaml\n{right}```\n"
        )
    }
}

// `RULES` is a constant, and constants cannot use iterators.

const fn rule_count() -> usize {
    let (mut count, mut group) = (0, 0);
    while group < GROUPS.len() {
        count += GROUPS[group].len();
        group += 1;
    }
    count
}

const fn all_rules<const COUNT: usize>() -> [&'static Rule; COUNT] {
    let mut rules = [GROUPS[0][0]; COUNT];
    let (mut filled, mut group) = (0, 0);
    while group < GROUPS.len() {
        let unfilled = rules.split_at_mut(filled).1;
        unfilled.split_at_mut(GROUPS[group].len()).0.copy_from_slice(GROUPS[group]);
        filled += GROUPS[group].len();
        group += 1;
    }
    rules
}

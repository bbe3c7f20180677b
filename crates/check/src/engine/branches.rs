//! A template is parsed with all its branches one after the other, so a line after an `else` can seem to stand under
//! a key, or in a `kind`, that only the branch before has. Such a finding has to hold with one branch at a time too,
//! and it names a field that one of those branches leads to.

use rustc_hash::FxHashMap;
use yamlens_consumers::Context;
use yamlens_deploy::template_parts::TemplatePart;
use yamlens_model::Finding;
use yamlens_model::file::File;
use yamlens_syntax::{Alternative, alternative_at, alternatives};

use super::visitor::Visitor;
use crate::Trait;

/// How much text is parsed again for one file. Findings past that are kept as they are.
const MAX_BYTES: usize = 8 << 20;

pub(super) fn drop_misplaced(findings: &mut Vec<Finding>, file: File<'_>) {
    let is_typed = |finding: &Finding| Trait::NeedsFieldType.holds_for(finding);
    if !findings.iter().any(is_typed) || !file.source.noteworthy().any(|segment| segment.is_templated()) {
        return;
    }
    let text = file.source.rope().to_string();
    let conditions = alternatives(&text);
    let mut variants: FxHashMap<Vec<usize>, Variant> = FxHashMap::default();
    let mut budget = MAX_BYTES;
    findings.retain_mut(|finding| {
        if !is_typed(finding) || conditions.is_empty() || budget < text.len() {
            return true;
        }
        budget = budget.saturating_sub(conditions.len());
        let [Some(first), Some(last)] = [Elsewhere::FirstBranch, Elsewhere::LastBranch].map(|elsewhere| {
            let choices = conditions.iter().map(|branches| choose(branches, finding, elsewhere)).collect();
            let variant = variants.entry(choices).or_insert_with_key(|choices| {
                budget = budget.saturating_sub(text.len());
                Variant::new(&text, &conditions, choices)
            });
            variant.counterpart(finding, file)
        }) else {
            return false;
        };
        if first.rule == finding.rule && !first.has_same_claim(finding) && !last.has_same_claim(finding) {
            finding.statement = first.statement;
        }
        true
    });
}

/// The branch that is taken in the conditions that do not hold the finding.
#[derive(Clone, Copy)]
enum Elsewhere {
    FirstBranch,
    LastBranch,
}

fn choose(branches: &[Alternative], finding: &Finding, elsewhere: Elsewhere) -> usize {
    alternative_at(finding.span.start, branches).unwrap_or(match elsewhere {
        Elsewhere::FirstBranch => 0,
        Elsewhere::LastBranch => branches.len() - 1,
    })
}

/// The template with one branch of each condition.
struct Variant {
    part: TemplatePart,
    /// The findings of the segments that were asked about, at their places in the whole template.
    found: FxHashMap<usize, Vec<Finding>>,
}

impl Variant {
    fn new(text: &str, conditions: &[Vec<Alternative>], choices: &[usize]) -> Self {
        let mut left_out = Vec::new();
        for (branches, choice) in conditions.iter().zip(choices) {
            left_out.extend(branches[..*choice].iter().chain(&branches[choice + 1..]).flatten().cloned());
        }
        Self { part: TemplatePart::without(text, left_out), found: FxHashMap::default() }
    }

    /// The finding at the same place in this variant, if it is no less severe.
    fn counterpart(&mut self, finding: &Finding, template: File<'_>) -> Option<Finding> {
        let (file, map) = (self.part.file(template), &self.part.map);
        let Some(index) = map.to_excerpt(finding.span.start).and_then(|offset| file.source.segment_at(offset)) else {
            return Some(finding.clone());
        };
        let found = self.found.entry(index).or_insert_with(|| {
            let context = Context::around(file, index);
            let findings = Visitor::new(file, &context).check(file.source.segment(index)).findings;
            findings.into_iter().map(|found| found.moved(|offset| map.to_original(offset))).collect()
        });
        found.iter().find(|other| other.span == finding.span && other.severity() >= finding.severity()).cloned()
    }
}

//! A template is parsed with all its branches one after the other, so a line after an `else` can seem to stand under
//! a key, or in a `kind`, that only the branch before has. Such a finding has to hold with one branch at a time too.

use rustc_hash::FxHashMap;
use yamlens_syntax::{Source, alternatives};

use crate::check::Checker;
use crate::context::{Context, File};
use crate::json::parse_other;
use crate::rules::{decimal_file_mode, lost_text, quoted_port, type_mismatch};
use crate::{Finding, Span};

/// How much text is parsed again for one file. Findings past that are kept as they are.
const MOST_BYTES: usize = 8 << 20;

/// The rules whose findings rest on a field's type.
const TYPED: [&str; 4] =
    [type_mismatch::RULE.name, quoted_port::RULE.name, decimal_file_mode::RULE.name, lost_text::RULE.name];

pub(crate) fn drop_misplaced(findings: &mut Vec<Finding>, file: File<'_>) {
    let is_typed = |finding: &Finding| TYPED.contains(&finding.rule);
    if !findings.iter().any(is_typed) || !file.source.noteworthy().any(|segment| segment.is_templated()) {
        return;
    }
    let text = file.source.rope().to_string();
    let conditions = alternatives(&text);
    let mut variants: FxHashMap<Vec<usize>, Variant> = FxHashMap::default();
    let mut budget = MOST_BYTES;
    findings.retain(|finding| {
        if !is_typed(finding) || conditions.is_empty() || budget < text.len() {
            return true;
        }
        budget = budget.saturating_sub(conditions.len());
        // The conditions around the finding take its branch. The others all take their first, or all their last.
        [false, true].into_iter().all(|last| {
            let own = |branches: &[Span]| branches.iter().position(|branch| branch.contains(&finding.span.start));
            let choice = |branches: &Vec<Span>| own(branches).unwrap_or(if last { branches.len() - 1 } else { 0 });
            let variant = variants.entry(conditions.iter().map(choice).collect()).or_insert_with_key(|choices| {
                budget = budget.saturating_sub(text.len());
                Variant { source: parse_other(&with_only(choices, &conditions, &text)), found: FxHashMap::default() }
            });
            variant.has(finding, file)
        })
    });
}

struct Variant {
    source: Source,
    /// The findings of the segments that were asked about.
    found: FxHashMap<usize, Vec<Finding>>,
}

impl Variant {
    fn has(&mut self, finding: &Finding, file: File<'_>) -> bool {
        let file = File { source: &self.source, ..file };
        let Some(index) = self.source.segment_at(finding.span.start) else { return true };
        let found = self.found.entry(index).or_insert_with(|| {
            Checker::new(file, &Context::around(file, index)).check(self.source.segment(index)).findings
        });
        found.iter().any(|other| other.span == finding.span && other.severity >= finding.severity)
    }
}

/// The text with the whole lines of the other branches emptied, at the same length.
fn with_only(choices: &[usize], conditions: &[Vec<Span>], text: &str) -> String {
    let others = conditions.iter().zip(choices).flat_map(|(branches, choice)| {
        branches.iter().enumerate().filter(move |(index, _)| index != choice).map(|(_, branch)| branch)
    });
    let mut others: Vec<&Span> = others.collect();
    others.sort_by_key(|branch| branch.start);
    let (mut result, mut done) = (text.to_owned(), 0);
    for branch in others {
        if branch.start >= done {
            let body = &text[branch.clone()];
            if let Some((first, last)) = body.find('\n').zip(body.rfind('\n')) {
                result.replace_range(branch.start + first..branch.start + last, &"\n".repeat(last - first));
            }
            done = branch.end;
        }
    }
    result
}

//! Finds the places where two builds say different things.

use std::collections::BTreeMap;
use std::path::Path;

use super::report::Finding;

/// What differs at one place in a file.
#[derive(Default)]
pub(super) struct Change<'a> {
    pub gone: Vec<&'a Finding>,
    pub new: Vec<&'a Finding>,
}

impl<'a> Change<'a> {
    pub(super) fn findings(&self) -> impl Iterator<Item = &'a Finding> {
        self.gone.iter().chain(&self.new).copied()
    }
}

/// The changes, in the order of files and lines.
pub(super) fn between<'a>(before: &'a [Finding], after: &'a [Finding]) -> Vec<Change<'a>> {
    let place = |finding: &'a Finding| (finding.path.as_path(), finding.line, finding.column);
    let mut changes: BTreeMap<(&Path, usize, usize), Change<'a>> = BTreeMap::new();
    for finding in before {
        changes.entry(place(finding)).or_default().gone.push(finding);
    }
    for finding in after {
        let change = changes.entry(place(finding)).or_default();
        match change.gone.iter().position(|earlier| *earlier == finding) {
            Some(same) => _ = change.gone.remove(same),
            None => change.new.push(finding),
        }
    }
    changes.into_values().filter(|change| change.findings().next().is_some()).collect()
}

#[cfg(test)]
mod tests {
    use super::{Finding, between};
    use crate::survey::report::Severity::{self, Hint, Warning};

    fn on_line(line: usize, severity: Severity) -> Finding {
        Finding { path: "a.yaml".into(), line, column: 1, severity, rule: "rule".into(), message: "text".into() }
    }

    #[test]
    fn findings_go_come_and_change_and_the_same_ones_are_left_out() {
        let before = [on_line(1, Warning), on_line(2, Warning), on_line(3, Warning)];
        let after = [on_line(4, Warning), on_line(2, Warning), on_line(3, Hint)];
        let changes: Vec<_> = between(&before, &after).into_iter().map(|change| (change.gone, change.new)).collect();
        let wanted = [(vec![&before[0]], vec![]), (vec![&before[2]], vec![&after[2]]), (vec![], vec![&after[0]])];
        assert_eq!(changes, wanted);
    }
}

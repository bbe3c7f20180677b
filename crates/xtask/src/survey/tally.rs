//! Counts findings by rule and severity.

use std::collections::{BTreeMap, BTreeSet};

use super::report::{Report, Severity};

const COLUMNS: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Hint];

#[derive(Default)]
pub(super) struct Tally {
    files: usize,
    counts: BTreeMap<(String, Severity), usize>,
}

impl Tally {
    pub(super) fn of(report: &Report) -> Self {
        let mut tally = Self::default();
        tally.add(report);
        tally
    }

    pub(super) fn add(&mut self, report: &Report) {
        self.files += report.summary.files;
        for finding in &report.findings {
            *self.counts.entry((finding.rule.clone(), finding.severity)).or_default() += 1;
        }
    }

    /// The findings of one rule, or of all.
    fn count(&self, rule: Option<&str>, severity: Severity) -> usize {
        let is_wanted = |key: &(String, Severity)| key.1 == severity && rule.is_none_or(|rule| key.0 == rule);
        self.counts.iter().filter(|(key, _)| is_wanted(key)).map(|(_, count)| count).sum()
    }

    /// A row for each rule. A count that differs from the earlier build's is shown as "12 → 3".
    pub(super) fn table(&self, title: &str, before: Option<&Self>) -> String {
        let keys = self.counts.keys().chain(before.iter().flat_map(|before| before.counts.keys()));
        let rules: BTreeSet<&str> = keys.map(|(rule, _)| rule.as_str()).collect();
        if rules.is_empty() {
            return format!("== {title}: {} files, no findings\n", self.files);
        }
        let cell = |rule: Option<&str>, severity: Severity| {
            let count = self.count(rule, severity);
            match before.map(|before| before.count(rule, severity)) {
                Some(earlier) if earlier != count => format!("{earlier} → {count}"),
                _ => count.to_string(),
            }
        };
        let row = |name: &str, [errors, warnings, hints]: [String; 3]| {
            format!("{name:<26}{errors:>16}{warnings:>16}{hints:>16}\n")
        };
        let mut table = format!("== {title}: {} files\n", self.files);
        table += &row("rule", COLUMNS.map(|severity| severity.to_string()));
        for rule in rules.into_iter().map(Some).chain([None]) {
            table += &row(rule.unwrap_or("all"), COLUMNS.map(|severity| cell(rule, severity)));
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::{Severity, Tally};

    #[test]
    fn the_table_has_both_builds_rules_and_marks_what_differs() {
        let tally = |counts: &[(&str, Severity, usize)]| Tally {
            files: 9,
            counts: counts.iter().map(|(rule, severity, count)| ((rule.to_string(), *severity), *count)).collect(),
        };
        let before = tally(&[("gone", Severity::Warning, 2), ("kept", Severity::Error, 1)]);
        let after = tally(&[("kept", Severity::Error, 1), ("new", Severity::Hint, 3)]);
        let table = after.table("shop", Some(&before));
        let rows: Vec<String> = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        let wanted = ["rule error warning hint", "gone 0 2 → 0 0", "kept 1 0 0", "new 0 0 0 → 3", "all 1 2 → 0 0 → 3"];
        assert_eq!(rows[0], "== shop: 9 files");
        assert_eq!(rows[1..], wanted);
    }
}

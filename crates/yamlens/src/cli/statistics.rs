//! Counts the findings of each rule.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use yamlens_analysis::Severity;

use super::report::Report;

#[derive(Serialize)]
pub(super) struct Statistic {
    pub rule: &'static str,
    pub severity: &'static str,
    pub findings: usize,
    pub files: usize,
    /// By a safe fix.
    pub fixable: usize,
}

/// The commonest come first.
pub(super) fn tally(reports: &[Report]) -> Vec<Statistic> {
    let mut groups: BTreeMap<(Reverse<Severity>, &'static str), Vec<&Report>> = BTreeMap::new();
    for report in reports {
        groups.entry((Reverse(report.severity), report.rule)).or_default().push(report);
    }
    let mut statistics = Vec::new();
    for ((Reverse(severity), rule), reports) in groups {
        let files = reports.iter().map(|report| &report.path).collect::<BTreeSet<_>>().len();
        let fixable = reports.iter().filter_map(|report| report.bulk_fix()).filter(|fix| fix.safe).count();
        statistics.push(Statistic { rule, severity: severity.name(), findings: reports.len(), files, fixable });
    }
    statistics.sort_by_key(|statistic| Reverse(statistic.findings));
    statistics
}

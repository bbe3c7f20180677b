//! Applies `# yamlens: ignore` comments.

use ropey::Rope;

use crate::Finding;
use crate::consumers::directive::{Directive, Ignore};

/// Drops the findings that a comment silences: one on their line, one alone above it, or one for the whole file.
pub(super) fn drop_ignored(findings: &mut Vec<Finding>, directives: &[Directive], rope: &Rope) {
    let mut scopes: Vec<(Option<usize>, &Ignore)> = Vec::new();
    let mut target = 0;
    for directive in directives.iter().filter(|directive| !directive.ignores.is_empty()) {
        let line = rope.byte_to_line(directive.span.start);
        let is_comment = |line: usize| rope.line(line).chars().find(|c| !c.is_whitespace()) == Some('#');
        // Comments in one block share their target.
        target = (line.max(target)..rope.len_lines()).find(|line| !is_comment(*line)).unwrap_or(line);
        for ignore in &directive.ignores {
            scopes.push(((!ignore.whole_file).then_some(target), ignore));
            // A comment may also silence what is said about a comment below it.
            scopes.extend((line + 1..target).take(1).map(|below| (Some(below), ignore)));
        }
    }
    if scopes.is_empty() {
        return;
    }
    scopes.sort_by_key(|(line, _)| *line);
    let silences = |line: Option<usize>, rule: &str| {
        let here = scopes[scopes.partition_point(|(at, _)| *at < line)..].iter().take_while(|(at, _)| *at == line);
        here.into_iter().any(|(_, ignore)| ignore.rules.is_empty() || ignore.rules.iter().any(|(name, _)| name == rule))
    };
    findings.retain(|finding| {
        !silences(None, finding.rule) && !silences(Some(rope.byte_to_line(finding.span.start)), finding.rule)
    });
}

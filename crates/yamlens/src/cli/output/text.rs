//! Output for people: findings as rustc shows its own, statistics and the summary.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rayon::prelude::*;
use yamlens_analysis::{Severity, printable};
use yamlens_model::wording::counted;

use crate::cli::report::{Report, Results};
use crate::cli::statistics::Statistic;
use crate::cli::untyped::{Need, Untyped};

/// How many kinds without types are named.
const MAX_NAMED_KINDS: usize = 3;

pub(super) const EMPTY_INPUT: &str =
    "Standard input was empty, so nothing was checked. Did the command before the pipe fail?\n";

pub(super) fn findings(results: &Results, coloured: bool) -> String {
    let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
    let render = |report: &Report| renderer.render(&[group(report)]) + "\n\n";
    // Starting threads would take longer than a few findings do.
    if results.findings.len() < 100 {
        results.findings.iter().map(render).collect()
    } else {
        results.findings.par_iter().map(render).collect()
    }
}

fn group(report: &Report) -> Group<'_> {
    let level = match report.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let (path, region) = (printable(&report.path), report.region);
    let title = Group::with_title(level.primary_title(&report.message).id(report.rule));
    let group = match &report.excerpt {
        Some((line, span)) => {
            // The renderer makes C0 controls visible but passes C1 ones on. This stand-in has as many bytes.
            let line = line.replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "¿");
            title.element(
                Snippet::source(line)
                    .line_start(region.line)
                    .path(path)
                    .annotation(AnnotationKind::Primary.span(span.clone())),
            )
        }
        None => title.element(Origin::path(path).line(region.line).char_column(region.column)),
    };
    let notes = report.related.iter().map(|related| {
        let place = format!("{}:{}:{}", printable(&related.path), related.region.line, related.region.column);
        Level::NOTE.message(format!("{}: {place}", printable(&related.message)))
    });
    let titles: Vec<&str> = report.fixes.iter().map(|fix| fix.title.as_str()).collect();
    group.elements(notes).elements((!titles.is_empty()).then(|| Level::HELP.message(titles.join(", or: "))))
}

pub(super) fn concise(results: &Results) -> String {
    let line = |Report { path, region, severity, rule, message, .. }: &Report| {
        // GitHub Actions takes a line that begins with `::` for a command.
        let lead = if path.trim_start().starts_with("::") { "./" } else { "" };
        let (path, message) = (printable(path), printable(message));
        format!("{lead}{path}:{}:{}: {}[{rule}]: {message}\n", region.line, region.column, severity.name())
    };
    results.findings.iter().map(line).collect()
}

pub(super) fn statistics(statistics: &[Statistic]) -> String {
    let row = |Statistic { rule, severity, findings, files, fixable }: &Statistic| {
        format!("{findings:>8}  {files:>5}  {fixable:>7}  {severity:<8}  {rule}\n")
    };
    let rows: String = statistics.iter().map(row).collect();
    if rows.is_empty() { rows } else { format!("findings  files  fixable  severity  rule\n{rows}\n") }
}

/// A line for each thing that would give documents their types, with the commonest kinds that need it.
pub(super) fn untyped(results: &Results) -> String {
    let remedies = [
        (Need::Fetch, "run `yamlens schemas fetch`"),
        (Need::Crd, "put their CRDs in the project, or name them under `crds` in yamlens.toml"),
        (Need::ApiVersion, "Kubernetes has that kind in another version, so correct `apiVersion`"),
        (Need::NamedSchema, "no CRD defines these, so name a JSON Schema with `schema` in yamlens.toml"),
        (Need::Schema, "`yamlens schemas list` shows the state of their schemas"),
    ];
    let line = |(need, remedy): (Need, &str)| {
        let groups: Vec<&Untyped> = results.untyped.iter().filter(|group| group.subject.needs == need).collect();
        let named: Vec<String> = groups.iter().take(MAX_NAMED_KINDS).map(|group| described(group)).collect();
        let others: usize = groups.iter().skip(MAX_NAMED_KINDS).map(|group| group.documents).sum();
        let more = if others > 0 { format!(" and {others} more") } else { String::new() };
        (!named.is_empty()).then(|| format!("No types for {}{more}: {remedy}.\n", printable(&named.join(", "))))
    };
    remedies.into_iter().filter_map(line).collect()
}

/// "2 Widget (example.com/v1)".
fn described(Untyped { subject, documents }: &Untyped) -> String {
    match (&subject.kind, &subject.api_version) {
        (Some(kind), Some(api_version)) => format!("{documents} {kind} ({api_version})"),
        _ => format!("{documents} of {}", subject.schema.as_deref().unwrap_or_default()),
    }
}

/// One line.
pub(super) fn summary(results: &Results, is_diff: bool) -> String {
    let summary = &results.summary;
    if summary.is_input_empty {
        return EMPTY_INPUT.into();
    }
    let counts = [(summary.errors, "error"), (summary.warnings, "warning"), (summary.hints, "hint")];
    let mut parts: Vec<String> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
    if parts.is_empty() {
        parts.push(if summary.baselined > 0 { "no new findings" } else { "no findings" }.into());
    }
    let more = if summary.fixable > 0 { " more" } else { "" };
    let entries = if summary.stale == 1 { "entry" } else { "entries" };
    let others = [
        (summary.baselined, format!("{} in the baseline", summary.baselined)),
        (summary.stale, format!("{} stale baseline {entries}", summary.stale)),
        (summary.not_checked, format!("{} not checked", counted(summary.not_checked, "region"))),
        (summary.untyped, format!("{} without types", counted(summary.untyped, "document"))),
        (summary.missing_charts, format!("{} not at hand", counted(summary.missing_charts, "chart"))),
        (summary.unsettled_references, format!("{} not settled", counted(summary.unsettled_references, "reference"))),
        (results.failures.len(), counted(results.failures.len(), "failure")),
        (summary.fixed, format!("{} {}", summary.fixed, if is_diff { "would be fixed" } else { "fixed" })),
        (if is_diff { 0 } else { summary.fixable }, format!("{} fixable with --fix", summary.fixable)),
        (
            if is_diff { 0 } else { summary.fixable_if_unsafe },
            format!("{}{more} fixable with --fix --unsafe-fixes", summary.fixable_if_unsafe),
        ),
    ];
    let others = others.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| format!("; {text}"));
    let deployments = match (summary.deployments, summary.partial_deployments) {
        (0, _) => String::new(),
        (all, 0) => format!(" and {}", counted(all, "deployment")),
        (all, partial) => format!(" and {} ({partial} only in part)", counted(all, "deployment")),
    };
    format!(
        "Checked {}{deployments}: {}{}.\n",
        counted(summary.files, "file"),
        parts.join(", "),
        others.collect::<String>()
    )
}

//! Has real Helm render generated charts before and after `--fix`, and after ignores, under every values file.

mod generate;
pub(super) mod render;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use yamlens_analysis::{Document, Mode, Project, Proof};

use self::generate::{BYSTANDERS, Chart, Target, Try, Type, VALUES_FILES};
use self::render::{Output, render};
use super::survey::Disk;
use crate::recordings::{Case, Part, Recording, Texts};

const TRIES_IN_A_CHART: usize = 30;

#[derive(Default)]
struct Tally {
    fixes: u64,
    fixes_held_back: u64,
    changed_by_fixes: usize,
    harmed_by_fixes: usize,
    ignores: usize,
    ignores_not_honoured: usize,
    harmed_by_ignores: usize,
}

pub(super) fn run(helm: &Path, yamlens: &Path, try_count: usize, first_seed: u64) -> Result<Vec<Recording>> {
    let (mut tally, mut recordings) = (Tally::default(), Vec::new());
    let chart_count = try_count.div_ceil(TRIES_IN_A_CHART);
    for seed in (first_seed..).take(chart_count) {
        recordings.push(try_chart(helm, yamlens, seed, &mut tally)?);
    }
    let Tally {
        fixes,
        fixes_held_back,
        changed_by_fixes,
        harmed_by_fixes,
        ignores,
        ignores_not_honoured,
        harmed_by_ignores,
    } = tally;
    println!("{} tries, each under {} values files", chart_count * TRIES_IN_A_CHART, VALUES_FILES.len());
    println!("safe fixes: {fixes}, fixes left as unsafe: {fixes_held_back}");
    println!("tries whose output --fix changed: {changed_by_fixes}, beyond its target: {harmed_by_fixes}");
    println!(
        "ignores: {ignores}, not honoured: {ignores_not_honoured}, tries whose output they changed: {harmed_by_ignores}"
    );
    ensure!(harmed_by_fixes + ignores_not_honoured + harmed_by_ignores == 0, "a fix or an ignore did harm");
    ensure!(changed_by_fixes > 0 && ignores > 0, "nothing was fixed or ignored");
    Ok(recordings)
}

fn try_chart(helm: &Path, yamlens: &Path, seed: u64, tally: &mut Tally) -> Result<Recording> {
    let chart = generate::chart(seed, TRIES_IN_A_CHART);
    let scratch = tempfile::tempdir()?;
    render::write(scratch.path(), &chart.files)?;
    let ignored_texts = with_ignores(scratch.path(), &chart, tally)?;
    let fixed_texts = with_fixes(yamlens, scratch.path(), &chart, tally)?;
    let before = render(helm, &chart.files, &chart.tries)?;
    let ignored = render(helm, &ignored_texts, &chart.tries)?;
    let fixed = render(helm, &fixed_texts, &chart.tries)?;

    let (name, mut cases) = (format!("chart-fixes-{seed}"), Vec::new());
    for (index, attempt) in chart.tries.iter().enumerate() {
        let mut files = 0..VALUES_FILES.len();
        tally.changed_by_fixes += usize::from(files.clone().any(|file| before[file][index] != fixed[file][index]));
        if files.clone().any(|file| before[file][index] != ignored[file][index]) {
            tally.harmed_by_ignores += 1;
            println!("--- CHANGED BY AN IGNORE, seed {seed}:\n{}", description(attempt, &ignored_texts));
        }
        if let Some(file) = files.find(|file| !is_harmless(attempt, *file, &before[*file][index], &fixed[*file][index]))
        {
            tally.harmed_by_fixes += 1;
            let (old, new) = (description(attempt, &chart.files), description(attempt, &fixed_texts));
            println!("--- HARMED BY A FIX, seed {seed}, under {}:\n{old}became:\n{new}", VALUES_FILES[file]);
        }
        // A run in which a fix does harm fails before it is recorded.
        let part = Part::Template { path: attempt.template(), key: attempt.name.clone(), except: Vec::new() };
        let harmless_edits = vec![part.edits(&chart.files, &fixed_texts)];
        cases.push(Case { name: format!("{name}/{}", attempt.name), part, verdict: None, harmless_edits });
    }
    Ok(Recording { name, files: chart.files, cases })
}

fn description(attempt: &Try, texts: &Texts) -> String {
    let own_line = |file: &&str| texts[*file].lines().find(|line| line.starts_with(&format!("{}:", attempt.name)));
    let values: String =
        VALUES_FILES.iter().map(|file| format!("{file}: {}\n", own_line(file).unwrap_or("-"))).collect();
    values + &texts[&attempt.template()]
}

/// The chart's files with every finding ignored.
fn with_ignores(folder: &Path, chart: &Chart, tally: &mut Tally) -> Result<Texts> {
    let project = Arc::new(Project::new(Arc::new(Disk)));
    let mut texts = chart.files.clone();
    for (name, text) in texts.iter_mut().filter(|(name, _)| name.ends_with(".yaml")) {
        let mut document = Document::new(text, Some(folder.join(name)), Arc::default(), project.clone(), Mode::Editor);
        // From the last to the first, so that each edit leaves the earlier offsets as they are.
        let findings = document.findings_with(Proof::None, |_| true);
        let rope = document.rope().clone();
        for on_line in
            findings.chunk_by(|a, b| rope.byte_to_line(a.span.start) == rope.byte_to_line(b.span.start)).rev()
        {
            let edit = document.ignore_edit(on_line).with_context(|| format!("no ignore is offered in:\n{text}"))?;
            document.edit(edit.span, &edit.text);
            tally.ignores += 1;
        }
        *text = document.rope().to_string();
        for finding in document.findings_with(Proof::None, |_| true) {
            tally.ignores_not_honoured += 1;
            println!("--- NOT IGNORED: {}\n{text}", finding.message());
        }
    }
    Ok(texts)
}

fn with_fixes(yamlens: &Path, folder: &Path, chart: &Chart, tally: &mut Tally) -> Result<Texts> {
    let arguments = ["check", "--fix", "--min-severity", "hint", "--format", "json"];
    let done = Command::new(yamlens).args(arguments).current_dir(folder).output()?;
    ensure!(matches!(done.status.code(), Some(0 | 1)), "yamlens failed: {}", String::from_utf8_lossy(&done.stderr));
    let report: Value = serde_json::from_slice(&done.stdout)?;
    let count = |name: &str| report["summary"][name].as_u64().context("the summary has its counts");
    tally.fixes += count("fixed")?;
    tally.fixes_held_back += count("fixable_if_unsafe")?;
    chart.files.keys().map(|name| Ok((name.clone(), fs::read_to_string(folder.join(name))?))).collect()
}

/// Whether all is as before, but for targets that have come to hold what the author wrote.
fn is_harmless(attempt: &Try, file: usize, before: &Output, after: &Output) -> bool {
    let is_readable = |output: &Output| output.data.get("Error").is_none();
    let bystanders = |output: &Output| output.text.split_once(BYSTANDERS).map(|(_, lines)| lines.to_owned());
    if bystanders(before) != bystanders(after) {
        return false;
    }
    if !is_readable(after) {
        return !is_readable(before);
    }
    let is_right = |target: &Target| {
        let (old, new) = (before.data.pointer(target.field), after.data.pointer(target.field));
        let key = format!("{}:", target.field.rsplit('/').next().unwrap_or_default());
        let line =
            |output: &Output| output.text.lines().find(|line| line.contains(&format!(" {key}"))).map(String::from);
        let is_as_before = if is_readable(before) { old == new } else { line(before) == line(after) };
        // A field that had a string, even one that it rejects, may get the author's.
        let takes = if old.is_some_and(Value::is_string) && new.is_some_and(Value::is_string) {
            Type::Text
        } else {
            target.takes
        };
        is_as_before || new.is_some_and(|new| means(new, &target.text.replace('@', &attempt.written[file]), takes))
    };
    attempt.targets.iter().all(is_right) && (!is_readable(before) || before.data[BYSTANDERS] == after.data[BYSTANDERS])
}

/// Whether a value is what a person who wrote this text in a field of this type would mean.
fn means(value: &Value, text: &str, takes: Type) -> bool {
    let text_in_lower_case = text.to_lowercase();
    match (value, takes) {
        (Value::String(string), Type::Text) => string == text,
        (Value::Number(number), Type::Integer) => number.as_f64() == text.parse().ok(),
        (Value::Bool(true), Type::Boolean) => ["true", "yes"].contains(&&*text_in_lower_case),
        (Value::Bool(false), Type::Boolean) => ["false", "no", "off"].contains(&&*text_in_lower_case),
        _ => false,
    }
}

//! Real charts from disk: `check` beside `helm template`, and a keystroke on each number in their values.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::batch::wall_time;
use super::editing::{Editing, Server};
use super::{Bench, median, row, table};
use crate::tools;

pub(super) fn compare(bench: &Bench, charts: &[PathBuf]) -> Result<()> {
    let helm = tools::helm("4.2")?;
    let columns = ["Chart", "check", "helm template", "Times as fast", "Keystroke on a number: median", "slowest"];
    table("Real charts, ms", &columns);
    for chart in charts {
        let chart = fs::canonicalize(chart).with_context(|| format!("cannot open {}", chart.display()))?;
        let folder = chart.to_str().context("the chart's path is not UTF-8")?;
        let ours = wall_time(bench, &bench.yamlens, &format!("check {folder}"), 21, &[0, 1])?;
        let theirs = wall_time(bench, &helm, &format!("template --skip-schema-validation {folder}"), 21, &[0])?;
        let strokes = strokes_on_numbers(bench, &chart.join("values.yaml"))?;
        let slowest = strokes.iter().copied().reduce(f64::max);
        let figures = [Some(ours), Some(theirs), Some(theirs / ours), slowest.map(|_| median(strokes)), slowest];
        row(&chart.file_name().unwrap_or_default().to_string_lossy(), figures);
    }
    Ok(())
}

fn strokes_on_numbers(bench: &Bench, values: &Path) -> Result<Vec<f64>> {
    let text = fs::read_to_string(values)?;
    let mut editing = Editing::open(bench, Server::Yamlens, &values.to_string_lossy(), &text);
    let sets_number = |line: &str| {
        !line.contains('#') && line.rsplit_once(": ").is_some_and(|(_, value)| value.parse::<u32>().is_ok())
    };
    let lines = text.lines().enumerate().filter(|(_, line)| sets_number(line));
    Ok(lines.map(|(line, _)| editing.digits(line, 3)).collect())
}

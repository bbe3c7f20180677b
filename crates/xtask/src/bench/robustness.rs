//! How time and memory grow with the input, and what extreme inputs cost.

use anyhow::{Result, ensure};

use super::batch::{peak_megabytes, wall_time, write_manifests};
use super::editing::{Editing, Server};
use super::extreme_inputs::{CYCLIC_SCHEMA, EXTREMES};
use super::inputs::Shape;
use super::keystrokes::Figures;
use super::{Bench, median, row, table};

fn open(bench: &Bench, text: &str) -> Editing {
    Editing::open(bench, Server::Yamlens, "app.yaml", text)
}

pub(super) fn growth(bench: &Bench) -> Result<()> {
    table("Ten times the input: 500,000 lines, or 10,000 manifests", &["Work", "Before", "After", "Factor"]);
    let report = |name: &str, [small, large]: [f64; 2]| row(name, [small, large, large / small].map(Some));
    for shape in Shape::ALL {
        let texts = [50_000, 500_000].map(|lines| shape.text(lines, 1));
        let figures = texts.each_ref().map(|text| Figures::of(bench, Server::Yamlens, text, 21));
        let name = |work: &str| format!("{work}, {}", shape.name());
        report(&name("Opening, ms"), texts.each_ref().map(|text| median((0..3).map(|_| open(bench, text).start_time))));
        report(&name("Slowest keystroke, ms"), figures.each_ref().map(Figures::slowest));
        report(&name("Hover, ms"), figures.each_ref().map(|one| one.hover));
        report(&name("Memory, MB"), figures.each_ref().map(|one| one.megabytes));
    }
    write_manifests(bench, "few", 1000)?;
    write_manifests(bench, "many", 10_000)?;
    let time = |arguments| wall_time(bench, &bench.yamlens, arguments, 3, &[1]);
    report("`check`, ms", [time("check few")?, time("check many")?]);
    report("`check`, MB", [peak_megabytes(bench, "check few")?, peak_megabytes(bench, "check many")?]);
    Ok(())
}

pub(super) fn extremes(bench: &Bench) -> Result<()> {
    table("Extreme inputs", &["Input", "`check`, ms", "MB", "Server, ms", "MB"]);
    bench.write("cyclic.json", CYCLIC_SCHEMA)?;
    for extreme in EXTREMES {
        let text = (extreme.text)();
        bench.write("extreme.yaml", &text)?;
        let status = if extreme.findings.is_some() { 1 } else { 2 };
        let check = wall_time(bench, &bench.yamlens, "check extreme.yaml", 3, &[status])?;
        let editing = open(bench, &text);
        // A refusal is one diagnostic.
        ensure!(editing.diagnostics.len() == extreme.findings.unwrap_or(1), "{}: the server differs", extreme.name);
        let name = format!("{}{}", extreme.name, if status == 2 { " (refused)" } else { "" });
        row(
            &name,
            [check, peak_megabytes(bench, "check extreme.yaml")?, editing.start_time, editing.peak_megabytes()]
                .map(Some),
        );
    }
    Ok(())
}

//! Helm charts and other templates. `cargo xtask helm` compares the same verdicts with real Helm.

#[path = "../common/mod.rs"]
mod common;

mod charts;
mod conventions;
mod echoes;
mod editing;
mod fetched_charts;
mod fixes;
mod flow;
mod hovers;
mod ignores;
mod installers;
mod libraries;
mod limits;
mod merged_values;
mod models;
mod other_templates;
mod releases;
mod reuse;
mod templates;
mod test_values;
mod values;
mod whole_output;

use common::Fixture;

/// The fixture's files, with a Chart.yaml after them.
fn chart(fixture: &str) -> Fixture {
    Fixture::new(fixture).and("--- Chart.yaml\nname: shop\nversion: 1.0.0\nappVersion: \"2\"")
}

/// A chart whose first file is this template.
fn chart_of(template: &str, values: &str) -> Fixture {
    let mut chart = chart("--- templates/a.yaml\n--- values.yaml");
    (chart.files[0].text, chart.files[1].text) = (template.into(), values.into());
    chart
}

//! Follows a chart's values through its templates to the fields that they land in.
//!
//! ```text
//! tokens → pipeline → template ─┐
//!                               ├→ flow (store, datum, functions) → text → landing → findings, hover
//! setting → release → values ───┘
//! ```
//!
//! Helm is never run. What is not modelled is unknown, and stands in the text as a hole that no rule looks into.

mod chart;
mod datum;
mod excerpt;
mod fault;
mod flow;
mod functions;
mod hover;
mod inlay;
mod landing;
pub(crate) mod layout;
mod pipeline;
mod printed;
mod release;
mod setting;
mod store;
mod subject;
mod template;
mod template_findings;
mod text;
mod tokens;
mod uses;
mod value_findings;
mod values;

pub(crate) use inlay::inlay_hints;
pub(crate) use release::subchart_under;

use std::path::Path;
use std::sync::Arc;

use yamlens_workspace::Lookup;

use crate::consumers::{ChartPart, Context};
use crate::model::file::File;
use crate::{Finding, Hover};

pub(crate) fn check(file: File<'_>, context: &Context) -> Vec<Finding> {
    match context.profile().chart_part {
        Some(ChartPart::Template) => template_findings::check_template(file),
        Some(ChartPart::Values) => layout::chart_for_values(file)
            .map(|chart| value_findings::check_values(file, context, chart))
            .unwrap_or_default(),
        Some(ChartPart::Description) => value_findings::check_chart_file(file, context),
        None => Vec::new(),
    }
}

/// The `T` of a path.
fn by_path<T: Send + Sync + 'static>(
    lookup: &Lookup<'_>,
    path: &Path,
    compute: impl FnOnce(&Lookup<'_>) -> T,
) -> Arc<T> {
    lookup.get_in(lookup.shared_store(), &path.to_path_buf(), compute)
}

pub(crate) fn hover(file: File<'_>, part: ChartPart, offset: usize, usual: Option<Hover>) -> Option<Hover> {
    let chart = match part {
        ChartPart::Template => return hover::on_action(file, offset).or(usual),
        ChartPart::Values => layout::chart_for_values(file),
        ChartPart::Description => file.folder(),
    };
    match chart {
        Some(chart) => Some(hover::on_value(file, chart, offset, usual?)),
        None => usual,
    }
}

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

pub(crate) use hover::{on_action, on_value};
pub(crate) use inlay::inlay_hints;
pub(crate) use release::subchart_under;
pub(crate) use template_findings::check_template;
pub(crate) use value_findings::{check_chart_file, check_values};

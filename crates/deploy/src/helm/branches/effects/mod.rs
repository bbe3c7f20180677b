//! What a fix in one of a chart's files does to all that the chart renders, under each of its values files.
//!
//! The templates are rendered before and after. A line may differ only where the fix's own value or action is printed
//! (`lines`), and what arrives there is judged in its field (`arrival`).

mod arrival;
mod baseline;
mod in_template;
mod in_values;
mod keys;
mod lines;
mod releases;

pub use keys::ChartKeys;

use yamlens_consumers::{ChartPart, Context};
use yamlens_model::Settings;
use yamlens_model::trial::{Objections, Trial};

use super::landing::{Criteria, Judge};

/// A trial, with what it takes to judge rendered text.
struct Inquiry<'a> {
    trial: Trial<'a>,
    judge: Judge,
    /// Those for rendered text.
    settings: Settings,
}

pub fn object(trial: Trial<'_>, context: &Context, judge: Judge, objections: &mut Objections) {
    let inquiry = Inquiry { trial, judge, settings: Criteria::new(judge, trial.before.settings).settings() };
    match context.profile().chart_part {
        Some(ChartPart::Template) => in_template::object(&inquiry, objections),
        Some(ChartPart::Values | ChartPart::Description) => in_values::object(&inquiry, objections),
        None => {}
    }
}

//! What comes of rendering one template in all its branches. The template's check and its values' check share it.

use yamlens_gotemplate::{Failure, Problem, Reads, Template};
use yamlens_model::Span;

use super::host::Helm;
use super::landing::{Landing, Landings};
use super::output::OutputFinding;
use super::pass::{PassOutput, render};

pub struct TemplateReport {
    pub landings: Vec<Landing>,
    pub output_findings: Vec<OutputFinding>,
    pub failures: Vec<Failure>,
    /// The first place at which a limit was reached.
    pub limit: Option<(Span, Problem)>,
    /// The branches for releases of Kubernetes that nobody runs any more.
    pub dead_branches: Vec<Span>,
    pub(super) reads: Reads,
    /// The names of the templates that were asked for, whether or not they exist.
    pub(super) included: Vec<String>,
}

impl TemplateReport {
    /// `visit` also gets to see each pass.
    pub(super) fn of(
        template: &Template,
        helm: &Helm<'_>,
        mut landings: Landings<'_>,
        mut visit: impl FnMut(&PassOutput<'_>),
    ) -> Self {
        let summary = render(template, helm, |rendered| {
            // With an `end` in the wrong place, all that seems wrong with the output only follows from that.
            if !template.has_broken_blocks() {
                landings.add_pass(rendered);
            }
            visit(rendered);
        });
        let (landings, output_findings) = landings.finish(&summary.reads);
        let failures = if template.has_broken_blocks() { Vec::new() } else { summary.failures };
        let included = summary.included.into_iter().collect();
        Self {
            landings,
            output_findings,
            failures,
            dead_branches: summary.dead_branches,
            limit: summary.limit,
            reads: summary.reads,
            included,
        }
    }
}

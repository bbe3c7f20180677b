//! Lowers the findings in files that nobody would mend: archives, a test's data, other people's packages, unused
//! scaffolding, a chart's saved output, and what a kustomization has commented out.

use yamlens_consumers::chart::layout::{holds_test_values, is_saved_output};
use yamlens_consumers::purpose::{Purpose, is_assertion, is_superseded, purpose_of};
use yamlens_model::endings::is_template;
use yamlens_model::file::File;
use yamlens_model::fill_in::is_marked_for_filling;
use yamlens_model::{Caveat, Consequence, Finding, Severity};
use yamlens_syntax::{Kind, has_placeholder};

use crate::Trait;
use crate::rules::template::text_by_convention;

pub(crate) fn excuse(findings: &mut [Finding], file: File<'_>) {
    if findings.iter().all(|finding| finding.severity() == Severity::Hint) {
        return;
    }
    let is_unread = file.usage().roles.is_empty();
    let caveat = match purpose_of(file) {
        Purpose::TestData => Caveat::TestData,
        Purpose::Archived => Caveat::Archived,
        Purpose::Installed => Caveat::InstalledPackage,
        _ if file.usage().is_commented_out => Caveat::Retired,
        _ if is_untouched_sample(file) || is_pattern_to_copy(file) => Caveat::Scaffold,
        _ if is_unread && is_saved_output(file) => Caveat::SavedOutput,
        _ if is_unread && file.path.is_some_and(|path| holds_test_values(path, file.lookup)) => Caveat::OnlyRendered,
        _ if is_unread && file.path.is_some_and(|path| is_assertion(path, file.lookup)) => Caveat::OnlyCompared,
        Purpose::Record | Purpose::Test if is_superseded(file) => Caveat::Superseded,
        Purpose::Use | Purpose::Record | Purpose::Test => return,
    };
    let is_excused = |finding: &&mut Finding| match caveat {
        // What does not parse is wrong whatever becomes of the file.
        Caveat::Retired => !Trait::Parsing.holds_for(finding),
        // A test that has a key wrong, or cannot render, still fails at its job.
        Caveat::OnlyRendered => is_for_cluster_to_judge(finding),
        Caveat::OnlyCompared => Trait::ComparesWithSchema.holds_for(finding),
        _ => true,
    };
    findings.iter_mut().filter(is_excused).for_each(|finding| finding.add_caveat(caveat.clone()));
}

fn is_for_cluster_to_judge(finding: &Finding) -> bool {
    let is_about_fields = Trait::ComparesWithSchema.holds_for(finding) || Trait::Structure.holds_for(finding);
    // Without a lead-in it is about the chart's own schema, which Helm checks before it renders.
    let is_about_output = !finding.lead_ins.is_empty() && finding.consequence != Some(Consequence::HelmStops);
    (is_about_fields && is_about_output) || text_by_convention::RULE.reported(finding)
}

/// Kubebuilder writes one for each new kind, and it ends in a `spec` with only a comment.
fn is_untouched_sample(file: File<'_>) -> bool {
    let (mut roots, last) = (file.source.roots(), file.source.segments().next_back());
    let spec = roots.next().and_then(|root| root.get("spec"));
    last.is_some_and(|last| last.text().trim_end().ends_with(" Add fields here"))
        && spec.is_some_and(|spec| matches!(spec.kind(), Kind::Scalar(_)) && spec.written().is_empty())
        && roots.next().is_none()
}

/// A template that has blanks for a person, and nothing for an engine to fill in.
fn is_pattern_to_copy(file: File<'_>) -> bool {
    if !file.path.is_some_and(is_template) || !file.usage().roles.is_empty() {
        return false;
    }
    let text = file.source.rope().to_string();
    let mut values =
        text.lines().filter(|line| !line.trim_start().starts_with('#')).filter_map(|it| it.split_once(": "));
    !has_placeholder(&text) && values.any(|(_, value)| is_marked_for_filling(value))
}

//! Decides which fixes are offered, and which are safe.
//!
//! A rule says only whether its fix is the one sensible meaning. The fixes are then tried on a copy of the file, many
//! at a time, and one is safe if nothing objects to it:
//!
//! - `findings`: its finding is gone, and no new one has come;
//! - `values`: the field gets what the author wrote and takes it, and every other value is as it was;
//! - `links`: no key is parted from a value that names it;
//! - [`HOPS`]: the same holds for all that another tool makes of the file;
//! - `deployments`: and for every deployment that reads it, built again with the fixes;
//! - `references`: no reference in its clusters loses its target, whether one end of it is fixed or both.

mod deployments;
mod differences;
mod findings;
mod links;
mod references;
mod search;
mod terraform;
mod values;

use yamlens_consumers::Context;
use yamlens_consumers::purpose::{Purpose, purpose_of};
use yamlens_deploy::helm;
use yamlens_model::file::File;
use yamlens_model::finding::Protection;
use yamlens_model::trial::{Objections, Trial};
use yamlens_model::{Finding, FixKind};
use yamlens_workspace::FileId;

use crate::engine;
use crate::rules::template::SCALAR_RULES;
pub use deployments::{Proposal, prove_in_deployments};

/// How far fixes are proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Not at all, which costs nothing. No fix is called safe, and one may fail to cure its finding.
    None,
    /// A fix that is known not to cure its finding is left out. No fix is called safe.
    Cure,
    /// The fixes that are called safe are so, alone and together.
    Safety,
    /// The part of [`Self::Safety`] that needs no deployment built again. The caller has to go on with
    /// [`prove_in_deployments`], which builds a deployment far fewer times if it is given all its files at once.
    SafetyInFile,
}

/// A tool that makes other text out of a file.
struct Hop {
    takes_in: fn(File<'_>, &Context) -> bool,
    /// Makes that text before and after the fixes, and objects to what has changed besides their targets.
    object: fn(Trial<'_>, &Context, &mut Objections),
}

const HOPS: &[Hop] = &[
    Hop {
        takes_in: |_, context| context.profile().chart_part.is_some(),
        object: |trial, context, objections| helm::effects::object(trial, context, SCALAR_RULES, objections),
    },
    Hop { takes_in: terraform::takes_in, object: terraform::object },
];

/// The findings that are `wanted`, with their fixes proved.
pub fn findings(file: File<'_>, proof: Proof, wanted: &dyn Fn(&Finding) -> bool) -> Vec<Finding> {
    let all = engine::findings(file);
    let mut findings: Vec<Finding> = all.iter().filter(|finding| wanted(finding)).cloned().collect();
    if proof != Proof::None && findings.iter().any(|finding| !finding.fixes.is_empty()) {
        links::join(&mut findings, &all, file);
        let proves_safety = proof != Proof::Cure && !engine::has_broken_setup(file) && !has_unseen_owner(&all, file);
        search::prove(&mut findings, proves_safety, file);
        if proof != Proof::SafetyInFile && file.usage().is_in_cluster() {
            prove_in_own_deployments(&mut findings, file);
        }
    } else {
        findings.iter_mut().flat_map(|finding| &mut finding.fixes).for_each(|fix| fix.safe = false);
    }
    findings
}

/// Whether a safe fix could change a name in a cluster. Quotes around a value cannot, since names go by its spelling.
pub fn may_change_names(findings: &[Finding], file: File<'_>) -> bool {
    let may_change_name = |finding: &Finding| {
        let is_at_key = || file.source.leaf_at(finding.span.start).is_some_and(|leaf| leaf.is_key());
        finding.fixes.iter().any(|fix| fix.safe && (fix.kind != FixKind::Quote || is_at_key()))
    };
    findings.iter().any(may_change_name) && file.usage().is_in_cluster()
}

/// A fix may have passed a trial only along with one that a later trial drops. So those that are left are tried again,
/// until they pass all trials as they are.
fn prove_in_own_deployments(findings: &mut [Finding], file: File<'_>) {
    let Some(id) = file.path.map(FileId::new) else { return };
    let count_safe = |findings: &[Finding]| findings.iter().flat_map(|it| &it.fixes).filter(|fix| fix.safe).count();
    loop {
        let tried = count_safe(findings);
        let proposal = Proposal { file: id, text: file.source.rope(), settings: file.settings, findings };
        prove_in_deployments(&mut [proposal], file.lookup);
        let left = count_safe(findings);
        if left == tried || left == 0 {
            return;
        }
        search::prove(findings, true, file);
    }
}

/// Whether a generator or a package manager would undo a fix, or a test may rest on the text as it is.
fn has_unseen_owner(findings: &[Finding], file: File<'_>) -> bool {
    findings.iter().any(|finding| finding.protection == Some(Protection::Generated))
        || purpose_of(file) >= Purpose::TestData
}

pub fn has_hop(file: File<'_>) -> bool {
    !file.usage().roles.is_empty()
        || first_context(file).is_some_and(|context| HOPS.iter().any(|hop| (hop.takes_in)(file, &context)))
}

fn object_in_hops(trial: Trial<'_>, objections: &mut Objections) {
    let Some(context) = first_context(trial.before) else { return };
    for hop in HOPS.iter().filter(|hop| (hop.takes_in)(trial.before, &context)) {
        (hop.object)(trial, &context, objections);
    }
}

fn first_context(file: File<'_>) -> Option<std::sync::Arc<Context>> {
    engine::with_checked_segments(file, |segments| segments.context(0))
}

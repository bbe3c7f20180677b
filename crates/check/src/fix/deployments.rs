//! Tries fixes on the deployments that read their files: each is built again with the fixes applied.

use ropey::Rope;
use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_deploy::graph::{self, Deployment, Root, users_of};
use yamlens_deploy::references::Source;
use yamlens_model::fixes::Edits;
use yamlens_model::{Finding, Fix, Settings};
use yamlens_workspace::{FileId, Lookup};

use super::differences::{Changes, EarlierTrial, Outcome, Side, compare};
use super::references::{changes_both_ends, changes_names, leaves_dangling};
use super::search::edited;
use crate::engine::deployed::{Target, judged};

/// How often one deployment is built again. The fixes that are not proved by then are unsafe.
const MAX_TRIALS: usize = 24;

/// The findings of one file, whose fixes have passed the trials within that file.
pub struct Proposal<'a> {
    pub file: FileId,
    pub text: &'a Rope,
    pub settings: &'a Settings,
    pub findings: &'a mut [Finding],
}

/// A fix's number is its position among the candidates.
struct Candidate<'a> {
    proposal: usize,
    finding: &'a Finding,
    fix: &'a Fix,
}

/// Drops the fixes that do not cure or that break a deployment, and leaves `safe` only on those that are shown to be.
pub fn prove_in_deployments(proposals: &mut [Proposal<'_>], lookup: &Lookup<'_>) {
    let is_ahead = |proposal: &&Proposal<'_>| lookup.read(&proposal.file).map_or(true, |known| *proposal.text != known);
    let ahead: Vec<(FileId, Rope)> = proposals.iter().filter(is_ahead).map(|it| (it.file, it.text.clone())).collect();
    let outcome = match ahead.is_empty() {
        true => try_all(proposals, lookup),
        false => lookup.with_texts(&ahead, |lookup| try_all(proposals, lookup)),
    };
    let mut number = 0;
    for finding in proposals.iter_mut().flat_map(|proposal| proposal.findings.iter_mut()) {
        finding.fixes.retain_mut(|fix| {
            fix.safe &= !outcome.unsafe_fixes.contains(&number);
            number += 1;
            !outcome.useless_fixes.contains(&(number - 1))
        });
    }
}

fn try_all(proposals: &[Proposal<'_>], lookup: &Lookup<'_>) -> Outcome {
    let mut candidates = Vec::new();
    let mut by_deployment: FxHashMap<(Source, Target), Vec<usize>> = FxHashMap::default();
    for (position, proposal) in proposals.iter().enumerate() {
        let first = candidates.len();
        for finding in proposal.findings.iter() {
            candidates.extend(finding.fixes.iter().map(|fix| Candidate { proposal: position, finding, fix }));
        }
        let users = users_of(proposal.file, lookup);
        let loose = users.is_empty().then_some(Source::Loose(proposal.file));
        for source in users.iter().map(|user| Source::Deployment(user.deployment.clone())).chain(loose) {
            let key = (source, Target::of(proposal.settings));
            by_deployment.entry(key).or_default().extend(first..candidates.len());
        }
    }
    let all = Candidates { proposals, list: candidates };
    let (mut sure, mut others, mut outcome) = (Vec::new(), Vec::new(), Outcome::default());
    for ((source, target), numbers) in &by_deployment {
        let (safe, not_safe): (Vec<usize>, Vec<usize>) = numbers.iter().partition(|it| all.list[**it].fix.safe);
        let trials = |numbers| Trials { source, target, numbers, all: &all, left: MAX_TRIALS, lookup };
        let compatible = all.compatible(&safe);
        outcome.unsafe_fixes.extend(safe.iter().filter(|number| compatible.binary_search(number).is_err()));
        sure.push(trials(compatible));
        others.push(trials(all.compatible(&not_safe)));
    }
    others.retain(|trials| trials.transforming().is_some());
    for mut trials in all.objected_to(sure, |outcome| !outcome.is_clean(), lookup) {
        let safe: FxHashSet<usize> = trials.safe_among(trials.numbers.clone(), &mut outcome).into_iter().collect();
        outcome.unsafe_fixes.extend(trials.numbers.into_iter().filter(|number| !safe.contains(number)));
    }
    for trials in all.objected_to(others, |outcome| !outcome.useless_fixes.is_empty(), lookup) {
        outcome.useless_fixes.extend(trials.attempt(&trials.numbers).useless_fixes);
    }
    outcome
}

struct Candidates<'a> {
    proposals: &'a [Proposal<'a>],
    list: Vec<Candidate<'a>>,
}

impl Candidates<'_> {
    /// Each trial has to find out which results of the whole workspace it leaves valid. So the fixes of all deployments
    /// are first tried in one, and only the deployments that object there need trials of their own. So does one in which a
    /// name changes, since a fix in another deployment may have hidden the harm by changing the same name there.
    fn objected_to<'t>(
        &self,
        mut each: Vec<Trials<'t>>,
        objects: fn(&Outcome) -> bool,
        lookup: &Lookup<'_>,
    ) -> Vec<Trials<'t>> {
        each.retain(|trials| !trials.numbers.is_empty());
        if each.len() < 2 {
            return each;
        }
        let mut numbers: Vec<usize> = each.iter().flat_map(|trials| &trials.numbers).copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        let (texts, _) = self.applied(&numbers);
        lookup.with_texts(&texts, |after| {
            // This is the long part of each comparison, and can be done on all cores.
            let rebuilt: Vec<_> = each.iter().filter_map(|it| Some((it.transforming()?, it.target))).collect();
            after.map_all(&rebuilt, |(deployment, target), after| judged(deployment, target, after));
            each.retain(|trials| {
                let (_, changes) = self.applied(&trials.numbers);
                objects(&trials.compare(&trials.numbers, &changes, after))
                    || changes_names(trials.source, lookup, after)
            });
        });
        each
    }

    /// As many of these fixes as can be made together, and only the first of each finding.
    fn compatible(&self, numbers: &[usize]) -> Vec<usize> {
        let mut chosen: Vec<usize> = Vec::new();
        for of_file in numbers.chunk_by(|a, b| self.list[*a].proposal == self.list[*b].proposal) {
            let mut edits = Edits::default();
            let of_findings = of_file.chunk_by(|a, b| std::ptr::eq(self.list[*a].finding, self.list[*b].finding));
            chosen.extend(of_findings.map(|rivals| rivals[0]).filter(|number| edits.add(self.list[*number].fix)));
        }
        chosen
    }

    /// The texts of the files with these fixes made, and where those have changed them.
    fn applied(&self, fixes: &[usize]) -> (Vec<(FileId, Rope)>, Changes) {
        let (mut texts, mut changes) = (Vec::new(), Changes::default());
        for of_file in fixes.chunk_by(|a, b| self.list[*a].proposal == self.list[*b].proposal) {
            let Proposal { file, text, .. } = &self.proposals[self.list[of_file[0]].proposal];
            let (text, made) = edited(&text.to_string(), of_file.iter().map(|it| (*it, self.list[*it].fix)));
            texts.push((*file, Rope::from(text)));
            changes.insert(*file, made);
        }
        (texts, changes)
    }
}

/// The trials of some fixes on one deployment.
struct Trials<'a> {
    source: &'a Source,
    target: &'a Target,
    /// Fixes that can be made together.
    numbers: Vec<usize>,
    all: &'a Candidates<'a>,
    left: usize,
    lookup: &'a Lookup<'a>,
}

impl Trials<'_> {
    /// `None` if the objects are what their file says, so that only their references are left to be tried.
    fn transforming(&self) -> Option<&Deployment> {
        match self.source {
            Source::Deployment(deployment) if deployment.transforms() => Some(deployment),
            _ => None,
        }
    }

    /// Those that pass a trial. A batch in which no single fix can be blamed is tried in halves, and so is one
    /// whose fixes may depend on each other.
    fn safe_among(&mut self, mut fixes: Vec<usize>, all: &mut Outcome) -> Vec<usize> {
        while !fixes.is_empty() && self.left > 0 {
            self.left -= 1;
            let outcome = self.attempt(&fixes);
            let count = fixes.len();
            fixes.retain(|fix| !outcome.unsafe_fixes.contains(fix) && !outcome.useless_fixes.contains(fix));
            all.useless_fixes.extend(outcome.useless_fixes);
            if fixes.len() < count {
                continue;
            }
            if !outcome.is_unexplained && !outcome.may_depend_on_each_other {
                return fixes;
            }
            if count == 1 {
                if outcome.breaks_build {
                    all.useless_fixes.extend(fixes);
                }
                break;
            }
            let second_half = fixes.split_off(count / 2);
            let (first, second) = (self.safe_among(fixes, all), self.safe_among(second_half, all));
            let harm_each_other = outcome.is_unexplained && first.len() + second.len() == count;
            return if harm_each_other { first } else { [first, second].concat() };
        }
        Vec::new()
    }

    fn attempt(&self, fixes: &[usize]) -> Outcome {
        let (texts, changes) = self.all.applied(fixes);
        self.lookup.with_texts(&texts, |after| self.compare(fixes, &changes, after))
    }

    /// `after` has the fixes.
    fn compare(&self, fixes: &[usize], changes: &Changes, after: &Lookup<'_>) -> Outcome {
        let mut outcome = Outcome::default();
        if let Some(deployment) = self.transforming() {
            let side = |lookup: &Lookup<'_>| Side {
                rendered: graph::rendered(deployment, lookup),
                judged: judged(deployment, self.target, lookup),
            };
            let finding_of = |fix: usize| self.all.list[fix].finding;
            outcome = compare(&side(self.lookup), &side(after), earlier_trial(deployment), changes, &finding_of);
        }
        if fixes.iter().any(|fix| self.all.list[*fix].fix.safe) {
            outcome.is_unexplained |= leaves_dangling(self.source, self.lookup, after);
            outcome.may_depend_on_each_other = fixes.len() > 1 && changes_both_ends(self.source, self.lookup, after);
        }
        outcome
    }
}

fn earlier_trial(deployment: &Deployment) -> EarlierTrial {
    match deployment {
        Deployment::Root(Root::Module(_)) => EarlierTrial::Trace,
        Deployment::Root(Root::Chart(_)) => EarlierTrial::AllBranches,
        _ => EarlierTrial::OwnText,
    }
}

//! The second signs that a name which resolves to nothing is a mistake, each with the target that was likely meant.

use std::cmp::Reverse;
use std::sync::Arc;

use yamlens_deploy::helm::DEFAULT_RELEASE_NAME;
use yamlens_deploy::references::kinds::{CLAIM, CONFIG_MAP, SECRET, SERVICE, SERVICE_ACCOUNT};
use yamlens_deploy::references::{
    Form, Holder, MemberKind, Name, Need, Provenance, Reference, Resolution, Source, Target, Written,
    targets_in_workspace,
};
use yamlens_deploy::rendered::Object;
use yamlens_model::value::FileRange;

use super::unseen::parts_of_name;
use super::wording::slips_between;
use super::{Case, Judge};

/// How many targets one reference is compared with, so that the work stays linear in a cluster's size.
pub(super) const MAX_COMPARED: usize = 400;

pub(super) enum Sign {
    /// It was written with this name, and Kustomize has given it another.
    Renamed,
    NearMiss,
    OtherKind,
    OtherNamespace,
    /// It is in the same deployment, and nothing uses it.
    Unused,
    /// It is in the same deployment and has the wanted key, which nothing uses.
    UnusedKey,
}

impl Judge<'_> {
    /// `None` if there is no sign, or if the target is likely to be made out of sight.
    pub(super) fn sign(&self, case: &Case<'_>, written: &Written) -> Option<(Sign, Arc<Target>)> {
        let (reference, name) = (case.reference, written.name.known()?);
        let is_from_manifests = reference.kind.provenance == Provenance::Manifests;
        if !is_from_manifests && self.unseen().mentions(name, &reference.namespace) {
            return None;
        }
        let is_renamed = |target: &&Arc<Target>| target.name.original() == written.name;
        if let Some(target) = self.nearby(case).find(is_renamed) {
            // Kustomize follows a name only within a namespace, and whoever deploys this may give both the same.
            // The overlay that once listed it may have told Kustomize of the field.
            if target.namespace != reference.namespace || self.is_left_aside() {
                return None;
            }
            return Some((Sign::Renamed, target.clone()));
        }
        let may_be_made = !is_from_manifests
            && (case.may_lack_objects() || self.unseen().is_named_after_maker(name, &reference.namespace));
        let near_miss = self.near_miss(case, name, may_be_made).map(|target| (Sign::NearMiss, target));
        if near_miss.is_some() || may_be_made {
            return near_miss;
        }
        if self.may_be_release_name(case, name) {
            return None;
        }
        let other_kind = || Some((Sign::OtherKind, self.of_other_kind(case, &written.name)?));
        let other_namespace = || Some((Sign::OtherNamespace, self.in_other_namespace(case, &written.name)?));
        let unused = || Some((Sign::Unused, self.unused(case, name)?));
        let unused_key = || Some((Sign::UnusedKey, self.with_unused_key(case, name)?));
        other_kind().or_else(other_namespace).or_else(unused).or_else(unused_key)
    }

    /// Whether a name and its target differ only in that one of them has Helm's stand-in for the name of a release.
    fn may_be_release_name(&self, case: &Case<'_>, name: &str) -> bool {
        let fits = |stand_in: &str, other: &str| {
            let rest = stand_in.strip_prefix(DEFAULT_RELEASE_NAME).and_then(|rest| rest.strip_prefix('-'));
            rest.is_some_and(|rest| other.ends_with(rest))
        };
        let mut others = self.beside(case).filter_map(|target| target.name.name.known());
        others.any(|other| fits(other, name) || fits(name, other))
    }

    /// The targets that could stand in a reference's place, those of its own deployment first.
    fn nearby<'c>(&'c self, case: &'c Case<'_>) -> impl Iterator<Item = &'c Arc<Target>> {
        let others = self.cluster.of_kind(case.reference.kind).iter().take(16 * MAX_COMPARED);
        let others = others.filter(|target| target.namespace.fits(&case.reference.namespace));
        self.beside(case).chain(others).take(MAX_COMPARED)
    }

    /// Those of them that are in its own deployment, or in its own file if that is loose.
    pub(super) fn beside<'c>(&self, case: &'c Case<'_>) -> impl Iterator<Item = &'c Arc<Target>> + use<'c> {
        let reference = case.reference;
        let targets = case.contents.targets.iter().take(16 * MAX_COMPARED);
        let fitting = targets.filter(|it| it.kind == reference.kind && it.namespace.fits(&reference.namespace));
        fitting
            .filter(|target| reference.object().is_none_or(|own| own.value != target.object.value || target.is_made()))
    }

    fn is_unused(&self, case: &Case<'_>, target: &Arc<Target>) -> bool {
        let is_mentioned = |name: Name| name.known().is_none_or(|it| self.unseen().mentions(it, &target.namespace));
        let is_data = target.kind.provenance == Provenance::Anywhere && target.kind.family != "workload";
        // An application's own name is mentioned everywhere, so that says nothing of the objects that share it.
        let is_namesake = case.reference.object().and_then(|holder| holder.name()) == target.name.name.known();
        !self.uses().has(target, case.reference)
            && !(is_data
                && !is_namesake
                && (is_mentioned(target.name.name.clone()) || is_mentioned(target.name.original())))
    }

    fn near_miss(&self, case: &Case<'_>, name: &str, may_be_made: bool) -> Option<Arc<Target>> {
        // `llm-gpu-api` is no slip for `llm-cpu-api` where an operator acts on `llm-gpu`.
        let makers: Vec<&str> =
            if may_be_made { self.unseen().makers_in(name, &case.reference.namespace).collect() } else { Vec::new() };
        let has_same_makers = |other: &&str| makers.iter().all(|maker| other.contains(maker));
        let slips = |target: &Arc<Target>| {
            let names = [target.name.name.clone(), target.name.original()];
            let slips =
                names.iter().filter_map(|other| slips_between(name, other.known().filter(has_same_makers)?)).min()?;
            let is_telling = match case.reference.kind.provenance {
                Provenance::Anywhere => (slips == 1 && !may_be_made) || !self.uses().has(target, case.reference),
                _ => slips == 1 || !may_be_made,
            };
            is_telling.then_some(slips)
        };
        // A marker's policy is often kept apart from the application.
        let workspace = (case.reference.holder == Holder::Comment)
            .then(|| targets_in_workspace(self.cluster.id, case.reference.kind, self.lookup));
        let policies = workspace.iter().flat_map(|it| it.all()).take(MAX_COMPARED);
        let policies: Vec<_> = policies.filter_map(|policy| policy.load(self.lookup)).collect();
        let scored = self.nearby(case).chain(&policies).filter_map(|target| Some((slips(target)?, target)));
        scored.min_by_key(|(slips, _)| *slips).map(|(_, target)| target.clone())
    }

    fn of_other_kind(&self, case: &Case<'_>, name: &Name) -> Option<Arc<Target>> {
        let reference = case.reference;
        let mut namesakes = reference.kind.siblings().flat_map(|kind| self.cluster.named(kind, name));
        // An application's ConfigMap and its Secret often share a name, and so do its release and its source.
        let is_common = matches!(reference.kind.family, "data" | "image");
        namesakes.find(|it| it.namespace.fits(&reference.namespace) && (!is_common || self.is_unused(case, it)))
    }

    fn in_other_namespace(&self, case: &Case<'_>, name: &Name) -> Option<Arc<Target>> {
        let reference = case.reference;
        let is_beside = |target: &Arc<Target>| case.contents.targets.iter().any(|own| Arc::ptr_eq(own, target));
        let mut namesakes = self.cluster.named(reference.kind, name);
        namesakes.truncate(MAX_COMPARED);
        // A binding that has the account beside it for a subject already means another one.
        let is_bound = |target: &Arc<Target>| {
            reference.kind == SERVICE_ACCOUNT && reference.need == Need::Tolerated && self.uses().has(target, reference)
        };
        if let Some(target) = namesakes.iter().find(|target| is_beside(target) && !is_bound(target)) {
            return Some(target.clone());
        }
        // A pull secret or a certificate is often put into each namespace by hand.
        if reference.need == Need::Tolerated
            || self.cluster.id.is_chart()
            || matches!(case.contents.source, Source::Loose(_))
        {
            return None;
        }
        // Each environment has its own Secrets, and often only some of those are in the repository.
        if reference.kind == SECRET {
            return namesakes.into_iter().find(|target| !self.is_used_alike(target, reference.at()));
        }
        namesakes.into_iter().next().or_else(|| {
            if self.is_left_aside() {
                return None;
            }
            let workspace = targets_in_workspace(self.cluster.id, reference.kind, self.lookup);
            let mut namesakes = workspace.named(name).take(MAX_COMPARED);
            namesakes.find(|other| !self.cluster.is_apart_from(other.cluster, self.lookup))?.load(self.lookup)
        })
    }

    fn lacks_other_secret(&self, case: &Case<'_>, name: &str) -> bool {
        let is_other = |other: &Reference| other.name().and_then(|it| it.name.known()).is_some_and(|it| it != name);
        let secrets = case.contents.references.iter().filter(|it| it.kind == SECRET && it.need == Need::Required);
        let mut others = secrets.filter(|it| it.namespace == case.reference.namespace).take(MAX_COMPARED);
        others.any(|other| is_other(other) && matches!(self.cluster.resolve(other, self.lookup), Resolution::Missing))
    }

    /// Whether the same line, as another deployment has it, names a target.
    fn is_used_alike(&self, target: &Arc<Target>, at: FileRange) -> bool {
        self.census().twins(&at).iter().any(|twin| twin.kind == target.kind && twin.namespace == target.namespace)
    }

    fn unused(&self, case: &Case<'_>, name: &str) -> Option<Arc<Target>> {
        let reference = case.reference;
        let holder = reference.object()?;
        // Nothing depends on most Kustomizations and releases.
        if reference.kind.family == "delivery" {
            return None;
        }
        // Where several Secrets are missing, something makes them. Only a key would tell that this one is different.
        if reference.kind == SECRET && reference.members.is_empty() && self.lacks_other_secret(case, name) {
            return None;
        }
        let has_members = |target: &Arc<Target>| {
            let mut wanted = reference.members.iter();
            wanted.all(|member| target.members.find(member.kind, &member.name.name).is_some())
        };
        let is_plausible = |target: &&Arc<Target>| {
            let is_near = target.object.value.origin.file.parent() == holder.value.origin.file.parent()
                || [name, holder.name().unwrap_or_default()].iter().any(|it| shared_parts(it, &target.name.name) > 0);
            let fits = match target.kind {
                kind if kind == SECRET => has_members(target) && is_same_type(case, target),
                kind if kind == SERVICE && holder.kind() == "StatefulSet" => {
                    target.object.value.text_at("spec/clusterIP") == Some("None") && selects_pods_of(target, holder)
                }
                // A binding often has subjects that others make, such as the account of a monitor.
                kind if kind == SERVICE_ACCOUNT && reference.need == Need::Tolerated => self.uses().is_run_as(target),
                _ => has_members(target) || !target.members.is_complete,
            };
            is_near && fits && !is_found_by_label(target) && self.is_unused(case, target)
        };
        let plausible = self.beside(case).take(MAX_COMPARED).filter(is_plausible);
        let meant = plausible.min_by_key(|target| Reverse(shared_parts(name, &target.name.name)))?;
        (!self.is_known_elsewhere(case, name, meant)).then(|| meant.clone())
    }

    /// A workload often takes several keys from one object, and a slip in one name leaves that key without a user.
    fn with_unused_key(&self, case: &Case<'_>, name: &str) -> Option<Arc<Target>> {
        let reference = case.reference;
        let [key] = &reference.members[..] else { return None };
        if key.kind != MemberKind::Key || key.name.form == Form::Implied {
            return None;
        }
        let is_meant = |target: &&Arc<Target>| {
            let of_kind = case.contents.references.iter().filter(|other| other.kind == reference.kind);
            let mut users =
                of_kind.filter(|other| other.name().is_some_and(|it| it.name == target.name.name)).peekable();
            let takes_other_keys = |user: &Arc<Reference>| {
                !user.members.is_empty() && user.members.iter().all(|member| member.name.name != key.name.name)
            };
            target.members.find(key.kind, &key.name.name).is_some()
                && users.peek().is_some()
                && users.all(takes_other_keys)
        };
        let meant = self.beside(case).take(MAX_COMPARED).find(is_meant)?;
        self.occurrences(name).is_single().then(|| meant.clone())
    }

    /// An unused object is weak evidence, and a slip is made in one place. So a name is meant if other parts of the
    /// repository have it too, and a person or another chart may make such an object.
    fn is_known_elsewhere(&self, case: &Case<'_>, name: &str, unused: &Target) -> bool {
        let (reference, occurrences) = (case.reference, self.occurrences(name));
        if occurrences.is_given_to_maker {
            return true;
        }
        // An application's own name stands everywhere, and is often written for that of one of its objects.
        if unused.name.original().known().is_some_and(|own| own.starts_with(name)) {
            return false;
        }
        if self.cluster.id.is_chart() {
            return !occurrences.are_all_in(&[&self.cluster.id.path()]);
        }
        if reference.kind == CLAIM && shared_parts(name, &unused.name.name) == 0 {
            return !occurrences.is_single();
        }
        let files = [reference.at().file, unused.name.at().file];
        let folders = files.map(|file| file.path().parent().unwrap_or(file.path()));
        (reference.kind.family == "data" || reference.kind == CLAIM) && !occurrences.are_all_in(&folders)
    }
}

fn selects_pods_of(service: &Target, workload: &Object) -> bool {
    let labels = workload.value.at("spec/template/metadata/labels");
    let mut selector = service.object.value.at("spec/selector").and_then(|it| it.entries()).into_iter().flatten();
    selector
        .all(|(key, value)| labels.and_then(|it| it.get(key)).is_some_and(|own| Name::of(own).fits(&Name::of(value))))
}

fn shared_parts(name: &str, other: &Name) -> usize {
    parts_of_name(name).filter(|part| parts_of_name(other.known().unwrap_or_default()).any(|it| it == *part)).count()
}

/// A certificate is no pull secret, and neither of them holds settings.
fn is_same_type(case: &Case<'_>, secret: &Target) -> bool {
    let written = ["type", "spec/template/type", "spec/target/template/type"].map(|it| secret.object.value.text_at(it));
    let is_certificate = written.contains(&Some("kubernetes.io/tls")) || secret.object.kind() == "Certificate";
    let is_for_pulling = written.contains(&Some("kubernetes.io/dockerconfigjson"));
    match case.reference.object().map_or("", |holder| holder.kind()) {
        "Ingress" | "Gateway" => is_certificate,
        _ if case.reference.need == Need::Tolerated => is_for_pulling,
        _ => !is_certificate && !is_for_pulling && !matches!(secret.object.kind(), "Ingress" | "Gateway" | "Issuer"),
    }
}

/// Whether it has a label by which a controller or a sidecar may pick it up, as dashboards do.
fn is_found_by_label(target: &Target) -> bool {
    let paths = ["metadata/labels", "spec/template/metadata/labels", "spec/target/template/metadata/labels"];
    let labels = paths.iter().filter_map(|path| target.object.value.at(path)?.entries()).flat_map(|it| it.keys());
    let is_common = |key: &str| {
        ["app", "name", "chart", "release", "heritage", "env", "environment", "team", "tier", "component"]
            .contains(&key)
            || ["app.kubernetes.io/", "helm.sh/", "kustomize.toolkit."].iter().any(|start| key.starts_with(start))
    };
    let is_copied = target.namespace.is_any() && target.object.namespace().is_some();
    [CONFIG_MAP, SECRET].contains(&target.kind) && (is_copied || labels.into_iter().any(|key| !is_common(key)))
}

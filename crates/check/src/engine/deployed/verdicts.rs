//! Keeps a verdict for each object of a deployment, and judges only those that have changed, on all cores.

use yamlens_deploy::graph::{self, Deployment, Root};
use yamlens_deploy::rendered::{Object, Rendered};
use yamlens_deploy::{index, terraform};
use yamlens_model::Finding;
use yamlens_model::value::Reason;
use yamlens_workspace::{FileId, Lookup};

use super::Target;
use super::object::{Extent, Judge};

/// Work that is cancelled loses the verdicts of no more objects than this.
const BATCH_SIZE: usize = 128;

/// What has come of one object.
pub(super) struct Verdict {
    pub object: Object,
    extent: Extent,
    pub files: Vec<FileId>,
    pub findings: Vec<(FileId, Finding)>,
}

/// Leaves a verdict for each object and each fragment, in their order.
pub(super) fn refresh(
    verdicts: &mut Vec<Verdict>,
    rendered: &Rendered,
    deployment: &Deployment,
    target: &Target,
    lookup: &Lookup<'_>,
) {
    let mut objects: Vec<(Object, Extent)> =
        rendered.objects.iter().map(|object| (object.clone(), extent_of(object, deployment, lookup))).collect();
    for fragment in &rendered.fragments {
        objects.push((Object { value: fragment.clone(), doubt: Some(Reason::Remote) }, Extent::Part));
    }
    verdicts.truncate(objects.len());
    let is_outdated = |position: &usize| {
        let (object, extent) = &objects[*position];
        verdicts.get(*position).is_none_or(|earlier| earlier.object != *object || earlier.extent != *extent)
    };
    let outdated: Vec<usize> = (0..objects.len()).filter(is_outdated).collect();

    let judge = Judge::new(target, deployment, lookup);
    let module = if let Deployment::Root(Root::Module(folder)) = deployment { Some(*folder) } else { None };
    let verdict_on = |position: &usize, lookup: &Lookup<'_>| {
        lookup.stop_if_cancelled();
        let (object, extent) = objects[*position].clone();
        let is_judged = module.is_none_or(|module| terraform::needs_field_checks(module, *position, lookup));
        let findings = if is_judged { judge.object(&object, extent, lookup) } else { Vec::new() };
        Verdict { files: object.files(), findings, object, extent }
    };
    for batch in outdated.chunks(BATCH_SIZE) {
        for (position, verdict) in batch.iter().zip(lookup.map_all(batch, verdict_on)) {
            match verdicts.get_mut(*position) {
                Some(earlier) => *earlier = verdict,
                None => verdicts.push(verdict),
            }
        }
    }
}

fn extent_of(object: &Object, deployment: &Deployment, lookup: &Lookup<'_>) -> Extent {
    let is_for_delivery = index::is_declaration(&object.value) || object.is_for_flux();
    let may_be_completed = object.doubt.is_some()
        || only_adds_metadata(object)
        || (is_for_delivery && graph::is_outside_clusters(deployment, lookup));
    if may_be_completed { Extent::Part } else { Extent::Whole }
}

/// Applying such an object puts its labels or annotations on one that a chart or an operator has made.
fn only_adds_metadata(object: &Object) -> bool {
    let mut keys = object.value.entries().into_iter().flat_map(|entries| entries.keys());
    keys.all(|key| matches!(&**key, "apiVersion" | "kind" | "metadata"))
        && object.name().is_some()
        && ["metadata/labels", "metadata/annotations"].iter().any(|keys| object.value.at(keys).is_some())
}

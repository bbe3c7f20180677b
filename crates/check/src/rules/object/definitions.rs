//! Tells whether the workspace's copy of a CRD is the one that is in force in an object's cluster.

use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_deploy::graph::{self, Root};
use yamlens_model::file::File;
use yamlens_model::path::Step;
use yamlens_schema::{Field, Source, catalogue};
use yamlens_syntax::Node;
use yamlens_workspace::FileId;

/// Whether `field` is from a CRD that no cluster gets any more, so that another must be in force.
pub(super) fn is_from_disused_crd(object: Node<'_>, field: &Field, file: File<'_>) -> bool {
    let is_out_of_use = |definer: &FileId| {
        let usage = graph::usage(*definer, file.lookup);
        let is_archived = !usage.is_live && purpose_at(definer, file.lookup) == Purpose::Archived;
        usage.is_commented_out || usage.is_shelved || is_archived
    };
    let definers = definers(object, field, file);
    !definers.is_empty() && definers.iter().all(is_out_of_use)
}

/// Whether `field` is from a CRD that does not go to the object's cluster, and the catalogue has what `steps` lead to.
/// The copy is then an old one.
pub(super) fn is_outdated_at(steps: &[Step<'_>], object: Node<'_>, field: &Field, file: File<'_>) -> bool {
    let definers = definers(object, field, file);
    let Some(host) = file.host.filter(|_| !definers.is_empty()).map(FileId::new) else { return false };
    let roots_of = |read: FileId| -> Vec<Root> {
        graph::users_of(read, file.lookup).iter().map(|user| user.deployment.root()).collect()
    };
    let own_roots = roots_of(host);
    let goes_along = |definer: FileId| definer == host || roots_of(definer).iter().any(|it| own_roots.contains(it));
    !definers.into_iter().any(goes_along) && in_catalogue(steps, object).is_some()
}

fn in_catalogue(steps: &[Step<'_>], object: Node<'_>) -> Option<Field> {
    let top = catalogue::get(&object.get_text("apiVersion")?, &object.get_text("kind")?)?;
    let start = steps.iter().position(|step| step.collection == object)?;
    steps[start..].iter().try_fold(top, |holder, step| match &step.key {
        Some(key) => holder.child(key).known(),
        None => holder.item(0),
    })
}

/// The files that `field` is from. There are none if the settings name a CRD, since that is the user's own choice.
fn definers(object: Node<'_>, field: &Field, file: File<'_>) -> Vec<FileId> {
    if !matches!(field.source(), Source::Crd { .. }) || !file.settings.crd_files.is_empty() {
        return Vec::new();
    }
    let (Some(host), Some(version), Some(kind)) = (file.host, object.get_text("apiVersion"), object.get_text("kind"))
    else {
        return Vec::new();
    };
    file.lookup.definers_for(host, &version, &kind).iter().map(|definer| FileId::new(definer)).collect()
}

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

/// Whether `field` is from a CRD in the workspace, and a chart that is not at hand may bring another. A chart is taken
/// for that of the CRD's operator if the group is named after it, as `cert-manager.io` is.
pub(super) fn has_rival(object: Node<'_>, field: &Field, file: File<'_>) -> bool {
    let Some((host, version)) = file.host.zip(object.get_text("apiVersion")) else { return false };
    let is_installed = |chart: &str| {
        let roots = roots_of(FileId::new(host), file);
        roots.into_iter().any(|root| graph::unseen_definers(root, file.lookup).contains(chart))
    };
    !definers(object, field, file).is_empty() && version.split(['.', '/']).any(is_installed)
}

/// Whether `field` is from a CRD that does not go to the object's cluster or has a rival there, and the catalogue has
/// what `steps` lead to. The copy is then an old one.
pub(super) fn is_outdated_at(steps: &[Step<'_>], object: Node<'_>, field: &Field, file: File<'_>) -> bool {
    let definers = definers(object, field, file);
    let Some(host) = file.host.filter(|_| !definers.is_empty()).map(FileId::new) else { return false };
    let own_roots = roots_of(host, file);
    let goes_along =
        |definer: FileId| definer == host || roots_of(definer, file).iter().any(|it| own_roots.contains(it));
    (!definers.into_iter().any(goes_along) || has_rival(object, field, file)) && in_catalogue(steps, object).is_some()
}

fn roots_of(read: FileId, file: File<'_>) -> Vec<Root> {
    graph::users_of(read, file.lookup).iter().map(|user| user.deployment.root()).collect()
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

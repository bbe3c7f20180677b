//! Puts into words why Kustomize gives up.

use std::path::Path;

use yamlens_deploy::graph::last_two_names;
use yamlens_deploy::rendered::{KustomizeFailure, Malformation, ObjectId, Shape, WantedBy};
use yamlens_model::finding::{Advice, RelatedKind};
use yamlens_model::value::FileRange;
use yamlens_model::wording::{code, whole_code};
use yamlens_model::{Finding, Severity};
use yamlens_workspace::{FileId, Lookup};

use super::{build_failure, missing_file, unmatched_patch};

pub(super) fn finding(failure: &KustomizeFailure, at: &FileRange, lookup: &Lookup<'_>) -> Option<Finding> {
    use KustomizeFailure as Failure;

    let statement = match failure {
        Failure::MissingFile { written, path } => return missing_file::report(written, path, at, "Kustomize", lookup),
        Failure::NoKustomization { written, path } => {
            let file = path.join("kustomization.yaml");
            if missing_file::is_kept_out_of_git(&file, lookup) || missing_file::sample_beside(&file, lookup).is_some() {
                return missing_file::report(&format!("{written}/kustomization.yaml"), &file, at, "Kustomize", lookup);
            }
            format!("the folder {} has no `kustomization.yaml`", code(written))
        }
        Failure::NothingToPatch => {
            let statement =
                "the kustomization has no objects to patch, so Kustomize fails unless a script adds some first";
            return Some(Finding::new(unmatched_patch::RULE.name, Severity::Hint, at.span.clone(), statement.into()));
        }
        Failure::NotAFile { written } => format!("{} is a folder, and a file is needed here", code(written)),
        Failure::SeveralKustomizations => {
            "this folder has more than one of `kustomization.yaml`, `kustomization.yml` and `Kustomization`".into()
        }
        Failure::EmptyKustomization => "this kustomization is empty".into(),
        // Flux has listed the folder by itself.
        Failure::ComponentAsResource { written } if Path::new(&**written).is_absolute() => {
            format!("{} is a Component, and no resource", code(&last_two_names(Path::new(&**written))))
        }
        Failure::ComponentAsResource { written } => format!("{} is a Component, and no resource", code(written)),
        Failure::NotAComponent { written } => format!("the kustomization in {} lacks `kind: Component`", code(written)),
        Failure::Cycle => "this leads back to a kustomization that stands on this one".into(),
        Failure::Malformed(malformation) => malformed(*malformation).into(),
        Failure::MissingField(field) => format!("this has no {}", code(field)),
        Failure::NeedsOneOf(one, other) => format!("this needs exactly one of {} and {}", code(one), code(other)),
        Failure::InvalidValue { written, expected } if written.is_empty() => format!("this is not {expected}"),
        Failure::InvalidValue { written, expected } => format!("{} is not {expected}", code(written)),
        Failure::DuplicateObject { object, .. } => format!("with this, the build has the {} twice", named(object)),
        Failure::NoObject { wanted_by, wanted, folder, .. } => no_object(*wanted_by, wanted, *folder),
        Failure::SeveralObjects { wanted, .. } => format!("more than one {} fits here", named(wanted)),
        Failure::AlreadyThere(object) => format!("the build already has the {}", named(object)),
        Failure::RepeatedDataKey(key) => format!("this generator already has the key {}", code(key)),
        Failure::RepeatedVariable(name) => format!("with this, the build has the variable {} twice", code(name)),
        Failure::JsonPatchWithoutTarget => "this JSON patch has no `target`".into(),
        Failure::SeveralPatchesWithTarget => {
            "a patch with a `target` must be one document, and this has several".into()
        }
        Failure::NotAPatch => "this is neither a strategic merge patch nor a list of operations".into(),
        Failure::EmptyPatch => "this patch is empty".into(),
        Failure::NoPath { object, path, .. } => format!("the {} has no {}", named(object), whole_code(path)),
        Failure::FailedTest { object, path } => {
            format!("the {} has another value at {}", named(object), whole_code(path))
        }
        Failure::WrongShape { object, found, needed } => {
            format!("the {} has {} here, and {} does not fit it", named(object), a(*found), a(*needed))
        }
        Failure::WrongType { object } => {
            format!(
                "a replacement keeps the type that this field has in the {}, and the new value is of another",
                named(object)
            )
        }
        Failure::ConflictingFieldSpecs(path) => {
            format!("another field spec for {} differs in `create`", whole_code(path))
        }
    };
    let rule = match failure {
        Failure::NoObject { wanted_by: WantedBy::Patch, .. } | Failure::NoPath { wanted_by: WantedBy::Patch, .. } => {
            &unmatched_patch::RULE
        }
        _ => &build_failure::RULE,
    };
    let finding = Finding::new(rule.name, Severity::Error, at.span.clone(), statement);
    let finding = finding.rejected_by("Kustomize").with_advice(cure(failure).map(Advice::Sentence));
    Some(match failure {
        Failure::DuplicateObject { first, .. } => {
            let path = if first.file == at.file { None } else { Some(first.file.to_path_buf()) };
            finding.related_to(path, first.span.clone(), RelatedKind::Occurrence)
        }
        _ => finding,
    })
}

fn cure(failure: &KustomizeFailure) -> Option<String> {
    use KustomizeFailure as Failure;

    let cure = match failure {
        Failure::NoObject { wanted_by, wanted, near: Some(near), .. } => {
            return how_it_differs(*wanted_by, wanted, near);
        }
        Failure::NoObject { wanted_by: WantedBy::Generator, .. } => "To make a new one, leave out `behavior`",
        Failure::NoKustomization { .. } => "Add one, or list the files themselves",
        Failure::EmptyKustomization => "Write `resources: []` for one that builds nothing",
        Failure::ComponentAsResource { .. } => "List it under `components`",
        Failure::NotAComponent { .. } => "Add that, or list the folder under `resources`",
        Failure::AlreadyThere(_) => "Add `behavior: merge` or `behavior: replace`",
        Failure::SeveralPatchesWithTarget => "Give each its own entry, or leave out the `target`",
        Failure::NoPath { wanted_by: WantedBy::ReplacementTarget, .. } => {
            "To add the field, set `options: {create: true}`"
        }
        _ => return None,
    };
    Some(cure.into())
}

fn how_it_differs(wanted_by: WantedBy, wanted: &ObjectId, near: &ObjectId) -> Option<String> {
    if wanted_by == WantedBy::Replicas {
        return Some(format!("It does not scale a {}: use a patch", code(&near.kind)));
    }
    if wanted_by != WantedBy::ReplacementSource && near.api_version != wanted.api_version {
        return Some(format!("The one of that name is of {}", code(&near.api_version)));
    }
    match &*near.namespace {
        namespace if *namespace == *wanted.namespace => None,
        "" => Some("The one of that name has no namespace at this step, so leave it out here".into()),
        namespace => Some(format!(
            "Write {}, as the one of that name has at this step",
            code(&format!("namespace: {namespace}"))
        )),
    }
}

fn no_object(wanted_by: WantedBy, wanted: &ObjectId, folder: FileId) -> String {
    let folder = code(&folder.file_name().unwrap_or_default().to_string_lossy());
    let name = code(&wanted.name);
    let object = match wanted_by {
        WantedBy::Replicas => format!("workload named {name}"),
        WantedBy::Patch if !wanted.api_version.is_empty() => {
            format!("{} of {} named {name}", code(&wanted.kind), code(&wanted.api_version))
        }
        _ => named(wanted),
    };
    let namespace = match &*wanted.namespace {
        "" => String::new(),
        namespace => format!(" in the namespace {}", code(namespace)),
    };
    format!("the kustomization in {folder} has no {object}{namespace}")
}

/// Such as "`Service` named `web`".
fn named(object: &ObjectId) -> String {
    let kind = if object.kind.is_empty() { "object".into() } else { code(&object.kind) };
    if object.name.is_empty() { kind } else { format!("{kind} named {}", code(&object.name)) }
}

fn a(shape: Shape) -> &'static str {
    match shape {
        Shape::Scalar => "a single value",
        Shape::List => "a list",
        Shape::Mapping => "a mapping",
    }
}

fn malformed(malformation: Malformation) -> &'static str {
    match malformation {
        Malformation::Syntax => "this is not valid YAML",
        Malformation::RepeatedKey => "this key is repeated",
        Malformation::KeyType => "this key is not a string",
        Malformation::UnknownField => "a kustomization has no such field",
        Malformation::FieldType => "this field of a kustomization takes another type",
    }
}

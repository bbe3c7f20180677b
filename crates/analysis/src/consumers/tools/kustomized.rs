//! A manifest or a patch that a kustomization lists. Kustomize reads it with go-yaml v3 and writes it out again, so
//! `NO` stays a string and `yes` becomes one, annotations are always text, and a key that is not a string is an error.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::Node;
use yamlens_workspace::{Lookup, Query, joined};

use super::kubernetes::{self, Kubernetes};
use super::kubernetes_structure::ApiServer;
use super::kustomization;
use crate::consumers::Scalar;
use crate::consumers::recognition::Candidate;
use crate::consumers::{Consumer, Grade, Idiom, Keys, Profile, Strictness, Structure};
use crate::model::expectation::{Expectation, Otherwise};
use crate::model::file::File;
use crate::model::file::parse_once;
use crate::model::path::Path;
use crate::model::validation::Validation;

/// How many folders above a manifest a kustomization is looked for.
const MOST_LEVELS_UP: usize = 4;

const LISTS: [&str; 3] = ["resources", "patches", "patchesStrategicMerge"];

pub(super) struct Kustomized;

/// The files that the kustomization in one folder lists, and whether each is a patch.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ListedFiles(PathBuf);

impl Query for ListedFiles {
    type Value = FxHashMap<PathBuf, bool>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let folder = &self.0;
        let text = kustomization::FILE_NAMES.iter().find_map(|name| lookup.read(&folder.join(name)).ok());
        let source = parse_once(&text.unwrap_or_default());
        let mut files = FxHashMap::default();
        for (root, key) in source.roots().flat_map(|root| LISTS.map(|key| (root, key))) {
            let items = root.get(key).into_iter().flat_map(Node::children);
            let paths = items.map(|item| item.value.get("path").unwrap_or(item.value));
            files.extend(paths.map(|path| (joined(folder, &*path.text()), key != "resources")));
        }
        files
    }
}

/// Whether the nearest kustomization that lists a file has it as a patch. `None` if none lists it.
fn is_listed_as_patch(file: File<'_>) -> Option<bool> {
    let mut folders = file.folder()?.ancestors().take(MOST_LEVELS_UP);
    folders.find_map(|folder| file.lookup.get(&ListedFiles(folder.into())).get(file.path?).copied())
}

impl Consumer for Kustomized {
    fn profile(&self) -> &'static Profile {
        const {
            let reader = Some(Reader::GoYamlV3);
            &Profile {
                name: "kustomize",
                label: "Kubernetes through Kustomize",
                reader,
                keys: Keys::Rejected,
                structure: &Kustomized,
                ..kubernetes::PROFILE
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        Kubernetes.recognise(candidate)?;
        is_listed_as_patch(candidate.file).map(|_| "a kustomization lists it".into())
    }

    fn field_of(
        &self,
        collection: Node<'_>,
        path: Path<'_>,
        inherited: Option<Field>,
        file: File<'_>,
    ) -> Option<Field> {
        Kubernetes.field_of(collection, path, inherited, file)
    }

    fn expectation(&self, path: Path<'_>, declared: Option<Accepts>) -> Option<Expectation> {
        let expectation = Kubernetes.expectation(path, declared)?;
        let is_annotation =
            path.matches("**/metadata/annotations/*") && kubernetes::is_object(Path(&path.0[..path.0.len() - 3]));
        Some(if is_annotation {
            Expectation { otherwise: Otherwise::KeptAsWritten, ..expectation }
        } else {
            expectation
        })
    }

    fn owner(&self, path: Path<'_>) -> Option<String> {
        Kubernetes.owner(path)
    }

    fn idiom(&self, scalar: &Scalar<'_>) -> Option<Idiom> {
        Kubernetes.idiom(scalar)
    }
}

/// The API server has the last word, but on what Kustomize has built and not on this file.
impl Structure for Kustomized {
    fn strictness(&self, field: &Field, path: Path<'_>, file: File<'_>) -> Strictness {
        let strictness = ApiServer.strictness(field, path, file);
        let is_replaced =
            path.matches("metadata/namespace") || (path.matches("metadata/name") && !self.keeps_identity(file));
        if is_replaced { Strictness { values: Grade::OFF, ..strictness } } else { strictness }
    }

    fn allows_key(&self, path: Path<'_>, value: Node<'_>) -> bool {
        // In a patch, a null takes a key away.
        ApiServer.allows_key(path, value) || matches!(value.written(), "null" | "~")
    }

    fn is_object(&self, path: Path<'_>) -> bool {
        ApiServer.is_object(path)
    }

    fn is_whole(&self, _object: Node<'_>, _file: File<'_>) -> bool {
        false
    }

    fn validation(&self, collection: Node<'_>, path: Path<'_>) -> Option<&'static Validation> {
        ApiServer.validation(collection, path)
    }

    fn keeps_identity(&self, file: File<'_>) -> bool {
        is_listed_as_patch(file) != Some(true)
    }

    fn has_kinds(&self) -> bool {
        true
    }
}

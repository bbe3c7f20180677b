//! A manifest or a patch that a kustomization lists. Kustomize reads it with go-yaml v3 and writes it out again, so
//! `NO` stays a string and `yes` becomes one, annotations are always text, and a key that is not a string is an error.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use yamlens_readers::Reader;
use yamlens_schema::{Accepts, Field};
use yamlens_syntax::Node;
use yamlens_workspace::{Lookup, Query, joined};

use super::kubernetes::{self, Kubernetes};
use super::kustomization;
use crate::consumers::Scalar;
use crate::consumers::recognition::Candidate;
use crate::consumers::{Consumer, Idiom, Keys, Profile};
use crate::model::expectation::{Expectation, Otherwise};
use crate::model::file::File;
use crate::model::file::parse_once;
use crate::model::path::Path;

/// How many folders above a manifest a kustomization is looked for.
const MOST_LEVELS_UP: usize = 4;

const LISTS: [&str; 3] = ["resources", "patches", "patchesStrategicMerge"];

pub(super) struct Kustomized;

/// The files that the kustomization in one folder lists as resources or patches.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ListedFiles(PathBuf);

impl Query for ListedFiles {
    type Value = FxHashSet<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let folder = &self.0;
        let text = kustomization::FILE_NAMES.iter().find_map(|name| lookup.read(&folder.join(name)).ok());
        let source = parse_once(&text.unwrap_or_default());
        let lists = source.roots().flat_map(|root| LISTS.iter().filter_map(move |key| root.get(key)));
        let paths = lists.flat_map(Node::children).map(|item| item.value.get("path").unwrap_or(item.value));
        paths.map(|path| joined(folder, &*path.text())).collect()
    }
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
                ..kubernetes::PROFILE
            }
        }
    }

    fn recognise(&self, candidate: &Candidate<'_>) -> Option<String> {
        Kubernetes.recognise(candidate)?;
        let file = candidate.file;
        let path = file.path?;
        let lists_it = |folder: &std::path::Path| file.lookup.get(&ListedFiles(folder.into())).contains(path);
        file.folder()?.ancestors().take(MOST_LEVELS_UP).any(lists_it).then(|| "a kustomization lists it".into())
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

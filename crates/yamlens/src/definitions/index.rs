//! Definitions by their kind.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use yamlens_analysis::{CustomResources, Field};

use crate::disk::paths::keys_under;

#[derive(Default)]
pub(crate) struct Index {
    by_file: BTreeMap<PathBuf, CustomResources>,
    /// The files that define each kind, in any group.
    files_by_kind: HashMap<String, BTreeSet<PathBuf>>,
}

impl Index {
    /// Replaces a file's definitions. Tells whether it has or had any.
    pub(crate) fn set(&mut self, file: &Path, definitions: CustomResources) -> bool {
        let had_any = self.remove(file);
        if definitions.is_empty() {
            return had_any;
        }
        for (_, kind) in definitions.kinds() {
            self.files_by_kind.entry(kind.into()).or_default().insert(file.into());
        }
        self.by_file.insert(file.into(), definitions);
        true
    }

    /// Tells whether the file had any definitions.
    pub(crate) fn remove(&mut self, file: &Path) -> bool {
        let Some(definitions) = self.by_file.remove(file) else { return false };
        for (_, kind) in definitions.kinds() {
            if let Some(files) = self.files_by_kind.get_mut(kind) {
                files.remove(file);
                if files.is_empty() {
                    self.files_by_kind.remove(kind);
                }
            }
        }
        true
    }

    /// The type that each file gives a resource, in the order of the files' names.
    pub(crate) fn types<'a>(&'a self, api_version: &'a str, kind: &'a str) -> impl Iterator<Item = Field> + 'a {
        let files = self.files_by_kind.get(kind).into_iter().flatten();
        files.filter_map(move |file| self.by_file[file].get(api_version, kind))
    }

    /// The `apiVersion` and `kind` of each definition, with its file.
    pub(crate) fn kinds(&self) -> Vec<(String, String, PathBuf)> {
        let mut kinds = Vec::new();
        for (file, definitions) in &self.by_file {
            kinds.extend(definitions.kinds().into_iter().map(|(version, kind)| (version, kind.into(), file.clone())));
        }
        kinds
    }

    /// The files at or below a path that hold definitions.
    pub(crate) fn files_under(&self, path: &Path) -> Vec<PathBuf> {
        keys_under(&self.by_file, path)
    }
}

#[cfg(test)]
mod tests {
    use yamlens_analysis::custom_resources;

    use super::*;

    fn definition(kind: &str) -> CustomResources {
        custom_resources(&format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: a.test\n  \
             names: {{kind: {kind}}}\n  versions: [{{name: v1, schema: {{openAPIV3Schema: {{type: object}}}}}}]\n"
        ))
    }

    #[test]
    fn a_kind_leads_only_to_the_files_that_define_it() {
        let mut index = Index::default();
        for number in 0..100 {
            assert!(index.set(Path::new(&format!("/{number}.yaml")), definition(&format!("Kind{number}"))));
        }
        index.set(Path::new("/8.yaml"), definition("Kind7"));
        let files_of = |kind: &str| index.files_by_kind.get(kind).map_or(0, BTreeSet::len);
        assert_eq!(["Kind6", "Kind7", "Kind8"].map(files_of), [1, 2, 0]);
        let types = |(api_version, kind)| index.types(api_version, kind).count();
        assert_eq!([("a.test/v1", "Kind7"), ("b.test/v1", "Kind7"), ("a.test/v1", "Kind8")].map(types), [2, 0, 0]);
    }
}

//! The Flux Kustomizations that fill in variables, and the ConfigMaps that may hold those.

use std::path::PathBuf;

use yamlens_syntax::has_placeholder;
use yamlens_workspace::{Lookup, Query};

use super::reach::mentions_switch;
use crate::flow::kustomize::tree::Tree;
use crate::model::file::parse_once;

/// Names with their values. One that is encrypted, or itself filled in, has none.
type Values = Vec<(String, Option<String>)>;

#[derive(Clone, Default)]
pub(super) struct Declarations {
    pub kustomizations: Vec<Kustomization>,
    pub config_maps: Vec<(String, Values)>,
}

#[derive(Clone)]
pub(super) struct Kustomization {
    pub name: String,
    /// The folder of the file that declares it.
    pub written_in: PathBuf,
    pub path: String,
    pub values: Values,
    /// `substituteFrom`: the name of each ConfigMap, and `None` for a Secret.
    pub sources: Vec<Option<String>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct DeclaredIn {
    pub folder: PathBuf,
    pub deep: bool,
}

impl Query for DeclaredIn {
    type Value = Declarations;

    fn compute(&self, lookup: &Lookup<'_>) -> Declarations {
        let mut all = Declarations::default();
        for path in lookup.list(&self.folder, self.deep) {
            if path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml") {
                let Declarations { kustomizations, config_maps } =
                    Declarations::clone(&lookup.get(&DeclaredInFile(path)));
                all.kustomizations.extend(kustomizations);
                all.config_maps.extend(config_maps);
            }
        }
        all
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct DeclaredInFile(PathBuf);

impl Query for DeclaredInFile {
    type Value = Declarations;

    fn compute(&self, lookup: &Lookup<'_>) -> Declarations {
        let (text, mut declared) = (lookup.read(&self.0).unwrap_or_default(), Declarations::default());
        if !text.contains("postBuild") && !text.contains("kind: ConfigMap") {
            return declared;
        }
        for object in Tree::documents(&parse_once(&text)) {
            let name = object.get("metadata").and_then(|metadata| metadata.text_of("name")).unwrap_or_default();
            let version = object.text_of("apiVersion").unwrap_or_default();
            if object.text_of("kind") == Some("ConfigMap") && matches!(object.get("data"), Some(Tree::Mapping(_))) {
                declared.config_maps.push((name.into(), values_in(object.get("data"))));
            } else if version.starts_with("kustomize.toolkit.fluxcd.io/") {
                declared.kustomizations.extend(self.kustomization(name, &object));
            }
        }
        declared
    }
}

impl DeclaredInFile {
    /// `None` if it fills in nothing: Flux leaves `${NAME}` alone unless there is a variable.
    fn kustomization(&self, name: &str, object: &Tree) -> Option<Kustomization> {
        let spec = object.get("spec").filter(|spec| !mentions_switch(spec))?;
        let post_build = spec.get("postBuild").filter(|it| !matches!(it.get("substitute"), Some(Tree::Unknown)))?;
        let config_map = |source: &Tree| {
            source.text_of("name").filter(|_| source.text_of("kind") == Some("ConfigMap")).map(String::from)
        };
        let kustomization = Kustomization {
            name: name.into(),
            written_in: self.0.parent()?.into(),
            path: spec.text_of("path")?.into(),
            values: values_in(post_build.get("substitute")),
            sources: post_build.items_of("substituteFrom").iter().map(|source| config_map(source)).collect(),
        };
        (!kustomization.values.is_empty() || !kustomization.sources.is_empty()).then_some(kustomization)
    }
}

fn values_in(mapping: Option<&Tree>) -> Values {
    let is_plain = |text: &String| !text.starts_with("ENC[") && !has_placeholder(text);
    let entries = mapping.into_iter().flat_map(Tree::entries);
    entries
        .map(|(key, value)| (key.text.clone(), value.leaf().map(|leaf| leaf.text.clone()).filter(is_plain)))
        .collect()
}

//! What the parts of a cluster that cannot be worked out may make, or use.
//!
//! A chart that is not at hand may make anything, and so may an operator. But what they make is nearly always named
//! after their own object, or is named somewhere in it.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_deploy::graph::{self, Deployment};
use yamlens_deploy::references::{Cluster, Contents, Name, Operator, Reference, Source, Wanted, is_understood};
use yamlens_deploy::rendered::Object;
use yamlens_deploy::{index, kustomize};
use yamlens_model::endings::is_yaml_file;
use yamlens_model::usage::Role;
use yamlens_model::value::{Content, Reason, Value};
use yamlens_workspace::Lookup;

/// A longer text is a dashboard or a script's library, and names no object.
const MAX_TEXT_BYTES: usize = 32 << 10;

/// What these hold says nothing of other objects.
const SILENT_KEYS: [&str; 11] = [
    "apiVersion",
    "kind",
    "namespace",
    "labels",
    "selector",
    "matchLabels",
    "image",
    "volumeMounts",
    "ports",
    "remoteRef",
    "dataFrom",
];

/// What these hold goes to a chart or a provider, whose fields are not known.
const HANDED_ON: [&str; 3] = ["values", "valuesObject", "provider"];

/// A cluster has these before anything is deployed to it.
const FIRST_NAMESPACES: [&str; 4] = ["default", "kube-system", "flux-system", "argocd"];

#[derive(Default)]
pub(super) struct Unseen {
    /// The words in fields that are no known reference.
    mentions: Words,
    /// The names of releases that are not rendered, and of objects that an operator acts on.
    stems: Words,
    /// The parts of both.
    parts: OnceCell<Words>,
    /// The words in broken files, and in templates of whole objects.
    hidden: Words,
    /// Those that get manifests from another repository, which may have any name.
    filled_from_outside: Vec<Name>,
    /// Those that it has a manifest of, and those that it has Helm or Argo CD install into, which can make one.
    own_namespaces: FxHashSet<Name>,
    /// A Kustomization decrypts files that are not at hand, as from a private repository.
    pub has_secrets: bool,
}

/// Each with the namespaces that it stands in.
#[derive(Default)]
struct Words(FxHashMap<Box<str>, FxHashSet<Name>>);

impl Words {
    fn add_all(&mut self, text: &str, namespace: &Name) {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.');
        for word in words.filter(|word| word.len() > 1) {
            self.add(word, namespace);
        }
    }

    fn add(&mut self, word: &str, namespace: &Name) {
        match self.0.get_mut(word) {
            Some(namespaces) => drop(namespaces.insert(namespace.clone())),
            None => drop(self.0.insert(word.into(), FxHashSet::from_iter([namespace.clone()]))),
        }
    }

    fn has(&self, word: &str, namespace: &Name) -> bool {
        let Some(namespaces) = self.0.get(word) else { return false };
        namespace.known().is_none() || namespaces.contains(namespace) || namespaces.contains(&Name::any())
    }

    /// What stands between the dashes and the dots of the words of all these.
    fn parts_of(all: [&Self; 2]) -> Self {
        let mut parts = Self::default();
        for (word, namespaces) in all.iter().flat_map(|words| &words.0) {
            for part in parts_of_name(&word.to_ascii_lowercase()) {
                parts.0.entry(part.into()).or_default().extend(namespaces.iter().cloned());
            }
        }
        parts
    }
}

/// Those that are long enough to tell one name from another.
pub(super) fn parts_of_name(name: &str) -> impl Iterator<Item = &str> {
    name.split(['-', '.']).filter(|part| part.len() > 2)
}

impl Unseen {
    pub(super) fn of(cluster: &Cluster, lookup: &Lookup<'_>) -> Self {
        let mut unseen = Self::default();
        for contents in &cluster.contents {
            lookup.stop_if_cancelled();
            unseen.add_objects(contents);
            if !contents.rendered.gaps.is_empty() || !contents.rendered.failures.is_empty() {
                unseen.add_gaps(contents, lookup);
            }
        }
        unseen
    }

    /// Whether a file that could not be read, or a template of objects, has the name.
    pub(super) fn may_hide(&self, name: &str) -> bool {
        self.hidden.has(name, &Name::any())
    }

    pub(super) fn mentions(&self, name: &str, namespace: &Name) -> bool {
        self.mentions.has(name, namespace)
    }

    /// Whether some of the words of a name are that of a release or of an operator's object.
    pub(super) fn is_named_after_maker(&self, name: &str, namespace: &Name) -> bool {
        self.makers_in(name, namespace).next().is_some()
    }

    /// The names of those that stand in a name.
    pub(super) fn makers_in<'n>(&self, name: &'n str, namespace: &Name) -> impl Iterator<Item = &'n str> {
        let breaks = move || name.match_indices(['-', '.']).map(|(position, _)| position).take(16);
        let runs_from = move |start: usize| {
            breaks().chain([name.len()]).filter(move |end| *end > start).map(move |end| &name[start..end])
        };
        let starts = [0].into_iter().chain(breaks().map(|position| position + 1));
        starts.flat_map(runs_from).filter(move |words| self.stems.has(words, namespace))
    }

    /// Whether any part of a name stands in the namespace's name, or in what its charts and operators are given. They
    /// name a Service or a role after a component too, as Cilium's chart does `hubble-ui`.
    pub(super) fn knows_part_of(&self, name: &str, namespace: &Name) -> bool {
        let known = self.parts.get_or_init(|| Words::parts_of([&self.stems, &self.mentions]));
        let is_in_namespace = |part: &str| namespace.known().is_some_and(|it| it.contains(part));
        let mut parts = parts_of_name(name).peekable();
        parts.peek().is_none() || parts.any(|part| known.has(part, namespace) || is_in_namespace(part))
    }

    /// Whether what a selector asks for is named after something unseen, or is too general to tell.
    pub(super) fn may_make_selected(&self, selector: &Reference) -> bool {
        let Wanted::Labels { pairs, .. } = &selector.wanted else { return false };
        let listed = selector.expressions.iter().filter(|it| it.operator == Operator::In).flat_map(|it| &it.values);
        let values: Vec<&Name> = pairs.iter().map(|(_, value)| value).chain(listed).map(|it| &it.name).collect();
        let is_named_so = |value: &str| self.is_named_after_maker(value, &selector.namespace);
        values.is_empty() || values.iter().filter_map(|value| value.known()).any(is_named_so)
    }

    /// Whoever makes a namespace that the cluster does not, such as Terraform, puts accounts and secrets into it too.
    pub(super) fn is_filled_from_outside(&self, namespace: &Name) -> bool {
        let Some(name) = namespace.known() else { return false };
        let is_made_outside = !self.own_namespaces.is_empty()
            && !FIRST_NAMESPACES.contains(&name)
            && !self.own_namespaces.iter().any(|own| own.fits(namespace));
        is_made_outside || self.filled_from_outside.contains(namespace)
    }

    /// Whether a release that is not rendered, or an operator, works in a namespace.
    pub(super) fn has_maker_in(&self, namespace: &Name) -> bool {
        self.stems.0.values().flatten().any(|own| own.known().is_some() && own.fits(namespace))
    }

    fn add_objects(&mut self, contents: &Contents) {
        let mut explained: FxHashSet<*const Value> = FxHashSet::default();
        for reference in &contents.references {
            if let Wanted::Name(name) = &reference.wanted {
                explained.insert(Arc::as_ptr(&name.value));
            }
        }
        explained.extend(contents.targets.iter().map(|target| Arc::as_ptr(&target.name.value)));
        for object in contents.rendered.objects.iter().filter(|object| object.kind() != "CustomResourceDefinition") {
            let namespace = working_namespace(object);
            match object.kind() {
                "Namespace" => self.own_namespaces.extend(object.value.at("metadata/name").map(|it| Name::of(it))),
                "Application" | "HelmRelease" => self.own_namespaces.extend([namespace.clone()]),
                _ => {}
            }
            if !is_understood(object) {
                self.stems.add(object.name().unwrap_or_default(), &namespace);
            }
            let mut texts = Texts { explained: &explained, found: Vec::new() };
            texts.gather(&object.value, "", is_understood(object));
            let words = if object.kind() == "ResourceSet" { &mut self.hidden } else { &mut self.mentions };
            texts.found.iter().for_each(|text| words.add_all(text, &namespace));
        }
    }

    fn add_gaps(&mut self, contents: &Contents, lookup: &Lookup<'_>) {
        let deployment = match &contents.source {
            Source::Loose(file) => return self.hidden.add_all(&lookup.read(file).unwrap_or_default(), &Name::any()),
            Source::Deployment(deployment) => deployment,
        };
        let rendered = &contents.rendered;
        if !rendered.failures.is_empty() || rendered.gaps.iter().any(|gap| gap.reason == Reason::Broken) {
            for input in graph::inputs(deployment, lookup).iter().filter(|input| is_yaml_file(&input.file)) {
                let documents = kustomize::documents(input.file, lookup);
                if documents.values.iter().any(|document| matches!(document.content, Content::Unknown(_))) {
                    self.hidden.add_all(&lookup.read(&input.file).unwrap_or_default(), &Name::any());
                }
            }
        }
        let declaring = match deployment {
            Deployment::Declared(declaration) => graph::declaring_object(declaration, lookup),
            Deployment::Root(_) => None,
        };
        let namespace = declaring.as_ref().map_or_else(Name::any, working_namespace);
        if let Some(object) = &declaring {
            self.has_secrets |= rendered.objects.is_empty() && object.value.at("spec/decryption").is_some();
            if rendered.objects.is_empty() && graph::releases(deployment, lookup).is_empty() {
                self.filled_from_outside.push(namespace.clone());
            }
            let keys = ["metadata/name", "spec/releaseName", "spec/chart/spec/chart", "spec/values/fullnameOverride"];
            let argo = object.value.at("spec/source").into_iter().chain(object.value.items_at("spec/sources"));
            let of_argo = argo.flat_map(|source| [source.text_at("chart"), source.text_at("helm/releaseName")]);
            for stem in keys.iter().map(|keys| object.value.text_at(keys)).chain(of_argo).flatten() {
                self.stems.add(stem, &namespace);
            }
        }
        // A chart's values may name what it makes, and what it uses.
        for input in graph::inputs(deployment, lookup).iter() {
            let is_values = matches!(input.role, Role::Values { .. });
            if is_values || input.file.ends_with("values.yaml") || index::summary(input.file, lookup).has_helm_charts {
                self.mentions.add_all(&lookup.read(&input.file).unwrap_or_default(), &namespace);
            }
        }
        // A remote base or a chart is named by the entry that lists it.
        for gap in rendered.gaps.iter().filter(|gap| gap.reason == Reason::Remote) {
            let text = lookup.read(&gap.at.file).unwrap_or_default();
            self.stems.add_all(text.get(gap.at.span.clone()).unwrap_or_default(), &namespace);
        }
    }
}

/// Where an object has things made.
fn working_namespace(object: &Object) -> Name {
    let keys = ["spec/targetNamespace", "spec/destination/namespace", "metadata/namespace"];
    let is_cluster_wide = object.kind().starts_with("Cluster") && object.kind() != "Cluster";
    match keys.iter().find_map(|keys| object.value.text_at(keys)).map(Name::parse) {
        Some(namespace @ Name::Known(_)) if !is_cluster_wide => namespace,
        _ => Name::any(),
    }
}

/// The texts of an object that may name another.
struct Texts<'a> {
    explained: &'a FxHashSet<*const Value>,
    found: Vec<&'a str>,
}

impl<'a> Texts<'a> {
    /// `above` is the key that the value stands under. In a part that `is_known`, a `name` is that of the thing itself,
    /// unless it stands under a key such as `secretRef`.
    fn gather(&mut self, value: &'a Arc<Value>, above: &str, is_known: bool) {
        match &value.content {
            Content::Text(text) if text.len() <= MAX_TEXT_BYTES && !self.explained.contains(&Arc::as_ptr(value)) => {
                self.found.push(text);
            }
            Content::List(items) => items.iter().for_each(|item| self.gather(item, above, is_known)),
            Content::Map(entries) => {
                let is_reference = ["Ref", "Refs", "ecret", "ecrets", "onfigMap"].iter().any(|it| above.ends_with(it));
                let has_own_name = above == "metadata" || (is_known && !is_reference);
                for (key, entry) in entries.iter().filter(|(key, _)| !SILENT_KEYS.contains(&&***key)) {
                    if &**key != "name" || !has_own_name {
                        self.gather(entry, key, is_known && !HANDED_ON.contains(&&**key));
                    }
                    // Charts take collections of objects as mappings by name.
                    if !is_known && entry.entries().is_some() {
                        self.found.push(key);
                    }
                }
            }
            _ => {}
        }
    }
}

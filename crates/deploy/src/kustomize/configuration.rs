//! `configurations` and `crds`: the field specs that a kustomization adds to the default ones.

use std::sync::Arc;

use yamlens_model::value::{Reason, Value};

use super::builder::Builder;
use super::default_specs;
use super::field_spec::{FieldSpec, merge_specs};
use super::fields::Fields;
use super::identity::TypeFilter;
use crate::edit::written;
use crate::rendered::KustomizeFailure;

/// How many fields the types in one of the `crds` may have. They can hold one another many times over.
const MAX_SCHEMA_FIELDS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    NamePrefix,
    NameSuffix,
    Namespace,
    CommonLabels,
    Labels,
    TemplateLabels,
    CommonAnnotations,
    VarReference,
    Images,
    Replicas,
}

const SECTIONS: [(&str, Section); 10] = [
    ("namePrefix", Section::NamePrefix),
    ("nameSuffix", Section::NameSuffix),
    ("namespace", Section::Namespace),
    ("commonLabels", Section::CommonLabels),
    ("labels", Section::Labels),
    ("templateLabels", Section::TemplateLabels),
    ("commonAnnotations", Section::CommonAnnotations),
    ("varReference", Section::VarReference),
    ("images", Section::Images),
    ("replicas", Section::Replicas),
];

/// A field that holds the name of another object.
#[derive(Clone, PartialEq)]
pub(super) struct Reference {
    pub target: TypeFilter,
    pub field: FieldSpec,
}

/// What has been added. It also holds for the kustomizations above.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Configuration {
    specs: Vec<(Section, FieldSpec)>,
    /// How many of `specs` Kustomize has merged before the default ones. `None` until those are in.
    leading: Option<usize>,
    references: Vec<Reference>,
}

impl Configuration {
    pub(super) fn specs(&self, section: Section) -> Vec<FieldSpec> {
        let mut specs = default_specs::specs(section);
        for (_, spec) in self.specs.iter().filter(|(of, _)| *of == section) {
            merge_specs(&mut specs, std::slice::from_ref(spec));
        }
        // A leading spec for one kind displaces the default one that has its path for all kinds.
        for (_, spec) in self.specs[..self.leading.unwrap_or(self.specs.len())].iter().filter(|(of, _)| *of == section)
        {
            if specs.contains(spec) {
                specs.retain(|other| {
                    other.path != spec.path || other.types == spec.types || !other.types.covers(&spec.types)
                });
            }
        }
        specs
    }

    /// Kustomize adds the default specs after a kustomization's resources, or with its first base.
    pub(super) fn note_defaults(&mut self) {
        self.leading.get_or_insert(self.specs.len());
    }

    pub(super) fn references(&self) -> Vec<&Reference> {
        let mut all: Vec<&Reference> = default_specs::REFERENCES.iter().collect();
        for new in &self.references {
            let is_covered = |old: &&Reference| {
                old.target == new.target && old.field.path == new.field.path && new.field.types.covers(&old.field.types)
            };
            if !all.iter().any(is_covered) {
                all.push(new);
            }
        }
        all
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.specs.iter().for_each(|spec| push_new(&mut self.specs, spec.clone()));
        other.references.iter().for_each(|reference| push_new(&mut self.references, reference.clone()));
        self.note_defaults();
    }

    /// Adds the fields of one type in an OpenAPI file, which `holder` leads to, as far as they are marked.
    fn add_schema(&mut self, schemas: &Value, name: &str, holder: &FieldSpec, budget: &mut usize) {
        let properties = schemas.get(name).and_then(|it| it.field("Schema")?.field("properties")?.entries());
        for (key, property) in properties.into_iter().flatten() {
            if *budget == 0 || holder.path.len() > yamlens_syntax::MAX_DEPTH {
                return;
            }
            *budget -= 1;
            let field = holder.below(key);
            let marks = [
                ("x-kubernetes-annotation", Section::CommonAnnotations),
                ("x-kubernetes-label-selector", Section::CommonLabels),
                ("x-kubernetes-identity", Section::NamePrefix),
            ];
            for (_, section) in marks.into_iter().filter(|(mark, _)| property.get(mark).is_some()) {
                push_new(&mut self.specs, (section, field.clone()));
            }
            let mark = |name: &str| property.text_at(&format!("x-kubernetes-object-ref-{name}"));
            if let Some((version, kind)) = mark("api-version").zip(mark("kind")) {
                let target = TypeFilter { version: version.into(), kind: kind.into(), ..TypeFilter::default() };
                push_new(
                    &mut self.references,
                    Reference { target, field: field.below(mark("name-key").unwrap_or("name")) },
                );
            }
            if let Some(inner) = property.text_at("$ref") {
                self.add_schema(schemas, inner, &field, budget);
            }
        }
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl Builder<'_> {
    pub(super) fn add_configuration(&mut self, entry: &Value) {
        let file = match self.read_settings(entry) {
            Ok(Some(file)) => file,
            Ok(None) => return,
            Err(reason) => return self.lose_track(entry, "configuration", reason),
        };
        for (name, section) in SECTIONS {
            let mut items = file.list_field(name).to_vec();
            items.sort_by_key(|item| item.field("kind").is_none());
            for item in items {
                let spec = FieldSpec::of(&item);
                self.merge_specs_at(&mut self.state.configuration.specs(section), std::slice::from_ref(&spec), &item);
                push_new(&mut self.state.configuration.specs, (section, spec));
            }
        }
        for item in file.list_field("nameReference") {
            for field in FieldSpec::all_of(item.list_field("fieldSpecs")) {
                push_new(&mut self.state.configuration.references, Reference { target: TypeFilter::of(item), field });
            }
        }
    }

    /// An item of `crds`, which is OpenAPI as Go's generators write it and no CustomResourceDefinition.
    pub(super) fn add_schemas(&mut self, entry: &Value) {
        let schemas = match self.read_settings(entry) {
            Ok(Some(schemas)) => schemas,
            Ok(None) => return,
            Err(reason) => return self.lose_track(entry, "schema", reason),
        };
        let mut budget = MAX_SCHEMA_FIELDS;
        for (name, schema) in schemas.entries().into_iter().flatten() {
            if schema.text().is_some() {
                let expected = "a file of OpenAPI definitions, as `crds` takes them";
                return self
                    .fail_at(entry, KustomizeFailure::InvalidValue { written: written(entry).into(), expected });
            }
            let properties = schema.field("Schema").and_then(|schema| schema.field("properties"));
            if properties.is_some_and(|it| ["apiVersion", "kind", "metadata"].iter().all(|key| it.get(key).is_some())) {
                let types = TypeFilter::parse(name.rsplit('.').next().unwrap_or(name));
                let root = FieldSpec { types, path: Arc::default(), creates: false };
                self.state.configuration.add_schema(&schemas, name, &root, &mut budget);
            }
        }
        if budget == 0 {
            self.lose_track(entry, "schema", Reason::TooLarge);
        }
    }

    /// Like [`merge_specs`], and reports a conflict.
    pub(super) fn merge_specs_at(&mut self, specs: &mut Vec<FieldSpec>, more: &[FieldSpec], at: &Value) {
        if let Some(conflict) = merge_specs(specs, more) {
            self.fail_at(at, KustomizeFailure::ConflictingFieldSpecs(conflict.path.join("/")));
        }
    }
}

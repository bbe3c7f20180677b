//! Describes a field for hovers and completion: its type, its values, whether it is required, and its documentation.
//!
//! Hovers and completions show the same facts.

use std::borrow::Cow;

use serde_json::Value as Json;
use yamlens_consumers::{Context, Walker};
use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::path::{Path, Step};
use yamlens_model::place::Place;
use yamlens_model::validation::{Requirement, Validation};
use yamlens_model::wording::{code, listed};
use yamlens_schema::{Accepts, DescribedType, Field, Property, Source};
use yamlens_syntax::{Kind, Node};

use super::markdown;

const MAX_LISTED_VALUES: usize = 12;

/// The way from a document's root to a node, with the types there.
pub(super) struct Position<'a> {
    pub walker: Walker<'a>,
    pub place: Place,
    /// The consumer's further demands on the collections on the way, each with the number of steps above it.
    validations: Vec<(usize, &'static Validation)>,
}

#[derive(Default)]
pub(super) struct Facts {
    /// `None` if it may be anything.
    pub expectation: Option<Expectation>,
    pub values: Vec<Json>,
    pub is_required: bool,
    pub default: Option<Json>,
    pub description: Option<String>,
}

impl<'a> Position<'a> {
    /// Inside a collection. `root_field` serves where the consumer cannot tell the document's type. `None` if a fault
    /// has cut the collection off.
    pub(super) fn inside(
        collection: Node<'a>,
        root_field: Option<Field>,
        file: File<'a>,
        context: &'a Context,
    ) -> Option<Self> {
        let mut nodes: Vec<Node<'a>> = collection.ancestors().collect();
        let root = nodes.pop().filter(|top| top.is_root())?;
        let mut walker = Walker::new(file, context);
        let place = walker.go_to(root);
        let mut position = Self { walker, place, validations: Vec::new() };
        position.enter(root);
        position.place.field = position.place.field.take().or(root_field);
        for node in nodes.into_iter().rev() {
            position.place = position.walker.descend(node.parent()?, &position.place, node.as_child()?);
            position.enter(node);
        }
        Some(position)
    }

    fn enter(&mut self, collection: Node<'a>) {
        self.place = self.walker.enter(collection, self.place.clone());
        self.validations.extend(self.place.validation.map(|validation| (self.walker.steps.len(), validation)));
    }

    /// At a child of the collection that this is inside. The child need not be written.
    pub(super) fn below(&self, collection: Node<'a>, key: Option<Cow<'a, str>>, index: usize) -> Self {
        let mut walker = Walker { steps: self.walker.steps.clone(), ..self.walker };
        let place = walker.step(Step { collection, key, index }, &self.place);
        let mut validations = self.validations.clone();
        validations.extend(place.validation.map(|validation| (walker.steps.len(), validation)));
        Self { walker, place, validations }
    }

    /// The user's schema comes first, since that is where descriptions are.
    pub(super) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.place.ruling_schema().into_iter().chain(self.place.ruling_field())
    }

    /// The demands that always hold here or further down, each with what is left of its path.
    fn demands(&self) -> impl Iterator<Item = (Option<&'static str>, &'static Requirement)> {
        self.validations.iter().flat_map(|(depth, validation)| {
            let unconditional = validation.demands.iter().filter(|demand| demand.conditions.is_empty());
            unconditional.filter_map(|demand| {
                let mut parts = demand.path.split('/').filter(|part| *part != ".");
                let follows = |step: &Step<'_>| parts.next().is_some_and(|part| part == "*" || step.is(part));
                let next_key = self.walker.steps[*depth..].iter().all(follows).then(|| parts.next())?;
                // What is demanded of each child of a collection does not call for the collection.
                let is_of_children = next_key.into_iter().chain(parts).any(|part| part == "*");
                (!is_of_children).then_some((next_key, &demand.requirement))
            })
        })
    }

    /// The keys that the mapping here must have.
    pub(super) fn required_keys(&self) -> Vec<&str> {
        let mut keys: Vec<&str> = self.fields().flat_map(Field::required).collect();
        keys.extend(self.demands().filter_map(|(next_key, requirement)| match (next_key, requirement) {
            (Some(key), Requirement::Needs(_)) => Some(key),
            (None, Requirement::Needs(keys) | Requirement::Has(keys)) => match keys[..] {
                // Few objects have their name generated.
                [key] | [key, "generateName"] => key.split('/').next(),
                _ => None,
            },
            _ => None,
        }));
        if self.is_kubernetes_object() {
            keys.extend(["apiVersion", "kind"]);
        }
        keys
    }

    /// The groups of keys of which the mapping here may have only one.
    pub(super) fn exclusive_keys(&self) -> impl Iterator<Item = &'static [&'static str]> {
        self.demands().filter_map(|demand| match demand {
            (None, Requirement::AtMostOne(keys)) => Some(keys.as_slice()),
            _ => None,
        })
    }

    /// Whether the mapping here is a whole Kubernetes object.
    pub(super) fn is_kubernetes_object(&self) -> bool {
        use Source::{Catalogue, Crd, Kubernetes};
        let is_from_cluster = |field: &Field| matches!(field.source(), Kubernetes | Crd { .. } | Catalogue { .. });
        self.place.field.as_ref().is_some_and(is_from_cluster)
            && self.walker.context.profile().structure.is_object(self.walker.path())
    }

    /// What the value here takes. The mapping above knows the rest; see [`Self::entries`].
    pub(super) fn facts(&self) -> Facts {
        let declared = || {
            let accepts = self.fields().map(Field::accepts).find(|accepts| *accepts != Accepts::ANY)?;
            Some(Expectation::new(accepts, Otherwise::Converted))
        };
        let suggested = self.fields().map(Field::suggested_values).find(|values| !values.is_empty());
        let mut values: Vec<Json> = suggested.into_iter().flatten().cloned().collect();
        values.retain(|value| !value.is_array() && !value.is_object());
        for demand in self.demands() {
            if let (None, Requirement::In(words)) = demand {
                values = words.iter().map(|word| Json::from(*word)).collect();
            }
        }
        Facts { expectation: self.walker.expectation(&self.place).or_else(declared), values, ..Facts::default() }
    }

    /// The keys that the types name in the mapping here, and that are wanted.
    pub(super) fn entries(&self, mapping: Node<'a>, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, Facts)> {
        let required = self.required_keys();
        let mut properties: Vec<_> = self.fields().flat_map(Field::properties).collect();
        properties.retain(|property| is_wanted(property.name));
        properties.sort_by_key(|property| property.name);
        let described = self.described_type(mapping);
        let entries = properties.chunk_by(|left, right| left.name == right.name).map(|namesakes| {
            let name = namesakes[0].name;
            let description = namesakes.iter().find_map(|property| property.description);
            let facts = Facts {
                is_required: required.contains(&name),
                default: namesakes.iter().find_map(|property| property.default).cloned(),
                description: description.or_else(|| described?.description(name)).map(str::to_owned),
                ..self.below(mapping, Some(name.to_owned().into()), 0).facts()
            };
            (name.to_owned(), facts)
        });
        entries.collect()
    }

    /// The bundled descriptions for the mapping here.
    fn described_type(&self, mapping: Node<'a>) -> Option<DescribedType> {
        let (field, steps) = (self.place.field.as_ref()?, &self.walker.steps);
        match field.source() {
            Source::Kustomize => DescribedType::of_kustomization().at(Path(steps).keys()),
            Source::Kubernetes => self.described_by_path(mapping).or_else(|| DescribedType::of_field(field)),
            _ => self.is_kubernetes_object().then(DescribedType::of_any_object),
        }
    }

    fn described_by_path(&self, mapping: Node<'a>) -> Option<DescribedType> {
        let (steps, structure) = (&self.walker.steps, &self.walker.context.profile().structure);
        let depth = (0..=steps.len()).rfind(|depth| structure.is_object(Path(&steps[..*depth])))?;
        let object = steps.get(depth).map_or(mapping, |step| step.collection);
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| object.get_text(key).unwrap_or_default());
        let top = DescribedType::of_kind(&api_version, &kind).unwrap_or_else(DescribedType::of_any_object);
        top.at(Path(&steps[depth..]).keys())
    }

    /// The facts of one child of the collection here.
    pub(super) fn facts_of(&self, collection: Node<'a>, key: Option<Cow<'a, str>>, index: usize) -> Facts {
        let is_mapping = collection.kind() == Kind::Mapping;
        let named = is_mapping.then(|| self.entries(collection, |name| Some(name) == key.as_deref()).pop()).flatten();
        named.map_or_else(|| self.below(collection, key, index).facts(), |(_, facts)| facts)
    }
}

impl Facts {
    /// For a field that is known apart from any consumer.
    pub(super) fn of_field(field: &Field) -> Self {
        let accepts = Some(field.accepts()).filter(|accepts| *accepts != Accepts::ANY);
        let scalars = field.suggested_values().into_iter().filter(|value| !value.is_array() && !value.is_object());
        Self {
            expectation: accepts.map(|accepts| Expectation::new(accepts, Otherwise::Converted)),
            values: scalars.cloned().collect(),
            ..Self::default()
        }
    }

    /// The keys that such a field names.
    pub(super) fn of_properties(field: &Field) -> Vec<(String, Self)> {
        let described = DescribedType::of_field(field);
        let facts = |property: &Property<'_>| Self {
            is_required: property.required,
            default: property.default.cloned(),
            description: property.description.or_else(|| described?.description(property.name)).map(String::from),
            ..Self::of_field(&property.field)
        };
        field.properties().iter().map(|property| (property.name.to_owned(), facts(property))).collect()
    }

    /// Whether completion has a choice of values for it.
    pub(super) fn has_choices(&self) -> bool {
        !self.values.is_empty() || self.expectation.is_some_and(|expectation| expectation.is_boolean())
    }

    /// A line for a list of completions: "a string, required".
    pub(super) fn summary(&self) -> String {
        let takes = self.expectation.map(|expectation| expectation.described());
        takes.into_iter().chain(self.is_required.then(|| "required".into())).collect::<Vec<_>>().join(", ")
    }

    /// The sentences that follow the one about its type, as Markdown.
    pub(super) fn sentences(&self) -> Vec<String> {
        let mut values: Vec<String> = self.values.iter().take(MAX_LISTED_VALUES).map(shown).collect();
        if self.values.len() > MAX_LISTED_VALUES {
            values.push(format!("{} more", self.values.len() - MAX_LISTED_VALUES));
        }
        let values = match values.as_slice() {
            [] => None,
            [only] => Some(format!("Its value is {only}.")),
            _ => Some(format!("Its values are {}.", listed(&values, "and"))),
        };
        let required = self.is_required.then(|| "It is required.".into());
        let default = self.default.as_ref().map(|default| format!("The default is {}.", shown(default)));
        [required, values, default].into_iter().flatten().collect()
    }

    /// All of it, as Markdown.
    pub(super) fn documentation(&self) -> String {
        let takes = self.expectation.map(|expectation| format!("It takes {}.", expectation.described()));
        let sentences = takes.into_iter().chain(self.sentences()).collect::<Vec<_>>().join(" ");
        let paragraphs = self.description.iter().map(|text| markdown::prose(text)).chain([sentences]);
        paragraphs.filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

fn shown(value: &Json) -> String {
    match value.as_str().filter(|text| !text.is_empty()) {
        Some(text) => code(text),
        None => code(&value.to_string()),
    }
}

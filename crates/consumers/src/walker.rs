//! Follows a path down a document, and with it the field that the path leads to.

use yamlens_model::expectation::{Expectation, Otherwise};
use yamlens_model::file::File;
use yamlens_model::merge::is_merge_key;
use yamlens_model::path::{Path, Step};
use yamlens_model::place::{Place, child_field};
use yamlens_schema::{Accepts, Field, Source};
use yamlens_syntax::{Child, Kind, Node};

use super::context::Context;
use super::schemas::Schema;

/// Walks one document.
pub struct Walker<'a> {
    pub file: File<'a>,
    pub context: &'a Context,
    pub steps: Vec<Step<'a>>,
}

impl<'a> Walker<'a> {
    pub fn new(file: File<'a>, context: &'a Context) -> Self {
        Self { file, context, steps: Vec::new() }
    }

    pub fn path(&self) -> Path<'_> {
        Path(&self.steps)
    }

    /// Goes to a node from its document's root. For a key, this is the place of its value.
    pub fn go_to(&mut self, node: Node<'a>) -> Place {
        let Some((parent, child)) = node.parent().zip(node.as_child()) else {
            self.steps.clear();
            let schema = match &self.context.schema {
                Some((_, Schema::Loaded(field))) if node.is_root() => Some(field.clone()),
                _ => None,
            };
            if !node.is_root() {
                // Cut off by a fault: a step with no name keeps patterns from taking it for the root.
                self.steps.push(Step { collection: node, key: Some("…".into()), index: 0 });
            }
            let schema_is_from_comment = self.context.schema_is_from_comment;
            return Place { schema, schema_is_from_comment, ..Place::default() };
        };
        let outer = self.go_to(parent);
        let inside = self.enter(parent, outer);
        let place = self.descend(parent, &inside, child);
        Place {
            opaque: place.opaque || (child.key == Some(node) && matches!(node.kind(), Kind::Mapping | Kind::Sequence)),
            ..place
        }
    }

    /// Learns what a collection says of itself, as a Kubernetes object does with its `kind`.
    pub fn enter(&self, collection: Node<'a>, place: Place) -> Place {
        let consumer = self.context.consumer;
        let foreign_tag = collection.tag().is_some_and(|tag| !tag.starts_with("!!") && !consumer.knows_tag(&tag));
        let opaque = place.opaque || (foreign_tag && !consumer.profile().ignores_tags);
        let field =
            if place.merged { place.field } else { consumer.field_of(collection, self.path(), place.field, self.file) };
        let own_validation = || consumer.profile().structure.validation(collection, self.path());
        let validation = if place.merged { place.validation } else { own_validation().or(place.validation) };
        Place { field, validation, opaque, ..place }
    }

    /// Steps into a child. The caller cuts `steps` back afterwards.
    pub fn descend(&mut self, collection: Node<'a>, place: &Place, child: Child<'a>) -> Place {
        let merges = child.key.map_or(place.merged, is_merge_key);
        if merges {
            return Place { merged: true, ..place.clone() };
        }
        let key = child.key.map(|key| key.resolved().unwrap_or(key).text());
        let below = self.step(Step { collection, key, index: child.index }, place);
        if below.field.is_some() && self.context.consumer.computes(child.value) {
            return Place { field: None, validation: None, ..below };
        }
        below
    }

    pub fn step(&mut self, step: Step<'a>, place: &Place) -> Place {
        let schema = place.schema.as_ref().and_then(|schema| child_field(schema, &step));
        let validation = place.validation.and_then(|validation| validation.child(step.key.as_deref()));
        self.steps.push(step);
        let field = place.field.as_ref().and_then(|field| self.context.consumer.field_below(field, self.path()));
        Place { field, schema, validation, merged: false, ..*place }
    }

    fn rejects_null(&self, place: &Place) -> bool {
        // The API server drops a custom resource's null fields, but not the null items of its lists.
        let is_custom = |field: &Field| matches!(field.source(), Source::Crd { .. } | Source::Catalogue { .. });
        let is_item = self.steps.last().is_some_and(|step| step.key.is_none());
        (is_item && place.field.as_ref().is_some_and(is_custom))
            || self.context.consumer.rejects_null(self.path(), self.file)
    }

    /// What the value at the current path must be.
    pub fn expectation(&self, place: &Place) -> Option<Expectation> {
        let accepts = |field: Option<&Field>| field.map(Field::accepts).filter(|accepts| *accepts != Accepts::ANY);
        let own = self.context.consumer.expectation(self.path(), accepts(place.ruling_field()));
        // A schema that is generated from a chart's defaults says so of each default that is null. Only an editor reads it.
        let is_guessed = |accepts: &Accepts| self.context.schema_is_from_comment && takes_only_null(accepts);
        match accepts(place.ruling_schema()).filter(|accepts| !is_guessed(accepts)) {
            // A schema that takes several types leaves room for what the consumer knows.
            Some(accepts) if own.is_none() || !(accepts.string && accepts.integer) => {
                let null = accepts.null || self.context.profile().null_is_unset;
                let mut declared = Expectation::of_schema(Accepts { null, ..accepts });
                if self.context.schema_is_published {
                    // The API server converts nothing. What another tool does is not known.
                    let is_object = self.context.profile().structure.has_kinds();
                    declared.otherwise = if is_object { Otherwise::Doubtful } else { Otherwise::Converted };
                }
                Some(own.map_or(declared, |own| declared.meaning(own.meaning)))
            }
            // In a template, a key may seem empty only because its value is yet to be written out.
            _ if !self.context.templated && self.rejects_null(place) => own,
            _ => own.map(|own| Expectation { accepts: Accepts { null: true, ..own.accepts }, ..own }),
        }
    }
}

fn takes_only_null(accepts: &Accepts) -> bool {
    let Accepts { null, string, integer, boolean, mapping, sequence, .. } = *accepts;
    null && !(string || integer || boolean || mapping || sequence)
}

//! What a kustomization's `namespace`, `labels`, `commonLabels` and `commonAnnotations` add to an object.

use std::sync::Arc;

use super::merge::Base;
use super::object::Object;
use super::tree::{Leaf, Quotes, Tree};

/// The keys that labels bring about when they also go into selectors and templates.
const AROUND_LABELS: &[&str] = &["metadata", "labels", "selector", "matchLabels", "template"];

/// Applies the settings that come before `patchesJson6902`.
pub(super) fn decorate(object: &mut Object, kustomization: &Tree) {
    if kustomization.has("namespace") {
        object.may_gain(&["namespace"]);
    }
    for entry in kustomization.items_of("labels") {
        add_own(object, "labels", entry.get("pairs").unwrap_or(&Tree::Unknown));
        if entry.entries().iter().any(|(key, _)| key.text != "pairs") {
            object.may_gain(AROUND_LABELS);
        }
    }
    if let Some(labels) = kustomization.get("commonLabels").filter(|it| !it.is_null()) {
        add_own(object, "labels", labels);
        object.may_gain(AROUND_LABELS);
    }
    if let Some(annotations) = kustomization.get("commonAnnotations").filter(|it| !it.is_null()) {
        add_own(object, "annotations", annotations);
        object.may_gain(&["metadata", "annotations", "template"]);
    }
}

/// Puts pairs into the object's own `labels` or `annotations`, by which a later patch may select it.
fn add_own(object: &mut Object, map: &str, pairs: &Tree) {
    let under = |key: &str, value: Tree| {
        Tree::Mapping(vec![(Leaf { text: key.into(), quotes: Quotes::Bare, span: 0..0 }, Arc::new(value))])
    };
    object.tree = Arc::new(Base::of(object).merged(&under("metadata", under(map, pairs.clone()))));
}

//! `labels`, `commonLabels`, `commonAnnotations`, `replicas` and `images`.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use regex_lite::Regex;
use yamlens_consumers::DEFINITION_KIND;
use yamlens_model::value::{Content, Value};
use yamlens_syntax::has_placeholder;

use super::builder::Builder;
use super::configuration::Section;
use super::field_spec::{Changed, FieldSpec, require, set_scalar};
use super::fields::{Fields, pair_value};
use super::selector::go_regex;
use crate::edit::{self, written};
use crate::rendered::{ImageEntry, ObjectId, Shape, WantedBy};

const MAX_OTHER_IMAGES: usize = 32;

impl Builder<'_> {
    /// An item of `labels`.
    pub(super) fn add_labels(&mut self, entry: &Value) {
        let Some(pairs) = entry.field("pairs") else { return };
        let configuration = &self.state.configuration;
        let mut more = configuration.specs(Section::Labels);
        if entry.flag("includeSelectors") {
            more.extend(configuration.specs(Section::CommonLabels));
        } else {
            if entry.flag("includeTemplates") {
                more.extend(configuration.specs(Section::TemplateLabels));
            }
            more.push(FieldSpec::creating("", "metadata/labels"));
        }
        let mut specs = FieldSpec::all_of(entry.list_field("fields"));
        self.merge_specs_at(&mut specs, &more, entry.list_field("fields").first().map_or(entry, |first| first));
        self.add_pairs(pairs, &specs);
    }

    /// Puts labels or annotations into the mappings that the specs name.
    pub(super) fn add_pairs(&mut self, pairs: &Arc<Value>, specs: &[FieldSpec]) {
        let Some(entries) = pairs.entries().filter(|entries| !entries.is_empty()) else { return };
        for index in self.state.resources.indices() {
            self.change_fields(index, specs, Some(&pairs.origin), |field| {
                require(field, Shape::Mapping)?;
                let mut changed = field.clone();
                for (key, value) in entries {
                    let text = pair_value(value);
                    let new = field.get(key).map_or(text.clone(), |old| edit::overwriting(text, old));
                    edit::set(&mut changed, &[key], new);
                }
                Ok(Some(changed))
            });
        }
    }

    /// An item of `replicas`.
    pub(super) fn set_replicas(&mut self, entry: &Value, specs: &[FieldSpec]) {
        let name = entry.text_field("name");
        let count = entry.field("count").cloned().unwrap_or_else(|| edit::bare("0", &entry.origin));
        let is_scaled = |id: &ObjectId| *id.name == *name && specs.iter().any(|spec| spec.types.selects(id));
        let found = self.state.resources.named(name).filter(|(_, resource)| resource.ids().any(is_scaled));
        let found: Vec<usize> = found.map(|(index, _)| index).collect();
        if found.is_empty() {
            let wanted = ObjectId { name: name.into(), ..ObjectId::default() };
            self.fail_to_find(entry.field("name").map_or(entry, |name| name), WantedBy::Replicas, wanted);
        }
        for index in found {
            self.change_fields(index, specs, Some(&count.origin), |field| set_scalar(field, &count));
        }
    }

    /// An item of `images`.
    pub(super) fn set_image(&mut self, entry: &Value, specs: &[FieldSpec]) {
        if let Some(reason) = edit::reason(entry).or(entry.field("name").and_then(|name| edit::reason(name))) {
            return self.lose_track(entry, "image", reason);
        }
        let Some(image) = Image::of(entry) else { return };
        for index in self.state.resources.indices() {
            let resource = &self.state.resources[index];
            if &*resource.id.kind == DEFINITION_KIND {
                continue;
            }
            // Kustomize goes through all containers first, and then through the specs, so a `tagSuffix` may come twice.
            let changed = image.in_containers(&resource.value);
            self.store(index, Ok(changed));
            self.change_fields(index, specs, None, |field| image.in_field(field));
        }
        let Some(name) = entry.field("name") else { return };
        // A component offers its entries to whichever objects there are.
        let is_sure = !image.may_have_matched.get() && !self.state.is_open && !self.is_in_component;
        let others = image.others.take();
        self.state.notes.image_entries.push(ImageEntry {
            at: name.origin.range(),
            name: written(name).into(),
            new_name: entry.text_field("newName").into(),
            others: (is_sure && !others.is_empty() && !has_placeholder(written(name))).then_some(others),
        });
    }
}

struct Image<'a> {
    entry: &'a Value,
    /// What every match starts with. It spares most images the regular expression.
    start: &'a str,
    pattern: Regex,
    may_have_matched: Cell<bool>,
    /// The first few names of the images that it does not match.
    others: RefCell<Vec<Arc<str>>>,
}

impl<'a> Image<'a> {
    fn of(entry: &'a Value) -> Option<Self> {
        let name = entry.text_field("name");
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
        let start = if is_plain { name.split('.').next().unwrap_or_default() } else { "" };
        let word = r"[a-zA-Z0-9_.\{\}-]*";
        let pattern = go_regex(&format!("^{name}(:{word})?(@sha256:{word})?$"))?;
        Some(Self { entry, start, pattern, may_have_matched: Cell::default(), others: RefCell::default() })
    }

    /// Any list that is called `containers` or `initContainers` counts, at any depth.
    fn in_containers(&self, value: &Arc<Value>) -> Option<Arc<Value>> {
        edit::map_children(value, |key, child| {
            let below = self.in_containers(child);
            if !matches!((key, &child.content), (Some("containers" | "initContainers"), Content::List(_))) {
                return below;
            }
            let changed = edit::map_children(below.as_ref().unwrap_or(child), |_, container| {
                let image = self.changed(container.get("image")?)?;
                let mut container = container.clone();
                edit::set(&mut container, &["image"], image);
                Some(container)
            });
            changed.or(below)
        })
    }

    fn in_field(&self, field: &Arc<Value>) -> Changed {
        require(field, Shape::Scalar)?;
        Ok(self.changed(field))
    }

    fn note_other(&self, image: &Value) {
        let (Some(text), mut others) = (image.text(), self.others.borrow_mut()) else {
            return self.may_have_matched.set(true);
        };
        let (name, tag, digest) = split_image(text);
        // The container already has all that the entry would give it.
        let has = |field: &str, own: &str| self.entry.field(field).is_none_or(|new| written(new) == own);
        if self.entry.text_field("newName") == name && has("newTag", tag) && has("digest", digest) {
            return self.may_have_matched.set(true);
        }
        if others.len() < MAX_OTHER_IMAGES && !others.iter().any(|other| **other == *name) {
            others.push(name.into());
        }
    }

    fn changed(&self, old: &Arc<Value>) -> Option<Arc<Value>> {
        let Some(text) = old.text().filter(|text| text.starts_with(self.start) && self.pattern.is_match(text)) else {
            self.note_other(old);
            return None;
        };
        self.may_have_matched.set(true);
        let parts = ["newTag", "digest", "newName", "tagSuffix"].map(|name| self.entry.field(name));
        let origin = &parts.into_iter().flatten().next()?.origin;
        if let Some(reason) = parts.into_iter().flatten().find_map(|part| edit::reason(part)) {
            return Some(edit::replacing(edit::unknown(reason, origin), old));
        }
        let [new_tag, new_digest, new_name, suffix] = parts.map(|part| part.map_or("", |part| written(part)));
        let (name, tag, digest) = split_image(text);
        let (tag, digest) = match (new_tag, new_digest, suffix) {
            ("", "", "") => (tag.to_owned(), digest),
            ("", "", _) => (format!("{tag}{suffix}"), ""),
            _ => (new_tag.to_owned(), new_digest),
        };
        let mut image = if new_name.is_empty() { name } else { new_name }.to_owned();
        for (mark, part) in [(':', tag.as_str()), ('@', digest)].into_iter().filter(|(_, part)| !part.is_empty()) {
            image.push(mark);
            image.push_str(part);
        }
        if image == text {
            return None;
        }
        Some(edit::overwriting(edit::text(&image, origin), old))
    }
}

/// Its name, tag and digest. A colon before the first slash is the registry's port.
fn split_image(image: &str) -> (&str, &str, &str) {
    let (rest, digest) = image.split_once('@').unwrap_or((image, ""));
    let path = rest.find('/').unwrap_or(0);
    match rest[path..].find(':') {
        Some(colon) => (&rest[..path + colon], &rest[path + colon + 1..], digest),
        None => (rest, "", digest),
    }
}

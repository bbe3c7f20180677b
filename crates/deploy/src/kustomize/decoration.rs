//! `labels`, `commonLabels`, `commonAnnotations`, `replicas` and `images`.

use std::sync::Arc;

use regex_lite::Regex;
use yamlens_model::value::{Content, Value};

use super::builder::Builder;
use super::configuration::Section;
use super::field_spec::{Changed, FieldSpec, require, set_scalar};
use super::fields::Fields;
use super::selector::go_regex;
use crate::edit::{self, written};
use crate::rendered::{ObjectId, Shape, WantedBy};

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
                    let text = edit::as_text(value);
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
            if &*resource.id.kind == "CustomResourceDefinition" {
                continue;
            }
            // Kustomize goes through all containers first, and then through the specs, so a `tagSuffix` may come twice.
            let changed = image.in_containers(&resource.value);
            self.store(index, Ok(changed));
            self.change_fields(index, specs, None, |field| image.in_field(field));
        }
    }
}

struct Image<'a> {
    entry: &'a Value,
    /// What every match starts with. It spares most images the regular expression.
    start: &'a str,
    pattern: Regex,
}

impl<'a> Image<'a> {
    fn of(entry: &'a Value) -> Option<Self> {
        let name = entry.text_field("name");
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
        let start = if is_plain { name.split('.').next().unwrap_or_default() } else { "" };
        let word = r"[a-zA-Z0-9_.\{\}-]*";
        Some(Self { entry, start, pattern: go_regex(&format!("^{name}(:{word})?(@sha256:{word})?$"))? })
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

    fn changed(&self, old: &Arc<Value>) -> Option<Arc<Value>> {
        let text = old.text().filter(|text| text.starts_with(self.start) && self.pattern.is_match(text))?;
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

//! `patches`, `patchesStrategicMerge` and `patchesJson6902`: reads each patch, finds its objects and applies it.

mod fragment;
mod json;
mod merge;
mod merge_keys;

use std::sync::Arc;

use yamlens_model::value::{Content, Reason, Step, Value};
use yamlens_syntax::has_placeholder;

use super::builder::{Builder, unpack_lists};
use super::documents::{self, Documents, Parser};
use super::failures::may_be_filled_in;
use super::fields::Fields;
use super::listing::is_inline;
use super::output::rewritten;
use super::resources::Resource;
use super::selector::{Selector, SelectorError};
use crate::edit::{self, written};
use crate::rendered::{KustomizeFailure, ObjectId, Selection, WantedBy};
use json::{Operation, OperationError};
use merge::MergeError;
use merge_keys::Type;

/// The scalar that gives a patch.
#[derive(Clone, Copy)]
pub(super) enum PatchSource<'a> {
    Inline(&'a Value),
    Path(&'a Value),
}

impl<'a> PatchSource<'a> {
    fn scalar(self) -> &'a Value {
        let (Self::Inline(scalar) | Self::Path(scalar)) = self;
        scalar
    }
}

/// Which parts of its object's identity a strategic merge patch may change.
#[derive(Clone, Copy, Default)]
struct Allowed {
    name: bool,
    kind: bool,
}

impl Builder<'_> {
    /// An item of `patches`, or a `PatchTransformer`.
    pub(super) fn apply_patch_entry(&mut self, entry: &Value) {
        let target = entry.field("target").map(|target| &**target);
        let Some(mut source) = self.patch_source(entry, "patch") else { return };
        // Here Kustomize trims the text, so a block at its end loses its line break.
        let trimmed;
        if let PatchSource::Inline(scalar) = source
            && let Some(text) = scalar.text()
        {
            trimmed = edit::text(text.trim_end(), &scalar.origin);
            source = PatchSource::Inline(&trimmed);
        }
        let Some(documents) = self.read_patch(source, Parser::MergePatch, target) else { return };
        if documents.values.first().is_some_and(|first| matches!(first.content, Content::List(_))) {
            return match target {
                Some(target) => self.apply_json_patch(source, target, JsonEntry::Patches),
                None if edit::is_empty(&documents.values[0]) => {}
                None => self.fail_patch(entry, None, KustomizeFailure::JsonPatchWithoutTarget),
            };
        }
        let Some(patches) = self.merge_patches(&documents, source, target) else { return };
        let options = entry.field("options");
        let flag = |name| options.is_some_and(|options| options.flag(name));
        let allowed = Allowed { name: flag("allowNameChange"), kind: flag("allowKindChange") };
        match (target, patches.as_slice()) {
            (None, _) => patches.iter().for_each(|patch| self.merge_into_namesake(patch, allowed)),
            (Some(_), []) => {}
            (Some(target), [patch]) => {
                let selected = self.select(target);
                if selected.is_empty() && self.state.is_open {
                    self.state.notes.fragments.extend(fragment::of_merge_patch(patch, Some(target)));
                }
                let patch = with_text_metadata(patch);
                selected.into_iter().for_each(|index| self.merge_into(index, &patch, allowed, Some(target)));
            }
            (Some(target), _) => {
                self.fail(target.origin.key_range(), KustomizeFailure::SeveralPatchesWithTarget);
                self.doubt_targets(Some(target), Reason::Broken);
            }
        }
    }

    /// The items of `patchesStrategicMerge`. Some may be empty, but not all.
    pub(super) fn apply_strategic_merge_entries(&mut self, entries: &[Arc<Value>]) {
        let mut are_all_empty = true;
        for entry in entries {
            let source = if is_inline(written(entry)) { PatchSource::Inline(entry) } else { PatchSource::Path(entry) };
            let documents = self.read_patch(source, Parser::MergePatch, None);
            let patches = documents.and_then(|documents| self.merge_patches(&documents, source, None));
            are_all_empty &= patches.as_ref().is_some_and(Vec::is_empty);
            for patch in patches.unwrap_or_default() {
                self.merge_into_namesake(&with_text_metadata(&patch), Allowed::default());
            }
        }
        if are_all_empty && let Some(first) = entries.first() {
            self.fail_at(first, KustomizeFailure::EmptyPatch);
        }
    }

    /// An item of `patchesJson6902`, or a `PatchJson6902Transformer`.
    pub(super) fn apply_json_patch_entry(&mut self, entry: &Value) {
        let inline_field = if entry.field("jsonOp").is_some() { "jsonOp" } else { "patch" };
        let Some(source) = self.patch_source(entry, inline_field) else { return };
        match entry.field("target") {
            None => self.fail_patch(entry, None, KustomizeFailure::JsonPatchWithoutTarget),
            Some(target) if target.field("name").is_none() && edit::reason(target).is_none() => {
                self.fail(target.origin.key_range(), KustomizeFailure::MissingField("name"));
                self.doubt_targets(Some(target), Reason::Broken);
            }
            Some(target) => self.apply_json_patch(source, target, JsonEntry::PatchesJson6902),
        }
    }

    fn patch_source<'v>(&mut self, entry: &'v Value, inline_field: &'static str) -> Option<PatchSource<'v>> {
        let target = entry.field("target").map(|target| &**target);
        let inline = entry.field(inline_field).filter(|patch| patch.text().is_none_or(|text| !text.trim().is_empty()));
        match (inline, entry.field("path"), edit::reason(entry)) {
            (Some(inline), None, _) => return Some(PatchSource::Inline(inline)),
            (None, Some(path), _) => return Some(PatchSource::Path(path)),
            (_, _, Some(reason)) => self.lose_track(entry, "patch", reason),
            _ => self.fail_patch(entry, target, KustomizeFailure::NeedsOneOf(inline_field, "path")),
        }
        None
    }

    /// `None` if it is not known, which has been noted then.
    fn read_patch(
        &mut self,
        source: PatchSource<'_>,
        parser: Parser,
        target: Option<&Value>,
    ) -> Option<Arc<Documents>> {
        self.lookup.stop_if_cancelled();
        let read = match source {
            PatchSource::Inline(scalar) if scalar.text().is_none() => {
                Err(edit::reason(scalar).unwrap_or(Reason::Broken))
            }
            PatchSource::Inline(scalar) => Ok(Arc::new(documents::in_scalar(scalar, parser, self.lookup))),
            PatchSource::Path(path) => {
                self.locate_file(path, written(path)).map(|file| documents::in_file(file, parser, self.lookup))
            }
        };
        let reason = match read {
            Ok(documents) if documents.is_readable => match documents.values.iter().find_map(|it| edit::reason(it)) {
                Some(reason) => {
                    self.note_malformation(&documents);
                    reason
                }
                None => return Some(documents),
            },
            Ok(_) => Reason::Broken,
            Err(reason) => reason,
        };
        self.note_gap(source.scalar(), "patch", reason);
        self.doubt_targets(target, reason);
        None
    }

    /// The strategic merge patches in a text. `None` if one is not sound, which has been noted then.
    fn merge_patches(
        &mut self,
        documents: &Documents,
        source: PatchSource<'_>,
        target: Option<&Value>,
    ) -> Option<Vec<Arc<Value>>> {
        let patches = unpack_lists(&documents.values);
        for patch in &patches {
            let checked = match patch.content {
                Content::Map(_) => self.check_object(patch),
                Content::Text(ref text) if has_placeholder(text) => Err(Reason::Placeholder),
                _ => {
                    self.fail_at(source.scalar(), KustomizeFailure::NotAPatch);
                    Err(Reason::Broken)
                }
            };
            if let Err(reason) = checked {
                self.note_gap(source.scalar(), "patch", reason);
                self.doubt_targets(target, reason);
                return None;
            }
        }
        Some(patches)
    }

    fn fail_patch(&mut self, at: &Value, target: Option<&Value>, failure: KustomizeFailure) {
        // An entry is marked at its first key.
        let keys = at.entries().into_iter().flatten().map(|(_, value)| value.origin.key_range());
        self.fail(keys.min_by_key(|key| key.span.start).unwrap_or(at.origin.range()), failure);
        self.doubt_targets(target, Reason::Broken);
    }

    /// A patch has not been applied that may have changed the objects of its target, or any if it has none.
    fn doubt_targets(&mut self, target: Option<&Value>, reason: Reason) {
        let selector = target.and_then(|target| Selector::of(target).ok());
        let indices = selector.map_or_else(|| self.state.resources.indices(), |selector| self.selected_by(&selector));
        indices.into_iter().for_each(|index| self.doubt(index, reason));
    }

    pub(super) fn selected_by(&self, selector: &Selector) -> Vec<usize> {
        let candidates = selector.candidates(&self.state.resources).into_iter();
        candidates.filter(|(_, resource)| selector.selects_for_patch(resource)).map(|(index, _)| index).collect()
    }

    /// `None` if it is not sound, which has been noted then.
    pub(super) fn selector(&mut self, target: &Value) -> Option<Selector> {
        match Selector::of(target) {
            Ok(selector) => return Some(selector),
            Err(SelectorError::Unknown(reason)) => self.lose_track(target, "target", reason),
            Err(SelectorError::Invalid(at, failure)) => {
                self.fail(at, failure);
                self.doubt_targets(None, Reason::Broken);
            }
        }
        None
    }

    /// The objects of a `target`. The result is recorded.
    fn select(&mut self, target: &Value) -> Vec<usize> {
        let Some(selector) = self.selector(target) else { return Vec::new() };
        let selected = self.selected_by(&selector);
        // A script may fill in a placeholder before Kustomize runs, and may add the objects too.
        let may_fit = |resource: &Resource| {
            (resource.doubt.is_some() || may_be_filled_in(&resource.id)) && selector.fits_type(&resource.id)
        };
        let is_empty = selected.is_empty()
            && !self.state.is_open
            && self.state.resources.len() > 0
            && !target.entries().into_iter().flatten().any(|(_, value)| has_placeholder(written(value)))
            && !self.state.resources.iter().any(|(_, resource)| may_fit(resource));
        self.state.notes.selections.push(Selection {
            at: target.origin.key_range(),
            is_empty,
            has_name: target.field("name").is_some(),
            has_such_kind: !selected.is_empty()
                || self.state.resources.iter().any(|(_, resource)| selector.fits_type(&resource.id)),
            has_annotation_selector: target.field("annotationSelector").is_some(),
            is_in_component: self.is_in_component,
        });
        selected
    }

    fn merge_into_namesake(&mut self, patch: &Arc<Value>, allowed: Allowed) {
        let wanted = ObjectId::of(patch);
        let name = patch.at("metadata/name").unwrap_or(patch);
        match self.state.resources.find(&wanted)[..] {
            [index] => self.merge_into(index, patch, allowed, None),
            [] => {
                if self.state.resources.len() == 0 && !self.state.is_open {
                    self.fail_at(name, KustomizeFailure::NothingToPatch);
                    self.state.is_open = true;
                }
                if self.fail_to_find(name, WantedBy::Patch, wanted).is_some() {
                    self.state.notes.fragments.extend(fragment::of_merge_patch(patch, None));
                }
            }
            [first, ..] => {
                let failure = KustomizeFailure::SeveralObjects { wanted_by: WantedBy::Patch, wanted };
                self.fail_on(first, name.origin.range(), failure);
            }
        }
    }

    fn merge_into(&mut self, index: usize, patch: &Arc<Value>, allowed: Allowed, target: Option<&Value>) {
        self.lookup.stop_if_cancelled();
        let resource = &mut self.state.resources[index];
        if allowed.name || allowed.kind {
            resource.remember_id();
        }
        let (old, object) = (resource.value.clone(), resource.id.clone());
        let mut new = match merge::merge_object(&old, patch, Type::of(&object, self.state.merge_schema.as_deref())) {
            Ok(Some(new)) => new,
            Ok(None) => return self.state.resources.delete(index),
            Err(MergeError::Shape { patch, .. }) if has_placeholder(written(&patch)) => {
                self.note_gap(&patch, "value", Reason::Placeholder);
                return self.doubt(index, Reason::Placeholder);
            }
            Err(MergeError::Shape { patch, found }) => {
                let failure = KustomizeFailure::WrongShape { object, found, needed: edit::shape(&patch) };
                return self.fail_on(index, patch.origin.key_range(), failure);
            }
            Err(MergeError::Directive(directive)) => {
                let (written, expected) = (written(&directive).into(), "`merge`, `replace` or `delete`");
                return self.fail_on(
                    index,
                    directive.origin.range(),
                    KustomizeFailure::InvalidValue { written, expected },
                );
            }
        };
        let identity: [(&[&str], bool); 4] = [
            (&["apiVersion"], false),
            (&["kind"], allowed.kind),
            (&["metadata", "name"], allowed.name),
            (&["metadata", "namespace"], false),
        ];
        for (path, _) in identity.into_iter().filter(|(_, may_change)| !may_change) {
            match old.at(&path.join("/")) {
                Some(value) => edit::set(&mut new, path, value.clone()),
                None => edit::remove(&mut new, path),
            }
        }
        self.state.resources.set_value(index, edit::with_step(new, Step::Patched(patch.origin.range())));
        if let Some(target) = target.filter(|_| allowed.name || allowed.kind) {
            self.check_unique(index, target);
        }
    }

    fn apply_json_patch(&mut self, source: PatchSource<'_>, target: &Value, entry: JsonEntry) {
        let Some(documents) = self.read_patch(source, Parser::Json, Some(target)) else { return };
        let list = match documents.values.first() {
            Some(list) if !list.items().is_empty() => list,
            Some(list) if edit::is_empty(list) && entry == JsonEntry::Patches => list,
            Some(list) if !edit::is_empty(list) => {
                return self.fail_patch(source.scalar(), Some(target), KustomizeFailure::NotAPatch);
            }
            _ => return self.fail_at(source.scalar(), KustomizeFailure::EmptyPatch),
        };
        let selected = self.select(target);
        let operations: Vec<Operation<'_>> = match list.items().iter().map(|item| Operation::of(item)).collect() {
            Ok(operations) => operations,
            Err(OperationError::Unknown(reason)) => {
                self.note_gap(source.scalar(), "patch", reason);
                return self.doubt_targets(Some(target), reason);
            }
            // Kustomize only looks at an operation when it applies it.
            Err(OperationError::Invalid(..)) if selected.is_empty() && !self.state.is_open => return,
            Err(OperationError::Invalid(at, failure)) => {
                self.fail(at, failure);
                return self.doubt_targets(Some(target), Reason::Broken);
            }
        };
        if selected.is_empty() && self.state.is_open {
            self.state.notes.fragments.extend(operations.iter().filter_map(|it| fragment::of_operation(it, target)));
        }
        for index in selected {
            self.lookup.stop_if_cancelled();
            let resource = &mut self.state.resources[index];
            if entry == JsonEntry::Patches {
                resource.remember_id();
            }
            let (mut value, object) = (rewritten(&resource.value), resource.id.clone());
            // Kustomize's own notes are annotations, so the object has that mapping.
            if !resource.earlier_ids.is_empty() && value.at("metadata/annotations").is_none() {
                edit::set(&mut value, &["metadata", "annotations"], edit::mapping(&list.origin));
            }
            for operation in &operations {
                if let Err((at, failure)) = operation.apply(&mut value, &object) {
                    self.fail_on(index, at, failure);
                }
            }
            edit::metadata_as_text(&mut value, "annotations");
            self.state.resources.set_value(index, edit::with_step(value, Step::Patched(list.origin.range())));
        }
    }
}

/// The list that has a JSON patch.
#[derive(Clone, Copy, PartialEq)]
enum JsonEntry {
    Patches,
    PatchesJson6902,
}

fn with_text_metadata(patch: &Arc<Value>) -> Arc<Value> {
    let mut patch = patch.clone();
    edit::metadata_as_text(&mut patch, "labels");
    edit::metadata_as_text(&mut patch, "annotations");
    patch
}

//! The fixes for a default value that breaks templates. The value is sound, so they are edits to those templates.

use std::collections::BTreeMap;
use std::path::Path;

use yamlens_check::{Proof, fix};
use yamlens_deploy::{graph, index};
use yamlens_model::file::File;
use yamlens_model::value::FileRange;
use yamlens_model::wording::code;
use yamlens_model::{Edit, Finding, Fix, RelatedKind};
use yamlens_workspace::{FileId, Store};

use crate::edits::{self, FileEdits};

#[derive(Clone, Debug)]
pub struct TemplateFix {
    /// It names the template.
    pub title: String,
    pub files: Vec<FileEdits>,
}

/// The fixes that the templates' own findings have, for one of `engine::broken_templates`. Those of one title are joined.
pub fn for_mark(mark: &Finding, file: File<'_>) -> Vec<TemplateFix> {
    let Some(folder) = file.folder() else { return Vec::new() };
    let workspace = index::workspace_of(folder, file.lookup).unwrap_or_else(|| FileId::new(folder));
    let mut by_title: BTreeMap<String, BTreeMap<&Path, Vec<Edit>>> = BTreeMap::new();
    for related in mark.related.iter().filter(|related| matches!(related.kind, RelatedKind::Landing { .. })) {
        let Some(template) = related.path.as_deref() else { continue };
        let action = FileRange { file: FileId::new(template), span: related.span.clone() };
        if edits::obstacle(&action, workspace, file.lookup).is_some() {
            continue;
        }
        if let Some(fix) = fix_at(&action, mark.rule, file) {
            by_title.entry(fix.title).or_default().entry(template).or_default().extend(fix.edits);
        }
    }
    let mut fixes = Vec::new();
    for (title, templates) in by_title {
        let place = match Vec::from_iter(templates.keys())[..] {
            [only] => code(&only.file_name().unwrap_or_default().to_string_lossy()),
            _ => format!("{} templates", templates.len()),
        };
        let files = templates.into_iter().map(|(path, edits)| FileEdits::new(FileId::new(path), edits)).collect();
        fixes.push(TemplateFix { title: format!("{title} in {place}"), files });
    }
    fixes
}

fn fix_at(action: &FileRange, rule: &str, values: File<'_>) -> Option<Fix> {
    let template = File {
        source: &yamlens_consumers::parse(&values.lookup.read(&action.file).ok()?, false),
        path: Some(action.file.path()),
        host: Some(action.file.path()),
        settings: &values.settings.for_derived_text(None),
        usage: &graph::usage(action.file, values.lookup),
        store: &Store::default(),
        ..values
    };
    let is_meant = |finding: &Finding| finding.rule == rule && finding.span == action.span;
    fix::findings(template, Proof::Cure, &is_meant).into_iter().flat_map(|finding| finding.fixes).next()
}

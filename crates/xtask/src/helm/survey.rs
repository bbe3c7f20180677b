//! Measures how much of some real charts is understood.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use yamlens_analysis::{Document, Field, Files, InlayLevel, Mode, Project, Severity};

pub(super) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<String, String> {
        fs::read_to_string(path).map_err(|error| error.to_string())
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        let walk = ignore::WalkBuilder::new(folder).max_depth((!deep).then_some(1)).sort_by_file_path(Ord::cmp).build();
        walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
    }

    fn custom_resource(&self, _api_version: &str, _kind: &str) -> Option<Field> {
        None
    }
}

pub(super) fn run(folder: &Path) -> Result<()> {
    let project = Arc::new(Project::new(Arc::new(Disk)));
    let (mut templates, mut complete, mut types) = (0, 0, BTreeMap::<String, usize>::new());
    let is_yaml = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
    for path in Disk.list(&fs::canonicalize(folder)?, true).into_iter().filter(is_yaml) {
        let Ok(text) = Disk.read(&path) else { continue };
        let mut document = Document::new(&text, Some(path.clone()), Arc::default(), project.clone(), Mode::Batch);
        let Some(status) = document.status(0).filter(|status| status.consumer.starts_with("helm")) else { continue };
        let is_skipped = document.findings().iter().any(|finding| finding.rule == "not-checked");
        for finding in
            document.findings().iter().filter(|it| it.severity() == Severity::Error || it.rule == "not-checked")
        {
            let line = 1 + text[..finding.span.start].matches('\n').count();
            println!("{}:{line}: {}", path.display(), finding.message());
        }
        if status.consumer == "helm" {
            (templates, complete) = (templates + 1, complete + usize::from(!is_skipped));
            let hints = document.inlay_hints(0..text.len(), InlayLevel::All);
            for hint in hints.iter().filter(|hint| text[..hint.offset].ends_with("}}")) {
                ensure!(hint.label.starts_with(['(', '→']), "cannot read the inlay hint {}", hint.label);
                *types.entry(hint.label.trim_matches(['(', ')']).into()).or_default() += 1;
            }
        }
    }
    ensure!(templates > 0, "there is no chart in {}", folder.display());
    let share = |part: usize, whole: usize| format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole as f64);
    let (actions, count) = (types.values().sum(), |label: &str| types.get(label).copied().unwrap_or(0));
    println!("templates with nothing skipped: {}", share(complete, templates));
    println!("printing actions with a type: {}", share(actions - count("unknown") - count("unset"), actions));
    println!("  waiting for a value that is unset: {}", share(count("unset"), actions));
    println!("  unknown: {}", share(count("unknown"), actions));
    Ok(())
}

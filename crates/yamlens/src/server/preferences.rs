//! The editor's settings, which may differ by language and by workspace folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};
use tower_lsp::lsp_types::Url;
use yamlens_analysis::{Finding, InlayLevel, Severity, Trait};

use crate::config::severity_named;

/// The settings that apply to one file.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Preferences {
    pub inlay_hints: Option<InlayLevel>,
    pub min_severity: Severity,
    pub fix_on_save: bool,
    pub completion: bool,
    pub formatting: bool,
    pub code_lens: bool,
    pub structure_findings: bool,
    /// Whether the file is checked while it is closed.
    pub checks_closed_files: bool,
    /// The beginning of a URI under which the editor can show `<rule>.md`.
    pub rule_link: Option<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            inlay_hints: Some(InlayLevel::Surprising),
            min_severity: Severity::Hint,
            fix_on_save: false,
            completion: true,
            formatting: true,
            code_lens: true,
            structure_findings: true,
            checks_closed_files: true,
            rule_link: None,
        }
    }
}

impl Preferences {
    pub(super) fn shows(&self, finding: &Finding) -> bool {
        finding.severity() >= self.min_severity && (self.structure_findings || !Trait::Structure.holds_for(finding))
    }

    /// Tells whether there is such a setting. The error lists the values that it takes.
    fn set(&mut self, name: &str, value: &Json) -> Result<bool, &'static str> {
        let switch = value.as_bool().ok_or("true or false");
        match (name, value.as_str()) {
            ("inlayHints", Some("off")) => self.inlay_hints = None,
            ("inlayHints", Some("surprising")) => self.inlay_hints = Some(InlayLevel::Surprising),
            ("inlayHints", Some("all")) => self.inlay_hints = Some(InlayLevel::All),
            ("inlayHints", _) => return Err("off, surprising or all"),
            ("minSeverity", name) => {
                self.min_severity = name.and_then(severity_named).ok_or("hint, warning or error")?
            }
            ("fixOnSave", _) => self.fix_on_save = switch?,
            ("completion", _) => self.completion = switch?,
            ("formatting", _) => self.formatting = switch?,
            ("codeLens", _) => self.code_lens = switch?,
            ("structureFindings", _) => self.structure_findings = switch?,
            ("diagnosticScope", Some("workspace")) => self.checks_closed_files = true,
            ("diagnosticScope", Some("openFiles")) => self.checks_closed_files = false,
            ("diagnosticScope", _) => return Err("workspace or openFiles"),
            ("ruleLink", link) => self.rule_link = link.map(str::to_owned),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// All that the editor has said. A later message changes only what it names.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct EditorSettings {
    everywhere: Section,
    by_folder: BTreeMap<PathBuf, Section>,
}

/// Settings by their name, with values that are known to be good.
#[derive(Clone, Debug, Default, PartialEq)]
struct Section {
    general: Map<String, Json>,
    by_language: BTreeMap<String, Map<String, Json>>,
}

impl EditorSettings {
    /// Takes in a message, and returns a complaint for each value that makes no sense.
    pub(super) fn update(&mut self, settings: &Json) -> Vec<String> {
        let mut complaints = Vec::new();
        self.everywhere.update(settings, &mut complaints);
        if let Some(folders) = own_part(settings).get("folders").and_then(Json::as_object) {
            self.by_folder.clear();
            for (uri, settings) in folders {
                if let Some(folder) = Url::parse(uri).ok().and_then(|uri| uri.to_file_path().ok()) {
                    self.by_folder.entry(folder).or_default().update(settings, &mut complaints);
                }
            }
        }
        complaints.sort();
        complaints.dedup();
        complaints
    }

    /// A language's settings win over general ones, and within each kind the innermost folder's win.
    pub(super) fn for_file(&self, path: Option<&Path>, language: &str) -> Preferences {
        let around = self.by_folder.iter().filter(|(folder, _)| path.is_some_and(|path| path.starts_with(folder)));
        let sections = [&self.everywhere].into_iter().chain(around.map(|(_, section)| section));
        let general = sections.clone().map(|section| &section.general);
        let for_language = sections.filter_map(|section| section.by_language.get(language));
        let mut preferences = Preferences::default();
        for (name, value) in general.chain(for_language).flatten() {
            _ = preferences.set(name, value);
        }
        preferences
    }
}

impl Section {
    fn update(&mut self, settings: &Json, complaints: &mut Vec<String>) {
        self.general.extend(good_values(settings, complaints));
        for (key, settings) in entries(settings).chain(entries(&settings["yamlens"])) {
            // One key can name several languages, as `[yaml][helm]` does.
            let Some(languages) = key.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else { continue };
            for language in languages.split("][") {
                self.by_language.insert(language.into(), good_values(settings, complaints));
            }
        }
    }
}

/// Settings come bare, under `yamlens`, or with `yamlens.` before each name.
fn good_values(settings: &Json, complaints: &mut Vec<String>) -> Map<String, Json> {
    let mut good = Map::new();
    for (key, value) in entries(own_part(settings)) {
        let name = key.strip_prefix("yamlens.").unwrap_or(key);
        match Preferences::default().set(name, value) {
            Ok(true) => _ = good.insert(name.into(), value.clone()),
            Ok(false) => {}
            Err(values) => complaints.push(format!("`{name}` takes {values}")),
        }
    }
    good
}

fn own_part(settings: &Json) -> &Json {
    settings.get("yamlens").unwrap_or(settings)
}

fn entries(settings: &Json) -> impl Iterator<Item = (&String, &Json)> {
    settings.as_object().into_iter().flatten()
}

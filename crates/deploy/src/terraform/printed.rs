//! The YAML texts that modules print, each set up to be checked as a file.

use std::path::PathBuf;
use std::sync::Arc;

use yamlens_model::endings::{is_terraform_code, is_yaml_file};
use yamlens_model::file::File;
use yamlens_model::value::FileRange;
use yamlens_model::{Overrides, Settings};
use yamlens_syntax::Source;
use yamlens_workspace::{FileId, Store};

use super::code::MAX_BYTES;
use super::destination::{Destination, TextUse};
use super::evaluation::Evaluation;
use super::indentation::{UnindentedValue, unindented_values};
use super::text::{Form, Interpolation, Text};

/// What modules print with one file of code, or with one template.
pub struct PrintedTexts {
    pub file: FileId,
    /// Every text in which the file has a part.
    pub uses: Vec<TextUse>,
    /// Those that are YAML.
    pub texts: Vec<PrintedText>,
    /// The first reference in the file that leads into a cycle or past a limit.
    pub unfollowed: Option<FileRange>,
}

pub struct PrintedText {
    /// Without what its `unindented` values have printed. The rest can then be judged as it was meant.
    pub text: Arc<Text>,
    pub destination: Destination,
    /// The heredoc, call or other expression that gives it.
    pub expression: Option<FileRange>,
    pub unindented: Vec<UnindentedValue>,
    /// It is of a template that is not checked as a file, so its findings are reported where it is called.
    pub is_reported_at_call: bool,
    name: PathBuf,
    source: Source,
    settings: Settings,
    store: Store,
}

/// The folders of the modules that have a file among their code or their inputs.
pub fn modules_of(file: File<'_>) -> Vec<FileId> {
    match file.path.zip(file.folder()) {
        Some((path, folder)) if is_terraform_code(path) => vec![FileId::new(folder)],
        Some(_) => file.usage().modules().collect(),
        None => Vec::new(),
    }
}

impl PrintedTexts {
    /// `None` if the file is neither a module's code nor one of its templates.
    pub fn of(file: File<'_>) -> Option<Arc<Self>> {
        #[derive(Clone, PartialEq, Eq, Hash)]
        struct PrintedTextsOfFile;

        let path = file.path?;
        let is_template = file.usage().module_uses().any(|used| used.is_template);
        if file.nesting > 0 || !(is_template || is_terraform_code(path)) {
            return None;
        }
        Some(file.cached(&PrintedTextsOfFile, |file| {
            let mut all = Self { file: FileId::new(path), uses: Vec::new(), texts: Vec::new(), unfollowed: None };
            if file.source.rope().len_bytes() > MAX_BYTES {
                return all;
            }
            for module in modules_of(file) {
                let evaluation = Evaluation::for_file(module, file);
                all.uses.extend(evaluation.texts_in(all.file).cloned());
                let unfollowed = evaluation.unfollowed.iter().find(|range| range.file == all.file);
                all.unfollowed = all.unfollowed.or(unfollowed.cloned());
            }
            all.texts = all.uses.iter().filter_map(|used| PrintedText::of(used, file)).collect();
            all
        }))
    }
}

impl PrintedText {
    /// `None` if it is not known to be YAML, or is a file that is checked as itself. `host` has a part in it.
    pub fn of(used: &TextUse, host: File<'_>) -> Option<Self> {
        let name = file_name(used)?;
        let unindented = if used.destination.is_flink_conf() { Vec::new() } else { unindented_values(&used.text) };
        let hidden: Vec<&Interpolation> = unindented.iter().map(|value| &value.interpolation).collect();
        let text = if hidden.is_empty() { used.text.clone() } else { Arc::new(used.text.hiding(&hidden)) };
        let is_host_the_template = text.file().is_some_and(|template| host.path == Some(&template));

        // What is said of a template's readers holds for what it prints. What is said of the code does not.
        let mut settings = host.settings.for_derived_text(None);
        if is_host_the_template {
            settings.overrides = Overrides { schema: None, templated: None, ..host.settings.overrides.clone() };
        }
        match &used.destination {
            Destination::Decoded => _ = settings.overrides.consumer.get_or_insert("terraform".into()),
            Destination::Manifest => settings.is_whole = true,
            Destination::Values { chart } => {
                settings.overrides.consumer.get_or_insert("helm-values".into());
                settings.chart.clone_from(chart);
            }
            Destination::File(_) | Destination::OtherFormat | Destination::Unknown => {}
        }
        Some(Self {
            destination: used.destination.clone(),
            expression: used.expression().cloned(),
            unindented,
            is_reported_at_call: !is_host_the_template && text.file().is_some_and(|template| !is_yaml_file(&template)),
            name: name.into(),
            source: yamlens_consumers::parse(&text.content, false),
            text,
            settings,
            store: Store::default(),
        })
    }

    pub fn file<'a>(&'a self, host: File<'a>) -> File<'a> {
        File {
            source: &self.source,
            path: Some(&self.name),
            nesting: host.nesting + 1,
            templated: false,
            settings: &self.settings,
            store: &self.store,
            ..host
        }
    }
}

/// The name under which a text is checked. `None` if nothing says that it is YAML, or if it is not ours to judge.
fn file_name(used: &TextUse) -> Option<String> {
    let text = &used.text;
    let form = text.origin.as_ref().map(|origin| &origin.form);
    // A file is checked as itself, and what `yamlencode` makes is always YAML.
    let is_encoded = form.is_none() && !text.encodings.is_empty();
    if matches!(form, Some(Form::File { .. })) || is_encoded {
        return None;
    }
    let template = text.file().and_then(|file| file.path().file_name()?.to_str());
    let yaml_name = template.and_then(|name| {
        let end = [".yaml", ".yml"].iter().find_map(|ending| Some(name.rfind(ending)? + ending.len()))?;
        (!name[end..].starts_with(char::is_alphanumeric)).then(|| name[..end].to_owned())
    });
    let is_marked =
        matches!(form, Some(Form::Heredoc { marker }) if ["yaml", "yml"].contains(&&*marker.to_lowercase()));
    match &used.destination {
        Destination::File(name) if form.is_some() || text.content.contains(": ") => Some(name.clone()),
        Destination::File(_) => None,
        // Where a text goes says more than its heredoc's marker.
        Destination::OtherFormat if !says_it_is_yaml(&text.content) => yaml_name,
        Destination::Unknown if !is_marked && !says_it_is_yaml(&text.content) => yaml_name,
        _ => yaml_name.or_else(|| Some("text.yaml".into())),
    }
}

/// Whether a text is for cloud-init, or is an object from its first line on. A script may hold an object further down.
fn says_it_is_yaml(content: &str) -> bool {
    let mut lines = content.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '-']));
    let is_head = |line: &str| line.starts_with("apiVersion:") || line.starts_with("kind:");
    content.starts_with("#cloud-config") || (lines.next().is_some_and(is_head) && lines.any(is_head))
}

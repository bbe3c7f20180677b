//! The functions that read files. Each notes its file as one of the module's inputs.

use std::path::Path;
use std::sync::Arc;

use yamlens_model::endings::is_yaml_file;
use yamlens_model::usage::ModuleUse;
use yamlens_model::value::FileRange;
use yamlens_workspace::{FileId, Lookup, Query, joined};

use super::{Evaluator, MAX_REFERENCES, Scope};
use crate::terraform::code::{MAX_BYTES, TemplateFile, parse_template};
use crate::terraform::destination::{Destination, uses_of};
use crate::terraform::inputs::matching_files;
use crate::terraform::text::{Form, Text, TextOrigin};
use crate::terraform::value::{Kind, Value};

/// A longer text is no path.
const MAX_PATH_BYTES: usize = 1024;

impl Evaluator<'_> {
    /// Reads each file that a path is known to name.
    pub(super) fn for_each_file(&mut self, path: &Value, mut read: impl FnMut(&mut Self, FileId) -> Value) -> Value {
        let mut values = Vec::new();
        for path in path.alternatives() {
            let Some(text) = path.printed().filter(|text| text.content.len() <= MAX_PATH_BYTES) else {
                values.push(Value::default());
                continue;
            };
            let known = path.known_text().map(|known| FileId::new(&joined(&self.folder, known)));
            self.note_possible_files(&text.as_path_pattern(), known);
            let Some(file) = known else {
                values.push(Value::default());
                continue;
            };
            self.input(file);
            self.found.readers.entry(file).or_default().extend(self.item);
            values.push(read(self, file));
        }
        self.either(values)
    }

    pub(super) fn input(&mut self, file: FileId) -> &mut ModuleUse {
        self.found.inputs.entry(file).or_default()
    }

    /// Notes the files besides `followed` that a path with unknown parts may name.
    fn note_possible_files(&mut self, pattern: &str, followed: Option<FileId>) {
        // Only a whole module's inputs are asked for. A path of which nothing is known is mostly that of a key file.
        if self.edited.is_some() || pattern.trim_matches(['*', '.', '/']).is_empty() {
            return;
        }
        let files = self.lookup.get(&MatchingFiles(self.folder, pattern.into()));
        if files.is_empty() && Path::new(pattern).is_relative() {
            self.found.unresolved_paths.insert(pattern.into());
        }
        for file in files.iter().filter(|file| Some(**file) != followed) {
            self.input(*file).has_unknown_use = true;
        }
    }

    /// A provider or another module may do anything with a file whose path it is given.
    pub(super) fn note_path_handed_on(&mut self, argument: &Value) {
        if let Kind::Text(text) = &argument.kind
            && text.content.len() <= MAX_PATH_BYTES
            && !text.content.contains(['\n', ':'])
            && is_yaml_file(Path::new(&text.content))
        {
            self.note_possible_files(&text.as_path_pattern(), None);
        }
    }

    pub(super) fn edited_text(&self, file: FileId) -> Option<&str> {
        self.edited.filter(|edited| edited.file == file).map(|edited| edited.text)
    }

    /// `file`
    pub(super) fn read_file(&mut self, file: FileId, call: &FileRange) -> Value {
        let text = match self.edited_text(file) {
            Some(content) => Text::made(content),
            None => self.lookup.get(&DataFile(file)).as_deref().map_or_else(Text::unknown, Text::made),
        };
        self.spend(text.content.len() / 8, || call.clone());
        Text { origin: Some(TextOrigin { range: call.clone(), form: Form::File { file, start: 0 } }), ..text }.into()
    }

    /// `templatefile`
    pub(super) fn fill_file(&mut self, file: FileId, arguments: &Value, call: &FileRange) -> Value {
        self.input(file).is_template = true;
        let origin = TextOrigin { range: call.clone(), form: Form::Template(file) };
        let template = match self.edited_text(file) {
            Some(text) => parse_template(file, text),
            None => Option::clone(&self.lookup.get(&TemplateFile(file))),
        };
        let Some(template) = template else {
            self.trace(arguments);
            let own_text = Value::string(self.edited_text(file).unwrap_or_default());
            self.trace(&own_text);
            let value = Text { origin: Some(origin), ..Text::unknown() }.into();
            self.found.texts.extend(uses_of(&value, &Destination::Unknown));
            return value;
        };
        if self.references == MAX_REFERENCES {
            self.found.unfollowed.push(call.clone());
            return Value::default();
        }
        let mut scope = Scope { is_template: true, ..Scope::of(&template) };
        match &arguments.kind {
            Kind::Object { entries, .. } => {
                scope.names.extend(entries.iter().map(|(name, value)| (name.clone(), arguments.part(value))));
            }
            _ => self.trace(arguments),
        }
        self.references += 1;
        let value = self.template_file(&template.tree, origin, &scope);
        self.references -= 1;
        value
    }

    /// `fileset`
    pub(super) fn list_files(&mut self, folder: &Value, pattern: &Value) -> Option<Value> {
        let (folder, pattern) = (folder.printed()?, pattern.printed()?);
        let whole_pattern = format!("{}/{}", folder.as_path_pattern(), pattern.as_path_pattern());
        if folder.has_unknown || pattern.has_unknown {
            self.note_possible_files(&whole_pattern, None);
            return None;
        }
        let (start, known_pattern) =
            (joined(&self.folder, &folder.content), format!("{}/{}", folder.content, pattern.content));
        let files = self.lookup.get(&MatchingFiles(self.folder, known_pattern));
        if files.is_empty() {
            // The files may be put there later, or lie in the folder of a module that calls this one.
            self.note_possible_files(&whole_pattern, None);
            return None;
        }
        let mut names = Vec::new();
        for file in files.iter() {
            names.push(Value::string(&file.strip_prefix(&start).ok()?.to_string_lossy().replace('\\', "/")));
        }
        Some(Value::list(names))
    }
}

/// In a module's folder, for a pattern.
#[derive(Clone, PartialEq, Eq, Hash)]
struct MatchingFiles(FileId, String);

impl Query for MatchingFiles {
    type Value = Vec<FileId>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<FileId> {
        matching_files(&self.0, &self.1, lookup).iter().map(|path| FileId::new(path)).collect()
    }

    fn is_unchanged(old: &Vec<FileId>, new: &Vec<FileId>) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct DataFile(pub FileId);

impl Query for DataFile {
    type Value = Option<Arc<str>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        lookup.read(&self.0).ok().filter(|text| text.len() <= MAX_BYTES).map(Arc::from)
    }
}

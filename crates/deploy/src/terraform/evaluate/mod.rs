//! The evaluator. This file goes through a module's blocks, locals and variables, and the others do what they are named for.

mod decoding;
mod encoding;
mod expressions;
mod files;
mod functions;
mod template;
mod trace;

use std::collections::BTreeMap;
use std::path::Path;

use hcl_edit::Span as _;
use hcl_edit::structure::{Block, Body};
use rustc_hash::FxHashMap;
use yamlens_consumers::chart::layout::CHART_FILE;
use yamlens_model::endings::is_terraform_code;
use yamlens_model::value::FileRange;
use yamlens_workspace::{FileId, Lookup, joined};

use self::expressions::{as_declared, rounds};
use self::trace::Tracer;
use super::code::{Code, Item, Parsed, VariableSource};
use super::destination::{self, Destination};
use super::evaluation::Evaluation;
use super::objects::Resource;
use super::value::{Kind, Value};

/// How many locals and templates may stand on one another.
pub const MAX_REFERENCES: usize = 32;

/// This keeps a module that multiplies its values from taking more than a moment.
const MAX_STEPS: usize = 2_000_000;

/// Data sources that hand a text on as it is, or cut into its documents.
const RELAYING_DATA_SOURCES: [&str; 3] = ["cloudinit_config", "template_cloudinit_config", "kubectl_file_documents"];

/// The file that an expression is written in, and the names that a `for` or a template's arguments give it.
#[derive(Clone)]
struct Scope<'a> {
    file: FileId,
    text: &'a str,
    /// The last of a name counts.
    names: Vec<(String, Value)>,
    /// A template file sees its arguments, and nothing of the module.
    is_template: bool,
}

impl<'a> Scope<'a> {
    fn of<Tree>(parsed: &'a Parsed<Tree>) -> Self {
        Self { file: parsed.file, text: &parsed.text, names: Vec::new(), is_template: false }
    }

    fn range(&self, written: &impl hcl_edit::Span) -> FileRange {
        FileRange { file: self.file, span: written.span().unwrap_or_default() }
    }

    /// The scope in one round of a `for`.
    fn with(&self, key_name: Option<&str>, value_name: &str, (key, value): (Value, Value)) -> Self {
        let mut inner = self.clone();
        inner.names.extend(key_name.map(|name| (name.into(), key)));
        inner.names.push((value_name.into(), value));
        inner
    }
}

/// A text that counts instead of what the project has in a file.
#[derive(Clone, Copy)]
pub(super) struct Edited<'a> {
    pub file: FileId,
    pub text: &'a str,
    /// What it defines, if it is code.
    pub code: &'a Code,
    /// The module as the project has it.
    pub whole: &'a Evaluation,
}

impl Edited<'_> {
    /// Whether it takes the place of a file of the module's code. `a.tf` and `a.tofu` never count together.
    pub(super) fn replaces(&self, file: FileId) -> bool {
        is_terraform_code(&self.file) && file.file_stem() == self.file.file_stem()
    }
}

pub(super) struct Evaluator<'a> {
    folder: FileId,
    code: &'a Code,
    edited: Option<Edited<'a>>,
    lookup: &'a Lookup<'a>,
    found: Evaluation,
    /// The locals and variables so far. One that is under way is `None`.
    values: FxHashMap<String, Option<Value>>,
    /// The innermost item that is under way.
    item: Option<Item>,
    /// Only an edited text is traced.
    tracer: Option<Tracer>,
    /// The expression at hand may be skipped, or its failure caught.
    is_optional: bool,
    /// How many locals and templates are under way.
    references: usize,
    depth: usize,
    steps: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(folder: FileId, code: &'a Code, edited: Option<Edited<'a>>, lookup: &'a Lookup<'a>) -> Self {
        Self {
            folder,
            code,
            edited,
            lookup,
            found: Evaluation::default(),
            values: FxHashMap::default(),
            item: None,
            tracer: edited.map(|_| Tracer::default()),
            is_optional: false,
            references: 0,
            depth: 0,
            steps: 0,
        }
    }

    pub(super) fn run(mut self, items: impl IntoIterator<Item = Item>) -> Evaluation {
        for item in items {
            self.lookup.stop_if_cancelled();
            self.item = Some(item);
            let code = self.code_of(item);
            let (file, block, local) = code.syntax_of(item);
            let scope = Scope::of(file);
            match code.name_of(item) {
                Some(name) if self.definitions_of(&name).len() == 1 => {
                    self.named_value(&name, local.map_or(scope.range(&block.ident), |local| scope.range(&local.key)));
                }
                // An override file defines it again. Which parts that replaces is not followed.
                Some(_) => {
                    let value = self.definition(item);
                    self.trace(&value);
                }
                None => self.top_block(block, &scope),
            }
        }
        let mut found = self.found;
        found.trace = self.tracer.map(Tracer::finish).unwrap_or_default();
        destination::keep_surest(&mut found.texts);
        for (index, used) in found.texts.iter().enumerate() {
            for file in used.files() {
                found.texts_by_file.entry(file).or_default().push(index);
            }
            if let Some(file) = used.text.file() {
                found.inputs.entry(file).or_default().is_values |=
                    matches!(used.destination, Destination::Values { .. });
            }
        }
        found
    }

    fn code_of(&self, item: Item) -> &'a Code {
        match self.edited {
            Some(edited) if edited.code.has_file(item.file) => edited.code,
            _ => self.code,
        }
    }

    fn definitions_of(&self, name: &str) -> Vec<Item> {
        let mut items = self.code.definitions_of(name).to_vec();
        if let Some(edited) = self.edited {
            items.retain(|item| !edited.replaces(item.file));
            items.extend(edited.code.definitions_of(name));
        }
        items
    }

    /// The value of `local.NAME` or `var.NAME`, which is worked out once.
    fn named_value(&mut self, name: &str, reference: FileRange) -> Value {
        let &[item] = self.definitions_of(name).as_slice() else { return Value::default() };
        match self.values.get(name) {
            Some(Some(value)) => return value.clone(),
            None if self.references < MAX_REFERENCES => {}
            _ => {
                self.found.unfollowed.push(reference);
                return Value::default();
            }
        }
        self.values.insert(name.into(), None);
        let outer = (self.item.replace(item), std::mem::take(&mut self.is_optional));
        self.references += 1;
        let value = self.definition(item).with_route(&[name.into()]);
        self.references -= 1;
        (self.item, self.is_optional) = outer;
        self.values.insert(name.into(), Some(value.clone()));
        value
    }

    fn definition(&mut self, item: Item) -> Value {
        match self.code_of(item).syntax_of(item) {
            (file, _, Some(local)) => self.evaluate(&local.value, &Scope::of(file)),
            (file, variable, None) => self.variable(variable, &Scope::of(file)),
        }
    }

    fn variable(&mut self, variable: &Block, scope: &Scope<'_>) -> Value {
        let written = |key: &str| scope.text.get(variable.body.get_attribute(key)?.value.span()?);
        let name = variable.labels.first().map(|name| name.as_str()).unwrap_or_default();
        let default = variable.body.get_attribute("default").map(|default| self.evaluate(&default.value, scope));
        let value = match self.code.source_of_variable(name) {
            VariableSource::Default => default.unwrap_or_default(),
            // A message or a hover would show it.
            VariableSource::Assigned(..) if written("sensitive").is_some_and(|it| it != "false") => Value::default(),
            VariableSource::Assigned(file, expression) => self.evaluate(expression, &Scope::of(file)),
            VariableSource::Unknown => Value::default(),
        };
        as_declared(&value, written("type").unwrap_or_default()).resting_on_default(true)
    }

    fn top_block(&mut self, block: &Block, scope: &Scope<'_>) {
        let each = block.body.get_attribute("for_each").map(|each| self.evaluate(&each.value, scope));
        if let Some(each) = &each {
            self.trace_keys(each);
        }
        self.is_optional = block.body.has_attribute("count");
        for (key, value) in rounds(each.as_ref().unwrap_or(&Value::default())) {
            // What is gone through by number can only be a set, whose keys are its values.
            let key = if matches!(key.kind, Kind::Number(_)) { value.clone() } else { key };
            self.trace(&key);
            let round = Value::object([("key".into(), key), ("value".into(), value)].into());
            let arguments = self.body(&block.body, &scope.with(None, "each", (Value::default(), round)));
            self.trace_arguments(block, &arguments);
            self.note_called_module(block, &arguments);
            let has_unknown_instances = each.as_ref().is_some_and(|each| each.elements().is_none());
            self.found.resources.extend(Resource::of(block, scope.file, arguments, has_unknown_instances));
        }
        self.is_optional = false;
    }

    /// A block's arguments, and under each type of block inside it a list of theirs.
    fn body(&mut self, body: &Body, scope: &Scope<'_>) -> BTreeMap<String, Value> {
        let mut arguments = BTreeMap::new();
        for attribute in body.attributes() {
            let is_prose = attribute.has_key("description") && attribute.value.is_heredoc_template();
            if !attribute.has_key("for_each") && !is_prose {
                let value = self.evaluate(&attribute.value, scope);
                self.note_path_handed_on(&value);
                arguments.insert(attribute.key.as_str().to_owned(), value);
            }
        }
        self.note_destinations(&arguments);

        let mut blocks = BTreeMap::<String, Vec<Value>>::new();
        for block in body.blocks() {
            if let Some(each) = block.body.get_attribute("for_each") {
                let each = self.evaluate(&each.value, scope);
                self.trace(&each);
            }
            let inner = Value::object(self.body(&block.body, scope));
            blocks.entry(block.ident.as_str().into()).or_default().push(inner.written_in(scope.range(&block.ident)));
        }
        arguments.extend(blocks.into_iter().map(|(name, bodies)| (name, Value::list(bodies))));
        arguments
    }

    fn trace_arguments(&mut self, block: &Block, arguments: &BTreeMap<String, Value>) {
        let Some(edited) = self.edited else { return };
        let address = match (block.ident.as_str(), block.labels.as_slice()) {
            ("resource", [kind, name]) => Some(format!("{}.{}", kind.as_str(), name.as_str())),
            ("data", [kind, _]) if RELAYING_DATA_SOURCES.contains(&kind.as_str()) => Some(String::new()),
            _ => None,
        };
        let is_read = |name: &str| edited.whole.resource_references.contains(name);
        for (key, value) in arguments {
            let is_end_of_route = address.as_ref().is_some_and(|it| !is_read(it) && !is_read(&format!("{it}.{key}")));
            if is_end_of_route && !matches!(key.as_str(), "triggers" | "triggers_replace" | "keepers" | "input") {
                self.trace_delivered(key, value);
            } else {
                self.trace(value);
            }
        }
    }

    fn note_called_module(&mut self, block: &Block, arguments: &BTreeMap<String, Value>) {
        if block.has_ident("module")
            && let Some(source) = arguments.get("source").and_then(Value::known_text)
            && source.starts_with('.')
        {
            self.found.called_modules.insert(FileId::new(&joined(&self.folder, source)));
        }
    }

    fn note_destinations(&mut self, entries: &BTreeMap<String, Value>) {
        let is_chart = |folder: &Path| self.lookup.exists(&folder.join(CHART_FILE));
        self.found.texts.extend(destination::uses_among(entries, &self.folder, is_chart));
    }

    /// Counts some work, and tells whether it may be done.
    fn spend(&mut self, steps: usize, range: impl FnOnce() -> FileRange) -> bool {
        let had_room = self.steps <= MAX_STEPS;
        self.steps = self.steps.saturating_add(steps);
        if had_room && self.steps > MAX_STEPS {
            self.found.unfollowed.push(range());
        }
        self.steps <= MAX_STEPS
    }

    /// Does some work that Terraform may skip, or whose failure it may catch.
    fn optionally<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_optional, true);
        let result = work(self);
        self.is_optional = outer;
        result
    }
}

//! A module's parsed files, with an index of what they define.

use std::path::Path;
use std::sync::Arc;

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Attribute, Block, Body};
use hcl_edit::template::Template;
use rustc_hash::FxHashMap;
use yamlens_model::endings::is_terraform_code;
use yamlens_workspace::{FileId, Lookup, Query};

/// A longer file is not parsed.
pub const MAX_BYTES: usize = 2 << 20;

/// A file with its syntax tree.
pub(super) struct Parsed<Tree> {
    pub file: FileId,
    pub text: String,
    pub tree: Tree,
}

impl<Tree> Parsed<Tree> {
    fn new<E>(file: FileId, text: &str, parse: fn(&str) -> Result<Tree, E>) -> Option<Arc<Self>> {
        if text.len() > MAX_BYTES {
            return None;
        }
        Some(Arc::new(Self { file, tree: parse(text).ok()?, text: text.into() }))
    }
}

fn parse_code(file: FileId, text: &str) -> Option<Arc<Parsed<Body>>> {
    Parsed::new(file, text, hcl_edit::parser::parse_body)
}

pub(super) fn parse_template(file: FileId, text: &str) -> Option<Arc<Parsed<Template>>> {
    Parsed::new(file, text, hcl_edit::parser::parse_template)
}

/// What is evaluated as one: a local, or any other top-level block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Item {
    pub file: FileId,
    block: usize,
    local: Option<usize>,
}

#[derive(Default)]
pub(super) struct Code {
    files: FxHashMap<FileId, Arc<Parsed<Body>>>,
    /// In the order of the files, and within each as they are written.
    pub items: Vec<Item>,
    /// By `local.NAME` or `var.NAME`. An override file may define a name again.
    definitions: FxHashMap<String, Vec<Item>>,
    /// What the `.tfvars` files that Terraform loads by itself say of each variable.
    assignments: FxHashMap<String, Assignment>,
    /// One of the files does not parse, so it may use anything.
    pub has_broken_file: bool,
    /// One of those `.tfvars` files does not parse, so it may set any variable.
    has_broken_assignments: bool,
}

/// `None` if it is written in JSON, which is not followed.
type Assignment = Option<(Arc<Parsed<Body>>, usize)>;

pub(super) enum VariableSource<'a> {
    Default,
    Assigned(&'a Parsed<Body>, &'a Expression),
    Unknown,
}

impl Code {
    pub(super) fn of(module: FileId, lookup: &Lookup<'_>) -> Arc<Self> {
        lookup.get(&CodeOf(module))
    }

    pub(super) fn of_file(file: FileId, text: &str) -> Self {
        let mut code = Self::default();
        code.add(parse_code(file, text));
        code
    }

    pub(super) fn files(&self) -> impl Iterator<Item = FileId> {
        self.files.keys().copied()
    }

    pub(super) fn has_file(&self, file: FileId) -> bool {
        self.files.contains_key(&file)
    }

    pub(super) fn items_in(&self, file: FileId) -> &[Item] {
        let from_first = &self.items[self.items.partition_point(|item| item.file < file)..];
        &from_first[..from_first.partition_point(|item| item.file == file)]
    }

    pub(super) fn definitions_of(&self, name: &str) -> &[Item] {
        self.definitions.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn syntax_of(&self, item: Item) -> (&Parsed<Body>, &Block, Option<&Attribute>) {
        let file = &self.files[&item.file];
        let block = file.tree.get(item.block).and_then(|it| it.as_block()).expect("an item is in a block");
        (file, block, item.local.and_then(|index| block.body.get(index)?.as_attribute()))
    }

    /// `local.NAME` or `var.NAME`, if it is one of those.
    pub(super) fn name_of(&self, item: Item) -> Option<String> {
        match self.syntax_of(item) {
            (_, _, Some(local)) => Some(format!("local.{}", local.key.as_str())),
            (_, block, None) if block.has_ident("variable") => Some(format!("var.{}", block.labels.first()?.as_str())),
            _ => None,
        }
    }

    pub(super) fn source_of_variable(&self, name: &str) -> VariableSource<'_> {
        match self.assignments.get(name) {
            _ if self.has_broken_assignments => VariableSource::Unknown,
            None => VariableSource::Default,
            Some(None) => VariableSource::Unknown,
            Some(Some((file, index))) => match file.tree.get(*index).and_then(|it| it.as_attribute()) {
                Some(attribute) => VariableSource::Assigned(file, &attribute.value),
                None => VariableSource::Unknown,
            },
        }
    }

    fn add(&mut self, parsed: Option<Arc<Parsed<Body>>>) {
        let Some(parsed) = parsed else {
            self.has_broken_file = true;
            return;
        };
        let (file, first) = (parsed.file, self.items.len());
        for (block, structure) in parsed.tree.iter().enumerate() {
            match structure.as_block() {
                Some(locals) if locals.has_ident("locals") => {
                    let attributes = locals.body.iter().enumerate().filter(|(_, it)| it.is_attribute());
                    self.items.extend(attributes.map(|(index, _)| Item { file, block, local: Some(index) }));
                }
                Some(_) => self.items.push(Item { file, block, local: None }),
                None => {}
            }
        }
        self.files.insert(file, parsed);
        for index in first..self.items.len() {
            if let Some(name) = self.name_of(self.items[index]) {
                self.definitions.entry(name).or_default().push(self.items[index]);
            }
        }
    }

    fn add_assignments(&mut self, path: &Path, lookup: &Lookup<'_>) {
        if path.extension().is_some_and(|ending| ending == "json") {
            match serde_json::from_str::<serde_json::Map<_, _>>(&lookup.read(path).unwrap_or_default()) {
                Ok(values) => self.assignments.extend(values.into_iter().map(|(name, _)| (name, None))),
                Err(_) => self.has_broken_assignments = true,
            }
        } else if let Some(file) = &*lookup.get(&CodeFile(FileId::new(path))) {
            for (index, structure) in file.tree.iter().enumerate() {
                if let Some(attribute) = structure.as_attribute() {
                    self.assignments.insert(attribute.key.as_str().into(), Some((file.clone(), index)));
                }
            }
        } else {
            self.has_broken_assignments = true;
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct CodeOf(FileId);

impl Query for CodeOf {
    type Value = Code;

    fn compute(&self, lookup: &Lookup<'_>) -> Code {
        let paths = lookup.list(&self.0, false);
        let mut code = Code::default();
        for path in paths.iter().filter(|path| is_terraform_code(path)) {
            // OpenTofu reads `a.tofu` instead of `a.tf`.
            let twin = path.with_extension("tofu");
            if twin == *path || paths.binary_search(&twin).is_err() {
                code.add(Option::clone(&lookup.get(&CodeFile(FileId::new(path)))));
            }
        }
        // Terraform loads them in this order, and a later value replaces an earlier one.
        let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().replace(".json", "");
        let usual = paths.iter().filter(|path| name_of(path) == "terraform.tfvars");
        let automatic = paths.iter().filter(|path| name_of(path).ends_with(".auto.tfvars"));
        for path in usual.chain(automatic) {
            code.add_assignments(path, lookup);
        }
        code
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct CodeFile(FileId);

impl Query for CodeFile {
    type Value = Option<Arc<Parsed<Body>>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        parse_code(self.0, &lookup.read(&self.0).ok()?)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TemplateFile(pub FileId);

impl Query for TemplateFile {
    type Value = Option<Arc<Parsed<Template>>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        parse_template(self.0, &lookup.read(&self.0).ok()?)
    }
}

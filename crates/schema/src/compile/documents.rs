//! Loads schema documents, and finds what a `$ref` points at.

use std::collections::BTreeSet;
use std::ptr;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value;
use typed_arena::Arena;

use super::location::{decode, is_url, join, split_fragment};

/// A folder that links to itself gives one file endless locations.
const MAX_DOCUMENTS: usize = 2_000;

/// Keywords whose values are data, and keywords whose keys are names chosen by the author.
const DATA: [&str; 5] = ["const", "default", "enum", "example", "examples"];
const NAMED: [&str; 6] =
    ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];

pub(super) type Load<'a> = &'a mut dyn FnMut(&str) -> Result<Value, String>;

/// The surroundings of a schema object.
pub(super) struct Scope<'a> {
    pub(super) file: String,
    /// The nearest `$id`, or else the file.
    base: String,
    /// What `#` means.
    root: &'a Value,
    /// Before draft 2019-09, the keywords beside a `$ref` are ignored, and `unevaluated…` are no keywords.
    pub(super) predates_2019: bool,
}

#[derive(Clone)]
pub(super) struct Located<'a> {
    pub(super) schema: &'a Value,
    pub(super) scope: Rc<Scope<'a>>,
}

pub(super) struct Documents<'a> {
    arena: &'a Arena<Value>,
    load: Load<'a>,
    /// By location, by `$id`, and by `base#anchor`. Refusals are kept so that nothing is asked for twice.
    named: FxHashMap<String, Result<Located<'a>, String>>,
    /// The scopes that an `$id` opens.
    scopes: FxHashMap<*const Value, Rc<Scope<'a>>>,
    /// The URLs that a `$ref` names and that could not be loaded.
    pub(super) missing_urls: BTreeSet<String>,
}

impl<'a> Documents<'a> {
    pub(super) fn new(arena: &'a Arena<Value>, load: Load<'a>) -> Self {
        Self { arena, load, named: FxHashMap::default(), scopes: FxHashMap::default(), missing_urls: BTreeSet::new() }
    }

    pub(super) fn open(&mut self, location: &str) -> Result<Located<'a>, String> {
        let (file, fragment) = split_fragment(location);
        let document = self.document(file)?;
        self.fragment(&document, fragment).ok_or_else(|| format!("{file} has nothing at `#{fragment}`"))
    }

    /// The target of a `$ref`, or `None` if it is behind a URL that cannot be loaded.
    pub(super) fn follow(&mut self, reference: &str, scope: &Rc<Scope<'a>>) -> Result<Option<Located<'a>>, String> {
        let (path, fragment) = split_fragment(reference);
        let by_id = join(&scope.base, path);
        let document = if path.is_empty() {
            Ok(Located { schema: scope.root, scope: scope.clone() })
        } else if let Some(Ok(known)) = self.named.get(&by_id) {
            Ok(known.clone())
        } else {
            // A local copy of a published schema keeps its `$id`, but means the files beside it.
            self.document(&join(&scope.file, path)).or_else(|_| self.document(&by_id))
        };
        let broken = |why: &str| format!("`$ref: {reference}` in {} {why}", scope.file);
        match document {
            Ok(document) => self.fragment(&document, fragment).map(Some).ok_or_else(|| broken("points at nothing")),
            Err(_) if is_url(&by_id) => {
                self.missing_urls.insert(by_id);
                Ok(None)
            }
            Err(why) => Err(broken(&format!("cannot be followed: {why}"))),
        }
    }

    /// Places `schema`, which lies within `outer` with no other schema between.
    pub(super) fn locate(&self, schema: &'a Value, outer: &Rc<Scope<'a>>) -> Located<'a> {
        Located { schema, scope: self.scopes.get(&ptr::from_ref(schema)).unwrap_or(outer).clone() }
    }

    fn fragment(&self, document: &Located<'a>, fragment: &str) -> Option<Located<'a>> {
        let fragment = decode(fragment);
        if fragment.is_empty() {
            return Some(document.clone());
        }
        let Some(pointer) = fragment.strip_prefix('/') else {
            return self.named.get(&format!("{}#{fragment}", document.scope.base))?.clone().ok();
        };
        let found = pointer.split('/').try_fold(document.clone(), |outer, token| {
            Some(self.locate(outer.schema.pointer(&format!("/{token}"))?, &outer.scope))
        });
        // `#/` is a common misspelling of `#`.
        found.or_else(|| pointer.is_empty().then(|| document.clone()))
    }

    fn document(&mut self, file: &str) -> Result<Located<'a>, String> {
        if let Some(known) = self.named.get(file) {
            return known.clone();
        }
        if self.arena.len() >= MAX_DOCUMENTS {
            return Err(format!("the schema is made of more than {MAX_DOCUMENTS} files"));
        }
        let loaded = (self.load)(file).map(|document| self.index(file, self.arena.alloc(document)));
        self.named.insert(file.to_owned(), loaded.clone());
        loaded
    }

    /// Records the ids and anchors of a new document.
    fn index(&mut self, file: &str, root: &'a Value) -> Located<'a> {
        let predates_2019 = root["$schema"].as_str().is_some_and(|draft| draft.contains("/draft-0"))
            || root["openapi"].as_str().is_some_and(|version| version.starts_with("3.0"))
            || root.get("swagger").is_some();
        let top = Rc::new(Scope { file: file.to_owned(), base: file.to_owned(), root, predates_2019 });
        let mut pending = vec![(root, top.clone())];
        while let Some((schema, outer)) = pending.pop() {
            let scope = self.register(schema, outer);
            let mut visit = |child: &'a Value| pending.push((child, scope.clone()));
            schema.as_array().into_iter().flatten().for_each(&mut visit);
            for (keyword, value) in schema.as_object().into_iter().flatten() {
                match value {
                    _ if DATA.contains(&keyword.as_str()) => {}
                    Value::Object(named) if NAMED.contains(&keyword.as_str()) => named.values().for_each(&mut visit),
                    Value::Object(_) | Value::Array(_) => visit(value),
                    _ => {}
                }
            }
        }
        self.locate(root, &top)
    }

    /// Records the names that one schema object gives itself, and returns the scope within it.
    fn register(&mut self, schema: &'a Value, mut scope: Rc<Scope<'a>>) -> Rc<Scope<'a>> {
        // Draft 4 spells it `id`. In later drafts that is no keyword, and schemas use it freely.
        let is_draft_4 = scope.root["$schema"].as_str().is_some_and(|draft| draft.contains("/draft-04"));
        let id = schema["$id"].as_str().or(schema["id"].as_str().filter(|id| is_draft_4 || id.starts_with('#')));
        let (path, id_anchor) = split_fragment(id.unwrap_or_default());
        let is_ignored = scope.predates_2019 && schema.get("$ref").is_some() && !ptr::eq(schema, scope.root);
        if !path.is_empty() && !is_ignored {
            scope = Rc::new(Scope { file: scope.file.clone(), base: join(&scope.base, path), root: schema, ..*scope });
            self.scopes.insert(schema, scope.clone());
            self.named.insert(scope.base.clone(), Ok(Located { schema, scope: scope.clone() }));
        }
        let anchors = [Some(id_anchor), schema["$anchor"].as_str(), schema["$dynamicAnchor"].as_str()];
        for anchor in anchors.into_iter().flatten().filter(|anchor| !anchor.is_empty()) {
            self.named.insert(format!("{}#{anchor}", scope.base), Ok(Located { schema, scope: scope.clone() }));
        }
        scope
    }
}

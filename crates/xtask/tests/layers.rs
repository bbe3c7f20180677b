//! Imports point one way: between the crates, and between the top-level modules of every crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only those after it.
const LAYERS: [&str; 12] = [
    "analysis",
    "ide",
    "check",
    "deploy",
    "consumers",
    "model",
    "workspace",
    "schema",
    "languages",
    "gotemplate",
    "readers",
    "syntax",
];

/// For each top-level module, the others that it uses.
type Imports = BTreeMap<String, BTreeSet<String>>;

fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that follows `prefix`, as `a` and `d` in `crate::{a::{b, c}, d}`.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        names.extend(words(rest).next());
        let mut depth = 0;
        for (at, character) in rest.char_indices().take_while(|_| rest.starts_with('{')) {
            match character {
                '{' => depth += 1,
                '}' if depth == 1 => break,
                '}' => depth -= 1,
                ',' if depth == 1 && !rest[at + 1..].trim_start().starts_with('}') => {
                    names.extend(words(&rest[at..]).next())
                }
                _ => {}
            }
        }
    }
    names
}

fn imports(source: &Path) -> Imports {
    let files = ignore::Walk::new(source).flatten().map(ignore::DirEntry::into_path);
    let files: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).collect();
    let module_of = |file: &Path| {
        let first = file.strip_prefix(source).unwrap().iter().next().unwrap();
        first.to_str().unwrap().trim_end_matches(".rs").to_owned()
    };
    let modules = files.iter().map(|file| module_of(file)).filter(|name| name != "lib" && name != "main");
    let mut imports: Imports = modules.map(|name| (name, BTreeSet::new())).collect();

    // A name that the crate's root hands on counts as the module that it comes from.
    let root = code_of(&source.join("lib.rs")) + &code_of(&source.join("main.rs"));
    let mut homes: BTreeMap<String, String> = BTreeMap::new();
    for statement in root.split("use ").skip(1) {
        let mut names = words(statement.split(';').next().unwrap()).skip_while(|word| *word == "crate");
        if let Some(module) = names.next().filter(|name| imports.contains_key(*name)) {
            homes.extend(names.map(|name| (name.to_owned(), module.to_owned())));
        }
    }
    homes.extend(imports.keys().map(|name| (name.clone(), name.clone())));

    for file in &files {
        let (module, code) = (module_of(file), code_of(file));
        let code = code.split("#[cfg(test)]").next().unwrap();
        // As many `super`s as the file is deep lead to the root too.
        let depth = file.strip_prefix(source).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
        let names = [names_after("crate::", code), names_after(&"super::".repeat(depth), code)].concat();
        let used = names.into_iter().filter_map(|name| homes.get(name)).filter(|home| **home != module).cloned();
        if let Some(known) = imports.get_mut(&module) {
            known.extend(used);
        }
    }
    imports
}

/// The modules that are left when those that use no other are taken away again and again.
fn in_or_above_circles(mut imports: Imports) -> Vec<String> {
    while let Some(lowest) = imports.iter().find(|(_, used)| used.iter().all(|other| !imports.contains_key(other))) {
        let name = lowest.0.clone();
        imports.remove(&name);
    }
    imports.into_keys().collect()
}

#[test]
fn no_crate_has_an_import_circle() {
    let sources: Vec<PathBuf> =
        fs::read_dir(crates()).unwrap().map(|entry| entry.unwrap().path().join("src")).collect();
    assert!(sources.len() >= 8);
    for source in sources {
        assert_eq!(in_or_above_circles(imports(&source)), [""; 0], "in {}", source.display());
    }
}

#[test]
fn each_crate_uses_only_those_below_it() {
    for (height, layer) in LAYERS.iter().enumerate() {
        let manifest = fs::read_to_string(crates().join(layer).join("Cargo.toml")).unwrap();
        for higher in &LAYERS[..height] {
            assert!(!manifest.contains(&format!("yamlens-{higher}")), "`{layer}` uses `{higher}`, which is above it");
        }
    }
}

#[test]
fn a_circle_is_found_through_groups_and_the_crate_root() {
    let source = tempfile::tempdir().unwrap();
    let files = [
        ("lib.rs", "pub use a::Thing;"),
        ("a.rs", "use crate::{c::{x, y}, b::z};"),
        ("b.rs", "fn f(_: super::Thing) {}"),
        ("c.rs", "// crate::a"),
    ];
    files.iter().for_each(|(name, code)| fs::write(source.path().join(name), code).unwrap());
    assert_eq!(in_or_above_circles(imports(source.path())), ["a", "b"]);
}

//! Writes a graph as a table, with one line for each set of types that behave alike.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use anyhow::{Result, ensure};

use super::graph::{Graph, ITEMS, Type, VALUES};

pub(super) fn render(mut graph: Graph) -> Result<String> {
    drop_unknown_children(&mut graph.types);
    let mut writer = Writer {
        types: &graph.types,
        representatives: representatives(&graph.types),
        names: HashMap::new(),
        lines: BTreeMap::new(),
    };
    for (name, root) in &graph.roots {
        let columns = [&[writer.spell(root.id, 0)?], root.notes.as_slice()].concat();
        writer.lines.insert(format!("@{name}"), columns.join("\t"));
    }
    Ok(writer.lines.iter().map(|(name, columns)| format!("{name}\t{columns}\n")).collect())
}

/// Items and other keys of unknown type need no column.
fn drop_unknown_children(types: &mut [Type]) {
    let known: Vec<bool> = types.iter().map(|found| !found.accepts.is_empty()).collect();
    for parent in types {
        parent.children.retain(|key, child| known[*child] || ![ITEMS, VALUES].contains(&key.as_str()));
    }
}

/// For each type, the first that no path can tell from it. Classes are split until they are stable.
fn representatives(types: &[Type]) -> Vec<usize> {
    let mut classes = first_equal(types.iter().map(|found| (&found.accepts, &found.required, &found.keywords)));
    loop {
        let refined = first_equal(types.iter().zip(&classes).map(|(found, class)| {
            (class, found.children.iter().map(|(key, child)| (key, classes[*child])).collect::<Vec<_>>())
        }));
        if refined == classes {
            return classes;
        }
        classes = refined;
    }
}

fn first_equal<T: Eq + Hash>(values: impl Iterator<Item = T>) -> Vec<usize> {
    let mut first = HashMap::new();
    values.enumerate().map(|(index, value)| *first.entry(value).or_insert(index)).collect()
}

struct Writer<'a> {
    types: &'a [Type],
    representatives: Vec<usize>,
    names: HashMap<usize, String>,
    lines: BTreeMap<String, String>,
}

impl Writer<'_> {
    /// Lists and maps are spelled in place up to this depth, so that one that holds itself gets a name.
    const MAX_NESTING: usize = 3;

    /// How to refer to a type, adding its line if it needs one.
    fn spell(&mut self, id: usize, nesting: usize) -> Result<String> {
        let id = self.representatives[id];
        if let Some(name) = self.names.get(&id) {
            return Ok(name.clone());
        }
        let Type { name, accepts, children, required, keywords } = &self.types[id];
        let accepts = Vec::from_iter(accepts.iter().map(String::as_str)).join("|");
        let accepts = if accepts.is_empty() { "any".to_owned() } else { accepts };
        if keywords.is_empty() {
            let Some((key, child)) = children.first_key_value() else { return Ok(accepts) };
            let is_container = matches!((accepts.as_str(), key.as_str()), ("array", ITEMS) | ("object", VALUES));
            if is_container && children.len() == 1 && nesting < Self::MAX_NESTING {
                return Ok(format!("{key}{}", self.spell(*child, nesting + 1)?));
            }
        }
        let mut candidates = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}~{number}")));
        let name = candidates.find(|name| !self.lines.contains_key(name)).expect("there is no end of numbers");
        ensure!(!name.contains(['\t', '\n', '=', '|']), "the format cannot hold the name {name:?}");
        self.names.insert(id, name.clone());
        self.lines.insert(name.clone(), String::new());
        let mut columns = accepts;
        for (key, child) in children {
            let is_plain = !key.contains(['\t', '\n']) && !key.ends_with('!') && !key.starts_with("{\"");
            ensure!(is_plain, "the format cannot hold the key {key:?} of {name}");
            let mark = if required.contains(key) { "!" } else { "" };
            columns += &format!("\t{key}{mark}={}", self.spell(*child, 0)?);
        }
        if !keywords.is_empty() {
            columns += &format!("\t{}", serde_json::to_string(keywords)?);
        }
        self.lines.insert(name.clone(), columns);
        Ok(name)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::flatten::Flattener;
    use super::super::graph::compile;
    use super::*;

    #[test]
    fn alternatives_merge_and_equal_recursive_types_share_a_line() {
        let tree = |name: &str| json!({"type": "object", "properties": {"next": {"$ref": format!("#/$defs/{name}")}}});
        let schema = json!({
            "type": "object",
            "$defs": {"A": tree("A"), "B": tree("B")},
            "properties": {
                "a": {"$ref": "#/$defs/A"},
                "b": {"type": "array", "items": {"$ref": "#/$defs/B"}},
                "free": {},
                "one": {"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "integer", "format": "int32"}}]},
            },
        });
        let mut graph = Graph::default();
        Flattener::new(&mut graph, &schema, "t.", &["int32"])
            .add_root("file", &schema, &compile(&schema).unwrap(), "top")
            .unwrap();
        let expected = "@file\tt.top\nt.A\tobject\tnext=t.A\nt.one\tarray|string\t[]=int32\n\
                        t.top\tobject\ta=t.A\tb=[]t.A\tfree=any\tone=t.one\n";
        assert_eq!(render(graph).unwrap(), expected);
    }

    #[test]
    fn only_the_facts_of_every_alternative_are_written() {
        let closed = |required: &[&str], mode: &str| {
            let properties = json!({"a": {"type": "string"}, "mode": {"enum": [mode]}});
            let patterns = json!({"^x-": {}});
            json!({"properties": properties, "patternProperties": patterns, "additionalProperties": false, "required": required})
        };
        let schema = json!({"type": "object", "oneOf": [closed(&["a", "mode"], "x"), closed(&["mode"], "y")]});
        let mut graph = Graph::default();
        Flattener::new(&mut graph, &schema, "", &[])
            .add_root("file", &schema, &compile(&schema).unwrap(), "top")
            .unwrap();
        let expected =
            "@file\ttop\nmode\tstring\t{\"enum\":[\"x\",\"y\"]}\ntop\trecord\ta=string\tmode!=mode\t~^x-=any\n";
        assert_eq!(render(graph).unwrap(), expected);
    }
}

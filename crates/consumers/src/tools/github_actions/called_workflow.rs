//! The inputs of a workflow that a job calls, which give that job's `with` its names and types.

use std::path::PathBuf;

use serde_json::{Map, json};
use yamlens_model::file::{File, parse_once};
use yamlens_schema::Field;
use yamlens_syntax::{Kind, Node};
use yamlens_workspace::{Lookup, Query};

/// The field of a job's `with`, if the job calls a workflow of the same repository.
pub(super) fn inputs(job: Node<'_>, file: File<'_>) -> Option<Field> {
    let uses = job.get_text("uses")?;
    let name = uses.strip_prefix("./.github/workflows/").filter(|name| !name.contains('/'))?;
    let folder = file.folder()?;
    if !super::is_in_workflows(file) {
        return None;
    }
    Option::clone(&file.lookup.get(&Inputs(folder.join(name))))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Inputs(PathBuf);

impl Query for Inputs {
    type Value = Option<Field>;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<Field> {
        let source = parse_once(&lookup.read(&self.0).ok()?);
        let is_unclear = |segment: yamlens_syntax::SegmentView<'_>| {
            segment.is_templated() || segment.faults().any(|fault| fault.problem.harms_tree())
        };
        if source.segments().any(is_unclear) {
            return None;
        }
        let call = below(below(source.roots().next()?, "on")?, "workflow_call")?;
        let declared = below(call, "inputs").filter(|inputs| inputs.kind() == Kind::Mapping);
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for input in declared.into_iter().flat_map(Node::children) {
            let (name, definition) = (input.key?.text().into_owned(), input.value.resolved()?);
            let text_of = |key| below(definition, key).map(|value| value.text().to_ascii_lowercase());
            if text_of("required").as_deref() == Some("true") {
                required.push(name.clone());
            }
            let kind = text_of("type").filter(|kind| ["string", "number", "boolean"].contains(&kind.as_str()))?;
            properties.insert(name, json!({ "type": kind }));
        }
        let schema =
            json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
        yamlens_schema::json_schema(&self.0.to_string_lossy(), &mut |_| Ok(schema.clone())).ok()
    }
}

fn below<'a>(mapping: Node<'a>, key: &str) -> Option<Node<'a>> {
    mapping.get(key)?.resolved()
}

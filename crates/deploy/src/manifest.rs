//! The objects in a file that is applied as it is written, by kubectl or by Argo CD.

use std::sync::Arc;

use yamlens_model::file::parse_once;
use yamlens_model::value::{FileRange, KeyNames, Loader, Reason, Value};
use yamlens_model::wording::code;
use yamlens_readers::Reader;
use yamlens_workspace::{FileId, Lookup};

use crate::edit;
use crate::rendered::{Gap, Object, Rendered};

pub fn objects_in(file: FileId, lookup: &Lookup<'_>) -> Rendered {
    let gap = |reason: Reason| {
        let subject = format!("the file {}", code(&file.file_name().unwrap_or_default().to_string_lossy()));
        Rendered { gaps: vec![Gap { at: FileRange { file, span: 0..0 }, subject, reason }], ..Rendered::default() }
    };
    let Ok(text) = lookup.read(&file) else { return gap(Reason::Missing) };
    let source = parse_once(&text);
    if source.refusal().is_some() || source.harmful_faults().next().is_some() {
        return gap(Reason::Broken);
    }
    let mut loader = Loader::new(file, Reader::Kubectl, KeyNames::AsKubectl);
    let mut objects = Vec::new();
    for document in source.roots().map(|root| loader.load(root)) {
        let document = edit::map_scalars(&document, &mut known_as_text).unwrap_or(document);
        let is_list =
            document.text_at("kind").is_some_and(|kind| kind.ends_with("List")) && document.get("items").is_some();
        let listed: &[Arc<Value>] = if is_list { document.items_at("items") } else { std::slice::from_ref(&document) };
        objects.extend(listed.iter().filter(|object| object.at("kind").is_some()).cloned().map(Object::new));
    }
    Rendered { objects, ..Rendered::default() }
}

/// A bare `$name` looks like a placeholder, but is how Argo CD names its own variables and sources.
fn known_as_text(scalar: &Arc<Value>) -> Option<Arc<Value>> {
    let text = scalar.spelling.as_deref().filter(|_| edit::reason(scalar) == Some(Reason::Placeholder))?;
    (text.contains('$') && !text.contains(['{', '<', '%'])).then(|| edit::text(text, &scalar.origin))
}

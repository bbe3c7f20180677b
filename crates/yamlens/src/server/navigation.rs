//! Definitions and references as the protocol's types.

use std::collections::HashMap;
use std::path::PathBuf;

use ropey::Rope;
use tower_lsp::lsp_types::*;

use super::folders::Folders;
use super::view::{Context, View};

pub(super) fn definition(
    View { document, context }: &mut View<'_>,
    position: Position,
    folders: &Folders,
) -> Option<GotoDefinitionResponse> {
    let found = document.definitions(context.encoding.offset(position, &context.text), &|| folders.files())?;
    let targets = converted(found.targets, context);
    if !context.abilities.takes_links {
        return Some(targets.into());
    }
    // Without the origin, an editor underlines only one word of a path or of a template's name.
    let origin_selection_range = Some(context.encoding.range(&found.origin, &context.text));
    let links = targets.into_iter().map(|Location { uri, range }| LocationLink {
        origin_selection_range,
        target_uri: uri,
        target_range: range,
        target_selection_range: range,
    });
    Some(GotoDefinitionResponse::Link(links.collect()))
}

pub(super) fn references(
    View { document, context }: &mut View<'_>,
    params: &ReferenceParams,
    folders: &Folders,
) -> Vec<Location> {
    let offset = context.encoding.offset(params.text_document_position.position, &context.text);
    converted(document.references(offset, params.context.include_declaration, &|| folders.files()), context)
}

fn converted(locations: Vec<yamlens_analysis::Location>, context: &Context) -> Vec<Location> {
    let mut others: HashMap<PathBuf, Option<(Url, Rope)>> = HashMap::new();
    let converted = locations.into_iter().filter_map(|location| {
        let open = |path: &PathBuf| Some((Url::from_file_path(path).ok()?, context.other_text(path)));
        let (uri, text) = match location.path {
            Some(path) => others.entry(path).or_insert_with_key(open).as_ref().map(|(uri, text)| (uri, text))?,
            None => (&context.uri, &context.text),
        };
        Some(Location::new(uri.clone(), context.encoding.range(&location.span, text)))
    });
    converted.collect()
}

//! The outline of a document, and the search for Kubernetes objects in the workspace.

use ropey::Rope;
use tokio::task::spawn_blocking;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use yamlens_analysis::{Symbol, objects_in};
use yamlens_workspace::Lookup;

use super::folders::Folders;
use super::positions::Encoding;
use super::session::Shared;
use super::view::{Context, View};
use crate::definitions;
use crate::locks::lock;

/// An editor asks again as the user types on.
const MAX_MATCHES: usize = 500;

pub(super) fn of_document(View { document, context }: &mut View<'_>) -> DocumentSymbolResponse {
    let symbols = document.symbols();
    if context.abilities.takes_symbol_trees {
        return DocumentSymbolResponse::Nested(symbols.into_iter().map(|symbol| nested(symbol, context)).collect());
    }
    let mut flat = Vec::new();
    add_flat(&symbols, None, context, &mut flat);
    DocumentSymbolResponse::Flat(flat)
}

#[expect(deprecated, reason = "the protocol's type has a deprecated field")]
fn nested(symbol: Symbol, context: &Context) -> DocumentSymbol {
    let children: Vec<_> = symbol.children.into_iter().map(|child| nested(child, context)).collect();
    DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail).filter(|detail| !detail.is_empty()),
        kind: kind_of(symbol.kind),
        tags: None,
        deprecated: None,
        range: context.encoding.range(&symbol.span, &context.text),
        selection_range: context.encoding.range(&symbol.name_span, &context.text),
        children: Some(children).filter(|children| !children.is_empty()),
    }
}

fn add_flat(symbols: &[Symbol], container: Option<&str>, context: &Context, flat: &mut Vec<SymbolInformation>) {
    for symbol in symbols {
        flat.push(located(symbol, container, &context.uri, &context.text, context.encoding));
        add_flat(&symbol.children, Some(&symbol.name), context, flat);
    }
}

#[expect(deprecated, reason = "the protocol's type has a deprecated field")]
fn located(symbol: &Symbol, container: Option<&str>, uri: &Url, text: &Rope, encoding: Encoding) -> SymbolInformation {
    SymbolInformation {
        name: symbol.name.clone(),
        kind: kind_of(symbol.kind),
        tags: None,
        deprecated: None,
        location: Location::new(uri.clone(), encoding.range(&symbol.span, text)),
        container_name: container.map(String::from),
    }
}

fn kind_of(kind: yamlens_analysis::SymbolKind) -> SymbolKind {
    match kind {
        yamlens_analysis::SymbolKind::Object => SymbolKind::CLASS,
        yamlens_analysis::SymbolKind::Mapping => SymbolKind::MODULE,
        yamlens_analysis::SymbolKind::List => SymbolKind::ARRAY,
        yamlens_analysis::SymbolKind::NamedTemplate => SymbolKind::FUNCTION,
        _ => SymbolKind::PROPERTY,
    }
}

/// The objects whose `Kind/name` fits each word of the query, the closest first.
pub(super) async fn in_workspace(shared: &Shared, query: String) -> Result<Vec<SymbolInformation>> {
    let (folders, project, snapshot, encoding) = {
        let session = lock(shared);
        (Folders::of(&session), session.project.clone(), session.project.snapshot(), session.abilities.encoding)
    };
    let search = move || {
        let (files, query) = (folders.files(), query.to_lowercase());
        let mut matches = Vec::new();
        for (path, objects) in definitions::in_each(&files, |path| objects_in(path, &project, &snapshot)) {
            let ranked =
                objects.into_iter().filter_map(|it| Some((distance(&query, &it.name.to_lowercase())?, path, it)));
            matches.extend(ranked);
        }
        matches.sort_by_key(|(distance, path, symbol)| (*distance, *path, symbol.span.start));
        matches.truncate(MAX_MATCHES);

        let mut found = Vec::new();
        for of_file in matches.chunk_by(|left, right| left.1 == right.1) {
            let path = of_file[0].1;
            let Ok(uri) = Url::from_file_path(path) else { continue };
            let text = Rope::from(Lookup::new(&project, &snapshot).read(path).unwrap_or_default());
            for (_, _, symbol) in of_file {
                let namespace = Some(symbol.detail.as_str()).filter(|namespace| !namespace.is_empty());
                found.push(located(symbol, namespace, &uri, &text, encoding));
            }
        }
        found
    };
    spawn_blocking(search).await.map_err(|_| Error::internal_error())
}

/// How loosely the words of a query fit a name. `None` if the letters of one are not in it, in their order.
fn distance(query: &str, name: &str) -> Option<usize> {
    let of_word = |word: &str| {
        let mut letters = name.chars();
        match () {
            () if name == word || name.split('/').any(|part| part == word) => Some(0),
            () if name.contains(word) => Some(1),
            () => word.chars().all(|wanted| letters.any(|letter| letter == wanted)).then_some(2),
        }
    };
    query.split_whitespace().map(of_word).sum()
}

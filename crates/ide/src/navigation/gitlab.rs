//! Between the jobs of a GitLab pipeline and the `needs`, `dependencies`, `extends` and `!reference` that name them,
//! through the files that it includes.

use yamlens_model::Span;
use yamlens_model::file::parse_once;
use yamlens_syntax::{Kind, Node, Source};
use yamlens_workspace::FileId;

use super::{Cursor, Location, Name, nodes_at};
use crate::paths::gitlab;

/// A scalar that names a job, or with `!reference` a key below it.
struct Mention {
    span: Span,
    keys: Vec<String>,
}

pub(super) fn name(cursor: Cursor<'_>) -> Option<Name> {
    let (file, leaf) = (cursor.file, cursor.leaf?);
    let own_path = file.path.map(FileId::new);
    let (others, is_included) = match own_path {
        Some(path) => (gitlab::pipeline(path, file.lookup), gitlab::is_in_pipeline(path, file.lookup)),
        None => (Vec::new(), false),
    };
    if !is_included && cursor.context.profile().name != "gitlab-ci" {
        return None;
    }
    let is_job = leaf.is_key() && leaf.parent().is_some_and(Node::is_root);
    let keys = match mentions(file.source).into_iter().find(|mention| mention.span == leaf.span()) {
        Some(mention) => mention.keys,
        None if is_job => vec![leaf.text().into_owned()],
        None => return None,
    };
    let mut name = Name { span: leaf.span(), ..Name::default() };
    let mut search = |source: &Source, location: &dyn Fn(Span) -> Location| {
        name.declarations.extend(source.roots().filter_map(|root| key_at(root, &keys)).map(location));
        name.uses.extend(mentions(source).into_iter().filter(|it| it.keys == keys).map(|it| location(it.span)));
    };
    search(file.source, &Location::here);
    for other in others.into_iter().filter(|other| Some(*other) != own_path) {
        search(&parse_once(&file.lookup.read(&other).unwrap_or_default()), &|span| Location::new(&other, span));
    }
    // A key that nothing names is left to stand for its file.
    if is_job && name.uses.is_empty() {
        return None;
    }
    Some(name)
}

fn key_at(root: Node<'_>, keys: &[String]) -> Option<Span> {
    let value = keys.iter().try_fold(root, |node, key| node.resolved()?.get(key))?;
    Some(value.as_child()?.key?.span())
}

fn mentions(source: &Source) -> Vec<Mention> {
    let mut found = Vec::new();
    for root in source.roots() {
        let needs = ["*/needs/*", "*/rules/*/needs/*"].iter().flat_map(|pattern| nodes_at(root, pattern));
        // With one of these, the job is that of another pipeline.
        let own_needs = needs.filter(|need| need.get("project").or(need.get("pipeline")).is_none());
        let others = ["*/extends", "*/extends/*", "*/dependencies/*"].iter().flat_map(|it| nodes_at(root, it));
        for node in own_needs.map(|need| need.get("job").unwrap_or(need)).chain(others) {
            if matches!(node.kind(), Kind::Scalar(_)) && !node.parent().is_some_and(is_reference) {
                found.push(Mention { span: node.span(), keys: vec![node.text().into_owned()] });
            }
        }
    }
    for leaf in source.segments().flat_map(|segment| segment.leaves()) {
        let Some((list, item)) = leaf.parent().filter(|list| is_reference(*list)).zip(leaf.as_child()) else {
            continue;
        };
        let keys = list.children().take(item.index + 1).map(|it| it.value.text().into_owned()).collect();
        found.push(Mention { span: leaf.span(), keys });
    }
    found.sort_by_key(|mention| mention.span.start);
    found
}

fn is_reference(node: Node<'_>) -> bool {
    node.kind() == Kind::Sequence && node.tag().is_some_and(|tag| tag == "!reference")
}

//! Works out whether the tools that load a file reject a repeated key, or which value they keep.

use yamlens_consumers::{RepeatedKey, Walker};
use yamlens_syntax::{Child, Node};

/// For the mapping that the walker stands at.
pub(super) fn outcome(walker: &Walker<'_>) -> RepeatedKey {
    let (context, profile) = (walker.context, walker.context.profile());
    // Only a patch may name another object than it is written for.
    let is_patch = || !profile.structure.keeps_identity(walker.file);
    let is_in_metadata = walker.path().keys().next() == Some("metadata");
    let own = match profile.repeated_key {
        Some(RepeatedKey::Rejected(tool)) if !is_in_metadata && is_patch() => RepeatedKey::FirstWins(tool),
        Some(outcome) => outcome,
        None => profile.reader.map_or(RepeatedKey::Unknown, RepeatedKey::under),
    };
    // A tool that writes the file again leaves no repeat for the consumer to see.
    let own = context.emitter.map_or(own, |emitter| RepeatedKey::under(emitter.reader()));
    let all = || std::iter::once(own).chain(context.readers.iter().copied().map(RepeatedKey::under));
    let rejection = all().find(|outcome| matches!(outcome, RepeatedKey::Rejected(_)));
    rejection.or_else(|| all().find(|outcome| *outcome != RepeatedKey::Unknown)).unwrap_or(RepeatedKey::Unknown)
}

/// Fluent Bit reads a plugin's settings one by one, and its manual repeats keys such as `rename` and `add`.
/// uWSGI does the same with all its options.
pub(super) fn keeps_every_entry(mapping: Node<'_>, walker: &Walker<'_>) -> bool {
    const PLUGINS: [&str; 5] = [
        "pipeline/inputs/*",
        "pipeline/filters/*",
        "pipeline/outputs/*",
        "pipeline/inputs/*/processors/*/*",
        "pipeline/outputs/*/processors/*/*",
    ];
    let path = walker.path();
    // A second `name` is the start of another plugin, whose dash was lost.
    let is_name = |entry: &Child<'_>| entry.key.is_some_and(|key| key.text().eq_ignore_ascii_case("name"));
    let is_for_uwsgi = path.matches("uwsgi") && walker.context.profile().reader.is_none();
    is_for_uwsgi
        || (PLUGINS.iter().any(|plugin| path.matches(plugin)) && mapping.children().filter(is_name).count() == 1)
}

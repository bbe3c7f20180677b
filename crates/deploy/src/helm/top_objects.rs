//! What both ways to run a template need to build the objects that `$` holds.

use yamlens_gotemplate::{Data, Runtime, Text, Value};

pub(super) fn mapping<'a, const N: usize>(entries: [(&str, Value<'a>); N], runtime: &mut Runtime<'a>) -> Value<'a> {
    runtime.new_map(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

pub(super) fn text<'a>(text: &str) -> Value<'a> {
    Text::new(text).into()
}

/// `.Release`, at a first install.
pub(super) fn release<'a>(name: &str, namespace: &str, runtime: &mut Runtime<'a>) -> Value<'a> {
    let fields = [
        ("Name", text(name)),
        ("Namespace", text(namespace)),
        ("Service", text("Helm")),
        ("Revision", Data::Int(1).into()),
        ("IsInstall", Data::Bool(true).into()),
        ("IsUpgrade", Data::Bool(false).into()),
    ];
    mapping(fields, runtime)
}

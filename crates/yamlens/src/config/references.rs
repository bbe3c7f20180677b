//! The `[references]` table.

use toml::Spanned;
use yamlens_deploy::references::{Kind, kinds};
use yamlens_model::Span;
use yamlens_model::settings::{ObjectPattern, ReferenceSettings, unknown_name};

use super::format::References;

pub(super) fn settings(table: &References) -> Result<ReferenceSettings, (Span, String)> {
    let made_elsewhere = table.made_elsewhere.iter().map(pattern).collect::<Result<_, _>>()?;
    Ok(ReferenceSettings { made_elsewhere, reports_all: table.report_all })
}

fn pattern(written: &Spanned<String>) -> Result<ObjectPattern, (Span, String)> {
    let parts: Vec<&str> = written.get_ref().split('/').collect();
    let is_sound = |part: &&str| !part.is_empty() && part.matches('*').count() <= 1;
    let (kind, namespace, name) = match *parts {
        [kind, name] if parts.iter().all(is_sound) => (kind, "*", name),
        [kind, namespace, name] if parts.iter().all(is_sound) => (kind, namespace, name),
        _ => {
            let expected = "expected \"Kind/name\" or \"Kind/namespace/name\", with at most one `*` in each name";
            return Err((written.span(), expected.into()));
        }
    };
    if Kind::named(kind).is_none() {
        return Err((written.span(), unknown_name("kind", kind, kinds::ALL.iter().map(|kind| kind.name))));
    }
    Ok(ObjectPattern { kind: kind.into(), namespace: namespace.into(), name: name.into() })
}

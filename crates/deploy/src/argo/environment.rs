//! The variables, such as `$ARGOCD_APP_NAME`, that Argo CD fills into some settings of a source.

use std::sync::{Arc, LazyLock};

use regex_lite::{Captures, Regex};
use yamlens_model::value::{Content, Reason, Value};

use super::source::Source;

/// A scalar with its variables filled in. It is unknown if one of them is.
pub(super) fn filled(value: &Arc<Value>, source: &Source<'_>) -> Arc<Value> {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$(?:\$|\{(\w+)\}|(\w+))").expect("the pattern is valid"));
    let Some(text) = value.text().filter(|text| text.contains('$')) else { return value.clone() };
    let mut is_known = true;
    let filled = VARIABLE.replace_all(text, |found: &Captures<'_>| {
        let Some(name) = found.get(1).or(found.get(2)) else { return "$".to_owned() };
        let known = variable(name.as_str(), source);
        is_known &= known.is_some();
        known.unwrap_or_default().to_owned()
    });
    if is_known {
        return value.with_content(Content::Text(filled.into()));
    }
    Arc::new(Value { content: Content::Unknown(Reason::Runtime), spelling: Some(text.into()), ..Value::clone(value) })
}

/// Argo CD blanks a name that it does not have. Here that is unknown, since whatever applies the Application may fill it.
fn variable<'a>(name: &str, source: &'a Source<'_>) -> Option<&'a str> {
    match name.strip_prefix("ARGOCD_APP_")? {
        "NAME" => source.application.text_at("metadata/name"),
        "NAMESPACE" => source.application.text_at("spec/destination/namespace"),
        "PROJECT_NAME" => source.application.text_at("spec/project"),
        "SOURCE_PATH" => source.settings.text_at("path"),
        "SOURCE_REPO_URL" => source.settings.text_at("repoURL"),
        "SOURCE_TARGET_REVISION" => source.settings.text_at("targetRevision"),
        _ => None,
    }
}

//! The references that are a part of a text: the host of a URL, `$(NAME)`, and the marker of an image policy.

use std::sync::Arc;

use yamlens_model::value::{Content, Origin, Value};
use yamlens_workspace::FileId;

use super::kinds::{IMAGE_POLICY, SERVICE};
use super::name::{Name, Written};
use super::reference::{Holder, MemberUse, Need, Reference, Wanted};
use super::target::{MemberKind, namespace_of};
use crate::rendered::Object;

pub(crate) const MARKER: &str = "\"$imagepolicy\"";

/// `http://prices/v1`, or `prices.shop.svc:7070`.
pub(crate) fn address(value: &Arc<Value>, object: &Object) -> Option<Reference> {
    let text = value.text().filter(|text| text.contains(':') && !text.contains(char::is_whitespace))?;
    let (scheme, start) = text.find("://").map_or(("", 0), |end| (&text[..end], end + "://".len()));
    let end = text[start..].find(['/', '?', '#', ',']).map_or(text.len(), |length| start + length);
    if scheme.is_empty() && end < text.len() {
        return None;
    }
    let start = text[start..end].rfind('@').map_or(start, |login| start + login + 1);
    let (host, port) = text[start..end].split_once(':').unwrap_or((&text[start..end], ""));
    let port = match (port.parse::<u16>(), scheme) {
        // `postgres:16` is an image.
        (Ok(..80), "") => return None,
        (Ok(_), _) => Some(Written::part(value, end - port.len()..end)),
        (Err(_), "") => return None,
        (Err(_), "http" | "ws") if port.is_empty() => Some(Written::implied("80", value)),
        (Err(_), "https" | "wss") if port.is_empty() => Some(Written::implied("443", value)),
        (Err(_), _) => None,
    };
    let (name, namespace, need) = match *host.split('.').collect::<Vec<_>>() {
        [name] => (name, namespace_of(object), Need::IfPresent),
        [name, namespace] => (name, Name::parse(namespace), Need::IfPresent),
        [name, namespace, "svc", ..] => (name, Name::parse(namespace), Need::Tolerated),
        _ => return None,
    };
    let is_in_name = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.bytes().all(is_in_name) || name == "localhost" {
        return None;
    }
    let wanted = Wanted::Name(Written::part(value, start..start + name.len()));
    let members = port.into_iter().map(|name| MemberUse { kind: MemberKind::Port, name }).collect();
    Some(Reference { members, need, ..Reference::new(Holder::Object(object.clone()), SERVICE, namespace, wanted) })
}

/// Each `$(NAME)`. One in lower case is more likely a shell's command, and `$$` is a `$`. A script's comments do
/// not count.
pub(crate) fn variables(value: &Arc<Value>) -> Vec<MemberUse> {
    let text = value.text().unwrap_or_default();
    let mut used = Vec::new();
    for (dollar, _) in text.match_indices("$(").filter(|(dollar, _)| !text[..*dollar].ends_with('$')) {
        let is_in_comment = text[..dollar].rsplit('\n').next().is_some_and(|line| line.contains("# "));
        if is_in_comment && text.contains('\n') {
            continue;
        }
        let start = dollar + "$(".len();
        let rest = &text[start..];
        let length =
            rest.bytes().take_while(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || *it == b'_').count();
        if rest.starts_with(|c: char| c.is_ascii_uppercase()) && rest[length..].starts_with(')') {
            used.push(MemberUse { kind: MemberKind::Variable, name: Written::part(value, start..start + length) });
        }
    }
    used
}

/// Each `# {"$imagepolicy": "namespace:name"}` that follows a value.
pub(crate) fn markers(file: FileId, text: &str) -> Vec<Reference> {
    let marker = |(key, _): (usize, &str)| {
        let before = &text[text[..key].rfind('\n').map_or(0, |end| end + 1)..key];
        if !before.trim_end().strip_suffix('{')?.trim_end().ends_with('#') || before.trim_start().starts_with('#') {
            return None;
        }
        let line = text[key + MARKER.len()..].lines().next()?;
        let quoted = line.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')?;
        let start = key + MARKER.len() + line.len() - quoted.len();
        let mut parts = quoted.split_once('"')?.0.split(':');
        let (namespace, name) = (parts.next()?, parts.next()?);
        let written = |text: &str, start: usize| {
            Written::whole(&Value::new(Content::Text(text.into()), Origin::new(file, start..start + text.len())))
        };
        let wanted = Wanted::Name(written(name, start + namespace.len() + 1));
        let reference = Reference::new(Holder::Comment, IMAGE_POLICY, Name::parse(namespace), wanted);
        Some(Reference { written_namespace: Some(written(namespace, start)), ..reference })
    };
    text.match_indices(MARKER).filter_map(marker).collect()
}

//! Functions for paths and URLs.

use super::encodings::percent_encoded;
use crate::runtime::Runtime;
use crate::text::Text;
use crate::value::Value;

pub(super) fn call(name: &str, path: &str) -> Option<String> {
    let after_folder = path.rfind('/').map_or(0, |slash| slash + 1);
    Some(match name {
        "base" | "osBase" => match path.rsplit('/').find(|part| !part.is_empty()) {
            Some(last) => last.into(),
            None => clean(path),
        },
        "dir" | "osDir" => clean(&path[..after_folder]),
        "clean" | "osClean" => clean(path),
        "ext" | "osExt" => path[after_folder..].rfind('.').map_or("", |dot| &path[after_folder + dot..]).into(),
        _ => return None,
    })
}

fn clean(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && (is_absolute || parts.last().is_some_and(|last| *last != "..")) {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    match (is_absolute, parts.join("/")) {
        (true, joined) => format!("/{joined}"),
        (false, joined) if joined.is_empty() => ".".into(),
        (false, joined) => joined,
    }
}

pub(super) fn url_parse<'a>(subject: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    let url = subject.as_str()?;
    let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (url, query) = url.split_once('?').unwrap_or((url, ""));
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    let (scheme, rest) = url.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", url));
    let (opaque, authority, path) = match rest.strip_prefix("//") {
        Some(rest) => {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            ("", authority, path)
        }
        None if scheme.is_empty() || rest.starts_with('/') => ("", "", rest),
        None => (rest, "", ""),
    };
    let (userinfo, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let hostname = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name);
    let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8().ok();
    let parts = [
        ("scheme", &*scheme.to_ascii_lowercase()),
        ("host", host),
        ("hostname", hostname.trim_matches(['[', ']'])),
        ("path", &*decoded(path)?),
        ("query", query),
        ("opaque", opaque),
        ("fragment", &*decoded(fragment)?),
        ("userinfo", userinfo),
    ]
    .map(|(name, part)| (name.into(), Value::derived(Text::new(part).into(), subject.origin)));
    Some(runtime.new_map(parts.into()))
}

pub(super) fn url_join<'a>(parts: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<String> {
    let mut part = |name: &str| match runtime.field(parts, name) {
        value if value.is_nil() => Some(String::new()),
        value => value.as_str().map(String::from),
    };
    let around = |before: &str, part: String, after: &str| match part.is_empty() {
        true => part,
        false => format!("{before}{part}{after}"),
    };
    let mut url = around("", part("scheme")?, ":");
    let (opaque, path) = (part("opaque")?, percent_encoded(&part("path")?, "$&+,/:;=@"));
    let authority = around("", part("userinfo")?, "@") + &part("host")?;
    if opaque.is_empty() {
        if !authority.is_empty() || (!url.is_empty() && !path.is_empty()) {
            url += "//";
        }
        let needs_slash = !authority.is_empty() && !path.starts_with('/');
        url += &(authority + &around(if needs_slash { "/" } else { "" }, path, ""));
    }
    let fragment = percent_encoded(&part("fragment")?, "$&+,/:;=?@!()*");
    Some(url + &opaque + &around("?", part("query")?, "") + &around("#", fragment, ""))
}

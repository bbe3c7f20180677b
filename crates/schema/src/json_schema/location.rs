//! Locations of schemas: URLs, and absolute paths in Unix or Windows form.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

pub(super) fn split_fragment(location: &str) -> (&str, &str) {
    location.split_once('#').unwrap_or((location, ""))
}

pub(super) fn decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// Whether `location` starts with a scheme. A single letter is a Windows drive.
pub(super) fn is_url(location: &str) -> bool {
    location.split_once(':').is_some_and(|(scheme, _)| {
        scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    })
}

/// Resolves a reference without a fragment against the location of the document that holds it.
pub(super) fn join(base: &str, reference: &str) -> String {
    if reference.is_empty() {
        return base.to_owned();
    }
    if is_url(reference) || reference.get(1..2) == Some(":") {
        return reference.to_owned();
    }
    let (origin, path) = base.split_at(origin_length(base));
    if let (true, Some((scheme, _))) = (reference.starts_with("//"), origin.split_once("//")) {
        return format!("{scheme}{reference}");
    }
    let reference = if is_url(base) { reference.into() } else { decode(reference) };
    let separator = if !is_url(base) && !base.starts_with('/') && base.contains('\\') { "\\" } else { "/" };
    let mut segments: Vec<&str> = Vec::new();
    if !reference.starts_with('/') {
        segments.extend(path.split(separator).flat_map(|part| part.split('/')).skip(1));
        segments.pop();
    }
    for segment in reference.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    let trailing = if reference.ends_with('/') && !segments.is_empty() { separator } else { "" };
    format!("{origin}{separator}{}{trailing}", segments.join(separator))
}

/// The length of the part that `..` cannot leave: scheme and host, or drive.
fn origin_length(location: &str) -> usize {
    let host = if is_url(location) { location.find("://").map_or(0, |colon| colon + 3) } else { 0 };
    location[host..].find(['/', '\\']).map_or(location.len(), |slash| host + slash)
}

#[cfg(test)]
mod tests {
    use super::join;

    #[test]
    fn references_resolve_against_paths_and_urls() {
        for (base, reference, expected) in [
            ("/a/b/c.json", "", "/a/b/c.json"),
            ("/a/b/c.json", "./d%20e.json", "/a/b/d e.json"),
            ("/a/b/c.json", "../../../d.json", "/d.json"),
            ("/a/b/c.json", "/x/d.json", "/x/d.json"),
            ("/a/b/c.json", "urn:x:y", "urn:x:y"),
            (r"C:\a\b\c.json", "../x/d.json", r"C:\a\x\d.json"),
            (r"\\?\C:\a\c.json", "d.json", r"\\?\C:\a\d.json"),
            ("https://example.com/a/b.json", "../../c%20d.json", "https://example.com/c%20d.json"),
            ("https://example.com/a/b.json", "//example.org/c", "https://example.org/c"),
            ("https://example.com/a/b.json", "c/", "https://example.com/a/c/"),
            ("https://example.com", "c", "https://example.com/c"),
            ("file:///a/b.json", "c.json", "file:///a/c.json"),
        ] {
            assert_eq!(join(base, reference), expected);
        }
    }
}

//! Locations of schemas: URLs, and absolute paths in Unix or Windows form.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use url::Url;

pub(super) fn split_fragment(location: &str) -> (&str, &str) {
    location.split_once('#').unwrap_or((location, ""))
}

pub(super) fn decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// A scheme of one letter is a Windows drive.
fn parse_url(location: &str) -> Option<Url> {
    Url::parse(location).ok().filter(|url| url.scheme().len() > 1)
}

pub(super) fn is_url(location: &str) -> bool {
    parse_url(location).is_some()
}

/// Resolves a reference without a fragment against the location of the document that holds it.
pub(super) fn join(base: &str, reference: &str) -> String {
    if reference.is_empty() {
        return base.to_owned();
    }
    if is_url(reference) || reference.get(1..2) == Some(":") {
        return reference.to_owned();
    }
    match parse_url(base) {
        // Nothing is relative to a name such as `urn:x:y`. The result is then a URL that no document has.
        Some(url) => url.join(reference).map_or_else(|_| format!("{base}/{reference}"), String::from),
        None => join_path(base, &decode(reference)),
    }
}

fn join_path(base: &str, reference: &str) -> String {
    let separator = if !base.starts_with('/') && base.contains('\\') { "\\" } else { "/" };
    // `..` cannot leave the drive.
    let (drive, path) = base.split_at(base.find(['/', '\\']).unwrap_or(base.len()));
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
    format!("{drive}{separator}{}{trailing}", segments.join(separator))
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

//! References to container images: `[REGISTRY[:PORT]/]PATH[:TAG][@DIGEST]`.

use crate::language::{Checked, Language, Mistake, quoted, span_of, stray_character};

pub(crate) const LANGUAGES: &[Language] = &[
    Language::parsed("image", check, "an image such as `example.com/shop/till:1.4`"),
    Language::parsed("image-tag", check_new_tag, "a tag such as `1.4`"),
    Language::parsed("image-digest", check_digest, "a digest such as `sha256:` and 64 hexadecimal digits"),
];

const MAX_PATH_LENGTH: usize = 255;
const MAX_TAG_LENGTH: usize = 128;
const DIGEST_LENGTHS: [(&str, usize); 3] = [("sha256", 64), ("sha384", 96), ("sha512", 128)];

fn check(text: &str) -> Checked {
    // OpenShift's triggers fill in a blank, and `ko` replaces an import path.
    if text.trim().is_empty() || text.starts_with("ko://") {
        return Ok(());
    }
    if text.trim() != text {
        return Err(Mistake::new(0..text.len(), "an image has no spaces around it").replaced_by(Some(text.trim())));
    }
    if let Some((scheme, rest)) = text.split_once("://") {
        let reason = format!("an image is named without {}", quoted(&text[..scheme.len() + "://".len()]));
        return Err(Mistake::new(0..text.len(), reason).replaced_by(Some(rest)));
    }
    let name = text.split('@').next().unwrap_or(text);
    let (registry, rest) = match name.split_once('/') {
        Some((first, rest)) if is_registry(first) => (Some(first), rest),
        _ => (None, name),
    };
    if let Some(registry) = registry {
        check_registry(text, registry)?;
    }
    if let Some(start) = name.find("//") {
        return Err(Mistake::new(start..start + 2, "the image's path has an empty part").replaced_by(Some("/")));
    }
    let path = rest.split(':').next().unwrap_or(rest);
    check_path(text, path)?;
    if path.len() < rest.len() {
        check_tag(text, &rest[path.len() + 1..])?;
    }
    check_digest_after_at(text)
}

fn is_registry(first_part: &str) -> bool {
    // Older runtimes take `my_host.example` for a part of the path.
    let is_path = first_part.contains('_') && !first_part.contains(':');
    !is_path && (first_part.contains(['.', ':']) || first_part.contains(char::is_uppercase))
}

fn check_registry(text: &str, registry: &str) -> Checked {
    let (host, port) = match registry.rsplit_once(':') {
        Some((host, port)) if !registry.ends_with(']') => (host, port),
        _ => (registry, "0"),
    };
    let is_label = |label: &str| {
        let has_inner_dashes_only = !label.starts_with('-') && !label.ends_with('-');
        !label.is_empty() && has_inner_dashes_only && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    let is_host = (host.starts_with('[') && host.ends_with(']')) || host.split('.').all(is_label);
    if is_host && !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(());
    }
    Err(Mistake::in_part(
        text,
        registry,
        format!("the registry {} is not a host, or a host and port", quoted(registry)),
    ))
}

fn check_path(text: &str, path: &str) -> Checked {
    if let Some(stray) = stray_character(path, |c| c.is_ascii_alphanumeric() || "/._-".contains(c)) {
        return Err(Mistake::in_part(text, stray, format!("an image's name cannot have {}", quoted(stray))));
    }
    if path.contains(char::is_uppercase) {
        let mistake = Mistake::in_part(text, path, "an image's name has no capitals");
        return Err(mistake.replaced_by(Some(path.to_lowercase())));
    }
    for part in path.split('/') {
        if part.is_empty() {
            return Err(Mistake::in_part(text, path, "the image's path has an empty part"));
        }
        let is_separator = |marks: &str| matches!(marks, "." | "_" | "__") || marks.chars().all(|mark| mark == '-');
        let ends_well = part.trim_matches(['.', '_', '-']) == part;
        if !ends_well || !part.split(char::is_alphanumeric).all(is_separator) {
            let reason = format!("in {}, `.`, `_` and `-` must stand between letters or digits", quoted(part));
            return Err(Mistake::in_part(text, part, reason));
        }
    }
    if path.len() > MAX_PATH_LENGTH {
        return Err(Mistake::in_part(text, path, format!("an image's name has at most {MAX_PATH_LENGTH} characters")));
    }
    Ok(())
}

fn check_tag(text: &str, tag: &str) -> Checked {
    let start = span_of(text, tag).start;
    if tag.is_empty() {
        return Err(Mistake::new(0..text.len(), "the image's tag is empty"));
    }
    if tag.contains(':') && check_digest(tag).is_ok() {
        if start == 0 {
            return Err(Mistake::in_part(text, tag, "a digest belongs under `digest`"));
        }
        let mistake = Mistake::new(start - 1..start + tag.len(), "a digest follows `@`");
        return Err(mistake.replaced_by(Some(format!("@{tag}"))));
    }
    if let Some(stray) = stray_character(tag, |c| c.is_ascii_alphanumeric() || "._-".contains(c)) {
        return Err(Mistake::in_part(text, stray, format!("an image's tag cannot have {}", quoted(stray))));
    }
    if tag.starts_with(['.', '-']) {
        return Err(Mistake::in_part(text, tag, format!("an image's tag cannot begin with {}", quoted(&tag[..1]))));
    }
    if tag.len() > MAX_TAG_LENGTH {
        return Err(Mistake::in_part(text, tag, format!("an image's tag has at most {MAX_TAG_LENGTH} characters")));
    }
    Ok(())
}

/// Kustomize writes a `newTag` after the colon as it is, so a digest may follow it.
fn check_new_tag(text: &str) -> Checked {
    check_tag(text, text.split('@').next().unwrap_or(text))?;
    if text.len() == 64 && is_hexadecimal(text) {
        let reason = "the tag looks like a digest, which belongs under `digest`, after `sha256:`";
        return Err(Mistake::new(0..text.len(), reason).doubtful());
    }
    check_digest_after_at(text)
}

fn check_digest_after_at(text: &str) -> Checked {
    match text.split_once('@') {
        Some((_, digest)) => check_digest(digest).map_err(|mistake| mistake.within(text, digest)),
        None => Ok(()),
    }
}

fn check_digest(text: &str) -> Checked {
    let (algorithm, digits) = text.split_once(':').unwrap_or(("", text));
    let Some((_, length)) = DIGEST_LENGTHS.into_iter().find(|(known, _)| *known == algorithm) else {
        let meant = if digits.len() == 64 && is_hexadecimal(digits) { Some(format!("sha256:{digits}")) } else { None };
        return Err(Mistake::new(0..text.len(), "a digest begins with `sha256:`").replaced_by(meant));
    };
    if !is_hexadecimal(digits) {
        return Err(Mistake::in_part(text, digits, "a digest has only digits and the letters `a` to `f`"));
    }
    if digits.len() != length {
        let reason = format!("the digest needs {length} digits, but has {}", digits.len());
        return Err(Mistake::in_part(text, digits, reason));
    }
    Ok(())
}

fn is_hexadecimal(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

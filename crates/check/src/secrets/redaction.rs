//! Rewrites what is printed about one finding, so that it shows no secret.

use yamlens_model::credentials::{HIDDEN, without_url_credentials};
use yamlens_model::wording::code;
use yamlens_model::{Edit, Finding, Fingerprint, Fix, RelatedKind, Span};

use super::{Secrets, words};

/// The words that rules put in backticks when they give advice.
const ADVICE_WORDS: &str = "quote toString b64enc indent nindent toYaml toJson int int64 printf str Values sops edit yamlens toml \
                            schemas fetch stringData data echo n";

/// Punctuation up to this length names a cause, as ` #` does. More of it may be a password.
const MAX_PUNCTUATION: usize = 2;

/// How many of the secrets at a place are compared with a quotation.
const MAX_COMPARED: usize = 16;

pub struct Redaction<'a> {
    own: &'a Secrets,
    /// The finding's own place and the related ones.
    places: Vec<(&'a Secrets, &'a Span)>,
    /// The secrets at those places, and on the rest of their lines.
    nearby: Vec<String>,
    /// The places whose masked text a message may quote. The finding's own goes on through the next line.
    quotable: Vec<(&'a Secrets, Span)>,
    /// The finding is about a secret. Its message may then have that in any form, such as the number that it is read
    /// as, so only what is known to be harmless stays.
    is_strict: bool,
}

impl<'a> Redaction<'a> {
    /// `related` has the secrets of the file of each related place, in the finding's order.
    pub fn new(finding: &'a Finding, own: &'a Secrets, related: &[&'a Secrets]) -> Self {
        let mut places = vec![(own, &finding.span)];
        places.extend(related.iter().copied().zip(finding.related.iter().map(|related| &related.span)));
        let mut nearby = Vec::new();
        let kinds = std::iter::once(None).chain(finding.related.iter().map(|related| Some(&related.kind)));
        for ((file, span), kind) in places.iter().zip(kinds) {
            let reach = if kind.is_some_and(is_only_named) { (*span).clone() } else { file.with_rest_of_entry(span) };
            nearby.extend(file.at(&reach).take(MAX_COMPARED).map(|secret| file.slice(&secret.span)));
        }
        let is_at_secret = finding.is_secret || places.iter().any(|(file, span)| file.touches(span));
        let mut quotable = Vec::new();
        if !finding.is_secret {
            quotable.push((own, finding.span.start..own.end_of_lines(finding.span.end, 2)));
        }
        if !is_at_secret {
            quotable.extend(places[1..].iter().map(|(file, span)| (*file, (*span).clone())));
        }
        let mut redaction = Self { own, places, nearby, quotable, is_strict: is_at_secret };
        redaction.is_strict |= parts(&finding.message()).iter().any(|part| redaction.quotes_secret(part));
        redaction
    }

    /// The finding's own message. If the key of a hidden value is not in it, it is added.
    pub fn message(&self, message: &str) -> String {
        let redacted = self.text(message);
        // A finding that begins before the key is about more than its value.
        let span = self.places[0].1;
        let secret = self.own.at(span).next().filter(|secret| secret.key.start <= span.start);
        let key = secret.map(|secret| self.own.slice(&secret.key)).unwrap_or_default();
        if redacted == message || redacted.contains(&key) {
            return redacted;
        }
        format!("{} {}, {redacted}", if key.starts_with("--") { "after" } else { "under" }, code(&key))
    }

    /// A fix's title, or the message of a related place.
    pub fn text(&self, text: &str) -> String {
        let redact = |part: &Part<'_>| match *part {
            Part::Example(written) => written.into(),
            Part::Prose(prose) if self.is_strict => self.without_values(prose),
            Part::Prose(prose) => prose.into(),
            Part::Code { written, text } | Part::Field { written, text } => {
                let is_shown = if self.is_strict { self.is_harmless(text) } else { !self.quotes_secret(part) };
                if is_shown { written.into() } else { code(&self.public_part(text)) }
            }
        };
        without_url_credentials(&parts(text).iter().map(redact).collect::<String>())
    }

    /// Edits with the same effect that spell no secret. There are none if the fix writes a secret anew.
    pub fn edits(&self, fix: &Fix) -> Vec<Edit> {
        let mut edits = Vec::new();
        for edit in &fix.edits {
            let is_at_secret = self.is_strict || self.own.touches(&edit.span);
            if !is_at_secret && !self.shows_secret(&edit.text) {
                edits.push(edit.clone());
                continue;
            }
            let narrow = narrowed(edit, &self.own.slice(&edit.span));
            if !narrow.iter().all(|edit| edit.text.trim().is_empty() || self.is_harmless(edit.text.trim())) {
                return Vec::new();
            }
            edits.extend(narrow);
        }
        edits
    }

    /// A short secret could be guessed from its hash.
    pub fn fingerprint(&self, fingerprint: Fingerprint) -> Fingerprint {
        if self.own.shows_in(&fingerprint.place) {
            return fingerprint.without_place();
        }
        if self.own.touches(self.places[0].1) { fingerprint.without_hash() } else { fingerprint }
    }

    /// What is left of a quotation that cannot be shown as it is.
    fn public_part(&self, text: &str) -> String {
        // A URL that is not the secret itself only loses its credentials.
        let public_url = without_url_credentials(text);
        if public_url != text && !self.shows_secret(&public_url) {
            return public_url;
        }
        self.as_masked(text).unwrap_or_else(|| HIDDEN.into())
    }

    /// A quotation of the text at one of the places, as the masked file has it. That shows no more than its line does.
    fn as_masked(&self, text: &str) -> Option<String> {
        let quoted = text.trim_end_matches('…');
        if is_value(quoted) || self.nearby.iter().any(|secret| secret.contains(quoted)) {
            return None;
        }
        self.quotable.iter().find_map(|(file, span)| {
            let start = file.text.byte_to_char(span.start + file.slice(span).find(quoted)?);
            let masked = file.masked.get_slice(start..start + quoted.chars().count())?;
            Some(format!("{masked}{}", &text[quoted.len()..]))
        })
    }

    fn quotes_secret(&self, part: &Part<'_>) -> bool {
        let Part::Code { text, .. } = part else { return false };
        let is_whole = |secret: &String| secret.trim_matches(['"', '\'']) == text.trim_matches(['"', '\'']);
        // A name may be the same word as a secret elsewhere. To hide the name would give that away.
        let is_written_openly = || self.as_masked(text).is_some_and(|masked| masked == *text);
        self.nearby.iter().any(is_whole)
            || (self.shows_secret(text) && !is_written_openly() && !self.is_field_path(text))
    }

    /// Whether a quotation is a path such as `spec.tls`, which a rule has put together and no secret spells.
    fn is_field_path(&self, text: &str) -> bool {
        let Some((first, _)) = text.split_once('.') else { return false };
        text.chars().all(|c| c.is_ascii_alphabetic() || ".[]".contains(c))
            && self.own.names.contains(first.trim_end_matches("[]"))
            && !self.places.iter().any(|(file, _)| file.spells(text))
    }

    fn shows_secret(&self, text: &str) -> bool {
        self.places.iter().any(|(file, _)| file.shows_in(text))
    }

    /// Whether a quotation is made of keys, placeholders and advice.
    fn is_harmless(&self, text: &str) -> bool {
        if self.nearby.iter().any(|secret| secret == text && super::placeholder_length(text).is_none()) {
            return false;
        }
        if words(text).next().is_none() {
            return text.chars().count() <= MAX_PUNCTUATION;
        }
        let is_known = |word: &str| {
            ADVICE_WORDS.split(' ').any(|advice| advice == word)
                || self.places.iter().any(|(file, _)| file.names.contains(word))
        };
        !is_value(text) && words(text).all(is_known) && !self.shows_secret(text)
    }

    /// "the number 8" becomes "a number".
    fn without_values(&self, prose: &str) -> String {
        let mut kept: Vec<String> = Vec::new();
        for token in prose.split(' ') {
            let value = token.trim_end_matches([',', ';', ':', '.', ')']);
            let punctuation = &token[value.len()..];
            match &mut kept[..] {
                [.., article, kind]
                    if article == "the" && (kind == "number" || kind == "boolean") && is_reading(value) =>
                {
                    *article = "a".into();
                    *kind += punctuation;
                }
                _ if value.parse::<f64>().is_ok() && self.nearby.iter().any(|secret| secret == value) => {
                    kept.push(format!("{HIDDEN}{punctuation}"));
                }
                _ => kept.push(token.into()),
            }
        }
        kept.join(" ")
    }
}

/// Whether a message has only the name at such a place, and never the value that follows it.
fn is_only_named(kind: &RelatedKind) -> bool {
    matches!(kind, RelatedKind::Target | RelatedKind::LikelyTarget | RelatedKind::Reference)
}

/// Whether a quotation may be the number or the boolean that a secret is read as.
fn is_value(text: &str) -> bool {
    yamlens_readers::Reader::Yaml12.read(text) != yamlens_readers::Value::Str
}

fn is_reading(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) || ["true", "false", "infinity", "-infinity", "NaN"].contains(&word)
}

/// An edit that only adds or removes something around the old text, as the two edits at its ends.
fn narrowed(edit: &Edit, old: &str) -> Vec<Edit> {
    let Span { start, end } = edit.span;
    let edits = match (edit.text.split_once(old), old.find(&edit.text)) {
        _ if old.is_empty() || edit.text.is_empty() => return vec![edit.clone()],
        (Some((before, after)), _) => [(start..start, before), (end..end, after)],
        (_, Some(at)) => [(start..start + at, ""), (start + at + edit.text.len()..end, "")],
        _ => return vec![edit.clone()],
    };
    let real = edits.into_iter().filter(|(span, text)| !span.is_empty() || !text.is_empty());
    real.map(|(span, text)| Edit { span, text: text.into() }).collect()
}

/// Messages put all of the user's text in Markdown's code spans.
enum Part<'a> {
    Prose(&'a str),
    /// A rule's own code span, as in "such as `8080` or `no`".
    Example(&'a str),
    /// The field in "it belongs under `spec`". It is a secret only if the finding is about one.
    Field {
        written: &'a str,
        text: &'a str,
    },
    Code {
        written: &'a str,
        text: &'a str,
    },
}

fn parts(mut message: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    while let Some(start) = message.find('`') {
        let prose = &message[..start];
        let is_example =
            prose.ends_with("such as ") || (prose == " or " && matches!(parts.last(), Some(Part::Example(_))));
        parts.push(Part::Prose(prose));
        let from_fence = &message[start..];
        let inside = from_fence.trim_start_matches('`');
        let fence = &from_fence[..from_fence.len() - inside.len()];
        let (text, after) = inside.split_once(fence).unwrap_or((inside, ""));
        let text = if fence.len() > 1 { text.trim() } else { text };
        let written = &from_fence[..from_fence.len() - after.len()];
        parts.push(if is_example {
            Part::Example(written)
        } else if prose.ends_with("belongs under ") {
            Part::Field { written, text }
        } else {
            Part::Code { written, text }
        });
        message = after;
    }
    parts.push(Part::Prose(message));
    parts
}

//! Keeps secrets out of what `check` prints.
//!
//! [`Secrets`] tells which spans of a file are secret. [`Redaction`] then rewrites all that is printed about one
//! finding. It goes by the finished texts, so it holds for every rule, and no rule has to know of it. Code that knows
//! more than the file shows sets [`Finding::is_secret`].

mod landing;
mod outline;
mod redaction;
mod written;

use std::collections::BTreeSet;

use ropey::Rope;
use rustc_hash::FxHashSet;
use yamlens_model::credentials::may_hold_name_of_secret;
use yamlens_model::file::File;
use yamlens_model::{Finding, Span};

pub use redaction::Redaction;

struct Secret {
    span: Span,
    /// The key that it stands under. It is empty if there is none.
    key: Span,
}

/// The secrets of one file.
pub struct Secrets {
    text: Rope,
    /// In order, and without overlaps.
    secrets: Vec<Secret>,
    masked: Rope,
    /// The words that stand only in secrets.
    private_words: BTreeSet<String>,
    /// The words of the file's name, its keys and its placeholders. A message may always have those.
    names: FxHashSet<String>,
}

impl Secrets {
    /// The values that these `findings` of the file mark as secret are among them.
    pub fn of(file: File<'_>, findings: &[Finding]) -> Self {
        let text = file.source.rope().to_string();
        let deployed = landing::deployed(file);
        let is_all_secret = deployed.contains(&landing::WHOLE_FILE) || landing::is_generator_input(file);
        let mut secrets = written::secrets(&text, is_all_secret);
        let may_be_name = |secret: &Secret| may_hold_name_of_secret(&text[secret.key.clone()]);
        if !is_all_secret && secrets.iter().any(may_be_name) {
            let names = landing::names_of_secrets(file);
            secrets.retain(|secret| !(may_be_name(secret) && names.contains(&secret.span.start)));
        }
        let marked = findings.iter().filter(|finding| finding.is_secret).map(|finding| finding.span.clone());
        for span in landing::printed_by_chart(file).into_iter().chain(deployed).chain(marked) {
            let leaf = file.source.leaf_at(span.start);
            if leaf.is_some_and(|leaf| leaf.is_key()) || text.get(span.clone()).is_none_or(str::is_empty) {
                continue;
            }
            let key = leaf.and_then(|leaf| leaf.as_child()?.key).map_or(0..0, |key| key.span());
            // A finding marks only the header of a block scalar.
            let is_header = text[span.clone()].starts_with(['|', '>']);
            secrets.push(Secret { span: leaf.filter(|_| is_header).map_or(span, |leaf| leaf.span()), key });
        }
        let secrets = merged(secrets);
        let masked = masked(&text, &secrets);
        let mut private_words = BTreeSet::new();
        if !secrets.is_empty() {
            let public_words: FxHashSet<&str> = words(&masked).collect();
            let all = secrets.iter().flat_map(|secret| words(&text[secret.span.clone()]));
            private_words = all.filter(|word| !public_words.contains(word)).map(String::from).collect();
        }
        let path = file.path.map(|path| path.to_string_lossy()).unwrap_or_default();
        let names: FxHashSet<&str> = names_in(&masked).chain([&*path]).flat_map(words).collect();
        let names = names.into_iter().map(String::from).collect();
        Self { text: file.source.rope().clone(), secrets, masked: Rope::from(masked), private_words, names }
    }

    pub fn text(&self) -> &Rope {
        &self.text
    }

    /// The text with a `*` for each character of a secret, so that lines and columns stay as they are.
    pub fn masked(&self) -> &Rope {
        &self.masked
    }

    /// Whether any part of a span is secret.
    pub fn touches(&self, span: &Span) -> bool {
        self.at(span).next().is_some()
    }

    fn at(&self, span: &Span) -> impl Iterator<Item = &Secret> + use<'_> {
        let first = self.secrets.partition_point(|secret| secret.span.end <= span.start);
        let end = span.end.max(span.start + 1);
        self.secrets[first..].iter().take_while(move |secret| secret.span.start < end)
    }

    /// A span with the rest of its last line, unless it ends an entry in brackets.
    fn with_rest_of_entry(&self, span: &Span) -> Span {
        if self.text.get_byte(span.end).is_some_and(|next| b",}]".contains(&next)) {
            return span.clone();
        }
        span.start..self.end_of_lines(span.end, 1)
    }

    /// Where `count` lines end, the first of which has an offset.
    fn end_of_lines(&self, offset: usize, count: usize) -> usize {
        let first = self.text.byte_to_line(offset.min(self.text.len_bytes()));
        self.text.line_to_byte((first + count).min(self.text.len_lines()))
    }

    fn slice(&self, span: &Span) -> String {
        self.text.get_byte_slice(span.clone()).map(String::from).unwrap_or_default()
    }

    /// Whether a secret has all of a text in it.
    fn spells(&self, text: &str) -> bool {
        self.secrets.iter().any(|secret| self.slice(&secret.span).contains(text))
    }

    /// Whether a text has a word that stands only in secrets. A message may have cut that word short.
    fn shows_in(&self, text: &str) -> bool {
        let begins_private_word = |start: &str| {
            self.private_words.range(start.to_owned()..).next().is_some_and(|word| word.starts_with(start))
        };
        words(text).any(|word| self.private_words.contains(word))
            || text.strip_suffix('…').and_then(|text| words(text).last()).is_some_and(begins_private_word)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn merged(mut secrets: Vec<Secret>) -> Vec<Secret> {
    secrets.sort_by_key(|secret| (secret.span.start, std::cmp::Reverse(secret.span.end)));
    let mut merged: Vec<Secret> = Vec::new();
    for secret in secrets {
        match merged.last_mut() {
            Some(last) if secret.span.start < last.span.end => last.span.end = last.span.end.max(secret.span.end),
            _ => merged.push(secret),
        }
    }
    merged
}

/// The keys and the placeholders of a text.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let key_before = |(at, _): (usize, &str)| {
        let before = text[..at].trim_end_matches([' ', '"', '\'']);
        &before[before.trim_end_matches(outline::is_in_name).len()..]
    };
    let placeholder_at = |(at, _): (usize, &str)| Some(&text[at..at + placeholder_length(&text[at..])?]);
    let placeholders = text.match_indices(['{', '$']).filter_map(placeholder_at);
    text.match_indices([':', '=']).map(key_before).chain(placeholders)
}

fn masked(text: &str, secrets: &[Secret]) -> String {
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for Secret { span, .. } in secrets {
        masked += &text[copied..span.start];
        let mut rest = &text[span.clone()];
        let header = rest.split(['\n', '\r']).next().unwrap_or_default();
        if ["|", "|-", "|+", ">", ">-", ">+"].contains(&header) {
            masked += header;
            rest = &rest[header.len()..];
        }
        // Quotes say what type a value has, and nothing of the value.
        let quote =
            ["\"", "'"].into_iter().find(|quote| rest.len() > 1 && rest.starts_with(quote) && rest.ends_with(quote));
        let quote = quote.unwrap_or_default();
        masked += quote;
        rest = &rest[quote.len()..rest.len() - quote.len()];
        while let Some(first) = rest.chars().next() {
            let length = placeholder_length(rest);
            match length {
                Some(length) => mask_literals(&rest[..length], &mut masked),
                None => masked.push(if first.is_ascii_whitespace() { first } else { '*' }),
            }
            rest = &rest[length.unwrap_or(first.len_utf8())..];
        }
        copied = span.end - quote.len();
    }
    masked + &text[copied..]
}

/// The length of the `{{ .Values.a }}` or `${A}` that a text begins with. Those only say where a secret comes from.
fn placeholder_length(text: &str) -> Option<usize> {
    const MAX_LENGTH: usize = 400;

    let window = &text[..text.floor_char_boundary(MAX_LENGTH)];
    if ["{{ ", "{{-", "{{.", "{{$", "${{ "].iter().any(|opener| window.starts_with(opener)) {
        return Some(window.find("}}")? + "}}".len());
    }
    let (name, _) = window.strip_prefix("${")?.split_once('}')?;
    name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)).then_some("${}".len() + name.len())
}

/// A placeholder may have a secret as its default.
fn mask_literals(placeholder: &str, masked: &mut String) {
    let (mut quote, mut is_in_number, mut before) = (None, false, ' ');
    for c in placeholder.chars() {
        is_in_number = (is_in_number && c.is_alphanumeric()) || (c.is_ascii_digit() && " (-.".contains(before));
        let is_in_string = quote.is_some();
        if quote == Some(c) && before != '\\' {
            quote = None;
        } else if quote.is_none() && "\"'`".contains(c) {
            quote = Some(c);
        }
        let is_hidden = is_in_number || (is_in_string && quote.is_some());
        masked.push(if is_hidden && !c.is_ascii_whitespace() { '*' } else { c });
        before = c;
    }
}

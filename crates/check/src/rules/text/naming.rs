//! Guesses from a key's name what kind of text its value is, such as prose or a command.

use std::borrow::Cow;

use crate::rules::Entry;

const SECRETS: [&str; 10] =
    ["password", "passwd", "pass", "pwd", "pw", "passphrase", "secret", "token", "apikey", "psk"];
const KINDS_OF_SECRET_KEY: [&str; 7] = ["api", "access", "secret", "license", "encryption", "auth", "master"];
const PROSE: [&str; 20] = [
    "description",
    "summary",
    "title",
    "subtitle",
    "message",
    "msg",
    "text",
    "note",
    "notes",
    "comment",
    "help",
    "quote",
    "caption",
    "body",
    "content",
    "example",
    "examples",
    "label",
    "doc",
    "documentation",
];

/// The words of a key in lower case: `smtpAuth_password` has three.
pub(super) struct Name(Vec<String>);

impl Name {
    pub(super) fn new(key: &str) -> Self {
        let mut words: Vec<String> = Vec::new();
        let mut previous = ' ';
        for c in key.chars() {
            let begins_word = !previous.is_alphanumeric() || (previous.is_lowercase() && c.is_uppercase());
            match words.last_mut() {
                _ if !c.is_alphanumeric() => {}
                Some(word) if !begins_word => word.extend(c.to_lowercase()),
                _ => words.push(c.to_lowercase().collect()),
            }
            previous = c;
        }
        Self(words)
    }

    /// The name that a value goes by: its key, its list's key, or the `name` beside a `value`.
    pub(super) fn of(entry: &Entry<'_>) -> Self {
        let key = entry.walker.path().last_key();
        let is_named_beside = entry.child.key.is_some() && key.eq_ignore_ascii_case("value");
        let beside = is_named_beside.then(|| entry.whole_collection()).and_then(|pair| pair.get_text("name"));
        Self::new(&beside.unwrap_or(Cow::Borrowed(key)))
    }

    pub(super) fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }

    pub(super) fn ends_with(&self, words: &[&str]) -> bool {
        self.0.last().is_some_and(|word| words.contains(&word.as_str()))
    }

    pub(super) fn is_secret(&self) -> bool {
        let is_secret_key = self.ends_with(&["key"]) && self.has(&KINDS_OF_SECRET_KEY);
        // `PGPASSWORD` is one word.
        self.ends_with(&SECRETS) || is_secret_key || self.0.last().is_some_and(|word| word.ends_with("password"))
    }

    /// Whether the value is for people to read.
    pub(super) fn is_prose(&self) -> bool {
        self.ends_with(&PROSE)
    }
}

//! Finds the secrets that a text shows to be such by itself.

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_model::Span;
use yamlens_model::credentials::{self, names_secret};

use super::Secret;
use super::outline::{self, Entry, is_in_name, quoted_length};

/// All else in a Secret is hidden, since a misspelt or misplaced `data` holds the same values.
const PUBLIC_FIELDS: [&str; 7] = ["apiVersion", "kind", "metadata", "type", "immutable", "sops", "$patch"];

/// In a pair such as `{name: DB_PASSWORD, value: …}`, the keys of either part.
const NAME_KEYS: [&str; 4] = ["name", "key", "path", "ParameterKey"];
const VALUE_KEYS: [&str; 4] = ["value", "ParameterValue", "default", "Default"];

/// As in "the --password option", which passes nothing.
const WORDS_FOR_OPTION: [&str; 4] = ["option", "flag", "argument", "parameter"];

/// How a Secret shows in a double-quoted string.
const ESCAPED_SECRETS: [&str; 3] = ["\\\"Secret\\\"", "kind: Secret\\n", "stringData:\\n"];

struct Search<'a> {
    text: &'a str,
    entries: &'a [Entry],
    /// Whether a JSON patch of `/data` in this text may be one for a Secret.
    may_patch_secret: bool,
    found: Vec<Secret>,
}

/// In no order, and with overlaps. With `is_all_secret`, the whole file goes into a Secret.
pub(super) fn secrets(text: &str, is_all_secret: bool) -> Vec<Secret> {
    let entries = outline::entries(text);
    let may_patch_secret = text.contains("kind: Secret") || !text.contains("kind:");
    let mut search = Search { text, entries: &entries, may_patch_secret, found: Vec::new() };
    let mut mappings: FxHashMap<usize, Vec<&Entry>> = FxHashMap::default();
    for entry in &entries {
        mappings.entry(entry.mapping).or_default().push(entry);
        if is_all_secret && entry.parent.is_none() {
            search.hide_all_but_keys(entry);
        }
        search.look_at_entry(entry);
    }
    mappings.values().for_each(|mapping| search.look_at_mapping(mapping));
    search.hide_anchors();
    search.hide_assignments();
    search.hide_arguments();
    let in_urls = credentials::in_urls(text).into_iter().map(|span| Secret { span, key: 0..0 });
    search.found.into_iter().chain(in_urls).collect()
}

impl<'a> Search<'a> {
    fn key(&self, entry: &Entry) -> &'a str {
        &self.text[entry.key.clone()]
    }

    fn value(&self, entry: &Entry) -> &'a str {
        &self.text[entry.value.clone()]
    }

    /// A value of one word, without its quotes and whatever follows it.
    fn word(&self, entry: &Entry) -> &'a str {
        self.value(entry).trim_start_matches(['"', '\'']).split(|c| !is_in_name(c)).next().unwrap_or_default()
    }

    /// The children that are entries of a mapping. The lines of a block scalar are none.
    fn keyed_children(&self, entry: &'a Entry) -> Vec<&'a Entry> {
        if self.value(entry).starts_with(['|', '>', '"', '\'', '<']) {
            return Vec::new();
        }
        let own_line = self.value(entry).split(['\n', '\r']).next().unwrap_or_default();
        // After other text, further lines go on with that text.
        if !own_line.is_empty() && !own_line.starts_with(['{', '[', '&', '#']) {
            return Vec::new();
        }
        entry.children.iter().map(|child| &self.entries[*child]).filter(|child| child.is_key_certain).collect()
    }

    fn look_at_entry(&mut self, entry: &'a Entry) {
        let key = self.key(entry);
        // Terraform's `resource "kubernetes_secret" "a" {` has no key.
        let parent = entry.parent.map(|parent| &self.entries[parent]);
        let parent_name = parent.map_or("", |it| match it.key.is_empty() {
            true => self.value(it).lines().next().filter(|line| line.starts_with("resource ")).unwrap_or_default(),
            false => self.key(it),
        });
        let is_secret_data = match key {
            "stringData" => true,
            "data" | "binary_data" | "literals" => parent_name.to_lowercase().contains("secret"),
            _ => false,
        };
        if is_secret_data {
            return self.hide_values_in(entry);
        }
        if entry.children.is_empty() && ESCAPED_SECRETS.iter().any(|sign| self.value(entry).contains(sign)) {
            return self.hide(entry);
        }
        if !names_secret(key) {
            return;
        }
        let children = self.keyed_children(entry);
        if children.is_empty() {
            self.hide(entry);
        }
        // Under `secret` stand a volume's options, and under `secrets` the secrets themselves.
        for child in children {
            let is_one_of_many = key.ends_with(['s', 'S']) && self.keyed_children(child).is_empty();
            if VALUE_KEYS.contains(&self.key(child)) || (is_one_of_many && self.key(child) != "name") {
                self.hide(child);
            }
        }
    }

    fn look_at_mapping(&mut self, mapping: &[&'a Entry]) {
        let has = |key: &str, test: &dyn Fn(&str) -> bool| {
            mapping.iter().any(|entry| self.key(entry) == key && test(self.word(entry)))
        };
        // A reference to a Secret has its `name` beside the `kind`.
        let is_secret = has("kind", &|kind| kind.eq_ignore_ascii_case("secret"))
            && ["metadata", "data", "stringData"].iter().any(|key| has(key, &|_| true));
        let has_type_of_secret = has("type", &|it| it == "Opaque" || it.starts_with("kubernetes.io/"));
        let is_secret_name = |name: &str| {
            name.starts_with("/stringData")
                || (name.starts_with("/data") && self.may_patch_secret)
                || names_secret(name)
        };
        let is_secret_pair = NAME_KEYS.iter().any(|key| has(key, &is_secret_name));
        for entry in mapping {
            let key = self.key(entry);
            if (is_secret && !PUBLIC_FIELDS.contains(&key)) || (has_type_of_secret && key == "data") {
                self.hide_values_in(entry);
            } else if is_secret_pair && VALUE_KEYS.contains(&key) {
                self.hide(entry);
            }
        }
    }

    fn hide(&mut self, entry: &Entry) {
        self.add(entry.value.clone(), entry.key.clone());
    }

    /// Hides all of a mapping but its own keys.
    fn hide_values_in(&mut self, entry: &'a Entry) {
        let (mut start, mut key) = (entry.value.start, entry.key.clone());
        if !entry.is_key_certain {
            (start, key) = (entry.key.start, 0..0);
        }
        for child in self.keyed_children(entry) {
            self.add(start..child.key.start, key);
            self.hide(child);
            (start, key) = (child.value.end, child.key.clone());
        }
        self.add(start..entry.value.end, key);
    }

    fn hide_all_but_keys(&mut self, entry: &'a Entry) {
        if self.keyed_children(entry).is_empty() {
            return self.hide_values_in(entry);
        }
        entry.children.iter().for_each(|child| self.hide_all_but_keys(&self.entries[*child]));
    }

    /// Hides what the aliases among the secrets stand for.
    fn hide_anchors(&mut self) {
        let name = |text: &'a str| text.split(|c| !is_in_name(c)).next().unwrap_or_default();
        let secret_texts = self.found.iter().map(|secret| &self.text[secret.span.clone()]);
        let aliases: FxHashSet<&str> = secret_texts.flat_map(|text| text.split('*').skip(1)).map(name).collect();
        for entry in self.entries {
            if self.value(entry).strip_prefix('&').is_some_and(|rest| aliases.contains(name(rest))) {
                self.hide_values_in(entry);
            }
        }
    }

    /// Hides the values in `--password=…` and `"Authorization: …"`, wherever they stand in a line.
    fn hide_assignments(&mut self) {
        let keys: FxHashSet<usize> = self.entries.iter().map(|entry| entry.key.end).collect();
        let mut searched = 0;
        for (at, separator) in self.text.match_indices(['=', ':']) {
            let before = self.text[..at].trim_end_matches(['"', '\'', '\\']);
            let name = before.trim_end_matches(is_in_name).len()..before.len();
            if at < searched || keys.contains(&name.end) || !names_secret(&self.text[name.clone()]) {
                continue;
            }
            let line = self.text[at + 1..].split(['\n', '\r']).next().unwrap_or_default();
            // `arn:aws:secretsmanager:secret:a` and `vault:secret/a` assign nothing.
            if separator == ":" && name.end == at && !line.starts_with(' ') {
                continue;
            }
            let value = line.trim_start();
            let ends_value = |c: char| if separator == "=" { c.is_whitespace() } else { c == ',' };
            let length = quoted_length(value.as_bytes()).or(value.find(ends_value)).unwrap_or(value.len());
            let start = at + 1 + line.len() - value.len();
            searched = start + length;
            self.add(start..searched, name);
        }
    }

    /// Hides the word after an option such as `--password`, in the same line or as the next item of a list.
    fn hide_arguments(&mut self) {
        let is_between = |c: char| c.is_whitespace() || "\"',\\".contains(c);
        for (at, _) in
            self.text.match_indices("--").filter(|(at, _)| self.text[..*at].ends_with(|c| is_between(c) || c == '['))
        {
            let after_name = self.text[at..].trim_start_matches(is_in_name);
            let name = at..self.text.len() - after_name.len();
            if !after_name.starts_with(is_between) || !names_secret(&self.text[name.clone()]) {
                continue;
            }
            let next = after_name.trim_start_matches(is_between);
            let value = next.strip_prefix("- ").unwrap_or(next).trim_start_matches(is_between);
            let word = value.split(char::is_whitespace).next().unwrap_or_default();
            let is_spoken_of = self.text[..at].ends_with("the ")
                && WORDS_FOR_OPTION.contains(&word.trim_end_matches(|c: char| c.is_ascii_punctuation()));
            if !word.starts_with('-') && !word.ends_with(':') && !is_spoken_of {
                let start = self.text.len() - value.len();
                self.add(self.argument_at(start..start + word.len(), name.end), name);
            }
        }
    }

    /// The whole argument that begins with a word: with its quotes and all between them, and without a list's comma.
    fn argument_at(&self, word: Span, option_end: usize) -> Span {
        let gap = &self.text[option_end..word.start];
        let (start, mut end) = (word.start - usize::from(gap.ends_with(['"', '\''])), word.end);
        if gap.contains(',') && self.text[word].ends_with(',') {
            end -= 1;
        }
        let line = self.text[start..].split(['\n', '\r']).next().unwrap_or_default();
        start..end.max(start + quoted_length(line.as_bytes()).unwrap_or(0))
    }

    fn add(&mut self, span: Span, key: Span) {
        let Some(text) = self.text.get(span.clone()) else { return };
        // The quote that opens the next key belongs to no value.
        let is_only_syntax = text.chars().all(|c| c.is_whitespace() || "{}[],-\"'".contains(c));
        if !is_only_syntax {
            let start = span.end - text.trim_start().len();
            self.found.push(Secret { span: start..span.start + text.trim_end().len(), key });
        }
    }
}

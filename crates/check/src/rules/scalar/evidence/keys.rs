//! Tells from the words of a key what kind of value stands under it.

use yamlens_consumers::Scalar;

use super::Spelling;

/// Things that are text, however they are spelled.
const TEXTS: &str = "name username id code version tag password title label";
/// Things that are text even if they look like a number or a date. A `yes` under one of them is a switch.
const IDENTIFIERS: &str = "sha commit hash digest checksum rev revision ref branch pin passwd pass secret token key \
    uuid serial sku isbn zip zipcode postcode phone tel mobile fax account mac";
/// Things that have `no` or `on` among their codes.
const PLACES: &str = "country language lang locale region province nationality market";
/// Things that are `on` or `off` as text.
const STATES: &str = "level loglevel severity state";
/// Things that have `Off` among their choices.
const CHOICES: &str = "mode policy strategy type";
/// Words that make a switch of any key: `show_name`, `versionCheck`.
const SWITCH_WORDS: &str = "enable enabled disable disabled is has use uses allow allowed show hide skip force ignore \
    include require required check verify validate with without auto add append create update remove delete keep save \
    restore store print display generate manage set send track detect initial assumed active visible debug verbose build";
/// Words that make a number of any key: `max_tokens`.
const AMOUNT_WORDS: &str = "max min num count total per size limit rate weight ratio scale";
/// Things that are measured, and so are read as numbers wherever they go.
const MEASURES: &str = "rate ratio factor fraction percent percentage probability threshold weight scale multiplier \
    timeout interval period delay pause duration expiration expiry ttl seconds minutes hours days";
/// Keys whose value is changed only so that something starts again. Nothing reads it.
const TRIGGERS: &str = "restart redeploy bump";
const FILE_MODES: &str = "mode filemode dirmode perm perms permission permissions umask mask chmod";
/// Keys under which a number is a version, though they do not say so.
const VERSIONED: &str =
    "rev release go golang python ruby rvm node nodejs php perl elixir erlang rust julia kubernetes";
/// The versions of Amazon's policy and template languages, which every tool for them takes bare.
const AMAZONS_DATES: [&str; 3] = ["2008-10-17", "2010-09-09", "2012-10-17"];

/// A key in small letters and cut into words: `imageTag` and `IMAGE_TAG` are both `image` and `tag`.
pub(in crate::rules::scalar) struct KeyWords {
    words: Vec<String>,
    /// It is written like a variable of a build, whose switches are often in capitals too.
    is_in_capitals: bool,
}

/// The key that a value stands under. For a key, that of its mapping.
pub(super) fn key_above<'a>(scalar: &Scalar<'a>) -> &'a str {
    scalar.path.keys().nth_back(usize::from(scalar.is_key)).unwrap_or_default()
}

fn is_one_of(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

impl KeyWords {
    pub(in crate::rules::scalar) fn of(key: &str) -> Self {
        let mut spaced = String::new();
        for (c, before) in key.chars().zip(" ".chars().chain(key.chars())) {
            if c.is_uppercase() && before.is_lowercase() {
                spaced.push(' ');
            }
            spaced.extend(c.to_lowercase());
        }
        let words = spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let is_in_capitals = key.contains('_') && !key.contains(char::is_lowercase);
        Self { words: words.map(str::to_owned).collect(), is_in_capitals }
    }

    pub(in crate::rules::scalar) fn above(scalar: &Scalar<'_>) -> Self {
        let mut key = Self::of(key_above(scalar));
        // `countries` says what each item is, or each key.
        let is_one_of_many = scalar.is_key || scalar.path.0.last().is_some_and(|step| step.key.is_none());
        if let Some(last) = key.words.last_mut()
            && is_one_of_many
        {
            match (last.strip_suffix("ies"), last.strip_suffix('s')) {
                (Some(stem), _) => *last = format!("{stem}y"),
                (None, Some(stem)) => *last = stem.to_owned(),
                // The keys of a mapping under `name` are not themselves names.
                (None, None) if scalar.is_key => last.clear(),
                (None, None) => {}
            }
        }
        key
    }

    /// The last word says what the thing is: `tag_weight` is a weight.
    fn ends_in(&self, list: &str) -> bool {
        self.words.last().is_some_and(|word| is_one_of(word, list))
    }

    fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_one_of(word, list))
    }

    /// Whether a value with this text and spelling is likely to be text under this key.
    pub(super) fn names_text(&self, text: &str, spelling: Spelling) -> bool {
        match spelling {
            Spelling::Switch | Spelling::Code | Spelling::Letter => self.names_word(text),
            Spelling::Date => self.ends_in(TEXTS) && !AMAZONS_DATES.contains(&text),
            Spelling::Other => false,
            _ => self.names_version() || self.names_identifier(),
        }
    }

    /// Whether `yes`, `no`, `on` or `off` is a word here, and not a switch.
    fn names_word(&self, text: &str) -> bool {
        let is_on_or_off = text.starts_with(['o', 'O']);
        if is_on_or_off && text.starts_with('O') && self.ends_in(CHOICES) && !self.has("debug test dev") {
            return true;
        }
        let is_place = self.ends_in(PLACES) || (self.has(PLACES) && self.ends_in("code id"));
        let is_state = is_on_or_off && self.ends_in(STATES);
        match &self.words[..] {
            [word] => is_place || is_state || is_one_of(word, TEXTS) || (is_on_or_off && is_one_of(word, "from to")),
            // `permit_empty_password` ends in a thing, but is a question.
            _ => !self.has(SWITCH_WORDS) && (is_state || (is_place && matches!(text, "no" | "No" | "NO" | "ON"))),
        }
    }

    pub(in crate::rules::scalar) fn names_identifier(&self) -> bool {
        let is_numbered = self.ends_in("number no nr") && self.has(IDENTIFIERS);
        (self.ends_in(TEXTS) || self.ends_in(IDENTIFIERS) || is_numbered) && !self.has(AMOUNT_WORDS)
    }

    pub(in crate::rules::scalar) fn names_measure(&self) -> bool {
        self.ends_in(MEASURES)
    }

    pub(super) fn names_trigger(&self) -> bool {
        self.ends_in(TRIGGERS)
    }

    pub(super) fn names_switch(&self) -> bool {
        self.is_in_capitals || self.has(SWITCH_WORDS)
    }

    pub(crate) fn names_file_mode(&self) -> bool {
        self.has(FILE_MODES)
    }

    pub(in crate::rules::scalar) fn names_version(&self) -> bool {
        let is_version = |word: &String| {
            let word = word.strip_suffix('s').unwrap_or(word);
            word == "ver" || (word.ends_with("version") && !is_one_of(word, "conversion inversion diversion"))
        };
        self.words.iter().any(is_version) || self.names_tag()
    }

    /// `python`, as in `python: 3.10`.
    pub(in crate::rules::scalar) fn implies_version(&self) -> bool {
        self.words.len() == 1 && self.ends_in(VERSIONED)
    }

    pub(in crate::rules::scalar) fn names_tag(&self) -> bool {
        self.ends_in("tag tags")
    }
}

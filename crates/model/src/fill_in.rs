//! Tells text that is there to be filled in, by a person or by a tool such as `sed`, from a value that is wrong.
//!
//! A template engine's placeholders (`{{ x }}`, `${X}`) are not the subject here: the syntax crate hides those.

/// The marks that stand before and after a name that a tool replaces.
const MARKS: [(&str, &str); 8] =
    [("__", "__"), ("@", "@"), ("%", "%"), ("#{", "}"), ("((", "))"), ("[[", "]]"), ("{", "}"), ("##", "##")];

/// Words that ask for a value, alone or as part of a longer text.
const REQUESTS: [&str; 10] =
    ["changeme", "changeit", "replaceme", "fillme", "fillin", "placeholder", "please", "redacted", "your", "tbd"];

/// These are written in one word or in several: `toBeReplaced`, `to-be-filled`.
const TO_BE_DONE: [&str; 5] = ["tobereplaced", "tobefilled", "tobeset", "tobedefined", "tobechanged"];

/// Words that ask for a value together with the word that follows: `change-me`, `REPLACE_WITH_KEY`.
const TWO_WORD_REQUESTS: [[&str; 2]; 10] = [
    ["base64", "encoded"],
    ["change", "me"],
    ["change", "this"],
    ["replace", "me"],
    ["replace", "this"],
    ["replace", "with"],
    ["fill", "me"],
    ["fill", "in"],
    ["set", "me"],
    ["goes", "here"],
];

/// The verbs with which a comment asks for a value.
const IMPERATIVES: [&str; 10] =
    ["add", "enter", "fill", "insert", "paste", "provide", "put", "replace", "set", "specify"];

/// Names of things, which in capitals stand for such a thing, alone or between dashes or dots.
const THINGS: [&str; 28] = [
    "EXAMPLE",
    "HOST",
    "HOSTNAME",
    "NODE",
    "NODENAME",
    "DOMAIN",
    "CLUSTER",
    "ENVIRONMENT",
    "PORT",
    "REPLICAS",
    "COUNT",
    "SIZE",
    "NUMBER",
    "NAME",
    "NAMESPACE",
    "IMAGE",
    "VERSION",
    "VALUE",
    "PASSWORD",
    "USERNAME",
    "SECRET",
    "TOKEN",
    "DATE",
    "TIMESTAMP",
    "ENV",
    "REPLACE",
    "TODO",
    "FIXME",
];

/// Whether a value that its field refuses is plainly there to be filled in: `<put base64 here>`, `SERVICE_PORT`.
///
/// Where the field's own values look like `ROUND_ROBIN`, ask [`is_marked_for_filling`] instead.
pub fn is_fill_in(text: &str) -> bool {
    is_marked_for_filling(text) || is_variable_name(text.trim())
}

/// Like [`is_fill_in`], but capitals alone are not enough.
pub fn is_marked_for_filling(text: &str) -> bool {
    let text = text.trim();
    // A longer text is a document of its own, which may hold any of these marks.
    !text.contains('\n')
        && (has_angle_brackets(text)
            || has_marked_name(text)
            || is_blanked(text)
            || asks(text)
            || is_any_such_thing(text)
            || refers_to_secret(text)
            || has_marked_reference(text))
}

/// Whether the comment beside an empty value tells the reader to give one: `put the disk's id`, `<region>`.
pub fn asks_for_value(comment: &str) -> bool {
    let first_word = comment.split_whitespace().next().unwrap_or_default();
    is_marked_for_filling(comment) || IMPERATIVES.iter().any(|verb| verb.eq_ignore_ascii_case(first_word))
}

/// The name of the file that is made from a sample or a template: `cluster.yaml` for `cluster.sample.yaml`.
pub fn made_from_sample(file_name: &str) -> Option<String> {
    const WORDS: [&str; 8] = ["example", "sample", "template", "tmpl", "tpl", "dist", "j2", "in"];
    let mut parts: Vec<&str> = file_name.split('.').collect();
    parts.remove(1 + parts[1..].iter().position(|part| WORDS.contains(part))?);
    Some(parts.join("."))
}

/// Whether an entry only holds a place: `foo: bar`, or `EXTRA_VOLUMES: ""` for a script to replace.
pub fn is_stand_in_entry(key: &str, written_value: &str) -> bool {
    (key, written_value) == ("foo", "bar") || (is_variable_name(key) && matches!(written_value, "\"\"" | "''"))
}

/// A reference that a tool exchanges for a secret: `vault:secret/data/db#password`, `op://shop/db/password`.
fn refers_to_secret(text: &str) -> bool {
    text.split_once(':').is_some_and(|(scheme, rest)| {
        let is_for_secrets =
            matches!(scheme, "op" | "vault") || scheme.starts_with("ref+") || scheme.ends_with("-secret");
        is_for_secrets && !rest.is_empty() && !text.contains(' ')
    })
}

/// A reference of that kind between tildes, as plugins of Argo CD have them: `~store:db/password~`.
fn has_marked_reference(text: &str) -> bool {
    let inside = text.split_once('~').and_then(|(_, rest)| rest.split_once('~'));
    inside.and_then(|(inside, _)| inside.split_once(':')).is_some_and(|(scheme, _)| is_name(scheme))
}

/// `SERVICE_PORT`, `PORT`, and `DISK_SIZEGi` or `shop.MYDOMAIN.com`, which have such a name inside.
fn is_variable_name(text: &str) -> bool {
    let is_capitals = |word: &str| word.bytes().filter(u8::is_ascii_uppercase).count() >= 2;
    let mut runs = text.split(|c: char| !(c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_'));
    let has_long_name = runs.any(|run| run.split('_').filter(|word| is_capitals(word)).count() >= 2);
    // URL-safe base64 has such runs by chance, among its small letters.
    let is_scrambled = text.len() > 40 && !text.contains([' ', '/', '.', ':']) && text.contains(char::is_lowercase);
    let is_thing = |part: &str| THINGS.contains(&part.strip_prefix("MY").or(part.strip_prefix("YOUR")).unwrap_or(part));
    let has_thing = text.split(['-', '.']).any(is_thing);
    (has_thing || has_long_name) && !is_scrambled && !text.contains('\n')
}

/// `<password>`, `<size>Gi`, `<path:secret/app#user>`.
fn has_angle_brackets(text: &str) -> bool {
    let mut opened = text.split('<').skip(1).filter_map(|rest| rest.split_once('>'));
    opened.any(|(inside, _)| inside.trim_start().starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '.')))
}

/// `__PORT__`, `@project.version@`, `((port))`, `[[ .Version ]]`.
fn has_marked_name(text: &str) -> bool {
    MARKS.iter().any(|(opening, closing)| {
        // Trying only the first few keeps a long run of marks from taking long.
        let rests = text.match_indices(opening).take(4).map(|(at, _)| &text[at + opening.len()..]);
        rests
            .filter_map(|rest| rest.split_once(closing))
            .any(|(name, _)| is_name(name.trim_start_matches([' ', '.']).trim_end()))
    })
}

/// `@project.version@` and `%%PORT%%`, whose first mark cannot begin bare text.
pub fn begins_with_marked_name(text: &str) -> bool {
    // `%Y-%m-%d` is a format, and needs its quotes.
    let is_closed_name = |(name, rest): (&str, &str)| is_name(name) && !rest.starts_with(char::is_alphanumeric);
    let opens_name = |mark: char| text.trim_start_matches(mark).split_once(mark).is_some_and(is_closed_name);
    ['@', '%'].into_iter().any(|mark| text.starts_with(mark) && opens_name(mark))
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-'))
}

/// `_`, `xxxx`, `***`, `???`, and text that trails off, as `LS0tLS1...` does.
fn is_blanked(text: &str) -> bool {
    let is_blank = |c: char| matches!(c, 'x' | 'X' | '*' | '?' | '.' | '-');
    let is_all_blanks = text.len() >= 3 && text.chars().all(is_blank);
    // Kustomize's users write `name: _` where a transformer sets the name.
    let has_blank_number = text.ends_with("-vXX") || text.ends_with("-XX");
    let has_blank_address = text.to_ascii_lowercase().replace('-', ".").contains("x.x.x");
    text == "_"
        || is_all_blanks
        || has_blank_number
        || has_blank_address
        || ["...", "…", "xxxx", "XXXX", "****"].iter().any(|blanks| text.contains(blanks))
}

/// `CHANGEME`, `your-token`, `base64 key goes here`.
fn asks(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.iter().any(|word| REQUESTS.contains(word))
        || TO_BE_DONE.iter().any(|request| words.concat().starts_with(request))
        || words.windows(2).any(|pair| TWO_WORD_REQUESTS.iter().any(|request| request == pair))
        || matches!(words[..], ["todo" | "fixme"] | [_, .., "here"] | [_, .., "in" | "as", "base64"])
}

/// `someSecretName`, `SomeHost`, `some-secret`.
fn is_any_such_thing(text: &str) -> bool {
    let thing = text.strip_prefix("some").or_else(|| text.strip_prefix("Some"));
    thing.is_some_and(|thing| match thing.strip_prefix(['-', '_']) {
        Some(word) => THINGS.iter().any(|known| known.eq_ignore_ascii_case(word)),
        None => thing.starts_with(char::is_uppercase) && thing.chars().all(char::is_alphanumeric),
    })
}

#[cfg(test)]
mod tests {
    use super::{is_fill_in, is_marked_for_filling};

    #[test]
    fn marks_and_requests_are_fill_in_text() {
        let texts = "<put base64 here>|<path:secret/data/app#user>|<size>Gi|< port >|CHANGEME|change-me|__X__|@x@|\
                     @project.version@|%%PORT%%|#{Port}#|((port))|{port}|_|xxx|db-vXX|***|LS0tLS1...|your-token|TODO|key here|\
                     base64-encoded-key|the key in base64|vault:secret/data/db#key|ref+awssm://db|op://a/b|someSecretName|\
                     some-token|shop.X.X.X.X.nip.io|shop:[[ .Version ]]|toBeReplaced|to-be-set";
        for text in texts.split('|') {
            assert!(is_marked_for_filling(text) && is_fill_in(text), "{text}");
        }
    }

    #[test]
    fn a_name_in_capitals_is_fill_in_text_but_not_marked() {
        for text in [
            "SERVICE_PORT",
            "PORT",
            "DISK_SIZEGi",
            "app-BUILD_ID",
            "wipe-HOSTNAME",
            "a.MYHOST.io",
            "job-TIMESTAMP",
            "ROUND_ROBIN",
        ] {
            assert!(is_fill_in(text) && !is_marked_for_filling(text), "{text}");
        }
    }

    #[test]
    fn wrong_values_are_not() {
        let texts = "|8080|NO|TRUE|HTTP|TCP|1GB|512MB|50%|1_000|hunter2|p@ssword|my_port|a@b.example|>=1 <2|<1.2>|x|\
                     {\"a\": 1}|10%-20%|here|Something|some-Shop|postgres://db|<a>\n</a>|q83vEjRWeJAB_CDq83vEjRWeJCrze8SNFZ4kKvN7xI0VniQ";
        for text in texts.split('|') {
            assert!(!is_fill_in(text), "{text}");
        }
    }
}

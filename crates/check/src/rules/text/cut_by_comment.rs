use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_syntax::{Kind, Style};

use super::lines::{first_line, is_multiline, text_from};
use super::naming::Name;
use super::shell::{Nesting, is_among};
use crate::rules::{Check, Entry};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "cut-by-comment",
    summary: "A `#` that was meant as text begins a comment.",
    why: "In a bare value, a `#` after a space ends the value. That is reported where the rest of the line is plainly a part of\n\
          it: it closes a quote or a bracket that the value opens, or it is a number in a sentence, a colour, a chat channel,\n\
          a link within a page, or a password.",
    example: ["app.yaml", "note: build #42 failed\n", "note: \"build #42 failed\"\n"],
    traits: &[Trait::Cause],
    checks: &[Check::Entry(check)],
};

/// Words that a number follows, as in `issue #12`.
const NUMBERED: &str = "issue issues bug ticket pr mr build run job fix fixes fixed closes resolves see order invoice \
                        step number no item case room suite apt unit rule task request release attempt part";

/// Words that no sentence ends with.
const DANGLING: &str = "to in on at into via from the a an and or with of for see join use channel tag hashtag";

const COLOURS: [&str; 10] =
    ["color", "colour", "colors", "colours", "background", "foreground", "bg", "fg", "fill", "border"];

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let value = entry.child.value;
    if value.kind() != Kind::Scalar(Style::Plain) {
        return None;
    }
    let after = text_from(entry.walker.file.source, value.span().end);
    let gap = after.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    if after.as_bytes().get(gap) != Some(&b'#') {
        return None;
    }
    let kept = value.written();
    let is_filled_in_later = value.is_opaque() && entry.walker.context.templated;
    let has_properties = value.tag_span().is_some() || value.anchor().is_some();
    if value.in_flow() || is_multiline(kept) || is_filled_in_later || has_properties {
        return None;
    }
    let comment = first_line(&after[gap..]).trim_end();
    // SOPS encrypts a comment too, and leaves no space after its `#`.
    if comment.starts_with("#ENC[") {
        return None;
    }
    // A second `#` with spaces around it begins the comment that was meant as one.
    let lost = comment.split(" # ").next().unwrap_or(comment).trim_end();
    let is_text = match kept {
        "" => is_whole_value(lost, entry),
        _ => closes_what_is_open(kept, lost) || (gap == 1 && continues(kept, lost, entry)),
    };
    if !is_text {
        return None;
    }
    let start = if kept.is_empty() { value.span().end + gap } else { value.span().start };
    let span = start..value.span().end + gap + lost.len();
    let (meant, effect) = match kept {
        "" => (lost.to_owned(), "the value is null".to_owned()),
        _ => (format!("{kept}{}{lost}", &after[..gap]), format!("the value is only {}", code(kept))),
    };
    let message = format!("{} is a comment, so {effect}: quote the value", code(lost));
    Some(Finding::new(RULE.name, Severity::Warning, span.clone(), message).with_fixes([Fix::quote(span, &meant)]))
}

/// Whether a comment in the place of a value is that value.
fn is_whole_value(comment: &str, entry: &Entry<'_>) -> bool {
    let word = &comment[1..];
    if word.is_empty() || word.starts_with([' ', '\t', '#']) || is_remark(word) {
        return false;
    }
    let name = Name::of(entry);
    if name.has(&["channel", "channels", "room", "rooms", "hashtag", "hashtags", "irc"]) {
        return comment.split([',', ' ']).all(|part| part.is_empty() || is_channel(part)) && !is_release_channel(word);
    }
    if word.contains(char::is_whitespace) {
        return name.is_prose() && leading_number(word).is_some();
    }
    let names_link =
        name.ends_with(&["hash", "anchor", "fragment", "href", "link", "selector"]) || name.has(&["navigation"]);
    let is_anchor = names_link && is_channel(comment) && !word.contains([':', '.']) && !is_hex_colour(word);
    let is_reference = is_anchor || (word.starts_with('/') && name.ends_with(&["ref"]));
    let is_number = leading_number(word) == Some(word) && name.ends_with(&["issue", "issues", "ticket", "pr", "bug"]);
    let is_plainly_colour = word.len() == 6 && word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
    let is_colour = is_hex_colour(word) && (name.has(&COLOURS) || is_plainly_colour || is_among_colours(entry));
    is_reference || is_number || is_colour || (name.is_secret() && looks_random(word))
}

fn is_among_colours(entry: &Entry<'_>) -> bool {
    entry.walker.path().keys().any(|key| Name::new(key).has(&["colors", "colours", "palette", "theme"]))
}

/// `echo "item #1"`, `Retry (see #12)`.
fn closes_what_is_open(kept: &str, comment: &str) -> bool {
    let mut nesting = Nesting::default();
    nesting.read(kept);
    if !nesting.is_open() {
        return false;
    }
    nesting.read(&comment.replace('#', "x"));
    // In `it's on # don't touch`, neither apostrophe is a quote. Nor is the inch mark in `5"`.
    let is_apostrophe = |(at, _): (usize, &str)| kept[..at].ends_with(char::is_alphanumeric);
    !nesting.is_open() && !kept.match_indices(['\'', '"']).next().is_some_and(is_apostrophe)
}

/// Whether a comment reads on from the value before it.
fn continues(kept: &str, comment: &str, entry: &Entry<'_>) -> bool {
    let word = comment[1..].split([' ', '\t']).next().unwrap_or_default();
    if word.is_empty() || word.starts_with('#') || is_remark(word) {
        return false;
    }
    let last_word = kept.rsplit(' ').next().unwrap_or(kept).to_lowercase();
    let is_sentence = kept.contains(' ') && last_word.chars().all(char::is_alphabetic);
    let name = Name::of(entry);
    if leading_number(word).is_some() {
        let is_title = (name.is_prose() || name.ends_with(&["name"])) && kept.starts_with(char::is_uppercase);
        let is_numbered =
            is_among(&last_word, NUMBERED) || is_sentence || (is_title && kept.chars().all(char::is_alphabetic));
        if is_numbered {
            return true;
        }
    }
    let bare_word = word.trim_end_matches([',', '.', ';', '!', ')']);
    let is_style = ["solid", "dashed", "dotted"].contains(&last_word.as_str()) || last_word.ends_with("px");
    let takes_colour = is_style || last_word.ends_with(',') || COLOURS.iter().any(|word| last_word.ends_with(word));
    let is_channel_list = is_channel(&format!("#{bare_word}")) && kept.ends_with(',') && name.has(&["channels"]);
    let is_rest_of_secret = name.is_secret() && comment[1..] == *word && looks_random(word);
    (is_hex_colour(bare_word) && takes_colour)
        || (is_sentence && is_among(&last_word, DANGLING) && is_channel(&format!("#{bare_word}")))
        || (last_word.ends_with("-channel") && is_channel(&format!("#{bare_word}")))
        || is_channel_list
        || (is_rest_of_secret && !kept.contains(['$', '{', '<']))
}

/// The digits that a word consists of, apart from punctuation after them.
fn leading_number(word: &str) -> Option<&str> {
    let word = word.split(' ').next()?.trim_end_matches([',', '.', ':', ';', '!', '?', ')']);
    Some(word).filter(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether a comment's first word is one that people and tools begin remarks with.
fn is_remark(word: &str) -> bool {
    let markers = ["todo", "fixme", "tbd", "xxx", "noqa", "nosec", "required", "optional", "changeme", "default"];
    let word = word.to_lowercase();
    markers.iter().any(|marker| word.starts_with(marker)) || word.starts_with(['@', '<', '{', '"', '\'', '['])
}

fn is_channel(text: &str) -> bool {
    let is_name_character = |c: char| c.is_alphanumeric() || "-_.:".contains(c);
    text.strip_prefix('#')
        .is_some_and(|name| name.starts_with(char::is_lowercase) && name.chars().all(is_name_character))
}

/// `channel: #stable` is a value that was commented out.
fn is_release_channel(word: &str) -> bool {
    ["stable", "beta", "alpha", "edge", "latest", "nightly", "regular", "rapid"]
        .iter()
        .any(|name| word.starts_with(name))
}

fn is_hex_colour(word: &str) -> bool {
    matches!(word.len(), 3 | 6 | 8) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether a word is more like a password than like a remark or a variable's name.
fn looks_random(word: &str) -> bool {
    let is_remark = word.contains("${") || word.contains("://") || word.to_lowercase().starts_with("base64");
    !is_remark && word.contains(|c: char| c.is_ascii_digit() || "!@$%^&*".contains(c))
}

//! Recognises credentials: by the name that they go under, and in a URL.

use crate::Span;

/// What is printed in place of a secret.
pub const HIDDEN: &str = "***";

/// A name with one of these in it stands for a secret.
const PASSWORDS: [&str; 3] = ["password", "passwd", "passphrase"];
/// So does one whose last word ends in one of these, as `authtoken` does.
const ENDINGS: &str = "token tokens secret secrets credential credentials apikey accesskey secretkey privatekey";
/// So does one whose last word is one of these.
const LAST_WORDS: &str = "pass pwd pin passcode authorization dsn";
/// So does `key` after one of these.
const KINDS_OF_KEY: &str = "api secret private access encryption signing master license account client auth";
/// After a password, these name something else: `passwordFile`.
const ATTRIBUTES: &str =
    "name file path ref key length policy enabled required auth authentication type from encryption";
/// These make a switch or a reference of any name: `usePassword`, `existingSecret`.
const SWITCHES_AND_REFERENCES: &str = "automount use enable disable create require allow generate existing pull";

/// Whether a key, a variable or an option is named like a secret: `password`, `apiKey`, `GITHUB_TOKEN`.
pub fn names_secret(name: &str) -> bool {
    if !name.to_lowercase().as_bytes().windows(3).any(is_start_of_secret_word) {
        return false;
    }
    let words = words_of(name);
    let is_in = |word: &str, list: &str| list.split(' ').any(|listed| listed == word);
    let Some((last, others)) = words.split_last() else { return false };
    let before_last = others.last().map_or("", String::as_str);
    // A permission in GitHub Actions, and a directive of nginx.
    let is_other_thing = name == "id-token" || name == "proxy_pass";
    if is_other_thing || words.iter().any(|word| is_in(word, SWITCHES_AND_REFERENCES)) {
        return false;
    }
    let has_password = words.iter().any(|word| PASSWORDS.iter().any(|password| word.contains(password)));
    (has_password && !is_in(last, ATTRIBUTES))
        || ENDINGS.split(' ').any(|ending| last.ends_with(ending))
        || is_in(last, LAST_WORDS)
        || (last == "key" && is_in(before_last, KINDS_OF_KEY))
}

/// Whether only its last word makes a key a secret, so that it may as well name a Kubernetes Secret: `tlsSecret`.
/// Under `passwordSecret` or `clientSecret`, people write the secret itself even where a name is wanted.
pub fn may_hold_name_of_secret(key: &str) -> bool {
    let words = words_of(key);
    let Some((last, others)) = words.split_last() else { return false };
    last == "secret" && !names_secret(&others.join("_")) && others.last().is_none_or(|word| word != "client")
}

/// Each word that makes a secret has one of these in it. Most names have none, and need not be split into words.
fn is_start_of_secret_word(letters: &[u8]) -> bool {
    matches!(letters, b"pas" | b"pwd" | b"pin" | b"tok" | b"sec" | b"cre" | b"key" | b"aut" | b"dsn")
}

/// `apiKey` and `API_KEY_2` are both `api` and `key`.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (c, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if c.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The credentials in the URLs of a text, in order: what stands before an `@`, and the values of parameters such as
/// `token`.
pub fn in_urls(text: &str) -> Vec<Span> {
    let (mut spans, mut searched) = (Vec::new(), 0);
    while let Some(found) = text[searched..].find("://") {
        let start = searched + found + "://".len();
        let url = text[start..].split(|c: char| c.is_whitespace() || "`\"<>".contains(c)).next().unwrap_or_default();
        searched = start + url.len();
        let authority = url.split(['/', '?', '#']).next().unwrap_or_default();
        match authority.rfind('@') {
            // Git's hosts have one user for all.
            Some(length) if &authority[..length] == "git" => {}
            Some(length) => spans.push(start..start + length),
            // A message may have cut the URL short before the `@`.
            None if authority.ends_with('…') => spans.push(start..start + authority.len()),
            None => {}
        }
        let Some((address, query)) = url.split('#').next().and_then(|url| url.split_once('?')) else { continue };
        let mut offset = start + address.len() + 1;
        for parameter in query.split('&') {
            if let Some((name, value)) = parameter.split_once('=')
                && is_secret_parameter(name)
            {
                let value_start = offset + name.len() + 1;
                spans.push(value_start..value_start + value.trim_end_matches([':', ';', ',', '\'']).len());
            }
            offset += parameter.len() + 1;
        }
    }
    spans
}

fn is_secret_parameter(name: &str) -> bool {
    let last_word = words_of(name).pop().unwrap_or_default();
    names_secret(name) || ["key", "sig", "signature", "auth", "jwt"].contains(&last_word.as_str())
}

/// The text with [`HIDDEN`] in place of the credentials in its URLs.
pub fn without_url_credentials(text: &str) -> String {
    let mut text = text.to_owned();
    for span in in_urls(&text).into_iter().rev() {
        text.replace_range(span, HIDDEN);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_secrets_are_told_from_names_of_switches_and_references() {
        for name in "password PGPASSWORD db.password_hash apiKey GITHUB_TOKEN_2 client-secret smtp_pass".split(' ') {
            assert!(names_secret(name), "{name}");
        }
        for name in "key secretName passwordFile automountServiceAccountToken existingSecret bypass".split(' ') {
            assert!(!names_secret(name), "{name}");
        }
    }

    #[test]
    fn every_listed_word_names_a_secret() {
        for word in PASSWORDS.into_iter().chain(ENDINGS.split(' ')).chain(LAST_WORDS.split(' ')) {
            assert!(names_secret(word), "{word}");
        }
    }

    #[test]
    fn a_url_loses_only_its_credentials() {
        let text = "`https://me:p@ss@a.test/x@1?ref=b&private_token=c#d`, http://e.test?sig=f: `https://me:lo…`";
        let expected = "`https://***@a.test/x@1?ref=b&private_token=***#d`, http://e.test?sig=***: `https://***`";
        assert_eq!(without_url_credentials(text), expected);
        assert_eq!(
            without_url_credentials("ssh://git@a.test ssh://git:pw@a.test"),
            "ssh://git@a.test ssh://***@a.test"
        );
    }
}

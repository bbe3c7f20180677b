use yamlens_languages::encoding;
use yamlens_model::path::Path;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Kind, Node, Style};

use super::lines::lines_of;
use super::naming::Name;
use crate::rules::{Check, Entry, Visit};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "trailing-newline",
    summary: "A one-line secret, tag or variable ends with a line break.",
    why: "A block ends with a line break unless its mark has a `-`. A password, a tag or an address with a line break after it\n\
          is another one. It is reported for a single word whose key names such a thing, or that is an environment variable\n\
          or a label. Files, certificates and sentences are left alone.\n\n\
          The same goes for a Secret's `data` that was made with `echo … | base64`, since `echo` adds a line break.",
    example: ["app.yaml", "password: |\n  hunter2\n", "password: |-\n  hunter2\n"],
    traits: &[Trait::Cause],
    checks: &[Check::Entry(check), Check::Value(check_encoded)],
};

/// The last words of keys whose value has to be exact.
const EXACT: [&str; 13] = [
    "tag", "image", "digest", "version", "host", "hostname", "url", "uri", "endpoint", "username", "user", "dsn", "arn",
];

/// Words in the keys of values that are files, or are decoded first.
const DOCUMENTS: [&str; 21] = [
    "properties",
    "cert",
    "certificate",
    "crt",
    "ca",
    "pem",
    "ssh",
    "public",
    "private",
    "base64",
    "b64",
    "json",
    "yaml",
    "conf",
    "config",
    "txt",
    "opts",
    "options",
    "args",
    "flags",
    "script",
];

/// Longer than any secret or address, so a longer block need not be read.
const MAX_BLOCK_LENGTH: usize = 4096;

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let block = entry.child.value;
    if !matches!(block.kind(), Kind::Scalar(Style::Literal | Style::Folded)) || block.written().len() > MAX_BLOCK_LENGTH
    {
        return None;
    }
    let mut lines = lines_of(block);
    let (header, line) = (lines.next()?, lines.next()?.trimmed().text);
    let mark = header.text.split([' ', '\t']).next()?;
    // `+` asks for the line break.
    if lines.next().is_some() || mark.contains(['-', '+']) || block.tag_span().is_some() || entry.place.opaque {
        return None;
    }
    let context = entry.walker.context;
    let is_filled_in_later =
        line.contains("{{") && (context.templated || line.contains("{{-") || line.contains("indent"));
    let is_one_expression =
        line.trim_start_matches('$').starts_with("{{") && line.matches("{{").count() == 1 && line.ends_with("}}");
    let is_document = line.starts_with(['{', '[', '<', '#']) && !is_one_expression;
    let path = entry.walker.path();
    // An action trims its inputs.
    let is_trimmed = path.matches("**/steps/*/with/*") || (context.profile().trims_templates && line.contains("{{"));
    let is_base64 = is_encoded(path) || line.trim_end_matches(['}', ' ']).ends_with("b64enc");
    if is_filled_in_later || is_document || is_trimmed || entry.child.key.is_none() || is_base64 {
        return None;
    }
    let is_one_word = is_one_expression || !line.contains(char::is_whitespace);
    let is_variable = is_variable(path);
    let is_in_secret = path.matches("**/stringData/*");
    if !is_one_word && !is_variable && !is_in_secret {
        return None;
    }
    let name = Name::of(entry);
    let is_exact = match is_one_word {
        _ if name.has(&DOCUMENTS) || is_file_name(path.last_key()) => false,
        true if is_one_expression => name.is_secret() || name.ends_with(&EXACT),
        true => {
            name.is_secret()
                || name.ends_with(&EXACT)
                || is_variable
                || is_label(path)
                || (is_in_secret && !line.contains([':', '=']))
        }
        false => name.is_secret(),
    };
    if !is_exact {
        return None;
    }
    let (span, stripping) = (header.start..header.start + 1, format!("{}-", &mark[..1]));
    let message = format!("`{}` adds a line break to the end of this value: write `{stripping}`", &mark[..1]);
    let fix = Fix::replace(format!("Write `{stripping}`"), span.clone(), stripping);
    Some(Finding::new(RULE.name, Severity::Warning, span, message).with_fixes([fix]))
}

fn check_encoded(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let path = visit.walker.path();
    if visit.place.validation.is_some() && path.matches("**/data/*") && path.is_in_secret() {
        findings.extend(encoded_line_break(visit.node, path.last_key()));
    }
}

/// Neither the message nor the fix's title has any of the secret.
fn encoded_line_break(value: Node<'_>, key: &str) -> Option<Finding> {
    if value.written().len() > MAX_BLOCK_LENGTH
        || value.tag_span().is_some()
        || !matches!(value.kind(), Kind::Scalar(_))
    {
        return None;
    }
    let content = String::from_utf8(encoding::decode(&value.text())?).ok()?;
    let line = content.strip_suffix('\n')?.trim_end_matches('\r');
    let name = Name::new(key);
    let is_file = name.has(&DOCUMENTS) || is_file_name(key) || line.starts_with(['{', '[', '<', '#']);
    if line.is_empty() || line.contains(char::is_control) || is_file {
        return None;
    }
    // `user:hash` and `KEY=value` are the lines of files. A key may itself be base64.
    let is_one_word = !line.trim_end_matches('=').contains([' ', ':', '=']);
    let is_password_file = name.ends_with(&["auth", "htpasswd", "users"]);
    if !is_one_word && (is_password_file || !(name.is_secret() || name.ends_with(&EXACT))) {
        return None;
    }
    let message = format!("the decoded value of {} ends with a line break: encode it with `echo -n`", code(key));
    let written = value.written().lines().next()?;
    let fix = match value.kind() {
        _ if written != value.written() => None,
        Kind::Scalar(Style::Plain) if Reader::Kubectl.read(&encoding::encode(line)) == Value::Str => {
            Some(encoding::encode(line))
        }
        Kind::Scalar(Style::SingleQuoted) => Some(format!("'{}'", encoding::encode(line))),
        _ => Some(format!("\"{}\"", encoding::encode(line))),
    };
    let span = value.span().start..value.span().start + written.len();
    let fix = fix.map(|text| Fix::replace("Encode it without the line break", span.clone(), text));
    Some(Finding::new(RULE.name, Severity::Warning, span, message).secret_if(true).with_fixes(fix))
}

fn is_variable(path: Path<'_>) -> bool {
    let patterns = ["**/env/*/value", "**/extraEnv/*/value", "**/env/*", "**/environment/*", "**/variables/*"];
    patterns.iter().any(|pattern| path.matches(pattern))
}

fn is_label(path: Path<'_>) -> bool {
    ["**/metadata/labels/*", "**/matchLabels/*", "**/nodeSelector/*"].iter().any(|pattern| path.matches(pattern))
}

/// A Secret's `data` is base64, in which line breaks mean nothing.
fn is_encoded(path: Path<'_>) -> bool {
    let is_secret = || path.0[0].collection.get_text("kind").is_some_and(|kind| kind == "Secret");
    (path.matches("data/*") && is_secret()) || path.matches("binaryData/*") || path.matches("**/encryptedData/*")
}

/// `app.ini` and `passwd` are files, where `db.password` is a setting.
fn is_file_name(key: &str) -> bool {
    key == "passwd"
        || key.rsplit_once('.').is_some_and(|(_, ending)| {
            let ending = Name::new(ending);
            !ending.is_secret() && !ending.ends_with(&EXACT) && !key.contains('/')
        })
}

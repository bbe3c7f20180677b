//! The formats of strings, as the Kubernetes API server reads them.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::language::Language;

/// A time in a built-in kind, which Go itself decodes.
pub const TIMESTAMP: Language =
    Language::tested("timestamp", is_timestamp, "a date and time such as 2030-01-31T12:00:00Z");

/// The name of a format's language is `format-` and its own.
pub(crate) const LANGUAGES: &[Language] = &[
    TIMESTAMP,
    Language::tested("format-date", |text| is_possible("date", text), "a date, such as `2024-01-31`"),
    Language::tested(
        "format-date-time",
        |text| is_possible("date-time", text),
        "a date and time, such as `2024-01-31T09:30:00Z`",
    ),
    Language::tested(
        "format-micro-time",
        |text| is_possible("micro-time", text),
        "a date and time with six fraction digits, such as `2024-01-31T09:30:00.000000Z`",
    ),
    Language::tested(
        "format-duration",
        |text| is_possible("duration", text),
        "a duration with its unit, such as `30s`",
    ),
    Language::tested("format-ipv4", |text| is_possible("ipv4", text), "an IPv4 address"),
    Language::tested("format-ipv6", |text| is_possible("ipv6", text), "an IPv6 address"),
    Language::tested("format-cidr", |text| is_possible("cidr", text), "an address range, such as `10.0.0.0/16`"),
    Language::tested("format-uuid", |text| is_possible("uuid", text), "a UUID"),
];

/// The days that every year has.
const DATE: &str = r"\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)";
const TIME: &str = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d";
const ZONE: &str = r"(Z|[+-][01]\d:[0-5]\d)";
const OCTET: &str = r"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)";

/// Parsers of one format differ at the edges, so it has two patterns, and text between them is not judged.
struct Grammar {
    name: &'static str,
    /// Text that matches is valid.
    valid: Regex,
    /// Text that does not match is invalid.
    possible: Regex,
}

static GRAMMARS: LazyLock<Vec<Grammar>> = LazyLock::new(|| {
    let grammar = |name: &'static str, valid: &str, possible: &str| Grammar {
        name,
        valid: Regex::new(&format!("^({valid})$")).expect("tests use each format"),
        possible: Regex::new(&format!("(?s)^({possible})$")).expect("tests use each format"),
    };
    let possible_date = format!(r"({DATE}|\d{{4}}-02-29)");
    let ipv4 = format!(r"{OCTET}(\.{OCTET}){{3}}");
    let padded_ipv4 = format!(r"0*{OCTET}(\.0*{OCTET}){{3}}");
    let ipv6 = "[0-9a-fA-F:.]*:[0-9a-fA-F:.]*";
    let uuid = "[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}";
    vec![
        grammar("date", DATE, &possible_date),
        grammar(
            "date-time",
            &format!(r"{DATE}T{TIME}(\.\d+)?{ZONE}"),
            &format!(r"{possible_date}[Tt]\d\d?:\d\d:\d\d(.\d+)?([Zz]|[+-]\d\d:\d\d)([Tt].*)?"),
        ),
        grammar(
            "micro-time",
            &format!(r"{DATE}T{TIME}\.\d{{6}}{ZONE}"),
            &format!(r"{possible_date}T\d\d?:\d\d:\d\d[.,]\d{{6}}(Z|[+-]\d\d:\d\d)"),
        ),
        // The server also takes `3 days`, anywhere in the text.
        grammar("duration", r"[+-]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h))+)", r"[+-]?0|.*[\d.]\s*[A-Za-zµμ].*"),
        grammar("ipv4", &ipv4, &format!("{padded_ipv4}|{ipv6}")),
        grammar("ipv6", "::1?|[0-9a-fA-F]{1,4}(:[0-9a-fA-F]{1,4}){7}", ipv6),
        grammar("cidr", &format!(r"{ipv4}/(3[0-2]|[12]?\d)"), &format!(r"({padded_ipv4}|{ipv6})/\d+")),
        grammar("uuid", uuid, uuid),
    ]
});

/// The language of a schema's `format`.
pub fn language(format: &str) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| language.name.strip_prefix("format-") == Some(format))
}

/// Whether `text` is of the named format. `None` if that cannot be told.
pub fn matches(format: &str, text: &str) -> Option<bool> {
    let grammar = GRAMMARS.iter().find(|grammar| grammar.name == format)?;
    if grammar.valid.is_match(text) {
        return Some(true);
    }
    if grammar.possible.is_match(text) { None } else { Some(false) }
}

fn is_possible(format: &str, text: &str) -> bool {
    matches(format, text) != Some(false)
}

fn is_timestamp(text: &str) -> bool {
    let shape: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let Some(rest) = shape.strip_prefix("0000-00-00T00:00:00").or(shape.strip_prefix("0000-00-00T0:00:00")) else {
        return false;
    };
    let zone = rest.strip_prefix(".0").or(rest.strip_prefix(",0")).map_or(rest, |rest| rest.trim_start_matches('0'));
    matches!(zone, "Z" | "+00:00" | "-00:00")
}

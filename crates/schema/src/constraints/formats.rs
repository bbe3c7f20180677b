//! The formats of strings, as the Kubernetes API server reads them.

use std::sync::LazyLock;

use super::Pattern;

/// The days that every year has.
const DATE: &str = r"\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)";
const TIME: &str = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d";
const ZONE: &str = r"(Z|[+-][01]\d:[0-5]\d)";
const OCTET: &str = r"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)";

/// Parsers of one format differ at the edges, so it has two patterns, and text between them is not judged.
struct Grammar {
    name: &'static str,
    /// Text that matches is valid.
    valid: Pattern,
    /// Text that does not match is invalid.
    possible: Pattern,
}

static GRAMMARS: LazyLock<Vec<Grammar>> = LazyLock::new(|| {
    let grammar = |name: &'static str, valid: &str, possible: &str| Grammar {
        name,
        valid: Pattern::new(&format!("^({valid})$")),
        possible: Pattern::new(&format!("(?s)^({possible})$")),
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

/// The other formats are those of numbers, ask nothing, or are told by the `Format` of its type.
pub(super) fn is_for_strings(name: &str) -> bool {
    !matches!(name, "" | "int32" | "int64" | "float" | "double" | "byte" | "password" | "int-or-string")
}

/// Whether `text` is of the named format. `None` if that cannot be told.
pub(super) fn matches(name: &str, text: &str) -> Option<bool> {
    let grammar = GRAMMARS.iter().find(|grammar| grammar.name == name)?;
    if grammar.valid.matches(text)? {
        return Some(true);
    }
    (!grammar.possible.matches(text)?).then_some(false)
}

/// How a message names a format.
pub(super) fn describe(name: &str) -> &str {
    match name {
        "date" => "a date, such as `2024-01-31`",
        "date-time" => "a date and time, such as `2024-01-31T09:30:00Z`",
        "micro-time" => "a date and time with six fraction digits, such as `2024-01-31T09:30:00.000000Z`",
        "duration" => "a duration with its unit, such as `30s`",
        "ipv4" => "an IPv4 address",
        "ipv6" => "an IPv6 address",
        "cidr" => "an address range, such as `10.0.0.0/16`",
        "uuid" => "a UUID",
        _ => name,
    }
}

//! The forms in which Compose reads a switch, a number, a duration, a size or a port out of a string.

use std::net::IpAddr;

use crate::duration::Dialect;
use crate::language::Language;

pub const SWITCH: Language = Language::tested("compose-switch", is_switch, "a boolean");
pub const INTEGER: Language = Language::tested("integer", |text| text.parse::<i64>().is_ok(), "an integer");
pub const NUMBER: Language = Language::tested("number", |text| text.parse::<f64>().is_ok(), "a number");
pub const DURATION: Language =
    Language::parsed("compose-duration", |text| DURATIONS.check(text), "a duration with a unit, such as 30s or 1m30s");
/// A number of bytes, as Docker writes it.
pub const SIZE: Language = Language::tested("docker-size", is_size, "a size such as 512m or 2gb");
/// `[[ADDRESS:]HOST:]CONTAINER[/PROTOCOL]`, where a port may be a range.
pub const PORT_MAPPING: Language =
    Language::tested("port-mapping", is_port_mapping, "a port or a mapping such as 8080:80 or 127.0.0.1:53:53/udp");

pub(crate) const LANGUAGES: &[Language] = &[SWITCH, INTEGER, NUMBER, DURATION, SIZE, PORT_MAPPING];

/// Go's durations, with days and weeks besides.
const DURATIONS: Dialect<'_> = Dialect { units: &["w", "d", "h", "m", "s", "ms", "us", "ns"], is_strict: false };

fn is_switch(text: &str) -> bool {
    ["true", "false", "yes", "no", "on", "off", "y", "n"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// What follows the number that a text begins with.
fn after_number(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    text[..text.len() - rest.len()].parse::<f64>().is_ok().then_some(rest)
}

fn is_size(text: &str) -> bool {
    if text.parse::<f64>().is_ok() {
        return true;
    }
    let Some(unit) = after_number(text) else { return false };
    let unit = unit.strip_prefix(' ').unwrap_or(unit).to_ascii_lowercase();
    unit == "b" || unit.strip_prefix(['k', 'm', 'g', 't', 'p']).is_some_and(|rest| matches!(rest, "" | "b" | "ib"))
}

fn is_port_mapping(text: &str) -> bool {
    let mut parts = text.rsplitn(3, ':');
    let (container, host, address) = (parts.next().unwrap_or(text), parts.next(), parts.next());
    let mut container = container.split('/');
    let (container, protocol) = (container.next().unwrap_or_default(), container.next());
    let is_protocol = |word: &str| ["", "tcp", "udp", "sctp"].iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_address = |text: &str| text.is_empty() || text.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    is_port_range(container)
        && protocol.is_none_or(is_protocol)
        && host.is_none_or(|host| host.is_empty() || is_port_range(host))
        && address.is_none_or(is_address)
}

fn is_port_range(text: &str) -> bool {
    text.split('-').take(2).all(|port| port.parse::<u16>().is_ok())
}

//! The forms in which Compose reads a switch, a number, a duration, a size or a port out of a string.

use std::net::IpAddr;

/// What a string must spell, in a field that parses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueForm {
    Switch,
    Integer,
    Number,
    /// Go's durations, with days and weeks besides.
    Duration,
    /// A number of bytes, as Docker writes it.
    Size,
    /// `[[ADDRESS:]HOST:]CONTAINER[/PROTOCOL]`, where a port may be a range.
    PortMapping,
}

/// The longer of two units that begin alike comes first.
const TIME_UNITS: [&str; 10] = ["ns", "us", "µs", "μs", "ms", "s", "m", "h", "d", "w"];

impl ValueForm {
    pub fn holds(self, text: &str) -> bool {
        match self {
            Self::Switch => {
                ["true", "false", "yes", "no", "on", "off", "y", "n"].iter().any(|word| word.eq_ignore_ascii_case(text))
            }
            Self::Integer => text.parse::<i64>().is_ok(),
            Self::Number => text.parse::<f64>().is_ok(),
            Self::Duration => is_duration(text),
            Self::Size => is_size(text),
            Self::PortMapping => is_port_mapping(text),
        }
    }

    /// The words that follow "takes".
    pub fn described(self) -> &'static str {
        match self {
            Self::Switch => "a boolean",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::Duration => "a duration with a unit, such as 30s or 1m30s",
            Self::Size => "a size such as 512m or 2gb",
            Self::PortMapping => "a port or a mapping such as 8080:80 or 127.0.0.1:53:53/udp",
        }
    }
}

/// What follows the number that a text begins with.
fn after_number(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    text[..text.len() - rest.len()].parse::<f64>().is_ok().then_some(rest)
}

fn is_duration(text: &str) -> bool {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return true;
    }
    loop {
        let after_unit = after_number(rest).and_then(|rest| TIME_UNITS.iter().find_map(|unit| rest.strip_prefix(unit)));
        match after_unit {
            Some("") => return true,
            Some(more) => rest = more,
            None => return false,
        }
    }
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

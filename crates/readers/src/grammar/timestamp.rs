//! The shape of dates and times.

use super::split_run;

/// `yyyy-m-d`, perhaps followed by a time. Fields keep their text, since readers differ on widths.
pub(crate) struct Timestamp<'a> {
    pub(crate) year: &'a str,
    pub(crate) month: &'a str,
    pub(crate) day: &'a str,
    pub(crate) time: Option<Time<'a>>,
}

pub(crate) struct Time<'a> {
    /// `T`, `t` or a run of blanks.
    pub(crate) separator: &'a str,
    pub(crate) hour: &'a str,
    pub(crate) minute: &'a str,
    pub(crate) second: &'a str,
    /// Empty, or a point or comma and any digits.
    pub(crate) fraction: &'a str,
    /// Whatever follows, unchecked.
    pub(crate) zone: &'a str,
}

/// `[-+]hours(:minutes)?`, with any number of digits in each.
pub(crate) struct Offset<'a> {
    pub(crate) hours: &'a str,
    pub(crate) minutes: Option<&'a str>,
}

/// The value of a short run of digits.
pub(crate) fn number(digits: &str) -> u32 {
    digits.parse().unwrap_or(0)
}

fn digits(text: &str) -> (&str, &str) {
    split_run(text, |byte| byte.is_ascii_digit())
}

fn field(text: &str) -> Option<(&str, &str)> {
    Some(digits(text)).filter(|(field, _)| matches!(field.len(), 1 | 2))
}

impl<'a> Timestamp<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (year, rest) = Some(digits(text)).filter(|(year, _)| year.len() == 4)?;
        let (month, rest) = field(rest.strip_prefix('-')?)?;
        let (day, rest) = field(rest.strip_prefix('-')?)?;
        let time = if rest.is_empty() { None } else { Some(Time::parse(rest)?) };
        Some(Timestamp { year, month, day, time })
    }

    /// YAML 1.1's pattern, in which a date alone needs two-digit fields. It checks no ranges.
    pub(crate) fn parse_1_1(text: &'a str) -> Option<Self> {
        Self::parse(text).filter(|stamp| stamp.time.as_ref().map_or(stamp.has_full_date(), Time::is_1_1))
    }

    pub(crate) fn has_full_date(&self) -> bool {
        self.month.len() == 2 && self.day.len() == 2
    }

    /// Whether the Gregorian calendar has this day.
    pub(crate) fn is_real_date(&self) -> bool {
        let year = number(self.year);
        let days = match number(self.month) {
            2 if year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => return false,
        };
        (1..=days).contains(&number(self.day))
    }
}

impl<'a> Time<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (separator, rest) = if text.starts_with(['T', 't']) {
            text.split_at(1)
        } else {
            split_run(text, |byte| matches!(byte, b' ' | b'\t'))
        };
        let (hour, rest) = field(rest)?;
        let (minute, rest) = field(rest.strip_prefix(':')?)?;
        let (second, rest) = field(rest.strip_prefix(':')?)?;
        let (fraction, zone) = rest.split_at(rest.strip_prefix(['.', ',']).map_or(0, |tail| 1 + digits(tail).0.len()));
        Some(Time { separator, hour, minute, second, fraction, zone })
    }

    /// Whether everything before the zone follows YAML 1.1.
    pub(crate) fn has_1_1_clock(&self) -> bool {
        self.minute.len() == 2 && self.second.len() == 2 && !self.fraction.starts_with(',')
    }

    pub(crate) fn is_1_1(&self) -> bool {
        let fits = |offset: Offset| offset.hours.len() <= 2 && offset.minutes.is_none_or(|minutes| minutes.len() == 2);
        self.has_1_1_clock() && (self.is_utc() || self.offset().is_some_and(fits))
    }

    /// Whether a clock shows this time, leap seconds aside.
    pub(crate) fn is_real(&self) -> bool {
        number(self.hour) < 24 && number(self.minute) < 60 && number(self.second) < 60
    }

    /// Whether the zone is absent or `Z`.
    pub(crate) fn is_utc(&self) -> bool {
        self.zone.is_empty() || self.zone.trim_start_matches([' ', '\t']) == "Z"
    }

    pub(crate) fn offset(&self) -> Option<Offset<'a>> {
        let (hours, rest) = digits(self.zone.trim_start_matches([' ', '\t']).strip_prefix(['+', '-'])?);
        let (minutes, rest) = rest.strip_prefix(':').map(digits).map_or((None, rest), |(run, rest)| (Some(run), rest));
        (!hours.is_empty() && rest.is_empty()).then_some(Offset { hours, minutes })
    }
}

impl Offset<'_> {
    pub(crate) fn in_minutes(&self) -> u32 {
        number(self.hours) * 60 + self.minutes.map_or(0, number)
    }
}

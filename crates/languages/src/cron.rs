//! Schedules, as the Go library `robfig/cron` reads them for Kubernetes and for most operators.

use crate::language::{Checked, Language, Mistake, quoted};
use crate::spelling::nearest;
use crate::{duration, time_zone};

const FIVE_FIELDS: &str = "a schedule of five fields, such as `30 2 * * 1-5`, or a word such as `@daily`";

pub(crate) const LANGUAGES: &[Language] = &[
    Language::parsed("cron", |text| check(text, &FIELDS[1..]), FIVE_FIELDS),
    Language::parsed("schedule", check_cron_job, FIVE_FIELDS),
    Language::parsed(
        "cron-with-seconds",
        |text| check(text, &FIELDS),
        "a schedule of six fields, such as `0 30 2 * * *`",
    ),
];

const WORDS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

struct Field {
    name: &'static str,
    min: u32,
    max: u32,
    /// The words for its values, from the least on.
    words: &'static [&'static str],
}

const FIELDS: [Field; 6] = [
    Field { name: "second", min: 0, max: 59, words: &[] },
    Field { name: "minute", min: 0, max: 59, words: &[] },
    Field { name: "hour", min: 0, max: 23, words: &[] },
    Field { name: "day of the month", min: 1, max: 31, words: &[] },
    Field {
        name: "month",
        min: 1,
        max: 12,
        words: &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
    },
    Field { name: "day of the week", min: 0, max: 6, words: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"] },
];

fn check_cron_job(text: &str) -> Checked {
    check(text, &FIELDS[1..])?;
    match text.split_once(' ') {
        Some((prefix, _)) if prefix.contains("TZ=") => {
            let reason = "the time zone belongs under `timeZone`, and current releases refuse it here";
            Err(Mistake::in_part(text, prefix, reason).doubtful())
        }
        _ => Ok(()),
    }
}

fn check(text: &str, fields: &[Field]) -> Checked {
    let mut schedule = text;
    if let Some(rest) = text.strip_prefix("CRON_TZ=").or(text.strip_prefix("TZ=")) {
        let Some((zone, rest)) = rest.split_once(' ') else { return Err(Mistake::of_whole(text)) };
        if !matches!(zone, "" | "Local") {
            time_zone::check(zone).map_err(|mistake| mistake.within(text, zone))?;
        }
        schedule = rest.trim();
    }
    let checked = if schedule.starts_with('@') { check_word(schedule) } else { check_fields(schedule, fields) };
    checked.map_err(|mistake| mistake.within(text, schedule))
}

fn check_word(text: &str) -> Checked {
    if let Some(interval) = text.strip_prefix("@every ") {
        return duration::GO.check(interval).map_err(|mistake| mistake.within(text, interval));
    }
    if WORDS.contains(&text) {
        return Ok(());
    }
    let reason = format!("{} is not a word for a schedule, as `@daily` is", quoted(text));
    Err(Mistake::new(0..text.len(), reason).replaced_by(nearest(text, WORDS)))
}

fn check_fields(text: &str, fields: &[Field]) -> Checked {
    let written: Vec<&str> = text.split_whitespace().collect();
    if written.len() != fields.len() {
        return Err(wrong_count(text, &written, fields));
    }
    for (list, field) in written.into_iter().zip(fields) {
        for range in list.split(',').filter(|range| !range.is_empty()) {
            field.check_range(range).map_err(|mistake| mistake.within(text, range))?;
        }
    }
    Ok(())
}

fn wrong_count(text: &str, written: &[&str], fields: &[Field]) -> Mistake {
    let (wanted, first) = (fields.len(), fields[0].name);
    let reason = format!(
        "the schedule needs {wanted} fields, from the {first} to the day of the week, but has {}",
        written.len()
    );
    let meant = match (wanted, written) {
        (6, [_, _, _, _, _]) => Some(format!("0 {}", written.join(" "))),
        // Quartz puts the seconds first, and is told by its `?`.
        (5, ["0", rest @ ..]) if rest.contains(&"?") => Some(rest.join(" ")),
        _ => None,
    };
    Mistake::new(0..text.len(), reason).replaced_by(meant.filter(|meant| check_fields(meant, fields).is_ok()))
}

impl Field {
    /// `*`, `5`, `1-5` or `mon-fri`, perhaps with a step as in `*/10`.
    fn check_range(&self, text: &str) -> Checked {
        let (range, step) = text.split_once('/').unwrap_or((text, "1"));
        if !step.parse::<u64>().is_ok_and(|step| step > 0) {
            return Err(Mistake::new(0..text.len(), format!("the step in {} must be a number above 0", quoted(text))));
        }
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        if matches!(first, "*" | "?") {
            return Ok(());
        }
        if self.number(text, first)? > self.number(text, last)? {
            return Err(Mistake::in_part(text, range, format!("the range {} ends before it begins", quoted(range))));
        }
        Ok(())
    }

    /// `word` is a slice of the range `text`.
    fn number(&self, text: &str, word: &str) -> Result<u32, Mistake> {
        let Self { name, min, max, words } = *self;
        let named = (min..).zip(words).find(|(_, known)| known.eq_ignore_ascii_case(word));
        let Some(number) = named.map(|(number, _)| number).or(word.parse().ok()) else {
            let short = word.get(..3).filter(|short| words.iter().any(|known| known.eq_ignore_ascii_case(short)));
            let shown = quoted(if word.is_empty() { text } else { word });
            let reason = format!("the {name} must be from {min} to {max}, but is {shown}");
            return Err(Mistake::in_part(text, word, reason).replaced_by(short));
        };
        if number < min {
            return Err(Mistake::in_part(text, word, format!("the {name} counts from {min}")));
        }
        if number > max {
            // Other crons take 7 for Sunday.
            let sunday = if words.first() == Some(&"sun") && text == "7" { Some("0") } else { None };
            return Err(Mistake::in_part(text, word, format!("the {name} {number} is past {max}")).replaced_by(sunday));
        }
        Ok(number)
    }
}

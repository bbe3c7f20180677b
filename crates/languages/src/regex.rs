//! The syntax of Go's regular expressions (RE2). Rust's crates refuse some that Go takes, such as `a{`, `[[]` and `\Qa\E`.

use crate::language::{Checked, Language, Mistake, Notation, quoted};

pub(crate) const LANGUAGES: &[Language] =
    &[Language::parsed("regex", check, "a regular expression").with_notation(Notation::Expression)];

const MAX_REPEAT_COUNT: u32 = 1000;

/// What stands before a `*`.
#[derive(Clone, Copy)]
enum Before {
    Nothing,
    Item,
    Repeat { start: usize },
}

pub(crate) fn check(text: &str) -> Checked {
    let mut parser = Parser { text, at: 0 };
    let mut open_groups = Vec::new();
    let mut before = Before::Nothing;
    while let Some(character) = parser.next() {
        let start = parser.at - character.len_utf8();
        before = match character {
            '(' if parser.opens_group(start)? => {
                open_groups.push(start);
                Before::Nothing
            }
            // Flags alone, as in `(?i)`.
            '(' => before,
            ')' if open_groups.pop().is_none() => return Err(parser.mistake(start, "closes nothing")),
            '|' => Before::Nothing,
            '*' | '+' | '?' => parser.repeat(start, before)?,
            '{' if parser.takes_count(start)? => parser.repeat(start, before)?,
            '[' => {
                parser.class(start)?;
                Before::Item
            }
            '\\' => {
                parser.escape_outside_class(start)?;
                Before::Item
            }
            _ => Before::Item,
        };
    }
    match open_groups.pop() {
        Some(start) => Err(never_closed(text, start)),
        None => Ok(()),
    }
}

fn never_closed(text: &str, start: usize) -> Mistake {
    let bracket = quoted(&text[start..=start]);
    Mistake::new(start..start + 1, format!("the regular expression's {bracket} is never closed"))
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.at += character.len_utf8();
        Some(character)
    }

    fn takes(&mut self, prefix: &str) -> bool {
        let is_there = self.rest().starts_with(prefix);
        if is_there {
            self.at += prefix.len();
        }
        is_there
    }

    /// Passes over all up to the end of `closer`, and gives what stands before it.
    fn take_through(&mut self, closer: &str) -> Option<&'a str> {
        let (inside, _) = self.rest().split_once(closer)?;
        self.at += inside.len() + closer.len();
        Some(inside)
    }

    /// One about what has been read since `start`.
    fn mistake(&self, start: usize, predicate: &str) -> Mistake {
        let part = quoted(&self.text[start..self.at]);
        Mistake::new(start..self.at, format!("the regular expression's {part} {predicate}"))
    }

    fn opens_group(&mut self, start: usize) -> Result<bool, Mistake> {
        if !self.takes("?") {
            return Ok(true);
        }
        if ["=", "!", "<=", "<!"].iter().any(|mark| self.takes(mark)) {
            return Err(self.mistake(start, "looks ahead or behind, which Go cannot do"));
        }
        if self.takes("P<") || self.takes("<") {
            let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if self.take_through(">").is_some_and(is_name) {
                return Ok(true);
            }
            return Err(self.mistake(start, "needs a name of letters, digits and `_`"));
        }
        self.at = self.text.len() - self.rest().trim_start_matches(['i', 'm', 's', 'U', '-']).len();
        match self.next() {
            Some(':') => Ok(true),
            Some(')') => Ok(false),
            _ => Err(self.mistake(start, "is not a group or a flag that Go has")),
        }
    }

    fn repeat(&mut self, start: usize, before: Before) -> Result<Before, Mistake> {
        self.takes("?");
        match before {
            Before::Item => Ok(Before::Repeat { start }),
            Before::Repeat { start } => Err(self.mistake(start, "repeats a repetition")),
            Before::Nothing => {
                // A shell's wildcard was meant.
                let meant = if &self.text[start..self.at] == "*" { Some(".*") } else { None };
                Err(self.mistake(start, "has nothing before it to repeat").replaced_by(meant))
            }
        }
    }

    /// A brace that is not followed by `2}`, `2,}` or `2,5}` stands for itself.
    fn takes_count(&mut self, start: usize) -> Result<bool, Mistake> {
        let after = self.rest().trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        let inside = &self.rest()[..self.rest().len() - after.len()];
        let number = |word: &str| if word.len() > 1 && word.starts_with('0') { None } else { word.parse::<u32>().ok() };
        let bounds = match inside.split_once(',') {
            None => number(inside).map(|count| (count, count)),
            Some((min, "")) => number(min).map(|min| (min, min)),
            Some((min, max)) => number(min).zip(number(max)),
        };
        let (Some((min, max)), true) = (bounds, after.starts_with('}')) else { return Ok(false) };
        self.at += inside.len() + 1;
        if min > max || max > MAX_REPEAT_COUNT {
            return Err(self.mistake(start, &format!("must count upwards, to at most {MAX_REPEAT_COUNT}")));
        }
        Ok(true)
    }

    fn class(&mut self, start: usize) -> Checked {
        self.takes("^");
        // A `]` that comes first stands for itself.
        loop {
            let item_start = self.at;
            let is_named = self.rest().starts_with("[:") && self.take_through(":]").is_some();
            if !is_named
                && let Some(low) = self.class_member(start)?
                && !self.rest().starts_with("-]")
                && self.takes("-")
            {
                match self.class_member(start)? {
                    Some(high) if high >= low => {}
                    Some(_) => return Err(self.mistake(item_start, "is a range that ends before it begins")),
                    None => return Err(self.mistake(item_start, "is a range that does not end in a character")),
                }
            }
            if self.takes("]") {
                return Ok(());
            }
        }
    }

    fn class_member(&mut self, class_start: usize) -> Result<Option<char>, Mistake> {
        match self.next() {
            None => Err(never_closed(self.text, class_start)),
            Some('\\') => self.escape(self.at - 1),
            character => Ok(character),
        }
    }

    fn escape_outside_class(&mut self, start: usize) -> Checked {
        if self.takes("Q") {
            if self.take_through(r"\E").is_none() {
                self.at = self.text.len();
            }
        } else if !["A", "z", "b", "B"].iter().any(|anchor| self.takes(anchor)) {
            self.escape(start)?;
        }
        Ok(())
    }

    /// The character that an escape stands for. `None` if it is a class such as `\d`.
    fn escape(&mut self, start: usize) -> Result<Option<char>, Mistake> {
        let is_octal = |c: char| c.is_digit(8);
        let code = match self.next() {
            None => return Err(self.mistake(start, "has nothing after it")),
            Some('d' | 'D' | 's' | 'S' | 'w' | 'W') => return Ok(None),
            Some('p' | 'P') if self.rest().starts_with(|c: char| "{CLMNPSZ".contains(c.to_ascii_uppercase())) => {
                if self.next() == Some('{') && self.take_through("}").is_none() {
                    return Err(never_closed(self.text, self.at - 1));
                }
                return Ok(None);
            }
            Some(first @ '0'..='7') if first == '0' || self.rest().starts_with(is_octal) => {
                self.at += self.rest().chars().take(2).take_while(|c| is_octal(*c)).count();
                u32::from_str_radix(&self.text[start + 1..self.at], 8).ok()
            }
            Some('1'..='9') => return Err(self.mistake(start, "refers back to a group, which Go cannot do")),
            Some('x') if self.takes("{") => self.take_through("}").and_then(|hex| u32::from_str_radix(hex, 16).ok()),
            Some('x') => {
                self.next().zip(self.next()).and_then(|(high, low)| Some(high.to_digit(16)? * 16 + low.to_digit(16)?))
            }
            Some(letter @ ('a' | 't' | 'n' | 'v' | 'f' | 'r')) => "a_tnvfr".find(letter).map(|index| 7 + index as u32),
            Some(mark) if mark.is_ascii() && !mark.is_ascii_alphanumeric() => Some(mark.into()),
            Some(_) => None,
        };
        match code.and_then(char::from_u32) {
            Some(character) => Ok(Some(character)),
            None => Err(self.mistake(start, "is not an escape that Go has")),
        }
    }
}

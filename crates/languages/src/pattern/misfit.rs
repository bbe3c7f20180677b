//! Finds the first character of a text that a pattern cannot take, and the characters that it would take there.

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use regex_automata::{Input, MatchKind};

use crate::Span;
use crate::language::{choices, quoted};

const MAX_COMPILED_BYTES: usize = 1 << 20;
/// More single characters than this are not listed.
const MAX_LISTED: usize = 8;

/// Where a text departs from a pattern.
pub struct Misfit {
    pub span: Span,
    /// The words that follow the value's name: "must begin with a letter".
    pub demand: String,
}

/// For a text that does not match. `None` if no one place is to blame, as when the pattern may be found anywhere.
pub fn misfit(pattern: &str, text: &str) -> Option<Misfit> {
    if let Some(words) = listed_words(pattern) {
        return Some(Misfit { span: 0..text.len(), demand: format!("must be {}", choices(&words)) });
    }
    let mut matcher = Matcher::new(pattern)?;
    let mut state = matcher.start()?;
    for (position, (offset, character)) in text.char_indices().enumerate() {
        let next = matcher.after(state, character)?;
        if next.is_dead() {
            let demand = matcher.demand_at(state, position, character)?;
            return Some(Misfit { span: offset..offset + character.len_utf8(), demand });
        }
        state = next;
    }
    let wanted = described(&matcher.taken_after(state)?)?;
    let verb = if text.is_empty() { "begin" } else { "go on" };
    Some(Misfit { span: 0..text.len(), demand: format!("must {verb} with {wanted}") })
}

/// For `^(a|b)$`, which may ignore case or be optional.
fn listed_words(pattern: &str) -> Option<Vec<&str>> {
    let body = pattern.strip_prefix("(?i)").unwrap_or(pattern).strip_prefix('^')?.strip_suffix('$')?;
    let body = body.strip_prefix("(?i)").unwrap_or(body).trim_end_matches('?');
    let words: Vec<&str> = body.strip_prefix('(')?.strip_suffix(')')?.split('|').collect();
    let is_word = |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if words.iter().all(is_word) { Some(words) } else { None }
}

/// Steps through a pattern one character at a time. Each method gives `None` if the pattern needs too many states.
struct Matcher {
    automaton: DFA,
    cache: Cache,
}

impl Matcher {
    fn new(pattern: &str) -> Option<Self> {
        // Clearing the cache would void the states that are held here.
        let settings = DFA::config().match_kind(MatchKind::All).minimum_cache_clear_count(Some(0));
        let automaton = DFA::builder()
            .configure(settings)
            .syntax(syntax::Config::new().unicode(false).utf8(false))
            .thompson(thompson::Config::new().utf8(false).nfa_size_limit(Some(MAX_COMPILED_BYTES)))
            .build(pattern)
            .ok()?;
        Some(Self { cache: automaton.create_cache(), automaton })
    }

    fn start(&mut self) -> Option<LazyStateID> {
        self.automaton.start_state_forward(&mut self.cache, &Input::new("")).ok()
    }

    fn after(&mut self, state: LazyStateID, character: char) -> Option<LazyStateID> {
        let mut bytes = [0; 4];
        let mut bytes = character.encode_utf8(&mut bytes).bytes();
        bytes.try_fold(state, |state, byte| self.automaton.next_state(&mut self.cache, state, byte).ok())
    }

    /// The printable characters of ASCII that may come next.
    fn taken_after(&mut self, state: LazyStateID) -> Option<Vec<char>> {
        let mut taken = Vec::new();
        for character in ' '..='~' {
            if !self.after(state, character)?.is_dead() {
                taken.push(character);
            }
        }
        Some(taken)
    }

    /// `position` counts the characters that have led to `state`.
    fn demand_at(&mut self, state: LazyStateID, position: usize, found: char) -> Option<String> {
        let taken = self.taken_after(state)?;
        let may_end = self.automaton.next_eoi_state(&mut self.cache, state).ok()?.is_match();
        let (number, found) = (position + 1, quoted(&found.to_string()));
        Some(match described(&taken) {
            Some(wanted) if position == 0 => format!("must begin with {wanted}"),
            Some(wanted) if may_end => format!("must have {wanted} as its character {number}, or end there"),
            Some(wanted) => format!("must have {wanted} as its character {number}"),
            None if position == 0 => format!("cannot begin with {found}"),
            None if taken.is_empty() && may_end && position > 1 => format!("must end after {position} characters"),
            None => format!("cannot have {found} as its character {number}"),
        })
    }
}

/// "a small letter, a digit or `-`". `None` if there are none, or too many.
fn described(characters: &[char]) -> Option<String> {
    type Class = (&'static str, fn(&char) -> bool);
    const CLASSES: [Class; 4] = [
        ("a letter", char::is_ascii_alphabetic),
        ("a small letter", char::is_ascii_lowercase),
        ("a capital letter", char::is_ascii_uppercase),
        ("a digit", char::is_ascii_digit),
    ];

    let (mut names, mut rest) = (Vec::new(), characters.to_vec());
    for (name, is_in_class) in CLASSES {
        if (' '..='~').filter(is_in_class).all(|member| rest.contains(&member)) {
            names.push(name.to_owned());
            rest.retain(|character| !is_in_class(character));
        }
    }
    if rest.len() > MAX_LISTED {
        return None;
    }
    names.extend(rest.iter().map(|character| quoted(&character.to_string())));
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) })
}

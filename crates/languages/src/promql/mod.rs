//! PromQL.
//!
//! `promql-parser` has the grammar and the types, but tells no positions. So the text is first cut into tokens here,
//! and what shows in single tokens is found with its place: brackets, strings, durations and the names of functions.

mod grammar;
mod labels;
mod tokens;

pub use labels::dropped_labels;
use tokens::{Kind, Token};

use crate::language::{Checked, Language, Mistake, Notation, quoted};
use crate::spelling::nearest;
use crate::{duration, regex};

pub(crate) const LANGUAGES: &[Language] =
    &[Language::parsed("promql", check, "a PromQL expression").with_notation(Notation::Expression)];

/// The words that a parenthesis may follow: functions of Prometheus 2 and 3 and of Thanos.
const FUNCTIONS: &str = "abs absent absent_over_time acos acosh asin asinh atan atanh avg_over_time ceil changes clamp \
    clamp_max clamp_min cos cosh count_over_time day_of_month day_of_week day_of_year days_in_month deg delta deriv \
    double_exponential_smoothing end exp first_over_time floor histogram_avg histogram_count histogram_fraction \
    histogram_quantile histogram_quantiles histogram_stddev histogram_stdvar histogram_sum holt_winters hour idelta \
    increase info irate label_join label_replace last_over_time ln log10 log2 mad_over_time max_of max_over_time min_of \
    min_over_time minute month pi predict_linear present_over_time quantile_over_time rad range rate resets round \
    scalar sgn sin sinh sort sort_by_label sort_by_label_desc sort_desc sqrt start stddev_over_time stdvar_over_time \
    step sum_over_time tan tanh time timestamp ts_of_first_over_time ts_of_last_over_time ts_of_max_over_time \
    ts_of_min_over_time vector xdelta xincrease xrate year";

/// Unlike functions, these two kinds of word may be written in any case.
const AGGREGATIONS: &str =
    "avg bottomk count count_values group limit_ratio limitk max min quantile stddev stdvar sum topk";
const KEYWORDS: &str =
    "and atan2 bool by fill fill_left fill_right group_left group_right ignoring offset on or unless without";

fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

fn check(text: &str) -> Checked {
    let tokens = tokens::split(text)?;
    if is_log_query(&tokens) {
        return Ok(());
    }
    check_brackets(text, &tokens)?;
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).map_or("", |it| tokens[it].text), tokens.get(index + 1));
        let checked = match token.kind {
            Kind::Text if matches!(before, "=~" | "!~") => {
                check_text(token.text).and_then(|()| check_regex(token.text))
            }
            Kind::Text => check_text(token.text),
            Kind::Number if before == "[" || before == ":" || before == "offset" => {
                check_duration(token.text).and_then(|()| check_unit(token.text, after))
            }
            Kind::Word if after.is_some_and(|after| after.text == "(") => check_function(token.text),
            Kind::Word | Kind::Number | Kind::Mark => Ok(()),
        };
        checked.map_err(|mistake| mistake.within(text, token.text))?;
    }
    grammar::check(text, &tokens)
}

/// Whether VictoriaMetrics may take a text that `language` refuses. Its MetricsQL has more functions and operators than
/// PromQL, and converts between the types, but its brackets and strings are the same.
pub fn may_be_metricsql(language: &Language, text: &str, mistake: &Mistake) -> bool {
    language.name == "promql"
        && mistake.replacement.is_none()
        && tokens::split(text).is_ok_and(|tokens| check_brackets(text, &tokens).is_ok())
}

/// Loki takes its rules in the same files and resources. A pipeline after a selector tells its language.
fn is_log_query(tokens: &[Token<'_>]) -> bool {
    tokens.windows(4).any(|window| {
        let is_stage = match window[1].text {
            "!=" | "!~" => window[2].kind == Kind::Text,
            "|" if matches!(window[2].text, "=" | "~" | ">") => matches!(window[3].kind, Kind::Text | Kind::Word),
            "|" => window[2].kind == Kind::Word,
            _ => false,
        };
        window[0].text == "}" && is_stage
    }) || tokens.iter().any(|token| matches!(token.text, "bytes_rate" | "bytes_over_time"))
}

fn check_brackets(text: &str, tokens: &[Token<'_>]) -> Checked {
    let never_closed = |open: &str| Mistake::in_part(text, open, format!("this {} is never closed", quoted(open)));
    let mut open_brackets: Vec<&str> = Vec::new();
    for token in tokens {
        let opener = match token.text {
            "(" | "[" | "{" => {
                open_brackets.push(token.text);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        match open_brackets.pop() {
            Some(open) if open == opener => {}
            Some(open) if open_brackets.contains(&opener) => return Err(never_closed(open)),
            _ => return Err(Mistake::in_part(text, token.text, format!("this {} closes nothing", quoted(token.text)))),
        }
    }
    open_brackets.pop().map_or(Ok(()), |open| Err(never_closed(open)))
}

/// `literal` has its quotes.
fn check_text(literal: &str) -> Checked {
    let quote = &literal[..1];
    let mut characters = literal.char_indices();
    while let Some((start, character)) = characters.next() {
        if character == '\\'
            && quote != "`"
            && let Some((_, escaped)) = characters.next()
            && !"abfnrtv\\01234567xuU".contains(escaped)
            && !quote.contains(escaped)
        {
            let span = start..start + 1 + escaped.len_utf8();
            let reason =
                format!("a string has no escape {}, so its backslash must be doubled", quoted(&literal[span.clone()]));
            return Err(Mistake::new(span, reason).replaced_by(Some(format!("\\\\{escaped}"))));
        }
    }
    Ok(())
}

fn check_regex(literal: &str) -> Checked {
    let inside = &literal[1..literal.len() - 1];
    if literal.starts_with('`') || !inside.contains('\\') {
        return regex::check(inside).map_err(|mistake| mistake.within(literal, inside));
    }
    // Any other escape stands for a character that is not worked out here.
    if inside.replace(r"\\", "").replace("\\\"", "").contains('\\') {
        return Ok(());
    }
    let checked = regex::check(&inside.replace(r"\\", r"\"));
    checked.map_err(|mistake| Mistake { span: 0..literal.len(), replacement: None, ..mistake })
}

/// A number alone counts seconds.
fn check_duration(word: &str) -> Checked {
    if word.parse::<f64>().is_ok() || word.starts_with("0x") { Ok(()) } else { duration::PROMETHEUS.check(word) }
}

/// Prometheus 3 takes a number for seconds, so `[300]` may be meant. `[5]` has more likely lost its unit.
fn check_unit(word: &str, after: Option<&Token<'_>>) -> Checked {
    let is_operand = after.is_some_and(|after| matches!(after.text, "+" | "-" | "*" | "/" | "%" | "^"));
    if is_operand || !word.parse::<u64>().is_ok_and(|seconds| seconds % 60 != 0) {
        return Ok(());
    }
    let reason = format!("{} has no unit, so Prometheus 3 counts seconds and Prometheus 2 refuses it", quoted(word));
    Err(Mistake::new(0..word.len(), reason).doubtful())
}

fn check_function(name: &str) -> Checked {
    let is_aggregation = AGGREGATIONS.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    if is_keyword(name) || is_aggregation || FUNCTIONS.split(' ').any(|function| function == name) {
        return Ok(());
    }
    let mistake = Mistake::new(0..name.len(), format!("PromQL has no function {}", quoted(name)));
    match nearest(name, FUNCTIONS.split(' ').chain(AGGREGATIONS.split(' ')).chain(KEYWORDS.split(' '))) {
        // A newer Prometheus may have it.
        None => Err(mistake.doubtful()),
        meant => Err(mistake.replaced_by(meant)),
    }
}

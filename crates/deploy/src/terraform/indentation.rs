//! Finds the interpolations that print several lines without `indent`.

use yamlens_model::Span;
use yamlens_model::file::parse_once;
use yamlens_syntax::{Kind, Source, Style};

use super::text::{Interpolation, Text};

/// An interpolation that prints several lines, of which the later ones are not indented far enough to stay in their place.
pub struct UnindentedValue {
    pub interpolation: Interpolation,
    /// The column that they belong in, if the interpolation begins its line or an item. Otherwise it follows a key.
    pub column: Option<usize>,
    /// The interpolation is all of its value.
    pub is_whole_value: bool,
    /// What comes out is not YAML.
    pub breaks_syntax: bool,
}

pub(super) fn unindented_values(text: &Text) -> Vec<UnindentedValue> {
    let has_lines =
        |interpolation: &&Interpolation| text.content[interpolation.printed.clone()].trim_end().contains('\n');
    let suspects: Vec<&Interpolation> = text.interpolations.iter().filter(has_lines).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    // With the interpolations on one line, the parser tells what each was meant to be a part of.
    let tidy = text.hiding(&suspects);
    let (meant, actual) = (parse_once(&tidy.content), parse_once(&text.content));
    let breaks_syntax = actual.harmful_faults().count() > meant.harmful_faults().count();
    let pairs =
        text.interpolations.iter().zip(&tidy.interpolations).filter(|(interpolation, _)| has_lines(interpolation));
    pairs
        .filter_map(|(interpolation, hidden)| {
            unindented_value(interpolation, text, &hidden.printed, &meant, breaks_syntax)
        })
        .collect()
}

/// `hidden` is the interpolation's place in `meant`.
fn unindented_value(
    interpolation: &Interpolation,
    text: &Text,
    hidden: &Span,
    meant: &Source,
    breaks_syntax: bool,
) -> Option<UnindentedValue> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let printed = &text.content[interpolation.printed.clone()];
    let before = text.content[..interpolation.printed.start].rsplit('\n').next()?;
    let later_lines = printed.lines().skip(1).filter(|line| !line.trim().is_empty());
    let least_indent = later_lines.map(indent).min()?;

    let leaf = meant.leaf_at(hidden.start);
    let is_whole_value = leaf.is_some_and(|leaf| leaf.span() == *hidden);
    let begins_line = before.split(' ').all(|word| word.is_empty() || word == "-");
    // A value that begins with a line break, or a space, brings its own indentation.
    let is_laid_out = printed.starts_with(char::is_whitespace);
    // `yamlencode` prints `null` for an empty value, so a key of its own that ends a line has the next one below it.
    let opens_mapping = printed.lines().next().is_some_and(|line| line.starts_with('"') && line.ends_with("\":"))
        && printed.lines().nth(1).is_some_and(|line| indent(line) == before.len() && line.trim().starts_with('"'));
    let needed = match leaf.map(|leaf| (leaf, leaf.kind())) {
        Some((block, Kind::Scalar(Style::Literal | Style::Folded))) => block.block_indent(),
        // Between quotes or brackets, parsers do not mind the indentation.
        Some((leaf, kind)) if leaf.in_flow() || kind != Kind::Scalar(Style::Plain) => return None,
        _ if is_laid_out => return None,
        _ if begins_line && opens_mapping => before.len() + 1,
        // Each later line may be another item of the same list.
        _ if begins_line && printed.lines().skip(1).all(|line| indent(line) >= indent(before)) => {
            if !breaks_syntax {
                return None;
            }
            before.len()
        }
        _ if begins_line => before.len(),
        Some(_) => before.len() - before.trim_start_matches([' ', '-']).len() + 1,
        None => return None,
    };
    let is_in_block = leaf.is_some_and(|leaf| leaf.kind() != Kind::Scalar(Style::Plain));
    let column = if begins_line { Some(before.len()) } else { is_in_block.then_some(needed) };
    let is_json = printed.starts_with(['[', '{']) && !is_in_block;
    (least_indent < needed && !is_json).then(|| UnindentedValue {
        interpolation: interpolation.clone(),
        column,
        is_whole_value,
        breaks_syntax,
    })
}

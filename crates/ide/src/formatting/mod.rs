//! Formats a file. Start with [`format`].
//!
//! `pretty_yaml` lays the text out, and only its white space is taken over: each token keeps its spelling and its line.
//! So quotes stay, and a comment stays with what it speaks of. `tokens` finds each token in the library's layout,
//! `spacing` makes the edits, and `proof` refuses them if a reader or a deployment could tell the difference.
//! They are also refused unless a second run would leave the result alone.

mod habits;
mod proof;
mod spacing;
mod tokens;

use std::fmt;

use yamlens_check::report::protection;
use yamlens_consumers::Context;
use yamlens_model::file::File;
use yamlens_model::{Edit, fixes};
use yamlens_syntax::{FaultKind, Kind, Node, Options, Refusal, Source, Style, Tolerated, Unportable};

const MAX_BYTES: usize = 4 << 20;
const MAX_INDENT: usize = 16;

/// The library may take twice as long for each further level of brackets, or of lists that are items of lists.
const MAX_COSTLY_LEVELS: usize = 16;

/// Why a file is left as it is. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotFormatted {
    NotYaml,
    Template,
    Signed,
    TooLarge,
    TooDeep,
    NotParsed(Refusal),
    SyntaxError {
        line: usize,
    },
    /// The library does not follow what is written there, or parsers differ on it.
    Unsupported {
        line: usize,
    },
    ChangesValue {
        line: usize,
    },
    /// This deployment takes the file's text, and not its values.
    TakenAsText(String),
    ChangesDeployment(String),
}

/// The words that follow "because".
impl fmt::Display for NotFormatted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotYaml => write!(f, "it is not read as YAML"),
            Self::Template => write!(f, "it is a template"),
            Self::Signed => write!(f, "it is signed"),
            Self::TooLarge => write!(f, "it is larger than {} MiB", MAX_BYTES >> 20),
            Self::TooDeep => write!(f, "its brackets or lists are nested more than {MAX_COSTLY_LEVELS} deep"),
            Self::NotParsed(refusal) => write!(f, "{refusal}"),
            Self::SyntaxError { line } => write!(f, "line {line} has a syntax error"),
            Self::Unsupported { line } => write!(f, "the formatter does not support the YAML at line {line}"),
            Self::ChangesValue { line } => write!(f, "that could change the value at line {line}"),
            Self::TakenAsText(deployment) => write!(f, "{deployment} deploys its text, spaces included"),
            Self::ChangesDeployment(deployment) => write!(f, "that would change what {deployment} deploys"),
        }
    }
}

/// The edits that format a file with `indent` spaces to a level, in order. The project must have the file's text.
pub fn format(file: File<'_>, indent: usize) -> Result<Vec<Edit>, NotFormatted> {
    check_file(file)?;
    let text = file.source.rope().to_string();
    let unsupported = |offset: usize| NotFormatted::Unsupported { line: line_at(file, offset) };
    if let Some((at, _)) = text.match_indices('\r').find(|(at, _)| !text[at + 1..].starts_with('\n')) {
        return Err(unsupported(at));
    }

    let edits = layout_edits(&text, file.source, indent).map_err(unsupported)?;
    if edits.is_empty() {
        return Ok(edits);
    }
    let formatted = fixes::apply(&text, &edits);
    let formatted_source = Source::new(&formatted, Options::default());
    proof::check_values(file, &formatted_source)?;
    // Where the library misreads a text, each run may move it further.
    let unsettled = match layout_edits(&formatted, &formatted_source, indent) {
        Ok(further) => further.first().map(|edit| edit.span.start),
        Err(offset) => Some(offset),
    };
    if let Some(offset) = unsettled {
        return Err(unsupported(offset_before_edits(offset, &edits)));
    }
    proof::check_deployments(file, &formatted)?;
    Ok(edits)
}

/// The edits that give a text the library's white space, or the offset at which the library cannot be followed.
fn layout_edits(text: &str, source: &Source, indent: usize) -> Result<Vec<Edit>, usize> {
    let input = library_input(text, source);
    let mut tokens = tokens::of_text(&input)?;
    let options = habits::options(&tokens, text, indent.clamp(1, MAX_INDENT));
    let layout = pretty_yaml::format_text(&input, &options).map_err(|error| error.offset())?;
    tokens::find_in_layout(&mut tokens, &input, &layout)?;
    Ok(spacing::edits(&tokens, text, &layout))
}

/// Where an offset of the edited text was. One inside an edit goes to the end of what that has replaced.
fn offset_before_edits(mut offset: usize, edits: &[Edit]) -> usize {
    for edit in edits {
        if offset < edit.span.start {
            break;
        }
        offset = edit.span.end + offset.saturating_sub(edit.span.start + edit.text.len());
    }
    offset
}

/// The text with the same offsets, in a form that the library reads rightly. It takes a `---` at the very end for text,
/// and gives the tag of an empty item, as in `- !GetAZs`, to whatever comes next.
fn library_input(text: &str, source: &Source) -> String {
    let mut input = format!("{text}\n");
    for leaf in source.segments().flat_map(|segment| segment.leaves()) {
        let is_empty_item = leaf.span().is_empty() && leaf.parent().is_some_and(|it| it.kind() == Kind::Sequence);
        if let Some(tag) = leaf.tag_span()
            && is_empty_item
            && !leaf.in_flow()
        {
            input.replace_range(tag.start..tag.start + 1, "x");
        }
    }
    input
}

fn line_at(file: File<'_>, offset: usize) -> usize {
    let rope = file.source.rope();
    1 + rope.byte_to_line(offset.min(rope.len_bytes()))
}

/// Refuses the files that must not be formatted, and those that the library cannot be given.
fn check_file(file: File<'_>) -> Result<(), NotFormatted> {
    let source = file.source;
    if source.rope().len_bytes() > MAX_BYTES {
        return Err(NotFormatted::TooLarge);
    }
    if let Some((refusal, _)) = source.refusal() {
        return Err(NotFormatted::NotParsed(refusal));
    }
    for (index, _) in source.segments().enumerate().filter(|(_, segment)| segment.starts_document()) {
        let context = Context::around(file, index);
        if !context.profile().is_yaml() {
            return Err(NotFormatted::NotYaml);
        }
        if context.templated {
            return Err(NotFormatted::Template);
        }
    }
    if source.segments().flat_map(|segment| segment.leaves()).any(is_bare_placeholder) {
        return Err(NotFormatted::Template);
    }
    if protection::has_signed_part(file) {
        return Err(NotFormatted::Signed);
    }
    for fault in source.segments().flat_map(|segment| segment.faults()) {
        let line = line_at(file, fault.span.start);
        match fault.problem {
            FaultKind::Unportable(Unportable::TabOpensBlock | Unportable::UnicodeBreak)
            | FaultKind::Tolerated(Tolerated::LateByteOrderMark) => return Err(NotFormatted::Unsupported { line }),
            problem if problem.harms_tree() => return Err(NotFormatted::SyntaxError { line }),
            _ => {}
        }
    }
    if source.roots().any(|root| costly_levels(root) > MAX_COSTLY_LEVELS) {
        return Err(NotFormatted::TooDeep);
    }
    Ok(())
}

/// Whether a scalar is a placeholder whose braces YAML would take for its own.
fn is_bare_placeholder(leaf: Node<'_>) -> bool {
    let written = leaf.written();
    let has_loose_brace = written.starts_with('{') || (leaf.in_flow() && written.contains('{'));
    leaf.kind() == Kind::Scalar(Style::Plain) && has_loose_brace
}

fn costly_levels(node: Node<'_>) -> usize {
    let is_list = |node: Node<'_>| node.kind() == Kind::Sequence;
    // Of the collections, only those in brackets have a span.
    let has_brackets = matches!(node.kind(), Kind::Mapping | Kind::Sequence) && !node.span().is_empty();
    let is_costly = has_brackets || (is_list(node) && node.parent().is_some_and(is_list));
    let inner = node.children().flat_map(|child| child.key.into_iter().chain([child.value]));
    usize::from(is_costly) + inner.map(costly_levels).max().unwrap_or(0)
}

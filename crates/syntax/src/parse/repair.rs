//! Parses a piece. Where the grammar rejects it, finds the statement at fault, masks it and parses again.

use tree_sitter::Tree;

use super::cause;
use super::input::Input;
use super::lower;
use super::parser::{self, Parsed};
use crate::MAX_LINES;
use crate::nodes::Nodes;
use crate::scan::Patch;
use crate::scan::{Piece, Statement};
use crate::{Fault, FaultKind, Span, has_placeholder, shifted};

const MAX_REPAIRS: usize = 8;
const MAX_LINES_TRIED: usize = 12;

/// The piece's nodes. `last_parse` is a tree to start from, and becomes this piece's.
pub(crate) fn parse_piece(text: &str, piece: &mut Piece, last_parse: &mut Option<Parsed>) -> Nodes {
    let mut repair = Repair { text, patches: std::mem::take(&mut piece.patches), piece };
    repair.patches.sort_by_key(|patch| (patch.span.start, patch.span.end));
    let mut previous = last_parse.take();
    let mut last_repaired = None;
    for _ in 0..=MAX_REPAIRS {
        let input = repair.input();
        if let Some(long) = repair.overlong_statement(&input) {
            repair.report(long.clone(), FaultKind::Skipped);
            repair.apply(Patch::mask(long, ""));
            continue;
        }
        if let Ok(tree) = parser::parse(&input.text, previous.take().as_ref()) {
            let Some(nodes) = lower::lower(&tree, &input, text, &repair.piece.continued) else { break };
            *last_parse = Some(Parsed { text: input.text, tree });
            return nodes;
        }
        let Some(repaired) = repair.mask_first_fault(last_repaired) else { break };
        last_repaired = Some(repaired);
    }
    let whole = text.len() - text.trim_start().len()..text.trim_end().len();
    let whole = whole.start.min(whole.end)..whole.end;
    if !repair.piece.notes.faults.iter().any(|fault| fault.problem.harms_tree()) {
        repair.report(repair.line_at(whole.start), FaultKind::Invalid);
    }
    repair.report(whole, FaultKind::Skipped);
    Nodes::empty_parts(piece.continued.iter().map(|level| level.kind))
}

struct Repair<'a> {
    text: &'a str,
    piece: &'a mut Piece,
    patches: Vec<Patch>,
}

impl Repair<'_> {
    /// The parser's input for the whole piece.
    fn input(&self) -> Input {
        let closers = self.piece.statements.last().map(|last| self.closers(last, ""));
        Input::new(self.text, &self.piece.continued, &self.patches, &closers.unwrap_or_default())
    }

    fn closers(&self, after: &Statement, entry: &str) -> String {
        after.flow.as_ref().map(|flow| flow.closers(self.piece.base, entry)).unwrap_or_default()
    }

    /// Parses up to the end of a statement. `Err` is an offset in the piece.
    fn parse_through(&self, statement: &Statement, trial: Option<&Patch>) -> Result<Tree, usize> {
        let with_trial = trial.map(|trial| with(&self.patches, trial.clone()));
        let patches = with_trial.as_ref().unwrap_or(&self.patches);
        // In a flow collection, the statement must also leave room for another entry.
        let closers = self.closers(statement, "[]: x");
        let input = Input::new(&self.text[..statement.span.end], &self.piece.continued, patches, &closers);
        parser::parse(&input.text, None).map_err(|offset| input.start(offset).min(statement.span.end))
    }

    fn apply(&mut self, patch: Patch) {
        self.patches = with(&self.patches, patch);
    }

    fn overlong_statement(&self, input: &Input) -> Option<Span> {
        let lines = |text: &str| text.lines().count().max(text.split('\r').count());
        if input.text.len() < MAX_LINES || lines(&input.text) < MAX_LINES {
            return None;
        }
        let values = self.piece.statements.iter().map(|statement| statement.value.clone());
        let unmasked = values.filter(|value| !self.patches.iter().any(|patch| patch.span.end == value.end));
        unmasked.max_by_key(|value| lines(&self.text[value.clone()]))
    }

    /// Masks the first statement that the grammar rejects, and returns its index.
    fn mask_first_fault(&mut self, last_repaired: Option<usize>) -> Option<usize> {
        let statements = &self.piece.statements;
        let sound = last_repaired.map_or(0, |index| index + 1);
        let index =
            sound + statements[sound..].partition_point(|statement| self.parse_through(statement, None).is_ok());
        let statement = statements.get(index)?.clone();
        let near = self.text.floor_char_boundary(self.parse_through(&statement, None).err()?);
        let end = statement.span.end;

        let mut trials = self.line_masks(&statement, near);
        let directives = self.piece.notes.directives.iter().filter(|span| self.text[span.start..].starts_with('%'));
        let all_directives = directives.cloned().reduce(|first, last| first.start..last.end);
        if index == 0 {
            trials.extend(all_directives.map(|span| Patch::mask(span, "")));
        }
        let in_lines = trials.len();
        trials.extend(statement_masks(&statement));
        let chosen = trials.iter().position(|trial| self.parse_through(&statement, Some(trial)).is_ok())?;
        let patch = trials.swap_remove(chosen);

        let line = self.line_at(patch.span.start);
        let place = line.start.max(patch.span.start).min(line.end)..line.end;
        let follows_another = index > 0 && last_repaired == Some(index - 1);
        let reported = |fault: &Fault| fault.problem.harms_tree() && statement.span.contains(&fault.span.start);
        if !self.piece.notes.faults.iter().any(reported) {
            let written = &self.text[patch.span.clone()];
            let in_value = || if statement.value.contains(&patch.span.start) { cause::in_value(written) } else { None };
            match cause::stray_mark(written).or_else(in_value) {
                Some((span, problem)) => self.report(shifted(&span, patch.span.start), problem),
                None if follows_another => {}
                None => self.report(if place.is_empty() { line.clone() } else { place }, FaultKind::Invalid),
            }
        }
        if chosen >= in_lines && end > line.end && !self.text[line.end..end].trim().is_empty() {
            self.report(line.end..end, FaultKind::Skipped);
        }
        self.apply(patch);
        Some(index)
    }

    /// Masks for single lines of a statement, from the one at `near` upwards. In a flow collection of many lines, the
    /// error is a little before the place where the parser stopped.
    fn line_masks(&self, statement: &Statement, near: usize) -> Vec<Patch> {
        let first_line = self.line_at(statement.span.start);
        let mut masks = Vec::new();
        let mut line = self.line_at(near.clamp(statement.span.start, statement.span.end));
        while line.start > first_line.end && masks.len() < MAX_LINES_TRIED {
            masks.push(mask_entries(statement, line.clone()));
            line = self.line_at(self.text[..line.start].trim_end().len());
        }
        if statement.flow.is_some() && statement.value.start == first_line.start {
            masks.push(mask_entries(statement, first_line));
        }
        masks
    }

    /// The line around an offset, without the blanks at its ends.
    fn line_at(&self, offset: usize) -> Span {
        let start = self.text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line = self.text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let trimmed = line.trim_ascii_start();
        let start = start + line.len() - trimmed.len();
        start..start + trimmed.trim_ascii_end().len()
    }

    fn report(&mut self, span: Span, problem: FaultKind) {
        let near_placeholder = has_placeholder(&self.text[self.line_at(span.start).start.min(span.start)..span.end]);
        self.piece.notes.faults.push(Fault { span, problem, near_placeholder });
    }
}

/// Masks a span of a statement. In a long flow collection its brackets stay, since other pieces count on them.
fn mask_entries(statement: &Statement, span: Span) -> Patch {
    let brackets = statement.flow.as_ref().map(|flow| flow.brackets_only(&span));
    Patch { span, text: brackets.unwrap_or_default().into(), opaque: true }
}

/// Masks for ever more of a statement: its value, its key, and all of it.
fn statement_masks(statement: &Statement) -> Vec<Patch> {
    let end = statement.span.end;
    let mut masks = Vec::new();
    if statement.value.start >= statement.span.start {
        masks.push(mask_entries(statement, statement.value.start..end));
    }
    if let Some(key) = &statement.key {
        masks.push(mask_after(statement, key.end, ":"));
        masks.push(mask_after(statement, key.start, "x:"));
    }
    masks.extend(statement.dash.map(|dash| mask_after(statement, dash, "-")));
    masks.push(mask_entries(statement, statement.span.clone()));
    masks
}

/// Masks a statement from `start` on with the beginning of an entry.
fn mask_after(statement: &Statement, start: usize, entry: &str) -> Patch {
    let mask = mask_entries(statement, start..statement.span.end);
    Patch { text: format!("{entry}{}", mask.text).into(), ..mask }
}

/// The patches, with `patch` in place of those that it covers.
fn with(patches: &[Patch], patch: Patch) -> Vec<Patch> {
    let covered = |other: &&Patch| patch.span.start <= other.span.start && other.span.end <= patch.span.end;
    let mut result: Vec<Patch> = patches.iter().filter(|other| !covered(other)).cloned().collect();
    result.insert(result.partition_point(|other| other.span.start < patch.span.start), patch);
    result
}

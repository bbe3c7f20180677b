//! The stack of open block collections, and where a new entry belongs in it.

use super::{Awaiting, State};
use crate::nodes::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Level {
    pub column: usize,
    pub kind: Kind,
    /// It stands for an open bracket. Only the levels that a piece continues can be such.
    pub is_flow: bool,
    /// Its current entry began with `?` or `:`, and nothing inside it can be cut.
    pub(super) explicit: bool,
    /// Its column before a badly indented line moved it. Lines that return there are no new fault.
    former: Option<usize>,
}

impl Level {
    pub(super) fn new(column: usize, kind: Kind) -> Self {
        Self { column, kind, is_flow: false, explicit: false, former: None }
    }

    pub(super) fn explicit_if(self, explicit: bool) -> Self {
        Self { explicit, ..self }
    }

    pub(super) fn flow(kind: Kind) -> Self {
        Self { is_flow: true, ..Self::new(0, kind) }
    }

    /// A sequence may stand in the column of the mapping that holds it.
    pub(super) fn can_hold(&self, column: usize, kind: Kind) -> bool {
        column > self.column || (column == self.column && self.kind == Kind::Mapping && kind == Kind::Sequence)
    }
}

/// Where an entry goes. The numbers are depths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    Child,
    Sibling(usize),
    /// Badly indented, and taken for a sibling.
    Shifted(usize),
    /// Back in its level's former column.
    Returned(usize),
    /// Badly indented, with no level of its kind nearby.
    Orphan(usize),
}

impl State {
    pub(super) fn placement(&self, column: usize, kind: Kind) -> Placement {
        let levels = &self.levels;
        let fits =
            |depth: usize| levels[depth].kind == kind && (depth == 0 || levels[depth - 1].can_hold(column, kind));
        let depths = || (0..levels.len()).rev();
        if self.awaiting == Awaiting::Value && levels.last().is_none_or(|top| top.can_hold(column, kind)) {
            Placement::Child
        } else if let Some(depth) = depths().find(|&depth| levels[depth].column == column && levels[depth].kind == kind)
        {
            Placement::Sibling(depth)
        } else if let Some(depth) = depths().find(|&depth| levels[depth].former == Some(column) && fits(depth)) {
            Placement::Returned(depth)
        } else {
            let outer = levels.iter().take_while(|level| level.column < column).count();
            let nearby = depths().filter(|&depth| depth + 1 >= outer && fits(depth));
            match nearby.min_by_key(|&depth| levels[depth].column.abs_diff(column)) {
                Some(depth) => Placement::Shifted(depth),
                None => Placement::Orphan(levels.iter().take_while(|level| level.can_hold(column, kind)).count()),
            }
        }
    }

    /// Makes `level` the innermost one, and returns its depth.
    pub(super) fn enter(&mut self, placement: Placement, mut level: Level) -> usize {
        let depth = match placement {
            Placement::Child => self.levels.len(),
            Placement::Orphan(depth) => depth,
            Placement::Sibling(depth) => {
                level.former = self.levels[depth].former;
                depth
            }
            Placement::Shifted(depth) | Placement::Returned(depth) => {
                level.former = Some(self.levels[depth].column);
                depth
            }
        };
        self.levels.truncate(depth);
        self.levels.push(level);
        depth
    }

    /// The columns that a line indented with tabs may mean, the likeliest first.
    pub(super) fn columns_for_tabs(&self, spaces: usize, tabs: usize, kind: Kind) -> Vec<usize> {
        let exact = |column: &usize| matches!(self.placement(*column, kind), Placement::Child | Placement::Sibling(_));
        let widths: &[usize] = if spaces > 0 { &[0, 2, 4, 8] } else { &[2, 4, 8] };
        let innermost = self.levels.last().map(|top| top.column + if self.awaiting == Awaiting::Value { 2 } else { 0 });
        let open = self.levels.iter().rev().map(|level| level.column);
        let by_width = widths.iter().map(|width| spaces + tabs * width).filter(exact);
        by_width.chain(innermost).chain(open.filter(exact)).collect()
    }

    pub(super) fn open_columns(&self) -> u64 {
        self.levels.iter().fold(0, |columns, level| columns | bit(level.column))
    }

    pub(super) fn was_open_before_fault(&self, column: usize) -> bool {
        self.columns_before_fault & bit(column) != 0
    }

    /// A sound entry in this column closes the deeper ones for good.
    pub(super) fn recover(&mut self, column: usize) {
        self.recovering = false;
        // Those that are still open need no bit. With one, no later state would be as it was before the fault, and
        // each half-typed key would have the rest of its document scanned again.
        self.columns_before_fault &= bit(column + 1).wrapping_sub(1) & !self.open_columns();
    }

    /// The leftmost column for a line of the innermost entry's value.
    pub(super) fn value_column(&self) -> usize {
        self.levels.last().map_or(0, |top| top.column + 1)
    }

    /// Whether a line in this column belongs to the innermost entry.
    pub(super) fn is_inside(&self, column: usize) -> bool {
        self.levels.last().is_none_or(|top| column > top.column)
    }
}

fn bit(column: usize) -> u64 {
    if column < 64 { 1 << column } else { 0 }
}

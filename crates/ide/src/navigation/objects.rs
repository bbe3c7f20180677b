//! Between a reference and the object, key or port that it names.

use yamlens_deploy::references::{Form, Written};
use yamlens_model::value::FileRange;

use super::{Cursor, Location, Name};
use crate::names::spelling::{self, history};
use crate::names::{self, selectors};

pub(super) fn name(cursor: Cursor<'_>) -> Option<Name> {
    let lookup = cursor.file.lookup;
    let mut named = names::at(cursor.file, cursor.offset)?;
    let place = |name: &Written| match name.form {
        Form::Part(_) => spelling::of(name, lookup).map_or_else(|| name.at(), |spelling| spelling.at),
        _ => name.at(),
    };
    let declared: Vec<FileRange> =
        named.declarations.iter().flat_map(|it| history(&it.name)).map(|it| it.at()).collect();
    let mut uses = Vec::new();
    if cursor.wants_uses {
        // A workload's name also stands for its pods, which Services select.
        if named.is_declaration
            && let Some(name) = &named.name
        {
            named.declarations.extend(names::declarations_at(name, lookup));
        }
        for found in names::uses_of(&named.declarations, lookup).iter().filter(|found| found.is_certain) {
            match &found.name {
                Some(name) => uses.extend(history(name).iter().map(place)),
                None => uses.push(found.at()),
            }
        }
        named.declarations.retain(|declaration| declaration.member.is_none());
        uses.extend(selectors::of(&named.declarations, lookup).iter().map(|selector| selector.name.at()));
        uses.retain(|at| !declared.contains(at));
        uses.sort_by_key(|at| (at.file, at.span.start));
    }
    let locations = |ranges: Vec<FileRange>| ranges.into_iter().map(Location::of).collect();
    Some(Name { span: named.span, declarations: locations(declared), uses: locations(uses), leads_to_uses: false })
}

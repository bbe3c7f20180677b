//! Finds the level at which a key belongs, when its own mapping has no such field.

use ropey::Rope;
use yamlens_model::repeated_keys::MAX_WALKED_ENTRIES;
use yamlens_model::wording::code;
use yamlens_schema::{Child as Answer, Field};
use yamlens_syntax::{Child, Kind, Node};

use super::layout::{is_block, is_left_empty, key_of};
use super::template_lines::prints_in;

/// How many levels away a home is looked for, in either direction.
const MAX_LEVELS: usize = 4;

/// A mapping around a key, and what it may hold.
#[derive(Clone)]
pub(super) struct Level<'a> {
    pub mapping: Node<'a>,
    pub field: Field,
    /// Its path, as messages show it.
    pub shown: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Home<'a> {
    /// In a mapping around its own. `branch` is the value in that mapping that it stands in.
    Above { mapping: Node<'a>, branch: Node<'a>, levels: usize, shown: String },
    /// In a mapping that ends on the line above it.
    Below { mapping: Node<'a>, levels: usize, shown: String },
    /// Under the key above it, which has no value. If that takes a list, a dash is missing too.
    UnderEmpty { key: Node<'a>, needs_dash: bool },
    /// Under keys that are elsewhere, or not written at all.
    Elsewhere { shown: String },
}

impl Home<'_> {
    /// The words that follow "it belongs".
    pub(super) fn described(&self) -> String {
        let count = |levels: usize| ["one level", "two levels", "three levels", "four levels"][levels - 1];
        match self {
            Self::Above { mapping, .. } if mapping.is_root() => "at the top level".into(),
            Self::Above { levels, shown, .. } => format!("under {shown}, {} up", count(*levels)),
            Self::Below { levels, shown, .. } => format!("under {shown}, {} down", count(*levels)),
            Self::UnderEmpty { key, needs_dash: false } => format!("under {}, one level down", code(&key.text())),
            Self::UnderEmpty { key, needs_dash: true } => format!("in an item of {}, after a dash", code(&key.text())),
            Self::Elsewhere { shown } => format!("under {shown}"),
        }
    }
}

/// Where an entry belongs. `levels` are the mappings around it, its own last. `earlier` are the entries above it.
/// `template` is the file's text, if that is a template.
pub(super) fn find<'a>(
    entry: Child<'a>,
    earlier: &[Child<'a>],
    levels: &[Level<'a>],
    template: Option<&Rope>,
) -> Option<Home<'a>> {
    let (own, outer) = levels.split_last()?;
    let (name, start) = (entry.key?.text(), entry.key?.span().start);
    let wanted = Wanted { name: &name, value: entry.value };
    let is_stray = |child: &&Child<'a>| child.key.is_some_and(|key| own.field.child(&key.text()) == Answer::Forbidden);
    let neighbour = earlier.iter().rev().find(|child| !is_stray(child));
    let neighbour = neighbour.and_then(|child| Some((*child, own.field.child(&child.key?.text()).known()?)));
    let below = neighbour.as_ref().and_then(|(child, field)| wanted.below(*child, field));
    let above = wanted.above(own.mapping, outer);
    let nearest = match (below, above) {
        (Some(Home::Below { levels: down, .. }), Some(above @ Home::Above { levels: up, .. })) if up < down => {
            Some(above)
        }
        (below, above) => below.or(above),
    };
    let is_filled_in =
        |child: &Child<'a>| template.is_some_and(|text| prints_in(child.value.span().end.min(start)..start, text));
    nearest
        .or_else(|| {
            neighbour.and_then(|(child, field)| wanted.under_empty_map(child, &field).filter(|_| !is_filled_in(&child)))
        })
        .or_else(|| under_lost_key(own, outer.last()?))
        .or_else(|| wanted.elsewhere(own, outer.last()))
}

/// The entries under a key whose line is lost join the mapping above. One alone may as well be a new field of that.
fn under_lost_key<'a>(own: &Level<'a>, parent: &Level<'a>) -> Option<Home<'a>> {
    let keys = own.mapping.children().take(MAX_WALKED_ENTRIES).filter_map(|entry| entry.key).map(Node::text);
    let strays: Vec<_> = keys.filter(|key| own.field.child(key) == Answer::Forbidden).collect();
    if strays.len() < 2 {
        return None;
    }
    let mut homes = parent.field.properties();
    homes.retain(|home| parent.mapping.get(home.name).is_none() && strays.iter().all(|key| names(&home.field, key)));
    let [home] = homes.as_slice() else { return None };
    Some(Home::Elsewhere { shown: format!("{}, beside {}", code(home.name), code(&key_of(own.mapping)?.text())) })
}

/// Whether a field takes a value of this shape.
pub(super) fn fits(field: &Field, value: Node<'_>) -> bool {
    let accepts = field.accepts();
    match value.resolved().map(Node::kind) {
        Some(Kind::Mapping) => accepts.mapping,
        Some(Kind::Sequence) => accepts.sequence,
        _ => is_left_empty(value) || value.is_opaque() || accepts.string || accepts.integer || accepts.boolean,
    }
}

/// Whether a field lists this key, and does not merely take any key.
pub(super) fn names(field: &Field, key: &str) -> bool {
    field.accepts().mapping && field.properties().iter().any(|property| property.name == key)
}

struct Wanted<'w> {
    name: &'w str,
    value: Node<'w>,
}

impl Wanted<'_> {
    fn is_taken_by(&self, field: &Field) -> bool {
        field.child(self.name).known().is_some_and(|child| fits(&child, self.value)) && names(field, self.name)
    }

    fn has_room_in(&self, mapping: Node<'_>, field: &Field) -> bool {
        self.is_taken_by(field) && mapping.get(self.name).is_none()
    }

    fn above<'a>(&self, own: Node<'a>, outer: &[Level<'a>]) -> Option<Home<'a>> {
        let mut nearest_first = outer.iter().rev().take(MAX_LEVELS).zip(1..);
        let (level, levels) = nearest_first.find(|(level, _)| self.has_room_in(level.mapping, &level.field))?;
        let mut inner = own.ancestors();
        let branch = inner.find(|node| node.parent() == Some(level.mapping))?;
        Some(Home::Above { mapping: level.mapping, branch, levels, shown: level.shown.clone() })
    }

    /// Follows the last children of the entry above, which are the mappings that an indent could put the key in.
    fn below<'a>(&self, neighbour: Child<'a>, field: &Field) -> Option<Home<'a>> {
        let (mut child, mut field, mut levels, mut shown) = (neighbour, field.clone(), 0, String::new());
        while levels < MAX_LEVELS {
            shown += &child.key.map_or("[]".into(), |key| format!(".{}", key.text()));
            if is_left_empty(child.value) {
                let needs_dash = field.child_at(0).known().is_some_and(|item| self.is_taken_by(&item));
                let key = child.key?;
                if !needs_dash && !self.is_taken_by(&field) {
                    return None;
                }
                return Some(Home::UnderEmpty { key, needs_dash });
            }
            let collection = Some(child.value).filter(|node| is_block(*node))?;
            if collection.kind() == Kind::Mapping {
                levels += 1;
                if self.has_room_in(collection, &field) {
                    return Some(Home::Below { mapping: collection, levels, shown: code(&shown[1..]) });
                }
            }
            child = collection.children().last()?;
            field = child.key.map_or_else(|| field.child_at(child.index), |key| field.child(&key.text())).known()?;
        }
        None
    }

    /// Labels and their like take any key, so only one that has none yet counts as a home.
    fn under_empty_map<'a>(&self, neighbour: Child<'a>, field: &Field) -> Option<Home<'a>> {
        let takes_it =
            field.accepts().mapping && field.child(self.name).known().is_some_and(|any| fits(&any, self.value));
        (is_left_empty(neighbour.value) && takes_it)
            .then_some(Home::UnderEmpty { key: neighbour.key?, needs_dash: false })
    }

    /// Looks one and two keys down, and under the keys beside its own mapping's. Only a single answer is a likely one.
    fn elsewhere<'a>(&self, own: &Level<'a>, parent: Option<&Level<'a>>) -> Option<Home<'a>> {
        let children = inner_mappings("", &own.field);
        let beside = || {
            let parent = parent?;
            key_of(own.mapping)?;
            // Other keys beside it are mostly alternatives to it, as a volume's sources are.
            let is_section = |(name, _): &(String, Field)| name == "metadata" || name == "spec";
            let path = self.only_taker(inner_mappings("", &parent.field).into_iter().filter(is_section))?;
            Some(format!("{}, beside {}", code(&path), code(&key_of(own.mapping)?.text())))
        };
        let is_taken_one_down = children.iter().any(|(_, field)| self.is_taken_by(field));
        let grandchildren = || children.iter().flat_map(|(path, field)| inner_mappings(&format!("{path}."), field));
        let shown = if is_taken_one_down {
            code(&self.only_taker(children.iter().cloned())?)
        } else {
            beside().or_else(|| Some(code(&self.only_taker(grandchildren())?)))?
        };
        Some(Home::Elsewhere { shown })
    }

    fn only_taker(&self, candidates: impl Iterator<Item = (String, Field)>) -> Option<String> {
        let takers = candidates.filter(|(_, field)| self.is_taken_by(field)).map(|(path, _)| path);
        // Nobody writes a status, and a pod's other containers have the fields of its main ones.
        let is_likely = |path: &String| !path.starts_with("status") && !path.ends_with("Containers[]");
        let mut takers = takers.filter(is_likely);
        let first = takers.next();
        if takers.next().is_none() { first } else { None }
    }
}

/// The mappings under a field's keys, lists of mappings included, each with its path after `prefix`.
fn inner_mappings(prefix: &str, field: &Field) -> Vec<(String, Field)> {
    let inner = field.properties().into_iter().map(|property| match property.field.child_at(0).known() {
        Some(item) => (format!("{prefix}{}[]", property.name), item),
        None => (format!("{prefix}{}", property.name), property.field),
    });
    inner.filter(|(_, field)| field.accepts().mapping).collect()
}

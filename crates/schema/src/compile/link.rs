//! Turns drafts, which may refer to each other in any order, into the nodes of a schema.

use std::mem;

use rustc_hash::FxHashMap;

use crate::accepts::Accepts;
use crate::model::{NodeId, Operator, Schema, Shape};

/// One schema object as it was read. Its children and groups are numbers of drafts until it is linked.
pub(super) struct Draft {
    pub(super) shape: Shape,
    /// A value must also satisfy one schema of each group.
    pub(super) groups: Vec<Vec<NodeId>>,
    /// Whether null is allowed whatever the rest says.
    pub(super) nullable: bool,
}

impl Draft {
    pub(super) fn of(shape: Shape) -> Self {
        Self { shape, groups: Vec::new(), nullable: false }
    }
}

/// The drafts of one schema. They are numbered from after the reserved nodes, which can so stand for themselves.
#[derive(Default)]
pub(super) struct Drafts(Vec<Draft>);

impl Drafts {
    /// A number for a draft that is yet to be read. Until then it accepts anything.
    pub(super) fn reserve(&mut self) -> NodeId {
        self.0.push(Draft::of(Shape::new(Accepts::ANY)));
        NodeId::new(NodeId::RESERVED + self.0.len() - 1)
    }

    pub(super) fn set(&mut self, id: NodeId, draft: Draft) {
        self.0[id.index() - NodeId::RESERVED] = draft;
    }

    /// Adds the drafts to `schema`, and returns the node of `root`.
    ///
    /// Each is linked after those in its groups. Where a draft depends on itself, that use accepts anything.
    pub(super) fn link(mut self, root: NodeId, schema: &mut Schema) -> NodeId {
        let count = NodeId::RESERVED + self.0.len();
        let mut nodes: Vec<NodeId> = (0..NodeId::RESERVED).map(NodeId::new).collect();
        nodes.resize(count, NodeId::UNTYPED);
        let mut shapes = Shapes::new(schema);
        let mut entered = vec![false; count];
        let mut pending: Vec<(usize, bool)> = (NodeId::RESERVED..count).rev().map(|index| (index, false)).collect();
        while let Some((index, groups_are_linked)) = pending.pop() {
            let Some(draft) = index.checked_sub(NodeId::RESERVED).map(|position| &mut self.0[position]) else {
                continue;
            };
            if groups_are_linked {
                nodes[index] = link_draft(draft, &nodes, &mut shapes);
            } else if !mem::replace(&mut entered[index], true) {
                pending.push((index, true));
                pending.extend(draft.groups.iter().flatten().rev().map(|id| (id.index(), false)));
            }
        }
        schema.renumber_children(|draft| nodes[draft.index()]);
        nodes[root.index()]
    }
}

fn link_draft(draft: &mut Draft, nodes: &[NodeId], shapes: &mut Shapes<'_>) -> NodeId {
    let schema = shapes.schema;
    let mut node = shapes.add(mem::replace(&mut draft.shape, Shape::new(Accepts::ANY)));
    if !draft.groups.is_empty() {
        let link_group =
            |group: &Vec<NodeId>| schema.combine(Operator::Any, group.iter().map(|id| nodes[id.index()]).collect());
        node = schema.combine(Operator::All, draft.groups.iter().map(link_group).chain([node]).collect());
    }
    if draft.nullable {
        node = schema.combine(Operator::Any, vec![node, shapes.add(Shape::new(Accepts::NULL))]);
    }
    node
}

/// Adds shapes to a schema. Most are only a type, and those share a node.
struct Shapes<'a> {
    schema: &'a Schema,
    by_type: FxHashMap<Accepts, NodeId>,
}

impl<'a> Shapes<'a> {
    fn new(schema: &'a Schema) -> Self {
        Self { schema, by_type: FxHashMap::from_iter([(Accepts::ANY, NodeId::UNTYPED)]) }
    }

    fn add(&mut self, shape: Shape) -> NodeId {
        if shape.accepts == Accepts::NOTHING {
            NodeId::FORBIDDEN
        } else if shape.is_only_a_type() {
            *self.by_type.entry(shape.accepts).or_insert_with(|| self.schema.add_shape(shape))
        } else {
            self.schema.add_shape(shape)
        }
    }
}

//! Completion. [`at`] gives the items for an offset.
//!
//! A half-typed line is seldom YAML. So the line alone tells which word is being typed (`line.rs`), and that word is
//! replaced with a well-formed one in a copy of the tree (`probe.rs`). Where that word ends up tells the field.

mod actions;
mod anchors;
mod deployed;
mod embedded;
mod files;
mod items;
mod keys;
mod kinds;
mod layout;
mod line;
mod probe;
mod values;

use yamlens_consumers::chart::layout::chart_of_template;
use yamlens_consumers::{ChartPart, Context};
use yamlens_model::file::File;
use yamlens_model::{Edit, Span};
use yamlens_schema::Field;
use yamlens_syntax::{Kind, Node, Style};
use yamlens_workspace::Store;

use self::layout::Layout;
use self::line::{Role, Word};
use self::probe::Probe;
use super::fields::Position;
use super::symbols::MAX_OBJECT_KEYS;

/// A longer list is narrowed to what fits the typed text, since sending it would take longer than making it.
const MAX_WHOLE_LIST_LENGTH: usize = 200;

const MAX_ITEMS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// What each item replaces. It lies in one line, and holds the cursor.
    pub span: Span,
    /// The likeliest come first. The editor is left to narrow them to what has been typed.
    pub items: Vec<Completion>,
    /// Further typing may bring up others.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    /// What the typed text is matched against.
    pub filter_text: String,
    pub kind: CompletionKind,
    /// What is inserted, with the file's own line ends and indentation. The cursor belongs at its end.
    pub text: String,
    /// One line of plain text. It may be empty.
    pub detail: String,
    /// Markdown. It may be empty.
    pub documentation: String,
    /// What has to change elsewhere, as the `apiVersion` does for a `kind`.
    pub other_edit: Option<Edit>,
    /// It is a key whose values can be offered as soon as it is inserted.
    pub has_choices: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Value,
    Anchor,
    /// The first lines of a Kubernetes object.
    Object,
    /// A field of a template's data, or one of its variables.
    Variable,
    NamedTemplate,
    Function,
    File,
    Folder,
}

impl Completion {
    fn new(kind: CompletionKind, label: impl Into<String>, text: impl Into<String>) -> Self {
        let (label, text) = (label.into(), text.into());
        let (detail, documentation) = Default::default();
        Self {
            filter_text: label.clone(),
            label,
            kind,
            text,
            detail,
            documentation,
            other_edit: None,
            has_choices: false,
        }
    }
}

impl Completions {
    fn new(span: Span, typed: &str, mut items: Vec<Completion>) -> Self {
        // A key may be empty, but a label may not.
        items.retain(|item| !item.label.is_empty());
        let is_long = items.len() > MAX_WHOLE_LIST_LENGTH;
        if is_long {
            items.retain(|item| fits(typed, &item.label));
            items.truncate(MAX_ITEMS);
        }
        Self { span, items, is_incomplete: is_long }
    }
}

/// Whether the typed letters come in this order in the label, in either case.
fn fits(typed: &str, label: &str) -> bool {
    let mut letters = label.chars();
    typed.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

pub fn at(file: File<'_>, offset: usize) -> Option<Completions> {
    if file.source.refusal().is_some() {
        return None;
    }
    if let Some(chart) = chart_of_template(file)
        && let Some(action) = actions::OpenAction::at(file.source, offset)
    {
        return action.completions(chart, file);
    }
    if let Some(completions) = deployed::variables(file, offset) {
        return Some(completions);
    }
    let word = Word::at(file.source, offset)?;
    let probe = Probe::insert(&word, file.source)?;
    let layout = Layout::around(file.source, &word);
    let mut items = Site { word: &word, layout: &layout, probe: &probe }.offered(file);
    if let Some(above) = items::ItemAbove::of(&word, file.source) {
        items = above.add_to(items, &word, &layout, probe.has_new_dash, file);
    }
    let mut completions = None;
    if matches!(word.role, Role::Value | Role::Start) && !probe.has_new_dash {
        let scalar = probe.as_scalar(&word);
        completions = files::at(file, &scalar, probe.offset, &word, offset);
        let may_be_reference = word.role == Role::Value && items.as_ref().is_none_or(Vec::is_empty);
        if completions.is_none() && may_be_reference {
            let names = deployed::names(file, &scalar, probe.offset, &word);
            items = if names.is_empty() { items } else { Some(names) };
        }
    }
    let mut completions = match completions {
        // An item of `include` may be a path or a mapping.
        Some(paths) if paths.span == word.span => {
            Completions { items: [paths.items, items.unwrap_or_default()].concat(), ..paths }
        }
        Some(paths) => paths,
        None => Completions::new(word.span.clone(), &word.typed, items?),
    };
    // An object is offered for a capital letter, so the editor has to ask again after the first.
    completions.is_incomplete |= word.typed.is_empty() && completions.items.iter().any(|item| item.label == "kind");
    for item in &mut completions.items {
        item.text.insert_str(0, &word.space_before);
        item.text += word.space_after;
    }
    Some(completions)
}

/// Where the user is typing, in the file itself.
struct Site<'a> {
    word: &'a Word,
    layout: &'a Layout,
    probe: &'a Probe,
}

/// The place of the probe in the copy, which may be that of an embedded file.
struct Slot<'a> {
    site: &'a Site<'a>,
    file: File<'a>,
    context: &'a Context,
    probe: Node<'a>,
    /// The collection that holds the probe, and the position inside it.
    collection: Node<'a>,
    position: Position<'a>,
}

impl Site<'_> {
    fn offered(&self, file: File<'_>) -> Option<Vec<Completion>> {
        self.items(File { source: &self.probe.source, store: &Store::default(), ..file }, self.probe.offset, 0)
    }

    /// `offset` is where the probe begins in `file`, whose lines lack `margin` spaces of the real ones.
    fn items(&self, file: File<'_>, offset: usize, margin: usize) -> Option<Vec<Completion>> {
        let context = &Context::around(file, file.source.segment_at(offset)?);
        let leaf = file.source.leaf_at(offset)?;
        if !context.profile().is_yaml() {
            return None;
        }
        if leaf.kind() == Kind::Scalar(Style::Literal) {
            let inside = |inner: File<'_>, offset: usize, indent: usize| self.items(inner, offset, margin + indent);
            return embedded::with_file(leaf, offset, file, context, inside);
        }
        if !self.probe.stands_well(leaf, self.word, margin, file.source) {
            return None;
        }
        let collection = leaf.parent()?;
        let position = Position::inside(collection, root_field(collection, file, context), file, context)?;
        let slot = Slot { site: self, file, context, probe: leaf, collection, position };
        Some(match self.word.role {
            Role::Alias => anchors::aliases(&slot, ""),
            _ if slot.position.place.opaque => return None,
            Role::Value => values::of_child(&slot),
            Role::Key | Role::Start => keys::in_mapping(&slot),
        })
    }
}

/// The types of a document of which too little is written for its consumer to be sure.
fn root_field(node: Node<'_>, file: File<'_>, context: &Context) -> Option<Field> {
    let root = node.ancestors().last()?;
    let has_word = |word: &str| file.name().split(['.', '-', '_']).any(|part| part == word);
    let is_in_workflows = file.folder().is_some_and(|folder| folder.ends_with(".github/workflows"));
    let is_unrecognised = context.profile().reader.is_none() && context.schema.is_none();
    let keys = || root.children().filter_map(|entry| entry.key).map(Node::written);
    let has_key = |wanted: &str| keys().take(MAX_OBJECT_KEYS).any(|key| key == wanted);
    let is_object = || {
        keys().all(|key| ["apiVersion", "kind", "metadata", probe::WORD].contains(&key))
            || (has_key("metadata") && (has_key("kind") || has_key("apiVersion")))
    };
    match file.name() {
        _ if is_in_workflows => Some(yamlens_schema::github_workflow()),
        _ if context.profile().chart_part == Some(ChartPart::Description) => crate::chart::metadata::field(),
        _ if !is_unrecognised || root.kind() != Kind::Mapping => None,
        "action.yml" | "action.yaml" => Some(yamlens_schema::github_action()),
        _ if has_word("compose") => Some(yamlens_schema::compose()),
        _ if is_object() => {
            let of_kind = root.get_text("kind").and_then(|kind| yamlens_schema::kubernetes_kind(&kind));
            Some(of_kind.unwrap_or_else(yamlens_schema::kubernetes_object))
        }
        _ => None,
    }
}

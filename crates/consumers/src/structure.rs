//! How a consumer judges the structure of a document: its shapes, its keys, its values and what it lacks.

use yamlens_model::Severity;
use yamlens_model::file::File;
use yamlens_model::path::Path;
use yamlens_model::validation::Validation;
use yamlens_schema::Field;
use yamlens_syntax::Node;

/// What the structure rules ask of a consumer. With the defaults, only a user's own JSON Schema is applied.
pub trait Structure: Sync {
    /// How it takes what `field` refuses. `path` leads to the place of the slip. Only asked once a mistake is found.
    fn strictness(&self, _field: &Field, _path: Path<'_>, _file: File<'_>) -> Strictness {
        Strictness::OFF
    }

    /// Whether the last key of `path` means something to it wherever it stands, as `$patch` does in a patch.
    fn allows_key(&self, _path: Path<'_>, _value: Node<'_>, _file: File<'_>) -> bool {
        false
    }

    /// Whether it fills in this key of the mapping at `path` before it asks for it.
    fn supplies_key(&self, _path: Path<'_>, _name: &str) -> bool {
        false
    }

    /// Whether a field for text gets a bare `5` or `true` as that text, and not as a value of another type.
    fn takes_scalars_as_written(&self) -> bool {
        false
    }

    /// Whether `path` leads to something that it takes on its own: the document, or an item of a `List`.
    fn is_object(&self, path: Path<'_>) -> bool {
        path.0.is_empty()
    }

    /// Whether the object reaches it as it is written, with nothing merged in. Templates are left out before this.
    fn is_whole(&self, _object: Node<'_>, _file: File<'_>) -> bool {
        true
    }

    /// What it checks in the collection at `path` that no field's type says. The children's checks follow from it.
    fn validation(&self, _collection: Node<'_>, _path: Path<'_>) -> Option<&'static Validation> {
        None
    }

    /// Whether an object in this file keeps its `kind` and its name. Those of a patch may only be stand-ins.
    fn keeps_identity(&self, _file: File<'_>) -> bool {
        true
    }

    /// Whether it has a [`Self::reference`] or [`Self::type_names`] anywhere. If not, a word that its field takes needs
    /// no further look.
    fn looks_names_up(&self) -> bool {
        true
    }

    /// What the value at `path`, or its key, is the name of.
    fn reference(&self, _path: Path<'_>, _is_key: bool, _file: File<'_>) -> Option<Reference> {
        None
    }

    /// Why a scalar with a `$` cannot stand at `path`, in words that follow the path.
    fn unsupported_variable(
        &self,
        _field: &Field,
        _path: Path<'_>,
        _value: Node<'_>,
        _file: File<'_>,
    ) -> Option<(Severity, &'static str)> {
        None
    }

    /// If the value at `path` names a type of resource, the names that are known, in order.
    fn type_names(&self, _path: Path<'_>) -> Option<&'static [&'static str]> {
        None
    }

    /// Whether its objects say what they are with Kubernetes' `apiVersion` and `kind`.
    fn has_kinds(&self) -> bool {
        false
    }
}

/// People keep their anchors under a key of their own at the top, which the tool passes over or never gets.
pub(crate) fn is_shelf_for_anchors(path: Path<'_>, value: Node<'_>) -> bool {
    path.0.len() == 1 && (value.anchor().is_some() || value.children().any(|child| child.value.anchor().is_some()))
}

/// A text that names one of the keys of a top-level section.
pub struct Reference {
    pub section: &'static str,
    /// The name within the text, unless it has none that needs a definition.
    pub name_in: fn(&str) -> Option<&str>,
    pub grade: Grade,
}

/// The structure of a consumer that is not known to judge any.
pub(crate) struct Unjudged;

impl Structure for Unjudged {}

#[derive(Clone, Copy, Debug)]
pub struct Strictness {
    /// Who judges, as the subject of a sentence: "the API server".
    pub judge: &'static str,
    /// A list or a mapping where the field takes something else.
    pub shapes: Grade,
    pub unknown_fields: Grade,
    /// Enums, patterns, ranges and counts.
    pub values: Grade,
    pub missing_fields: Grade,
    /// People also write parts of its objects, so one that lacks several basic fields is taken for such a part.
    pub has_excerpts: bool,
}

impl Strictness {
    pub const OFF: Self = Self::all("", Grade::OFF);

    /// The same grade for every kind of mistake.
    pub const fn all(judge: &'static str, grade: Grade) -> Self {
        Self { judge, shapes: grade, unknown_fields: grade, values: grade, missing_fields: grade, has_excerpts: false }
    }

    #[must_use]
    pub fn at_most(self, most: Grade) -> Self {
        let [shapes, unknown_fields, values, missing_fields] =
            [self.shapes, self.unknown_fields, self.values, self.missing_fields].map(|grade| Grade {
                evident: grade.evident.min(most.evident),
                otherwise: grade.otherwise.min(most.otherwise),
            });
        Self { shapes, unknown_fields, values, missing_fields, ..self }
    }
}

/// The severity of one kind of mistake. `None` gives no finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grade {
    /// Where it shows what was meant: a near miss, or a field of a nearby level. A wrong shape always does.
    pub evident: Option<Severity>,
    pub otherwise: Option<Severity>,
}

impl Grade {
    pub const OFF: Self = Self { evident: None, otherwise: None };
    pub const REJECTED: Self = Self { evident: Some(Severity::Error), otherwise: Some(Severity::Error) };
    /// The types are current, but the user's release may be newer still.
    pub const REJECTED_UNLESS_NEWER: Self = Self { otherwise: Some(Severity::Warning), ..Self::REJECTED };
    /// The types are a snapshot of something that changes often.
    pub const SNAPSHOT: Self = Self { evident: Some(Severity::Warning), otherwise: Some(Severity::Hint) };
    /// It is rejected, unless something differs that cannot be seen.
    pub const LIKELY: Self = Self { evident: Some(Severity::Warning), otherwise: Some(Severity::Warning) };
    /// It may well be meant.
    pub const NOTED: Self = Self { evident: Some(Severity::Hint), otherwise: Some(Severity::Hint) };
    /// The types are only a guess at who reads the file.
    pub const GUESSED: Self = Self { otherwise: None, ..Self::SNAPSHOT };

    pub fn severity(self, is_evident: bool) -> Option<Severity> {
        if is_evident { self.evident } else { self.otherwise }
    }
}

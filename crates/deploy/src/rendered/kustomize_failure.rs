//! The reasons for which Kustomize gives up.

use std::path::PathBuf;
use std::sync::Arc;

use yamlens_model::value::FileRange;
use yamlens_workspace::FileId;

use crate::edit::Shape;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KustomizeFailure {
    /// An entry names a file or a folder that is not there.
    MissingFile {
        written: String,
        path: PathBuf,
    },
    /// An entry names a folder that has no kustomization.
    NoKustomization {
        written: String,
        path: FileId,
    },
    /// An entry names a folder where a file is needed.
    NotAFile {
        written: String,
    },
    /// A folder has kustomizations under more than one of the possible names.
    SeveralKustomizations,
    EmptyKustomization,
    ComponentAsResource {
        written: String,
    },
    NotAComponent {
        written: String,
    },
    /// An entry leads back to the kustomization that has it.
    Cycle,
    /// A file has a fault of its own, which the rules for single files report too.
    Malformed(Malformation),
    /// An object or an entry lacks this field.
    MissingField(&'static str),
    /// An entry has both of these fields, or neither.
    NeedsOneOf(&'static str, &'static str),
    /// A value is not what it must be. `expected` follows "is not".
    InvalidValue {
        written: String,
        expected: &'static str,
    },
    /// Two objects have the same identity. The other one is written at `first`.
    DuplicateObject {
        object: ObjectId,
        first: FileRange,
    },
    /// No object of the kustomization in `folder` fits. `near` has the same name and kind.
    NoObject {
        wanted_by: WantedBy,
        wanted: ObjectId,
        near: Option<Box<ObjectId>>,
        folder: FileId,
    },
    SeveralObjects {
        wanted_by: WantedBy,
        wanted: ObjectId,
    },
    /// A generator makes an object that is there already, and has no `behavior` for that.
    AlreadyThere(ObjectId),
    /// A generator has this key twice.
    RepeatedDataKey(String),
    RepeatedVariable(String),
    /// A kustomization has a patch, and no objects at all.
    NothingToPatch,
    JsonPatchWithoutTarget,
    SeveralPatchesWithTarget,
    /// It is neither objects nor a list of operations.
    NotAPatch,
    EmptyPatch,
    /// A JSON patch, a replacement or a variable goes through a field or an item that its object lacks.
    NoPath {
        wanted_by: WantedBy,
        object: ObjectId,
        path: String,
    },
    /// The operation `test` finds another value.
    FailedTest {
        object: ObjectId,
        path: String,
    },
    /// A step needs a scalar, a list or a mapping where the object has another of the three.
    WrongShape {
        object: ObjectId,
        found: Shape,
        needed: Shape,
    },
    /// A replacement writes other text into a field that holds a number or a boolean, and keeps the field's type.
    WrongType {
        object: ObjectId,
    },
    /// Two field specs have this path, and differ in `create`.
    ConflictingFieldSpecs(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Malformation {
    Syntax,
    RepeatedKey,
    /// A key is a number, a boolean or a null.
    KeyType,
    /// A kustomization has a field that Kustomize does not know.
    UnknownField,
    /// A field of a kustomization has the wrong type.
    FieldType,
}

/// What looks for an object or a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WantedBy {
    Patch,
    /// One with `behavior: merge` or `replace`.
    Generator,
    Replicas,
    ReplacementSource,
    ReplacementTarget,
    Variable,
    /// A field that names another object.
    Reference,
}

/// What tells objects apart. A part that is not given is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ObjectId {
    pub api_version: Arc<str>,
    pub kind: Arc<str>,
    pub name: Arc<str>,
    pub namespace: Arc<str>,
}

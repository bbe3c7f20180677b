//! Where a release's chart is.

use yamlens_model::value::Reason;
use yamlens_workspace::{FileId, Lookup, RemoteChart, archive_around};

use crate::helm;
use crate::input::Input;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Chart {
    /// A folder or an archive in the workspace.
    Local(FileId),
    Remote {
        coordinates: RemoteChart,
        copy: Option<FileId>,
    },
    /// Not even its coordinates are known.
    Unknown(Reason),
}

impl Chart {
    pub(crate) fn remote(coordinates: Result<RemoteChart, Reason>, declared_in: FileId, lookup: &Lookup<'_>) -> Self {
        match coordinates {
            Ok(coordinates) => Self::Remote { copy: lookup.fetched_copy(&coordinates, &declared_in), coordinates },
            Err(reason) => Self::Unknown(reason),
        }
    }

    /// Its folder or its archive, if it is at hand.
    pub fn folder(&self) -> Option<FileId> {
        match self {
            Self::Local(folder) => Some(*folder),
            Self::Remote { copy, .. } => *copy,
            Self::Unknown(_) => None,
        }
    }

    /// Whether it is another's work, whose own defects the user cannot mend.
    pub fn is_foreign(&self) -> bool {
        !matches!(self, Self::Local(folder) if archive_around(folder).is_none())
    }

    pub(super) fn inputs(&self, lookup: &Lookup<'_>) -> Vec<Input> {
        match self {
            Self::Local(folder) if !self.is_foreign() => helm::inputs_of_chart(*folder, lookup).to_vec(),
            _ => Vec::new(),
        }
    }
}

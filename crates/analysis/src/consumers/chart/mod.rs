//! A Helm chart on disk: what each file is to Helm, how values are loaded, and which subcharts there are.

pub(crate) mod declarations;
pub(crate) mod dependencies;
pub(crate) mod given;
pub(crate) mod helmignore;
pub(crate) mod layout;
pub(crate) mod links;
mod nearby;
pub(crate) mod parameters;
pub(crate) mod values;

//! A Helm chart on disk: what each file is to Helm, how values are loaded, and which subcharts there are.

pub(crate) mod dependencies;
pub(crate) mod helmignore;
pub(crate) mod layout;
pub(crate) mod values;

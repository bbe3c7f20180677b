//! A Helm chart on disk: what each file is to Helm, how values are loaded, and which subcharts there are.

pub mod dependencies;
pub mod helmignore;
pub mod installers;
pub mod layout;
pub mod nearby;
pub mod values;

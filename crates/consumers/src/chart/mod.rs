//! A Helm chart on disk: what each file is to Helm, how values are loaded, and which subcharts there are.

pub mod declarations;
pub mod dependencies;
pub mod given;
pub mod helmignore;
pub mod layout;
pub mod links;
mod nearby;
pub mod parameters;
pub mod values;

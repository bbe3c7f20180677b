//! Every language, by name. A new one is a line in its module's `LANGUAGES`, and a new module a line here.

use crate::language::Language;
use crate::{
    compose, cron, duration, encoding, formats, image, kubernetes, promql, quantity, regex, template, time_zone,
};

static MODULES: &[&[Language]] = &[
    kubernetes::LANGUAGES,
    compose::LANGUAGES,
    cron::LANGUAGES,
    duration::LANGUAGES,
    encoding::LANGUAGES,
    formats::LANGUAGES,
    image::LANGUAGES,
    promql::LANGUAGES,
    quantity::LANGUAGES,
    regex::LANGUAGES,
    template::LANGUAGES,
    time_zone::LANGUAGES,
];

impl Language {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        MODULES.iter().copied().flatten()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|language| language.name == name)
    }
}

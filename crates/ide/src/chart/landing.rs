//! The types of a value that its chart hands on to Kubernetes, as `affinity: {}` or `pullPolicy` usually is.
//!
//! The value may be empty or half-typed. So the chart is rendered with a marker in its place, and the marker is
//! followed to its field.

use std::path::Path;
use std::sync::Arc;

use yamlens_check::rules::template::SCALAR_RULES;
use yamlens_deploy::helm::{Position, Use, Uses};
use yamlens_model::file::File;
use yamlens_model::value::{Content, Entries, Origin, Value};
use yamlens_schema::Field;
use yamlens_workspace::FileId;

use super::{Key, ValuePath};
use crate::fields::Facts;

const MARKER: &str = "yamlensmarker";

impl ValuePath {
    /// The entries of the fields that the mapping at this path becomes.
    pub(crate) fn landed_entries(&self, file: File<'_>) -> Vec<(String, Facts)> {
        self.landed_fields(file).iter().flat_map(Facts::of_properties).collect()
    }

    /// What is known of the field that this entry becomes, where its whole mapping is handed on.
    pub(crate) fn landed_entry(&self, file: File<'_>) -> Option<Facts> {
        let (key, above) = self.keys.split_last()?;
        let entries = Self { chart: self.chart.clone(), keys: above.into() }.landed_entries(file);
        entries.into_iter().find(|(name, _)| Some(&**name) == key.name()).map(|(_, facts)| facts)
    }

    /// What the field takes that the scalar at this path becomes. Of several, one that lists its values counts.
    pub(crate) fn landed_facts(&self, file: File<'_>) -> Facts {
        let all = self.landed_fields(file).into_iter().map(|field| Facts::of_field(&field));
        all.min_by_key(|facts| facts.values.is_empty()).unwrap_or_default()
    }

    fn landed_fields(&self, file: File<'_>) -> Vec<Field> {
        if self.keys.first().and_then(Key::name).is_none() {
            return Vec::new();
        }
        let origin: Arc<Path> = Path::new(MARKER).into();
        let node = |content| Value::new(content, Origin::new(FileId::new(&origin), 0..1));
        let overrides =
            self.keys.iter().rev().fold(node(Content::Text(MARKER.into())), |inner, key| match key.name() {
                Some(name) => node(Content::Map(Entries::from_iter([(name.into(), inner)]))),
                None => node(Content::List(vec![inner])),
            });
        let uses = Uses::of_overrides(&overrides, &self.chart, SCALAR_RULES, file).refreshed(|_| true, file);
        let mut fields = Vec::new();
        for used in uses.all().filter(is_whole_scalar) {
            fields.extend(used.landing.types.clone().filter(|field| !fields.contains(field)));
        }
        fields
    }
}

/// Whether the marker arrives as it is, with at most quotes around it.
fn is_whole_scalar(used: &Use<'_>) -> bool {
    let landing = used.landing;
    let written = landing.extent.clone().and_then(|extent| used.template.text.get(extent)).unwrap_or_default();
    let action = written.trim_matches(['"', '\'']);
    let is_one_action = action.rfind("{{") == Some(0) && action.ends_with("}}");
    landing.text.trim_matches(['"', '\'']) == MARKER && (landing.position == Position::Whole || is_one_action)
}

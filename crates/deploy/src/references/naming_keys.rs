//! Tells from a key alone whether its value may be a reference, which saves building a deployment to find out.

use crate::naming::table::{ROWS, Row, Shape};

/// Whether a row of the table has a whole name, key or port under a key that is called so.
pub fn may_have_name(key: &str) -> bool {
    let ends_in_key =
        |path: &str| path.rsplit('/').next().is_some_and(|last| last.split(['|', '?', '=']).any(|it| it == key));
    let has_name = |row: &Row| match row.shape {
        Shape::Name(own) => own == key || ends_in_key(row.path),
        Shape::Annotation(own) => own == key,
        Shape::OwnPort => ends_in_key(row.path),
        _ => false,
    };
    key == "subPath" || ROWS.iter().any(|row| has_name(row) || row.members.iter().any(|(_, path)| ends_in_key(path)))
}

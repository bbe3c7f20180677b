//! A running server takes up the schemas that are fetched.

use std::path::Path;

use serde_json::json;
use yamlens_analysis::FetchedSchema;

use crate::editor::Editor;

#[test]
fn a_copy_counts_as_soon_as_it_is_stored_or_replaced() {
    let url = "https://a.test/app.json";
    let mut editor = Editor::with(json!({}), &[("yamlens.toml", "fetched-schemas = 'not/yet/there'")]);
    let comment = format!("# yamlens: schema={url}");
    editor.open("app.yaml", &format!("{comment}\npin: 4711\n"));
    editor.assert_pushed("app.yaml", &[&format!("hint {comment}")]);
    let path = FetchedSchema::path(Path::new("not/yet/there"), url);
    for (pin, marks) in [("string", &["error 4711"][..]), ("integer", &[])] {
        let schema = FetchedSchema::new(url, url, &format!("properties: {{pin: {{type: {pin}}}}}")).unwrap();
        editor.write(path.to_str().unwrap(), &schema.to_text());
        editor.await_marks("app.yaml", marks);
    }
}

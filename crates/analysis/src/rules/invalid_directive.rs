use crate::Rule;

pub(crate) const RULE: Rule = Rule {
    name: "invalid-directive",
    summary: "A `# yamlens:` comment has an unknown name in it, or stands where it has no effect.",
    why: "A misspelt reader or rule would otherwise leave the file less checked than you think.",
    example: ["app.yaml", "# yamlens: readers=psyc\nname: shop\n", "# yamlens: readers=psych\nname: shop\n"],
    check: None,
};

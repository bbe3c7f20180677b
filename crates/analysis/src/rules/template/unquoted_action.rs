use crate::Rule;

pub(crate) const RULE: Rule = Rule {
    name: "unquoted-action",
    summary: "A Helm action prints a value bare into a field that takes a string.",
    why: "Quotes in a values file do not reach the manifest: the string `\"8080\"` is printed as `8080`, which is a number\n\
          again. Today's value is harmless, so this is a hint. One that is not harmless is a `type-mismatch`.",
    example: [
        "templates/settings.yaml",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  region: {{ .Values.region }}\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  region: {{ .Values.region | quote }}\n",
    ],
    checks: &[],
};

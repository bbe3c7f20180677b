//! Templates outside a chart: their actions are holes, and the YAML around them is checked in every branch.

use crate::common::check;

#[test]
fn go_actions_in_a_cloudformation_template() {
    check(
        r#"
        AWSTemplateFormatVersion: "2010-09-09"
        Resources:
        # {{ if .Small }}
        {{- range $i, $db := .Databases }}
          {{ $db.Name }}Db:
            Type: AWS::RDS::DBInstance
            Properties:
              DBName: {{ printf "%s: }}" $db.Name }}
              {{- /* a comment
                     with }} in it */}}
              {{- if $db.Old }}
              EngineVersion: 13.10
                             ^^^^^ warning lost-text
              {{- else }}
              EngineVersion: 16.10
                             ^^^^^ warning lost-text
              {{- end }}
        {{- end }}
        # {{ end }}
        "#,
    );
}

#[test]
fn a_line_after_an_else_is_judged_in_its_own_branch() {
    let engines = [
        ["{{- if .tls }}", "{{- else }}", "{{- end }}"],
        ["{% if tls %}", "{% else %}", "{% endif %}"],
        ["<% if tls %>", "<% else %>", "<% end %>"],
    ];
    for [open, otherwise, end] in engines {
        check(&format!(
            "
            apiVersion: v1
            kind: Pod
            spec:
              containers:
                - args:
            {open}
                    - --tls
                  ports:
                    - containerPort: 443
            {otherwise}
                    - --plain
                  ports:
                    - containerPort: http
                                     ^^^^ error type-mismatch
            {end}
            "
        ));
    }
}

#[test]
fn a_kind_that_depends_on_a_condition_gives_no_false_error() {
    check(
        "
        apiVersion: v1
        {{- if .secret }}
        kind: Secret
        {{- else }}
        kind: ConfigMap
        {{- end }}
        {{- if not .secret }}
        data:
          greeting: hello there
        {{- end }}
        ",
    );
}

#[test]
fn other_placeholders_are_holes() {
    check(
        r#"
        --- deploy.yml
        apiVersion: apps/v1
        kind: Deployment
        <% ports.each do |port| %>
        spec:
          replicas: <%= count %>
          paused: {{ paused | default(false) }}
          minReadySeconds: ${SECONDS}
          revisionHistoryLimit: ${{ inputs.limit }}
          {# progressDeadlineSeconds: no #}
        <% end %>
        "#,
    );
}

#[test]
fn the_yaml_in_a_define_is_checked_on_its_own() {
    check(
        r#"
        {{- define "region" }}
        country: NO
                 ^^ warning ambiguous-boolean
        {{- end }}
        {{- define "prose" }}
        Say no: or [else
        {{- end }}
        {{- define "answer" }}no{{ end }}
        name: shop
        "#,
    );
}

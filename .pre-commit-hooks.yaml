- id: yamlens
  name: yamlens
  description: Finds YAML values that are not read as they were meant. Builds yamlens with Cargo on its first run.
  # `language: rust` cannot install from a workspace that has no root package.
  language: script
  entry: .ci/pre-commit-hook
  # The files that `yamlens check` takes from a folder.
  files: &files '(?i:\.ya?ml(\.(erb|gotmpl|j2|tftpl|tmpl))?|\.bu)$|(^|/)(Kustomization|user-data|vendor-data|network-config|[^./][^/]*\.(tf|tofu)|templates/(.*/)?(_[^/]*\.tpl|NOTES\.txt))$'
  exclude: &exclude '(^|/)(\.terraform/|\.terragrunt-cache/|\.[#_][^/]*$)'
  require_serial: true

- id: yamlens-system
  name: yamlens
  description: Finds YAML values that are not read as they were meant. Runs the yamlens on PATH.
  language: system
  entry: yamlens check
  files: *files
  exclude: *exclude
  require_serial: true

- id: yamlens-prebuilt
  name: yamlens
  description: Finds YAML values that are not read as they were meant. Downloads a prebuilt yamlens on its first run.
  # `language: python` installs only from the top of a repository, or from an index.
  language: script
  entry: .ci/pre-commit-hook-prebuilt
  files: *files
  exclude: *exclude
  require_serial: true

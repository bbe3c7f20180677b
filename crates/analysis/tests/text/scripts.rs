use super::{assert_mended, assert_quiet};

#[test]
fn commands_that_are_folded_into_one_are_reported() {
    assert_mended(
        "app.yaml",
        "folded-script",
        &[
            ("run: >\n  npm ci\n  npm test", "run: |\n  npm ci\n  npm test"),
            ("run: >-\n  npm run build\n  echo done", "run: |-\n  npm run build\n  echo done"),
            ("run:\n  cd app\n  make", "run: |\n  cd app\n  make"),
            (
                "run:\n  pip install -r needs.txt\n  pytest tests/",
                "run: |\n  pip install -r needs.txt\n  pytest tests/",
            ),
            ("run:\n  chmod +x gradlew\n  ./gradlew build", "run: |\n  chmod +x gradlew\n  ./gradlew build"),
            (
                "run:\n  sudo apt-get update\n  sudo apt-get install jq",
                "run: |\n  sudo apt-get update\n  sudo apt-get install jq",
            ),
            (
                "run:\n  python -m venv v\n  source v/bin/activate",
                "run: |\n  python -m venv v\n  source v/bin/activate",
            ),
            ("run: >\n  cd docs\n  mkdocs build", "run: |\n  cd docs\n  mkdocs build"),
            ("run: >\n  tsc -p a\n  tsc -p b", "run: |\n  tsc -p a\n  tsc -p b"),
            ("run: >\n  if true; then\n  tsc\n  fi", "run: |\n  if true; then\n  tsc\n  fi"),
            ("run: git fetch\n  git status", "run: git fetch;\n  git status"),
            ("run: >\n  curl\n  -s x\n  echo ok", "run: >\n  curl\n  -s x;\n  echo ok"),
            ("run: >\n  docker build \\\n  -t shop .", "run: |\n  docker build \\\n  -t shop ."),
            ("run: >\n  # Build it\n  make all", "run: |\n  # Build it\n  make all"),
            ("start.sh: >\n  #!/bin/sh\n  exec shop", "start.sh: |\n  #!/bin/sh\n  exec shop"),
            ("script:\n  - >\n    export A=1\n    make all", "script:\n  - |\n    export A=1\n    make all"),
            (
                "command:\n  - sh\n  - -c\n  - >\n    mkdir a\n    touch a/b",
                "command:\n  - sh\n  - -c\n  - |\n    mkdir a\n    touch a/b",
            ),
            (
                "command: [bash, -ec]\nargs:\n  - >\n    cd /a\n    ls -l",
                "command: [bash, -ec]\nargs:\n  - |\n    cd /a\n    ls -l",
            ),
            ("command: >\n  sh -c \"cd /a\n  make all\"", "command: |\n  sh -c \"cd /a\n  make all\""),
        ],
    );
}

#[test]
fn one_command_over_several_lines_is_fine() {
    assert_quiet(
        "app.yaml",
        &[
            "run: >\n  npm ci &&\n  npm test",
            "run: >\n  if true; then\n  for a in b; do\n  make;\n  done\n  fi",
            "run: >\n  npm ci\n  && npm test",
            "run: >\n  cd a;\n  make all",
            "run: >\n  TAG={{ tag }}\n  FLAGS=\"-a -b\"\n  sh -s - server",
            "run: >\n  apt-get install -y\n  curl git\n  make gcc",
            "run: >\n  pip install\n  pytest tox",
            "run: >\n  docker run --rm shop\n  npm test",
            "run: >\n  kubectl exec shop --\n  ls /",
            "run: >\n  CGO_ENABLED=0\n  go build",
            "run: >\n  aws s3\n  cp a b",
            "run: >\n  echo \"one\n  echo two\"",
            "run: >\n  cd a\n\n  make all",
            "run: >\n  docker build \\\n    -t shop .",
            "description: >\n  Run it with\n  make all",
            "args:\n  - >\n    cd a\n    make all",
        ],
    );
}

#[test]
fn an_option_that_is_not_folded_is_reported() {
    assert_mended(
        "app.yaml",
        "unfolded-line",
        &[
            ("run: >\n  cmake\n    -S .\n    -B out", "run: >\n  cmake\n  -S .\n  -B out"),
            ("run: >-\n  make\n    && make test", "run: >-\n  make\n  && make test"),
            ("shell: >\n  ls\n    | wc -l", "shell: >\n  ls\n  | wc -l"),
            ("run: >\n  curl x\n    -s\n  echo ok", "run: >\n  curl x \\\n    -s\n  echo ok"),
            ("command: >\n  bash -c \"shop\n    --fast\"", "command: >\n  bash -c \"shop\n  --fast\""),
        ],
    );
    assert_quiet(
        "app.yaml",
        &[
            "command: >\n  redis-server\n    --port 1",
            "run: >\n  cmake \\\n    -B out",
            "run: >\n  jq '.a\n    | .b'",
            "run: >\n  cat <<END\n    -x\n  END",
            "command: [python, -c]\nargs:\n  - >\n    a\n      -b",
        ],
    );
}

//! As much of the shell as it takes to tell where a command ends, and which values a shell runs.

use yamlens_syntax::{Kind, Node, Style};

use super::lines::{Line, lines_of};
use crate::rules::Entry;

/// Keys whose text goes to a shell as it is.
const SCRIPT_KEYS: &str = "run script before_script after_script pre_script post_script inlineScript bash sh shell \
                           ansible.builtin.shell commands cmds runcmd bootcmd before_install install";

/// Keys whose text may be a script, or a program with its arguments.
const COMMAND_KEYS: &str = "command cmd args entrypoint test";

/// Programs that scripts often begin a line with, and whose names are seldom another program's argument.
const PROGRAMS: &str = "echo printf cd pushd popd mkdir rm cp mv ln ls cat touch chmod chown export source set unset sleep \
                        exit exec sudo sed awk grep find tar unzip curl wget git make cmake npm npx yarn pnpm node pip pip3 \
                        python python3 pytest poetry uv tox go cargo rustup mvn gradle dotnet bundle gem composer php \
                        docker docker-compose kubectl helm kustomize terraform aws gcloud az gh apt apt-get apk yum dnf \
                        brew systemctl bash sh ssh scp rsync openssl pwd nginx java ruby rake flake8 ansible-playbook";

/// Those of the programs that no package is named after.
const BUILT_IN: &str = "echo printf cd pushd popd mkdir rm cp mv ln ls cat touch chmod chown export source set unset sleep \
                        exit exec pwd apt-get systemctl";

/// Words after which a program takes another command as its arguments.
const WRAPPERS: &str = "run exec ssh xargs env timeout time nohup watch -exec -- -c chroot su nsenter retry xvfb-run npx \
                        --entrypoint --command -m";

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

pub(super) fn is_command_key(key: &str) -> bool {
    is_among(key, SCRIPT_KEYS) || is_among(key, COMMAND_KEYS)
}

/// Whether a text begins with a well-known program or a local script.
pub(super) fn is_command(text: &str) -> bool {
    let program = text.split_whitespace().next().unwrap_or_default();
    // Many programs have a subcommand `set`.
    let is_subcommand = program == "set" && !text.trim_start().starts_with("set -");
    (is_among(program, PROGRAMS) && !is_subcommand) || (program.starts_with("./") && is_executable(program))
}

/// `./build.sh` and `./gradlew` are programs, where `./src/` and `./app.yaml` are arguments.
fn is_executable(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.ends_with(".sh") || is_among(name, "gradlew mvnw configure manage.py")
}

/// Whether a shell runs the entry's value. It may look at other entries, so it is asked last.
pub(super) fn is_script(entry: &Entry<'_>) -> bool {
    let path = entry.walker.path();
    let key = path.last_key();
    if is_among(key, SCRIPT_KEYS) || path.matches("**/shell/cmd") || path.matches("**/ansible.builtin.shell/cmd") {
        return true;
    }
    if !is_among(key, COMMAND_KEYS) {
        return false;
    }
    if entry.child.key.is_some() {
        let first = text_lines(entry.child.value).find(|line| !line.is_blank());
        // CircleCI's `run.command` is a script.
        return path.matches("**/run/command") || first.is_some_and(|line| after_shell_call(line.text).is_some());
    }
    let list = entry.whole_collection();
    // The program may be named in the `command` beside the list, and asking this covers the whole document.
    if entry.document_has_faults() {
        return false;
    }
    let word_before = match entry.child.index.checked_sub(1) {
        Some(index) => list.children().nth(index),
        None if key == "args" => list.parent().and_then(|owner| owner.get("command")?.children().last()),
        None => None,
    };
    word_before.is_some_and(|word| is_script_flag(&word.value.text())) && !names_other_language(list)
}

/// `-c`, `-ec`, and the `CMD-SHELL` of a health check.
fn is_script_flag(word: &str) -> bool {
    let letters = word.strip_prefix('-').filter(|letters| letters.len() <= 5 && letters.contains('c'));
    letters.is_some_and(|letters| letters.bytes().all(|letter| b"ceuxlvi".contains(&letter))) || word == "CMD-SHELL"
}

/// `python -c` and `psql -c` take scripts too.
fn names_other_language(list: Node<'_>) -> bool {
    let command = list.parent().and_then(|owner| owner.get("command")).unwrap_or(list);
    let mut words = command.children().take(4).chain(list.children().take(4)).map(|word| word.value.text());
    !words.any(|word| word.ends_with("sh") || word == "CMD-SHELL")
}

/// What follows `sh -c "` on a line that begins so.
fn after_shell_call(line: &str) -> Option<&str> {
    let (shell, rest) = line.trim_start().split_once(' ')?;
    let (flag, script) = rest.split_once(' ')?;
    if shell.ends_with("sh") && is_script_flag(flag) { script.strip_prefix(['"', '\'']) } else { None }
}

/// Whether a scalar begins with `sh -c "`.
pub(super) fn calls_shell_with_double_quotes(scalar: Node<'_>) -> bool {
    let Some(first) = text_lines(scalar).find(|line| !line.is_blank()) else { return false };
    after_shell_call(first.text).is_some_and(|script| first.text[..first.text.len() - script.len()].ends_with('"'))
}

/// The quotes and brackets that are open at some point of a command.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    quote: Option<char>,
    brackets: usize,
    is_escaped: bool,
}

impl Nesting {
    /// Reads on to the end of a line, or to its comment.
    pub(super) fn read(&mut self, line: &str) {
        let mut previous = ' ';
        for c in line.chars() {
            if c == '#' && previous == ' ' && !self.is_open() {
                break;
            }
            self.read_character(c);
            previous = c;
        }
        self.is_escaped = false;
    }

    pub(super) fn read_character(&mut self, c: char) {
        match (self.quote, c) {
            _ if self.is_escaped => self.is_escaped = false,
            (None | Some('"'), '\\') => self.is_escaped = true,
            (Some(quote), _) if quote == c => self.quote = None,
            (None, '"' | '\'' | '`') => self.quote = Some(c),
            (None, '(' | '[' | '{') => self.brackets += 1,
            (None, ')' | ']' | '}') => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
    }

    pub(super) fn is_quoted(self) -> bool {
        self.quote.is_some()
    }

    pub(super) fn is_open(self) -> bool {
        self.is_quoted() || self.brackets > 0
    }
}

/// What is known of the command that the lines so far have begun.
#[derive(Clone, Copy, Default)]
struct Command<'a> {
    program: &'a str,
    words: usize,
    takes_command: bool,
    takes_packages: bool,
}

impl<'a> Command<'a> {
    fn read(&mut self, line: &'a str) {
        // The value of a variable that is set before the program may have several words.
        let (mut has_open_quote, mut has_open_braces) = (false, false);
        for word in line.split_whitespace() {
            let is_in_value = has_open_quote || has_open_braces;
            if word.ends_with(';') || is_among(word, "&& || | & then do else") {
                *self = Self::default();
                continue;
            }
            if self.program.is_empty() && (word == "sudo" || word.contains('=') || is_in_value) {
                has_open_quote ^= word.matches('"').count() % 2 == 1;
                has_open_braces = (has_open_braces || word.contains("{{")) && !word.contains("}}");
                continue;
            }
            if self.program.is_empty() {
                self.program = word;
            }
            let is_task = word == "run" && is_among(self.program, "npm yarn pnpm go cargo");
            let is_option = is_among(word, "-c -m") && self.words > 0;
            self.takes_command = (self.takes_command || is_among(word, WRAPPERS)) && !is_task && !is_option;
            self.takes_command |= self.program.starts_with(['-', '$', '{']);
            self.takes_packages |= is_among(word, "install add remove purge uninstall");
            self.words += 1;
        }
    }

    /// Whether `next` is a command of its own, and not more arguments for this one.
    fn is_followed_by_another(self, last_word: &str, next: &str) -> bool {
        let mut words = next.split_whitespace();
        let (program, has_arguments) = (words.next().unwrap_or_default(), words.clone().next().is_some());
        let closes_block = is_among(next, "fi done else esac");
        let opens_block = ["if [", "elif [", "while [", "if ! "].iter().any(|start| next.starts_with(start));
        if closes_block && is_among(last_word, "fi done esac } )") {
            // A shell needs no `;` between the ends of two blocks.
            return false;
        }
        if closes_block || opens_block {
            return true;
        }
        if self.program.is_empty() || !program.starts_with(|c: char| c.is_alphabetic() || c == '.') {
            return false;
        }
        let has_its_folder = self.program == "cd" && self.words > 1;
        let is_repeated = program == self.program && has_arguments && self.words > 1;
        if has_its_folder || is_repeated {
            return true;
        }
        if !is_command(next) {
            return false;
        }
        let is_built_in = is_among(program, BUILT_IN);
        let is_package_name =
            |word: &str| word.chars().all(|c| c.is_alphanumeric() || "-_=.+\\".contains(c)) && !word.starts_with('-');
        let lists_packages =
            self.takes_packages && last_word != "install" && !is_built_in && words.all(is_package_name);
        let lists_system_packages =
            self.takes_packages && is_among(self.program, "apt apt-get apk yum dnf brew pip") && !is_built_in;
        // `aws s3` goes on with `cp`, and `--language` with `go`.
        let awaits_subcommand =
            self.words <= 2 && is_among(self.program, "aws gsutil gcloud az docker git kubectl helm mc");
        let awaits_value = last_word.starts_with('-') && !last_word.contains('=') && !has_arguments;
        let awaits_script = is_among(last_word, "-c -m") || (program.starts_with("./") && !is_command(self.program));
        let stands_alone =
            has_arguments || program.starts_with("./") || is_among(program, "make pytest ls pwd tox yarn");
        let is_argument = self.takes_command || lists_packages || (lists_system_packages && last_word == "install");
        stands_alone && !is_argument && !awaits_subcommand && !awaits_value && !awaits_script
    }
}

/// The place where two lines of a script meet, with no blank line between them.
pub(super) struct LineEnd<'a> {
    /// Both are without their indentation.
    pub line: Line<'a>,
    pub next: Line<'a>,
    /// YAML puts a space here, and not a line break.
    pub is_folded: bool,
    /// The command goes on whichever it is: a quote or a bracket is open, or the line ends in an operator.
    pub goes_on: bool,
    /// The next line is plainly a command of its own.
    pub ends_command: bool,
}

impl LineEnd<'_> {
    pub(super) fn has_backslash(&self) -> bool {
        self.line.text.ends_with('\\') && !self.line.text.ends_with("\\\\")
    }
}

/// The lines of a scalar's text, without a block's header.
fn text_lines<'a>(scalar: Node<'a>) -> impl Iterator<Item = Line<'a>> {
    lines_of(scalar).skip(usize::from(matches!(scalar.kind(), Kind::Scalar(Style::Folded | Style::Literal))))
}

/// The line ends of a bare or folded scalar.
pub(super) fn line_ends(script: Node<'_>) -> Vec<LineEnd<'_>> {
    let lines: Vec<Line<'_>> = text_lines(script).collect();
    let margin = if script.kind() == Kind::Scalar(Style::Folded) { script.block_indent() } else { usize::MAX };
    let (mut nesting, mut command, mut ends) = (Nesting::default(), Command::default(), Vec::new());
    for (index, pair) in lines.windows(2).enumerate() {
        let (line, next) = (pair[0].trimmed(), pair[1].trimmed());
        let text = if index == 0 { after_shell_call(line.text).unwrap_or(line.text) } else { line.text };
        nesting.read(text);
        command.read(text);
        if line.is_blank() || next.is_blank() {
            command = Command::default();
            continue;
        }
        let last_word = text.split_whitespace().next_back().unwrap_or(";");
        let ends_in_operator = last_word.ends_with([';', '&', '|', ',']) || is_among(last_word, "then do else in !");
        let goes_on = nesting.is_open() || ends_in_operator;
        let ends_command = !goes_on && last_word != "\\" && command.is_followed_by_another(last_word, next.text);
        let is_folded = pair.iter().all(|line| line.indent() <= margin);
        if ends_command {
            command = Command::default();
        }
        ends.push(LineEnd { line, next, is_folded, goes_on, ends_command });
    }
    ends
}

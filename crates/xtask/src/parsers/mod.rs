//! `cargo xtask parsers`: compares the models of readers and emitters with the real programs.

pub(crate) mod aws_cli;
mod failures;
mod real;
mod scalars;
#[path = "../../../readers/tests/replay/table.rs"]
mod table;

use std::collections::HashSet;
use std::{fs, iter, thread};

use anyhow::{Result, ensure};
use yamlens_readers::{Emitter, Reader};

use self::real::Parsers;
use self::scalars::Scalars;
use self::table::{Column, Question, Table};
use crate::tools;

const MIN_AGREEMENT: f64 = 0.999;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Decides the scalars [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many plain scalars and strings to try; each other question gets a fifth as many
    #[arg(long, default_value_t = 50_000, value_parser = clap::value_parser!(u32).range(5..))]
    count: u32,
    /// Write the real answers to tests/recordings, where `cargo test` replays them
    #[arg(long)]
    record: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let parsers = Parsers::install()?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    println!("seed {seed}");
    let mut scalars = Scalars::new(seed);
    let mut below_the_bar = Vec::new();
    for question in Question::ALL {
        let table = ask(&parsers, question, subjects(&mut scalars, question, args.count as usize))?;
        below_the_bar.extend(report(&table));
        if args.record {
            fs::write(tools::root().join(format!("tests/recordings/{}.tsv", question.name())), table.to_tsv())?;
        }
    }
    failures::reproduce(&parsers)?;
    ensure!(below_the_bar.is_empty(), "under {}%: {}", MIN_AGREEMENT * 100.0, below_the_bar.join(", "));
    Ok(())
}

fn subjects(scalars: &mut Scalars, question: Question, count: usize) -> Vec<String> {
    let (count, make): (usize, fn(&mut Scalars) -> String) = match question {
        Question::Plain => (count, Scalars::plain),
        Question::Quotes => (count, Scalars::string),
        Question::Tagged | Question::TaggedQuoted => (count / 5, Scalars::tagged),
        Question::Key => (count / 5, Scalars::plain),
        Question::GoFloat => (count / 5, Scalars::double),
    };
    let mut seen = HashSet::new();
    let is_wanted = |subject: &String| is_modelled(question, subject) && seen.insert(subject.clone());
    iter::repeat_with(|| make(scalars)).filter(is_wanted).take(count).collect()
}

/// Leaves out what is a matter of syntax or style, which the models are not told about.
fn is_modelled(question: Question, subject: &str) -> bool {
    match question {
        // The Python scanners refuse any tab in a plain scalar, and js-yaml an absent `!!binary`.
        Question::Plain | Question::Tagged => !subject.contains('\t') && subject != "!!binary ",
        // Several parsers look at the style when the tag is `!` or the text is empty.
        Question::TaggedQuoted => !subject.starts_with("! ") && !subject.ends_with(' '),
        // A merge, the marks around a document, and a key too long to be implicit.
        Question::Key => {
            subject != "<<" && !subject.starts_with("--- ") && !subject.starts_with("... ") && subject.len() < 1024
        }
        Question::Quotes | Question::GoFloat => true,
    }
}

fn document(question: Question, subject: &str) -> String {
    match (question, subject.split_once(' ')) {
        (Question::Key, _) => format!("{subject}: 1"),
        (Question::Quotes, _) => format!("k: {}", double_quoted(subject)),
        (Question::TaggedQuoted, Some((tag, text))) => format!("k: {tag} {}", double_quoted(text)),
        _ => format!("k: {subject}"),
    }
}

fn double_quoted(text: &str) -> String {
    let escape = |c: char| match c {
        ' '..='~' if c != '"' && c != '\\' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn programs(question: Question) -> Vec<Reader> {
    let can_run = |reader: &Reader| !matches!(reader, Reader::Yaml11 | Reader::Yaml12 | Reader::CloudFormation);
    let runnable = Reader::ALL.iter().copied().filter(can_run);
    match question {
        Question::Plain | Question::Tagged => runnable.collect(),
        // Terraform looks at the style under every tag.
        Question::TaggedQuoted => runnable.filter(|&reader| reader != Reader::Terraform).collect(),
        Question::Quotes => Emitter::LIBRARIES.iter().map(|emitter| emitter.reader()).collect(),
        Question::Key => vec![Reader::Kubectl],
        Question::GoFloat => vec![Reader::GoYamlV2],
    }
}

fn ask(parsers: &Parsers, question: Question, subjects: Vec<String>) -> Result<Table> {
    let documents: Vec<String> = subjects.iter().map(|subject| document(question, subject)).collect();
    let documents = &documents;
    let columns = thread::scope(|scope| {
        let spawn = |reader| scope.spawn(move || column(parsers, question, reader, documents));
        let running: Vec<_> = programs(question).into_iter().map(spawn).collect();
        running.into_iter().map(|thread| thread.join().expect("asking does not panic")).collect::<Result<_>>()
    })?;
    Ok(Table { question, subjects, columns })
}

/// How an emitter has written the value of `k`.
fn style(written: String) -> String {
    match written.strip_prefix("k: ") {
        Some(value) if !value.starts_with(['"', '\'', '|', '>', '!']) => "plain".to_owned(),
        _ => "quoted".to_owned(),
    }
}

fn column(parsers: &Parsers, question: Question, reader: Reader, documents: &[String]) -> Result<Column> {
    let answers = match (question, Emitter::from_name(reader.name())) {
        (Question::Quotes, Some(emitter)) => parsers.rewrite(emitter, documents)?.into_iter().map(style).collect(),
        (Question::Key, _) => parsers.ask(reader, "key", documents)?,
        (Question::GoFloat, _) => parsers.ask(reader, "print", documents)?,
        _ => parsers.load(reader, documents)?,
    };
    Ok(Column { reader, answers })
}

/// Prints every disagreement and each program's rate, and names the programs that fall short.
fn report(table: &Table) -> Vec<String> {
    let (question, total) = (table.question.name(), table.subjects.len());
    let mut below_the_bar = Vec::new();
    for column in &table.columns {
        let disagreements = table.disagreements(column);
        disagreements.iter().for_each(|disagreement| println!("  {disagreement}"));
        let (name, agreed) = (column.reader.name(), total - disagreements.len());
        let rate = agreed as f64 / total as f64;
        println!("{question:<14} {name:<15} {agreed:>6} of {total:<6} {:>7.3}%", rate * 100.0);
        if rate < MIN_AGREEMENT {
            below_the_bar.push(format!("{name} ({question})"));
        }
    }
    below_the_bar
}

//! Replays the answers of real parsers that `cargo xtask parsers --record` wrote down.

mod table;

use std::fs;

use table::{Column, DITTO, Question, Table};
use yamlens_readers::{Emitter, Reader};

fn recording(question: Question) -> String {
    let path = format!("{}/../../tests/recordings/{}.tsv", env!("CARGO_MANIFEST_DIR"), question.name());
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn parse(question: Question, tsv: &str) -> Table {
    let mut rows = tsv.lines();
    let column = |name| Column { reader: Reader::from_name(name).unwrap(), answers: Vec::new() };
    let mut columns: Vec<Column> = rows.next().unwrap().split('\t').skip(1).map(column).collect();
    let mut subjects = Vec::new();
    for row in rows {
        // The last cell may hold tabs: a key can.
        let mut cells = row.splitn(1 + columns.len(), '\t');
        subjects.push(serde_json::from_str(cells.next().unwrap()).unwrap());
        let mut answer = "";
        for column in &mut columns {
            answer = Some(cells.next().unwrap()).filter(|&cell| cell != DITTO).unwrap_or(answer);
            column.answers.push(answer.to_owned());
        }
    }
    Table { question, subjects, columns }
}

fn disagreements(table: &Table) -> Vec<String> {
    table.columns.iter().flat_map(|column| table.disagreements(column)).collect()
}

#[test]
fn the_models_agree_with_every_recorded_answer() {
    for question in Question::ALL {
        let tsv = recording(question);
        let table = parse(question, &tsv);
        assert!(table.subjects.len() >= 100 && !table.columns.is_empty(), "{} is too small", question.name());
        assert!(table.to_tsv().lines().eq(tsv.lines()), "{} was not read in full", question.name());
        assert_eq!(disagreements(&table), [""; 0]);
    }
}

#[test]
fn the_model_of_aws_cli_agrees_with_every_recorded_answer() {
    let path = format!("{}/../../tests/recordings/aws-cli.tsv", env!("CARGO_MANIFEST_DIR"));
    let recording = fs::read_to_string(path).unwrap();
    assert!(recording.lines().count() >= 100);
    for (string, style) in recording.lines().map(|row| row.split_once('\t').unwrap()) {
        let string: String = serde_json::from_str(string).unwrap();
        assert_eq!(Emitter::AwsCli.quotes(&string), style == "quoted", "{string:?}");
    }
}

#[test]
fn a_different_type_or_value_is_a_disagreement() {
    let tsv = "plain\tpyyaml\truamel\n\"010\"\tint 8\t^\n\"1.5\"\tfloat 1.25\tnumber 1.5\n\"no\"\tbool true\tstr\n";
    assert_eq!(disagreements(&parse(Question::Plain, tsv)).len(), 4);
}

//! The table of values for `--each`: CSV as spreadsheets save it, or JSONL.

use serde_json::Value;
use wb_core::{Error, ErrorCode, Result};

use crate::model::words;

const MOST_ROWS: usize = 100_000;

#[derive(Debug, PartialEq, Eq)]
pub struct Row {
    /// The line of the file on which it begins.
    pub line: usize,
    /// Each cell with the name of its column.
    pub cells: Vec<(String, String)>,
}

/// A heading as the name of a variable: “Due date” is `due_date`.
pub fn column_name(heading: &str) -> String {
    words(heading).map(|word| heading[word].to_lowercase()).collect::<Vec<_>>().join("_")
}

/// The rows that are not blank.
pub fn parse(text: &str) -> Result<Vec<Row>> {
    let mut rows = if text.trim_start().starts_with(['{', '[']) { from_json(text) } else { from_csv(text) }?;
    rows.retain(|row| row.cells.iter().any(|(_, cell)| !cell.trim().is_empty()));
    Ok(rows)
}

/// A parser's own words may quote a value, so only the place is given.
fn malformed(line: usize, cause: &str) -> Error {
    Error::new(ErrorCode::MalformedInput, format!("line {line} {cause}"))
}

fn within_limit(rows: impl Iterator<Item = Result<Row>>) -> Result<Vec<Row>> {
    let rows = rows.take(MOST_ROWS + 1).collect::<Result<Vec<_>>>()?;
    if rows.len() > MOST_ROWS {
        return Err(Error::new(ErrorCode::TooLarge, format!("it has over {MOST_ROWS} rows")).with_hint("split it"));
    }
    Ok(rows)
}

fn from_json(text: &str) -> Result<Vec<Row>> {
    wb_store::read::check_json_size(text.as_bytes())?;
    within_limit(wb_cli::input::values(text).map(|item| {
        let (line, Value::Object(fields)) = item? else {
            return Err(Error::new(ErrorCode::MalformedInput, "a row is not a JSON object"));
        };
        let cell = |(key, value): (String, Value)| match value {
            Value::String(text) => Ok((column_name(&key), text)),
            Value::Null => Ok((column_name(&key), String::new())),
            Value::Array(_) | Value::Object(_) => Err(malformed(line, "has a list or an object as a value")),
            plain => Ok((column_name(&key), plain.to_string())),
        };
        Ok(Row { line, cells: fields.into_iter().map(cell).collect::<Result<_>>()? })
    }))
}

fn from_csv(text: &str) -> Result<Vec<Row>> {
    // Excel may name its separator in a line of its own. Otherwise it is the one that the headings have.
    let named = text.strip_prefix("sep=").and_then(|rest| rest.split_once('\n')).filter(|(mark, _)| mark.len() == 1);
    let table = named.map_or(text, |(_, table)| table);
    let headings = table.split(['\n', '\r']).find(|line| !line.trim().is_empty()).unwrap_or_default();
    let unquoted: String = headings.split('"').step_by(2).collect();
    let used = b",;\t"
        .iter()
        .copied()
        .filter(|mark| unquoted.contains(char::from(*mark)))
        .max_by_key(|mark| unquoted.matches(char::from(*mark)).count());
    let separator = named.and_then(|(mark, _)| mark.bytes().next()).or(used).unwrap_or(b',');
    let line_of = |record: &csv::StringRecord| {
        record.position().map_or(0, |position| position.line() as usize) + usize::from(named.is_some())
    };
    if let Some(line) = unclosed_quote(table, separator) {
        return Err(malformed(line + usize::from(named.is_some()), "opens a quote that is never closed"));
    }

    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).flexible(true).has_headers(false).from_reader(table.as_bytes());
    let mut records = reader
        .records()
        .map_while(|record| record.ok())
        .filter(|record| record.iter().any(|cell| !cell.trim().is_empty()));
    let names: Vec<_> = records.next().unwrap_or_default().iter().map(column_name).collect();
    if let Some(name) =
        names.iter().enumerate().find_map(|(at, name)| (!name.is_empty() && names[..at].contains(name)).then_some(name))
    {
        return Err(Error::new(ErrorCode::MalformedInput, format!("two columns are headed {name}")));
    }
    within_limit(records.map(|record| {
        let has_heading = |at: usize| names.get(at).is_some_and(|name| !name.is_empty());
        if record.iter().enumerate().any(|(at, cell)| !cell.trim().is_empty() && !has_heading(at)) {
            return Err(malformed(line_of(&record), "has a cell with no heading")
                .with_hint("put the headings in the first line, and quote a value that has the separator in it"));
        }
        let cells = names.iter().enumerate().filter(|(at, _)| has_heading(*at));
        let cells = cells.map(|(at, name)| (name.clone(), record.get(at).unwrap_or_default().trim().to_owned()));
        Ok(Row { line: line_of(&record), cells: cells.collect() })
    }))
}

/// The line of a quote that would take all the rows after it for one cell.
fn unclosed_quote(table: &str, separator: u8) -> Option<usize> {
    let mut opened_at = None;
    let mut previous = b'\n';
    let mut has_just_closed = false;
    for (at, byte) in table.bytes().enumerate() {
        let begins_cell = matches!(previous, b'\n' | b'\r') || previous == separator;
        let was_open = opened_at.is_some();
        if byte == b'"' {
            opened_at = (!was_open && (begins_cell || has_just_closed)).then_some(at);
        }
        has_just_closed = was_open && opened_at.is_none();
        previous = byte;
    }
    opened_at.map(|at| table[..at].matches('\n').count() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(text: &str) -> Vec<Vec<(String, String)>> {
        parse(text).unwrap().into_iter().map(|row| row.cells).collect()
    }

    #[test]
    fn every_spreadsheets_table_reads_the_same() {
        let clean = cells("name,due_date\nAda,\"12,50\"\n");
        for saved in [
            "Name;Due date\nAda;12,50\n;\n",
            "sep=;\nName;Due date;\nAda;12,50;\n",
            "\"Name\"\t\"Due date\"\r\"Ada\"\t12,50",
            "\n name , Due Date\nAda ,\"12,50\"\n\n",
            "{\"Name\":\"Ada\",\"due date\":\"12,50\"}\n",
        ] {
            assert_eq!(cells(saved), clean, "{saved:?}");
        }
    }

    #[test]
    fn a_row_that_would_be_misread_is_refused_by_its_line() {
        let message = |text| parse(text).unwrap_err().message;
        assert_eq!(message("name,amount\nAda,1\nBo,12,50\n"), "line 3 has a cell with no heading");
        assert_eq!(
            message("name\n\"Ada \"\"A\"\"\"\n5\" nail\n\"Bo\nCy\n"),
            "line 4 opens a quote that is never closed"
        );
    }
}

//! Where lines went after they were edited. It is a guess, used to refresh and to diff, and never for validity. Pure.

use std::collections::HashMap;

use wb_core::LineRange;

/// The lines of `file` that most likely descend from `old`, which lay at `was`. `None` if nothing of them is left.
pub fn follow(old: &str, was: LineRange, file: &str) -> Option<LineRange> {
    let old: Vec<&str> = old.split('\n').map(str::trim).collect();
    let mut places = HashMap::<&str, Vec<usize>>::new();
    for line in old.iter().filter(|line| line.contains(char::is_alphanumeric)) {
        places.entry(line).or_default();
    }
    let mut length = 0;
    for (index, line) in file.lines().enumerate() {
        places.entry(line.trim()).and_modify(|found| found.push(index));
        length = index + 1;
    }
    // An anchor is an old line with one place in the file, as (its index in `old`, its index in `file`).
    let mut times = HashMap::<&str, usize>::new();
    for line in &old {
        *times.entry(line).or_default() += 1;
    }
    let anchor = |(index, line): (usize, &&str)| match places.get(line)?[..] {
        [only] if times[line] == 1 => Some((index, only)),
        _ => None,
    };
    let mut anchors: Vec<_> = old.iter().enumerate().filter_map(anchor).collect();
    // One that moved far from the others was moved out of the range.
    let mut found: Vec<_> = anchors.iter().map(|(_, place)| *place).collect();
    found.sort_unstable();
    let middle = *found.get(found.len() / 2)?;
    anchors.retain(|(_, place)| place.abs_diff(middle) <= was.count().saturating_mul(2).saturating_add(20));
    let first = anchors.iter().min_by_key(|pair| pair.1)?;
    let last = anchors.iter().max_by_key(|pair| pair.1)?;
    LineRange::new(first.1.saturating_sub(first.0) + 1, (last.1 + old.len() - last.0).min(length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edited_lines_are_found_by_what_is_left_of_them() {
        let old = "fn refresh() {\n    lock();\n    swap();\n}";
        let find = |file| follow(old, "2-5".parse().unwrap(), file).map(|range| range.to_string());
        let grown = "use a;\nuse b;\n}\nfn refresh() {\n    lock();\n    check();\n    swap();\n}\nfn other() {\n}\n";
        assert_eq!(find(grown).as_deref(), Some("L4-8"));
        assert_eq!(find("fn renew() {\n    lock();\n    swap();\n}\n").as_deref(), Some("L1-4"));
        assert_eq!(find("fn other() {\n}\n"), None);
    }
}

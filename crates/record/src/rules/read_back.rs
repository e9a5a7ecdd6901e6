//! Whether a field holds what was typed into it. It may lay a value out anew, but not make another of it.

use crate::model::figure::{self, Figure};
use crate::model::{Action, Node, Selection, Values, collapse_spaces, letters};

/// An editor with this many lines may be drawing only some of them.
const LINES_OF_A_VIEW: usize = 10;
/// With fewer digits, a dash or a slash says which number is meant, and is no mere layout.
const DIGITS_OF_A_PHONE: usize = 7;

/// What a step is to type into a field as it is now.
pub struct Entry {
    /// The text that stays, if the new one goes after it.
    pub earlier: Option<String>,
    pub typed: String,
}

impl Entry {
    /// `None` if the action is no typing, or its variable has no value.
    pub fn of(action: &Action, field: &Node, values: &Values) -> Option<Self> {
        let Action::Type { variable, append, separator, ending, .. } = action else { return None };
        let value = values.get(variable)?;
        // A field that was empty in the recording may open with a proposal, which the first key replaces.
        let is_proposal = separator.is_none() && field.selection() == Some(Selection::All);
        let earlier = (*append && !is_proposal).then(|| field.value().to_owned());
        let has_text = earlier.as_ref().is_some_and(|text| !text.trim().is_empty());
        let separator = separator.as_deref().filter(|separator| has_text && !value.starts_with(separator));
        let value = if ending.is_empty() { value } else { value.trim_end_matches('\n') };
        Some(Self { earlier, typed: format!("{}{value}", separator.unwrap_or_default()) })
    }

    pub fn is_held_by(&self, field: &Node) -> bool {
        holds(field, self.earlier.as_deref().unwrap_or_default(), &self.typed)
    }
}

/// `earlier` is what it held before, if `typed` was added to that.
fn holds(node: &Node, earlier: &str, typed: &str) -> bool {
    let Some(field) = &node.field else { return false };
    let (shown, wanted) = (field.value.as_str(), format!("{earlier}{typed}"));
    // A desktop's password field shows only how long it is.
    let is_masked = field.concealed && letters(shown).is_empty() && shown.chars().count() == wanted.chars().count();
    if shown == wanted || is_masked || field.sent.as_deref() == Some(typed) {
        return true;
    }
    if field.concealed {
        return false;
    }
    if field.multiline || field.editor {
        let (shown, wanted) = (lines(shown), lines(&wanted));
        let is_scrolled = field.editor && shown.len() >= LINES_OF_A_VIEW;
        let typed = lines(typed).join("\n");
        let ends_with_typed = !earlier.is_empty() && shown.join("\n").ends_with(&typed);
        return shown == wanted || (is_scrolled && (wanted.ends_with(&shown) || ends_with_typed));
    }
    let (shown, wanted) = (collapse_spaces(shown).to_lowercase(), collapse_spaces(&wanted).to_lowercase());
    (shown == wanted && !typed.trim().contains('\n'))
        || is_same_figure(&shown, &wanted)
        || is_only_grouped(&shown, &wanted)
}

/// Editors differ in how many empty lines a paragraph has, and in what they indent with.
fn lines(text: &str) -> Vec<String> {
    text.lines().map(collapse_spaces).filter(|line| !line.is_empty()).collect()
}

/// Every way to read what was typed must be a way to read what is shown: `1.250` may be 1.25, and `1250` is not.
fn is_same_figure(shown: &str, wanted: &str) -> bool {
    let readings = |text: &str| figure::whole(text.trim_start_matches('-'));
    let (typed, read) = (readings(wanted), readings(shown));
    let has_leading_zero = |text: &str| text.starts_with('0') && text[1..].starts_with(|c: char| c.is_ascii_digit());
    let loses_zeros = matches!(typed[..], [Figure::Number(_)]) && has_leading_zero(wanted) && !has_leading_zero(shown);
    let keeps_sign = wanted.starts_with('-') == shown.starts_with('-');
    !typed.is_empty() && typed.iter().all(|figure| read.contains(figure)) && keeps_sign && !loses_zeros
}

/// Whether a mask has only grouped a phone, card or account number in its own way.
fn is_only_grouped(shown: &str, wanted: &str) -> bool {
    let bare = |text: &str| text.replace([' ', '-', '(', ')', '/'], "");
    let digits = wanted.chars().filter(char::is_ascii_digit).count();
    let is_ungrouped = bare(wanted) == wanted;
    let is_date = figure::whole(wanted).iter().any(|figure| matches!(figure, Figure::Day { .. }));
    let keeps_sign = wanted.starts_with('-') == shown.starts_with('-');
    bare(shown) == bare(wanted)
        && keeps_sign
        && ((is_ungrouped && digits > 3) || (digits >= DIGITS_OF_A_PHONE && !is_date))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Field;

    fn is_held((typed, shown): (&str, &str)) -> bool {
        let field = Field { value: shown.to_owned(), multiline: typed.contains('\n'), ..Field::default() };
        holds(&Node { field: Some(field), ..Node::default() }, "", typed)
    }

    #[test]
    fn a_field_may_lay_a_value_out_anew() {
        let pairs = [
            ("12.5", "12.50"),
            ("12,5", "€12.50"),
            ("1250", "1,250"),
            ("5551234567", "(555) 123-4567"),
            ("4242 4242 4242 4242", "4242-4242-4242-4242"),
            ("2026-03-05", "March 5, 2026"),
            ("de89", "DE89"),
            ("One\nTwo", "One\n\nTwo\n"),
        ];
        assert_eq!(pairs.map(is_held), [true; 8]);
    }

    #[test]
    fn a_field_may_not_make_another_value_of_it() {
        let pairs = [
            ("12,50", "1250"),
            ("1250", "12.50"),
            ("1.250", "1250"),
            ("-5", "5"),
            ("1-2", "12"),
            ("1 2", "12"),
            ("01234", "1234"),
            ("2026-1-12", "2026-11-2"),
            ("O'Brien", "OBrien"),
            ("a.b@c.de", "ab@c.de"),
            ("One\nTwo", "One Two"),
        ];
        assert_eq!(pairs.map(is_held), [false; 11]);
    }
}

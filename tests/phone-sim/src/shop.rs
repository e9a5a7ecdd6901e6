//! An app under test: a checkout form above a long list.

use crate::screen::Area;

pub(crate) const PACKAGE: &str = "org.example.shop";
const ROWS_PER_PAGE: u8 = 2;
const LAST_PAGE: u8 = 3;
const PAY: Area = [50, 420, 450, 470];

/// The ids of the fields. `amount` drops all but digits, and `pin` is a password.
const FIELDS: [&str; 3] = ["name", "amount", "pin"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shop {
    pub values: [String; 3],
    pub focus: Option<usize>,
    /// A tap gives no field the focus.
    pub ignores_taps: bool,
    pub paid: bool,
    pub list_page: u8,
}

fn field_area(index: usize) -> Area {
    let top = 150 + 80 * index as u32;
    [50, top, 950, top + 60]
}

impl Shop {
    fn can_pay(&self) -> bool {
        !self.values[0].is_empty()
    }

    pub(crate) fn tap(&mut self, hits: impl Fn(Area) -> bool) {
        self.paid |= hits(PAY) && self.can_pay();
        if !self.ignores_taps {
            self.focus = (0..FIELDS.len()).find(|index| hits(field_area(*index))).or(self.focus);
        }
    }

    pub(crate) fn type_in(&mut self, text: &str) {
        if let Some(index) = self.focus {
            self.values[index].extend(text.chars().filter(|c| FIELDS[index] != "amount" || c.is_ascii_digit()));
        }
    }

    /// The caret is always at the end.
    pub(crate) fn press(&mut self, key: &str) {
        match (key, self.focus) {
            ("KEYCODE_DEL" | "67", Some(index)) => drop(self.values[index].pop()),
            ("KEYCODE_TAB", focus) => self.focus = Some(focus.map_or(0, |index| (index + 1) % FIELDS.len())),
            _ => {}
        }
    }

    pub(crate) fn scroll(&mut self, is_down: bool) {
        self.list_page = if is_down { LAST_PAGE.min(self.list_page + 1) } else { self.list_page.saturating_sub(1) };
    }

    pub(crate) fn paint(&self, fill: &mut impl FnMut(Area, [u8; 3])) {
        fill([0, 0, 1000, 1000], [250, 245, 235]);
        for (index, value) in self.values.iter().enumerate() {
            let area @ [left, top, _, bottom] = field_area(index);
            fill(area, if self.focus == Some(index) { [180, 200, 250] } else { [220; 3] });
            fill([left, top + 20, left + 20 * value.chars().count().min(40) as u32, bottom - 20], [30; 3]);
        }
        fill(PAY, if self.paid { [20, 140, 70] } else { [120; 3] });
        fill([0, 500, 1000, 1000], [60 + 50 * self.list_page; 3]);
    }

    /// `node` writes one node from its area, class, attributes and children.
    pub(crate) fn tree(&self, node: impl Fn(Area, &str, String, &str) -> String) -> String {
        let text = |area, text: &str| node(area, "TextView", format!(r#"text="{text}""#), "");
        let field = |(index, id): (usize, &&str)| {
            let hint = format!("Your {id}");
            // Like Android, an empty field reports its hint as its text.
            let shown = if self.values[index].is_empty() { &hint } else { &self.values[index] };
            let attributes = format!(
                r#"clickable="true" resource-id="{PACKAGE}:id/{id}" text="{}" hint="{hint}" focused="{}" password="{}""#,
                crate::screen::escaped(shown),
                self.focus == Some(index),
                *id == "pin",
            );
            node(field_area(index), "EditText", attributes, "")
        };
        let row = |at: u8| {
            let top = 500 + 200 * u32::from(at);
            let button = node([700, top, 950, top + 100], "Button", r#"clickable="true" text="Remove""#.into(), "");
            text([50, top, 600, top + 100], &format!("Item {}", self.list_page * ROWS_PER_PAGE + at + 1)) + &button
        };
        let pay = format!(r#"clickable="true" resource-id="{PACKAGE}:id/pay" text="Pay" enabled="{}""#, self.can_pay());
        let rows: String = (0..ROWS_PER_PAGE).map(row).collect();
        [
            text([50, 50, 450, 100], "Pay"),
            text([500, 50, 950, 100], if self.paid { "Order placed" } else { "Total: 42.00" }),
            FIELDS.iter().enumerate().map(field).collect(),
            node(PAY, "Button", pay, ""),
            node([0, 500, 1000, 1000], "ListView", r#"scrollable="true""#.into(), &rows),
        ]
        .concat()
    }
}

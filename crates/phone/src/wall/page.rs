//! The page has no script. It carries its pictures, and reloads itself.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use wb_cli::markup::escape_html;
use wb_secrets::summary;

use crate::Outcome;
use crate::adb::ListedDevice;
use crate::task::{BUDGET, Phone, StoredTask};

pub(super) struct Tile<'a> {
    pub phone: ListedDevice,
    /// JPEG, or why there is none.
    pub picture: Result<Vec<u8>, String>,
    /// The last task that had the phone.
    pub task: Option<&'a StoredTask>,
}

pub(super) fn render(tiles: &[Tile], if_none: &str) -> String {
    let body =
        if tiles.is_empty() { format!("<p>{}</p>", escape_html(if_none)) } else { tiles.iter().map(tile).collect() };
    format!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><meta http-equiv=\"refresh\" content=\"1\">\
         <meta name=\"viewport\" content=\"width=device-width\"><title>Phones</title><style>{}</style>\
         <header><h1>Phones</h1><p>Live and read-only. <code>wb-phone stop --all</code> ends every task.</p></header>\
         <main>{body}</main></html>",
        include_str!("wall.css"),
    )
}

fn tile(Tile { phone, picture, task }: &Tile) -> String {
    let (serial, name) = (escape_html(&phone.serial), escape_html(phone.model.as_deref().unwrap_or("Phone")));
    let screen = match picture {
        Ok(jpeg) => {
            format!("<img alt=\"The screen of {serial}\" src=\"data:image/jpeg;base64,{}\">", STANDARD.encode(jpeg))
        }
        Err(why) => format!("<p>{}</p>", escape_html(why)),
    };
    let part = task.and_then(|task| Some(task_part(task, task.phone(&phone.serial)?)));
    let part = part.unwrap_or_else(|| "<p class=\"faint\">No task</p>".to_owned());
    format!("<article><h2>{name} <small>{serial}</small></h2><div class=\"screen\">{screen}</div>{part}</article>")
}

fn task_part(task: &StoredTask, phone: &Phone) -> String {
    let (class, state) = match task.end.as_ref().map(|end| end.outcome) {
        _ if phone.uncertain_action == Some(crate::task::UncertainAction::Unknown) => ("alert", "outcome unknown"),
        None if phone.obstacle.is_some() => ("alert", "blocked"),
        None => ("open", "open"),
        Some(outcome @ (Outcome::Blocked | Outcome::Unknown)) => ("alert", outcome.as_str()),
        Some(outcome) => ("ended", outcome.as_str()),
    };
    format!(
        "<p><span class=\"state {class}\">{state}</span> {}</p><p>Last action: <code>{}</code></p>\
         <p class=\"faint\">Task {} · {} of {BUDGET} operations<br>Opened by {}</p>",
        escape_html(&summary(&task.objective, 160)),
        escape_html(phone.last_action.as_deref().unwrap_or("none")),
        escape_html(&task.id),
        phone.operations,
        escape_html(&task.owner_in_words()),
    )
}

//! Renders Markdown that nobody has checked.

use pulldown_cmark::{CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::escape_html;
use crate::neutralise;

/// The text's own headings rank below those of the page round it.
const HEADING_SHIFT: usize = 2;

/// Markdown as a part of a page that loads and runs nothing.
///
/// HTML in it is shown as text, a picture becomes a link, and only a link to the web or to mail can be followed. Line
/// breaks are kept, as they are in a chat.
pub fn to_html(markdown: &str) -> String {
    let markdown = wb_secrets::mask(markdown);
    let markdown = neutralise(&markdown);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let parser = Parser::new_ext(&markdown, options);

    // Markdown hides a line such as `[1]: notes.txt`, but somebody wrote it to be read.
    let mut definitions: Vec<_> = parser.reference_definitions().iter().map(|(_, found)| found.span.clone()).collect();
    definitions.sort_by_key(|span| span.start);

    let mut html = String::new();
    let mut link_endings = Vec::new();
    pulldown_cmark::html::push_html(&mut html, parser.map(|event| harmless(event, &mut link_endings)));
    for definition in definitions.into_iter().filter_map(|span| markdown.get(span)) {
        html.push_str(&format!("<p class=\"literal\">{}</p>\n", escape_html(definition)));
    }
    html
}

/// `link_endings` holds the HTML that closes each link that is open.
fn harmless<'a>(event: Event<'a>, link_endings: &mut Vec<String>) -> Event<'a> {
    match event {
        // A character reference may have put a control character back.
        Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
            Event::Text(neutralise(&text).into_owned().into())
        }
        Event::Start(Tag::HtmlBlock) => markup("<p class=\"literal\">"),
        Event::End(TagEnd::HtmlBlock) => markup("</p>\n"),
        Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
            markup(open_link(&format!("mailto:{dest_url}"), link_endings))
        }
        Event::Start(Tag::Link { dest_url, .. }) => markup(open_link(&dest_url, link_endings)),
        Event::Start(Tag::Image { dest_url, .. }) => markup(open_link(&dest_url, link_endings) + "[image] "),
        Event::End(TagEnd::Link | TagEnd::Image) => markup(link_endings.pop().unwrap_or_default()),
        Event::Start(Tag::Heading { level, .. }) => markup(format!("<h{}>", (level as usize + HEADING_SHIFT).min(6))),
        Event::End(TagEnd::Heading(level)) => markup(format!("</h{}>\n", (level as usize + HEADING_SHIFT).min(6))),
        Event::TaskListMarker(is_done) => Event::Text(if is_done { "☑ " } else { "☐ " }.into()),
        Event::SoftBreak => Event::HardBreak,
        other => other,
    }
}

/// A destination that can't be followed is shown after the link's text.
fn open_link(destination: &str, link_endings: &mut Vec<String>) -> String {
    let scheme = destination.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
    let destination = escape_html(destination);
    if matches!(scheme.as_deref(), Some("http" | "https" | "mailto")) {
        link_endings.push("</a>".to_owned());
        format!("<a href=\"{destination}\" rel=\"noreferrer\">")
    } else {
        link_endings.push(format!(" <span class=\"destination\">({destination})</span>"));
        String::new()
    }
}

/// HTML of our own, which is written as it is.
fn markup<'a>(html: impl Into<CowStr<'a>>) -> Event<'a> {
    Event::InlineHtml(html.into())
}

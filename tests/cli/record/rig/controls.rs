//! Each kind of control and gesture is recorded, and replayed with other values. The site's own notes are the judge.

use super::Desk;
use super::site::Site;

const FORM: &str = r#"
<label>Size <select id=size><option>Small<option>Large</select></label>
<label>City <input id=city></label>
<div id=opened></div> <div id=sealed></div>
<p id=twice ondblclick=did('twice')>Chapter</p>
<p id=aside oncontextmenu="did('aside'); return false">Margin</p>
<button id=ask onclick="did(`asked-${confirm('Sure?')}-${confirm('Quite sure?')}-${prompt('Nickname')}`)">Ask</button>
<ul id=feed style="height: 120px; overflow: auto"></ul>
<script>
const [plain, closed] = [opened.attachShadow({ mode: "open" }), sealed.attachShadow({ mode: "closed" })];
plain.innerHTML = "<label>Colour <input></label>";
closed.innerHTML = "<label>Shape <input></label> <button>Next</button>";
const [colour, shape] = [plain, closed].map((root) => root.querySelector("input"));
closed.querySelector("button").onclick = () => did(`${size.value}-${city.value}-${colour.value}-${shape.value}`);
const more = () => {
  for (const n of [1, 2, 3, 4, 5, 6].map((n) => feed.children.length + n).filter((n) => n < 13))
    feed.insertAdjacentHTML("beforeend", `<li style="height: 30px">Story ${n} <button onclick=did(${n})>Read</button>`);
};
more();
feed.onscroll = more;
</script>"#;

#[test]
#[ignore = "rig"]
fn selects_shadow_roots_composed_text_dialogs_scrolling_and_other_clicks_replay() {
    let (desk, site) = (Desk::new(), Site::showing(FORM));
    let mut user = desk.start(&site.url);
    // By then the recorder has had the page's first view, and has opened its closed root.
    desk.has_written("Open");
    user.sees("size.focus() ?? true");
    user.types("L");
    user.click("#city");
    user.composes("hangzhou", "杭州");
    user.click_on("colour");
    user.types("ochre");
    user.click_on("shape");
    user.types("oblong");
    user.gets_done(|user| user.click_on("closed.querySelector('button')"));
    user.gets_done(|user| user.presses("twice", "left", 2));
    user.gets_done(|user| user.presses("aside", "right", 1));
    user.gets_done(|user| {
        user.click("#ask");
        for (accept, text) in [(true, ""), (false, ""), (true, "Pipsqueak")] {
            user.answers(accept, text);
        }
    });
    user.scrolls("feed", "feed.children.length == 12 && feed.scrollTop + feed.clientHeight >= feed.scrollHeight - 1");
    user.gets_done(|user| user.click("#feed li:nth-child(11) button"));
    let workflow = desk.stop();
    assert_eq!(workflow.field("variables/0/name"), ["size"]);
    desk.assert_no_file_has(&["hangzhou", "杭州", "ochre", "oblong", "Pipsqueak"]);

    site.show(FORM);
    desk.replay("--var city=北京 --var colour=teal --var shape=round --var nickname=Moth --timeout 60s").ok();
    assert_eq!(site.deeds(), ["Large-%E5%8C%97%E4%BA%AC-teal-round", "twice", "aside", "asked-true-false-Moth", "11"]);
}

#[test]
#[ignore = "rig"]
fn frames_and_new_tabs_replay() {
    let (desk, site) = (Desk::new(), Site::showing(""));
    let home = format!(
        r#"<iframe id=near src=/form></iframe> <iframe id=far src={}form></iframe> <iframe id=written></iframe>
        <script>
        written.contentDocument.write(`<p><output></output></p><button onclick=did('written')>Start</button>`);
        written.contentDocument.write(document.scripts[0].outerHTML);
        written.contentDocument.close();
        </script>
        <p><a id=tab href=/second target=_blank>Details</a>
        <button id=popup onclick="open('/popup', '', 'popup')">Choose</button>
        <form method=post action=/third><button id=onward>Onward</button></form>"#,
        site.url_at("localhost")
    );
    site.show(&home);
    site.add_page(
        "form",
        "<input id=word aria-label=Word> <button onclick=did(`${location.hostname}-${word.value}`)>Go</button>",
    );
    site.add_page("second", "<button onclick=did('second')>Go</button>");
    site.add_page("popup", "<button onclick=\"opener.did('popup').then(() => window.close())\">Go</button>");
    site.add_page("third", "<button onclick=did('third')>Go</button>");

    let mut user = desk.start(&format!("{}home", site.url));
    for (frame, word) in [("near", "juniper"), ("far", "larkspur")] {
        user.in_frame(frame, |user| {
            user.click("#word");
            user.types(word);
            user.gets_done(|user| user.click("button"));
        });
    }
    // Writing a document removes its listeners, and this one has no doctype.
    user.in_frame("written", |user| user.gets_done(|user| user.click("button")));
    user.click("#tab");
    user.turns_to("/second");
    user.gets_done(|user| user.click("button"));
    user.turns_to("/home");
    user.gets_done(|user| {
        user.click("#popup");
        user.turns_to("/popup");
        user.click("button");
        user.turns_to("/home");
    });
    user.click("#onward");
    user.has_loaded("/third");
    user.gets_done(|user| user.click("button"));
    let gates = desk.stop().record()["gates"].take();
    let opens = gates.as_array().unwrap().iter().filter(|gate| gate["action"]["kind"] == "open");
    assert_eq!(opens.count(), 1, "a page that a click led to is its effect: {gates:#}");

    site.show(&home);
    desk.replay("--var word=one --var word_2=two --allow send --timeout 60s").ok();
    assert_eq!(site.deeds(), ["127.0.0.1-one", "localhost-two", "written", "second", "popup", "third"]);
}

#[test]
#[ignore = "rig"]
fn what_would_replay_as_something_else_is_a_gap() {
    let page = r#"<button id=knob onpointerdown="window.onpointerup = () => did('dragged')">Knob</button>
        <button id=other onauxclick=did('middle')>Other</button>
        <script>onkeydown = (event) => { event.preventDefault(); did(event.key); }</script>"#;
    let (desk, site) = (Desk::new(), Site::showing(page));
    let mut user = desk.start(&site.url);
    user.gets_done(|user| user.drags("knob", 200.0));
    user.gets_done(|user| user.types("e"));
    user.gets_done(|user| user.presses("other", "middle", 1));
    let gates = desk.stop().record()["gates"].take();
    let reasons: Vec<_> = gates.as_array().unwrap()[1..].iter().map(|gate| &gate["action"]["reason"]).collect();
    let middle = "a click with the middle button, or with a key held down";
    assert_eq!(
        reasons,
        ["a drag that moved no item of a list, or a click on a scale", "a shortcut that is a plain character", middle],
        "{gates:#}"
    );
}

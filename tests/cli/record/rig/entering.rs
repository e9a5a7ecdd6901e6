//! Values that are entered in other ways than into a plain field.

use super::recorded::Recorded;

#[test]
#[ignore = "rig"]
fn editors_take_several_lines_and_a_new_line_sends_nothing() {
    let page = r#"<div id=rich contenteditable aria-label=Body style="border: 1px solid; white-space: pre-wrap"></div>
        <div style="position: relative"><textarea id=keys aria-label=Code style="position: absolute; width: 20px; height: 14px"></textarea>
          <pre id=drawn style="position: relative; background: #eee; height: 80px; margin: 0"></pre></div>
        <label>Log <textarea id=log>Earlier entries</textarea></label>
        <button id=go onclick="did(encodeURI([rich.innerText, keys.value, log.value].join('+').replace(/\n+/g, '/')))">Go</button><script>
        rich.onkeydown = (event) => {
          if (event.key != "Enter") return;
          event.preventDefault();
          rich.insertAdjacentHTML("beforeend", "<div><br></div>");
          getSelection().collapse(rich.lastChild, 0);
        };
        keys.oninput = () => drawn.textContent = keys.value;
        drawn.onclick = () => keys.focus();
        log.onclick = () => log.setSelectionRange(99, 99);</script>"#;
    let task = Recorded::on(page, |user| {
        user.fills("#rich", "zqxonejv\rzqxtwojv");
        user.fills("#drawn", "kwpcodevb\rkwpmorevb");
        user.fills("#log", "\rhjylogfq");
        user.submits("#go");
    });
    assert_eq!(task.variables(), ["body", "code", "log"]);
    task.desk.assert_no_file_has(&["zqxtwojv", "kwpmorevb", "hjylogfq"]);
    let deeds = task.does("--var 'body=One\nTwo' --var 'code=a\nb' --var log=New");
    assert_eq!(deeds, ["One/Two+a/b+Earlier%20entries/New"]);
}

#[test]
#[ignore = "rig"]
fn a_suggestion_a_radio_button_and_a_day_are_variables() {
    let page = r#"<label>Person <input id=who></label><div id=list role=listbox></div>
        <p><label><input type=radio name=shift value=e> Early</label><label><input type=radio name=shift value=l id=late> Late</label>
        <label><input type=radio name=shift value=n> Night</label></p>
        <label>Day <input id=day readonly></label>
        <div id=picker hidden><button id=back>‹</button> <b id=month></b> <button id=on>›</button>
          <div id=days style="display: grid; grid-template-columns: repeat(7, 30px)"></div></div>
        <button id=go onclick="did(`${who.value}-${document.querySelector(':checked').value}-${day.value}`)">Go</button><script>
        const people = ["Marguerite Okafor", "Thaddeus Lindqvist", "Thalia Brandt"];
        who.oninput = () => list.innerHTML = people.filter((name) => name.startsWith(who.value)).map((name) => `<div role=option>${name}</div>`).join("");
        list.onclick = ({ target }) => { who.value = target.textContent; list.innerHTML = ""; };
        let shown = 2;
        const draw = () => {
          month.textContent = new Date(2031, shown).toLocaleDateString("en", { month: "long", year: "numeric" });
          days.innerHTML = Array.from({ length: new Date(2031, shown + 1, 0).getDate() }, (_, at) => `<span>${at + 1}</span>`).join("");
        };
        day.onclick = () => { picker.hidden = false; draw(); };
        back.onclick = () => draw(shown--);
        on.onclick = () => draw(shown++);
        days.onclick = ({ target }) => { day.value = new Date(2031, shown, target.textContent).toLocaleDateString("de"); picker.hidden = true; };</script>"#;
    let task = Recorded::on(page, |user| {
        user.fills("#who", "Marg");
        for control in ["[role=option]", "#late", "#day", "#on", "#days :nth-child(17)"] {
            user.click(control);
        }
        user.submits("#go");
    });
    assert_eq!(task.variables(), ["person", "shift", "day"]);
    task.desk.assert_no_file_has(&["Marg", "Okafor", "17.4.2031", "2031-04-17"]);
    assert_eq!(task.does("--var person=Thad --var day=2030-12-31"), ["Thaddeus%20Lindqvist-l-31.12.2030"]);
    assert_eq!(
        task.does("--var 'person=Thalia Brandt' --var shift=Night --var day=2031-03-02"),
        ["Thalia%20Brandt-n-2.3.2031"]
    );
    task.stops("--var person=Tha --var day=2031-03-02", "ambiguous");
    assert_eq!(task.desk.replay("--var person=Thad --var day=03/04/2031").exits(2).error()["code"], "usage");
}

#[test]
#[ignore = "rig"]
fn a_file_is_given_through_a_button_whose_input_is_in_no_document() {
    let page = r#"<button id=attach>Attach</button><script>
        var input = Object.assign(document.createElement("input"), { type: "file" });
        input.onchange = async () => did(await input.files[0].text());
        attach.onclick = () => input.click();</script>"#;
    let files = wb_test_support::Home::new();
    let [first, second] = [("zqxfilejv.txt", "first"), ("b.txt", "second")].map(|(name, text)| files.write(name, text));
    let task = Recorded::on(page, |user| user.gets_done(|user| user.chooses_file("#attach", &first)));
    task.desk.assert_no_file_has(&["zqxfilejv"]);
    assert_eq!(task.does(&format!("--var file={second:?}")), ["second"]);
    assert_eq!(task.desk.replay("--var file=absent.txt").exits(2).error()["message"], "file is not the path of a file");
}

#[test]
#[ignore = "rig"]
fn a_tool_bar_inserts_where_the_typing_ended_and_anywhere_else_is_a_gap() {
    let page = r#"<label>Note <textarea id=note></textarea></label>
        <div role=toolbar><button id=sign onmousedown=event.preventDefault()>Sign</button></div>
        <button id=go onclick="did(note.value.replace('\n', '/'))">Go</button>
        <script>sign.onclick = () => document.execCommand("insertText", false, "Ada")</script>"#;
    let signed = |caret: &str| {
        Recorded::on(page, |user| {
            user.fills("#note", "zqxhellojv\r");
            user.sees(&format!("note.setSelectionRange({caret}) ?? true"));
            user.click("#sign");
            user.sees("note.value.includes('Ada')");
            user.submits("#go");
        })
    };
    let at_the_end = signed("99, 99");
    assert_eq!(at_the_end.variables(), ["note"]);
    assert_eq!(at_the_end.does("--var note=Hi"), ["Hi/Ada"]);
    drop(at_the_end);
    for caret in ["3, 3", "3, 6"] {
        signed(caret).stops("--var note=Hi", "not-recorded");
    }
}

#[test]
#[ignore = "rig"]
fn a_box_inside_an_editor_is_not_its_text() {
    let page = r#"<div class=CodeMirror style="position: relative; height: 120px">
          <textarea id=keys aria-label=Code style="position: absolute; width: 2px; height: 2px"></textarea>
          <div class=CodeMirror-code><pre>let a</pre></div>
          <div><input id=line aria-label=Line> <button id=go onclick="did(`${line.value}-${keys.value}`)">Jump</button></div></div>"#;
    let task = Recorded::on(page, |user| {
        user.fills("#line", "17");
        user.submits("#go");
    });
    assert_eq!(task.does("--var line=4"), ["4-"]);
}

#[test]
#[ignore = "rig"]
fn a_suggestion_that_saves_at_once_is_judged_by_its_message() {
    let page = r#"<label>Person <input id=who></label><ul id=list role=listbox></ul><script>
        who.oninput = () => list.innerHTML = ["Marguerite", "Thaddeus"].filter((name) => name.startsWith(who.value))
          .map((name) => `<li><div role=option onclick="did('${name}', 'POST')">${name}</div>`).join("");</script>"#;
    let task = Recorded::on(page, |user| {
        user.fills("#who", "Marg");
        user.submits("[role=option]");
    });
    assert_eq!(task.does("--var person=Thad --allow send"), ["Thaddeus"]);
}

#[test]
#[ignore = "rig"]
fn a_click_that_changes_no_text_is_kept_and_a_slider_is_a_variable() {
    let page = |role: &str| {
        format!(
            r#"<p><span id=teal onclick="className = 'picked'">Teal</span></p>
            <div><div id=track style="position: relative; width: 400px; height: 20px; background: #eee">
              <div id=knob {role} style="position: absolute; left: 0px; width: 10px; height: 20px"></div></div></div>
            <button id=go onclick="did(`${{teal.className}}-${{level}}`)">Go</button><script>
            let level = 0;
            const set = (to) => {{ level = to; knob.style.left = `${{to * 40}}px`; if (knob.role) knob.ariaValueNow = to; }};
            track.onclick = ({{ offsetX }}) => set(Math.round(offsetX / 40));
            knob.onkeydown = ({{ key }}) => set(level + (key == "ArrowRight" ? 1 : -1));</script>"#
        )
    };
    let record = |role| {
        Recorded::on(&page(role), |user| {
            user.click("#teal");
            user.click("#track");
            user.submits("#go");
        })
    };
    let task = record("role=slider tabindex=0 aria-label=Level aria-valuenow=0");
    assert_eq!(task.does("--var level=8"), ["picked-8"]);
    task.stops("--var level=2.5", "no-effect");
    drop(task);
    record("").stops("--allow unnamed", "not-recorded");
}

//! A Workflow as a test for `@playwright/test`.

use wb_core::Result;

use super::exportable::{refusal, values_for};
use super::locator::{self, pattern, string, text, value};
use crate::library::Workflow;
use crate::model::{Action, Effect, Part, Step, Target, Template, Values, collapse_spaces};
use crate::rules::proof::Proof;
use crate::rules::reading;

const HELPERS: &str = include_str!("playwright_helpers.js");

type Lines = Result<Vec<String>, &'static str>;

/// A variable's value comes from its `WB_VAR_` variable when the test runs, or else from `values` or its default.
pub fn export(workflow: &Workflow, values: Values) -> Result<String> {
    let values = values_for(workflow, values)?;
    let variables = workflow.variables_with_defaults();
    let names: Vec<_> = variables.iter().map(|variable| variable.name.as_str()).collect();
    let mut body = String::new();
    for (index, step) in workflow.gates.iter().enumerate() {
        let lines = step_lines(&workflow.gates, index, &names)
            .map_err(|what| refusal("A Playwright test", index, step, what))?;
        body += &format!("\n  // {}. {}\n", index + 1, collapse_spaces(&wb_cli::neutralise(&step.to_string())));
        body.extend(lines.iter().map(|line| format!("  {line}\n")));
    }
    let reader = body
        .contains("pickDay(")
        .then(|| format!("\nconst CALENDAR_READER = {};\n", string(crate::browser::CALENDAR_SCRIPT)));
    Ok(format!(
        r#"// Exported by wb-record. It has no guards: running it does every step.
import {{ expect, test }} from "@playwright/test";

/** WB_VAR_NAME in the environment wins over these. */
const VALUES = {values};

function value(name) {{
  const given = process.env[`WB_VAR_${{name.toUpperCase()}}`] ?? VALUES[name];
  if (typeof given !== "string") throw new Error(`set WB_VAR_${{name.toUpperCase()}}`);
  return given;
}}

test({title}, async ({{ page }}) => {{
  {names}.forEach(value);
  const tabs = [page];
{body}}});

{HELPERS}{reader}"#,
        values = serde_json::json!(values),
        title = string(&workflow.title),
        names = serde_json::json!(names),
        reader = reader.unwrap_or_default(),
    ))
}

fn tab_of(step: &Step) -> String {
    if step.location.tab == 0 { "page".to_owned() } else { format!("tabs[{}]", step.location.tab) }
}

fn scope_of(step: &Step, target: &Target) -> String {
    let tab = tab_of(step);
    let is_same_site = crate::rules::address::host(step.location.url.as_str()).as_ref() == Some(&target.frame);
    match &target.frame {
        host if host.is_empty() => tab,
        _ if is_same_site => format!("{tab}.frameLocator(\"iframe:visible\")"),
        host => format!("{tab}.frameLocator({})", string(&format!("iframe[src*={}]", string(host)))),
    }
}

fn step_lines(steps: &[Step], index: usize, variables: &[&str]) -> Lines {
    let step = &steps[index];
    let is_in_dialog = |step: &&Step| step.target.as_ref().is_some_and(|target| target.role == "dialog");
    if is_in_dialog(&step) {
        // The step that opened the dialog has answered it.
        return Ok(checks(step, variables));
    }
    let tab = tab_of(step);
    let dialogs: Vec<_> = steps[index + 1..].iter().take_while(is_in_dialog).collect();
    let mut lines = answers(&dialogs, &tab);
    let mut awaited = Vec::new();
    for effect in [step].into_iter().chain(dialogs).flat_map(|step| &step.effects) {
        match effect {
            Effect::Wrote if !step.action.is_typing() => {
                awaited.push(format!("{tab}.waitForResponse((reply) => reply.request().method() !== \"GET\" && reply.status() < 400)"));
            }
            Effect::Download => awaited.push(format!("{tab}.waitForEvent(\"download\").then((file) => file.saveAs(test.info().outputPath(file.suggestedFilename())))")),
            Effect::NewTab => awaited.push("page.context().waitForEvent(\"page\").then((tab) => tabs.push(tab))".to_owned()),
            _ => {}
        }
    }
    for menu in &step.pointed_at {
        lines.push(format!("await {}.first().hover();", locator::of(menu, &scope_of(step, menu))?));
    }
    let deed = deed(step, &tab)?;
    if awaited.is_empty() {
        lines.push(format!("await {deed};"));
    } else {
        lines.push("await Promise.all([".to_owned());
        lines.extend(awaited.into_iter().chain([deed]).map(|promise| format!("  {promise},")));
        lines.push("]);".to_owned());
    }
    lines.extend(checks(step, variables));
    let Some(target) = step.target.as_ref().filter(|_| step.optional) else { return Ok(lines) };
    let is_there = format!(
        "await {}.waitFor({{ timeout: 2000 }}).then(() => true, () => false)",
        locator::of(target, &scope_of(step, target))?
    );
    Ok([format!("if ({is_there}) {{")]
        .into_iter()
        .chain(lines.iter().map(|line| format!("  {line}")))
        .chain(["}".to_owned()])
        .collect())
}

/// Answers the dialogs that a step opens, in their order.
fn answers(dialogs: &[&Step], tab: &str) -> Vec<String> {
    let mut typed = String::new();
    let mut answers = Vec::new();
    for step in dialogs {
        match &step.action {
            Action::Type { variable, .. } => typed = value(variable),
            Action::Answer { accept: true } => {
                answers.push(format!("(dialog) => dialog.accept({})", std::mem::take(&mut typed)))
            }
            _ => answers.push("(dialog) => dialog.dismiss()".to_owned()),
        }
    }
    let listen = format!(
        "{tab}.removeAllListeners(\"dialog\").on(\"dialog\", ((left) => (dialog) => left.shift()(dialog))([{}]));",
        answers.join(", ")
    );
    if answers.is_empty() { Vec::new() } else { vec![listen] }
}

/// A promise that does the step.
fn deed(step: &Step, tab: &str) -> Result<String, &'static str> {
    let located = |target: &Target| locator::of(target, &scope_of(step, target));
    let it = || located(step.target.as_ref().ok_or("no target")?);
    Ok(match &step.action {
        Action::Open => {
            let url = Template::of(step.location.url.parts().into_iter().chain(step.location.query.parts()));
            let opened = if step.location.tab == 0 {
                tab.to_owned()
            } else {
                format!("({tab} ??= await page.context().newPage())")
            };
            format!("{opened}.goto({})", text(&url, "encodeURIComponent"))
        }
        Action::Click
            if step.effects.iter().any(|effect| matches!(effect, Effect::Turned { .. }))
                && step.is_filling()
                && !step.is_pick()
                && step.target.as_ref().is_some_and(|target| matches!(target.role.as_str(), "checkbox" | "radio")) =>
        {
            format!("{}.setChecked({})", it()?, step.effects.contains(&Effect::Turned { on: true }))
        }
        Action::Click => format!("{}.click()", it()?),
        Action::DoubleClick => format!("{}.dblclick()", it()?),
        Action::RightClick => format!("{}.click({{ button: \"right\" }})", it()?),
        Action::Hover => format!("{}.hover()", it()?),
        Action::Wait => format!("expect({}).toBeVisible()", it()?),
        Action::Type { variable, append, separator, ending, editor, .. }
            if *editor || separator.is_some() || !ending.is_empty() =>
        {
            let how = serde_json::json!({ "append": append, "separator": separator, "ending": ending });
            format!("typeInto({}, {}, {how})", it()?, value(variable))
        }
        Action::Type { variable, .. } => format!("enter({}, {})", it()?, value(variable)),
        Action::Select { option, .. } if option.is_exact() => {
            format!("{}.selectOption({}.split(\"\\n\"))", it()?, format_args!("({})", text(option, "")))
        }
        Action::PickDate { variable } => {
            let scope = step.target.as_ref().map_or(tab.to_owned(), |calendar| scope_of(step, calendar));
            format!("pickDay({scope}.locator(\"body\"), {}, CALENDAR_READER)", value(variable))
        }
        Action::Upload { dropped: true, .. } => return Err("a file that is dropped"),
        Action::Upload { variable, .. } => format!("upload({}, {})", it()?, value(variable)),
        Action::Drag { to, side } => format!("drag({}, {}, {})", it()?, located(to)?, string(side.as_str())),
        Action::Key { key } if step.target.is_none() => format!("{tab}.keyboard.press({})", string(key)),
        Action::Key { key } => format!("press({}, {})", it()?, string(key)),
        _ => return Err("something that was not captured"),
    })
}

/// The assertions that follow a step.
fn checks(step: &Step, variables: &[&str]) -> Vec<String> {
    let tab = tab_of(step);
    let proof = Proof::of(step);
    let mut lines = Vec::new();
    if let Some(url) = step.page_reached().filter(|_| step.action != Action::Open) {
        // An app respells a value in an address, and an id differs from run to run.
        let segment = |segment: &str| {
            if segment.contains("{{") || segment.contains(|c: char| c.is_ascii_digit()) { "{{*}}" } else { segment }
                .to_owned()
        };
        let path: Vec<_> = url.as_str().trim_end_matches('/').split('/').skip(3).map(segment).collect();
        let url = pattern(&Template::written(&format!("{{{{*}}}}/{}{{{{*}}}}", path.join("/"))));
        lines.push(format!("await expect({tab}).toHaveURL({url});"));
    }
    let shown = |effect: &&Effect| match effect {
        Effect::Appeared { text, .. } if !matches!(text.parts()[..], [Part::Piece(_)]) => {
            Some(format!("{tab}.getByText({})", pattern(&crate::rules::counts::loosen_all(text).anywhere())))
        }
        _ => None,
    };
    if step.has_consequences()
        && !step.action.is_typing()
        && step.target.as_ref().is_none_or(|target| target.frame.is_empty())
    {
        let any: Vec<_> = proof.any.iter().filter_map(shown).collect();
        let any = any.into_iter().reduce(|first, other| format!("{first}.or({other})"));
        let all = proof.all.iter().filter_map(shown).chain(any);
        lines
            .extend(all.map(|text| format!("await expect({text}.filter({{ visible: true }}).first()).toBeVisible();")));
    }
    let body = format!("{tab}.locator(\"body\")");
    lines.extend(step.expects.iter().map(|text| {
        format!("await expect({body}).toContainText({}, {{ useInnerText: true }});", pattern(&text.anywhere()))
    }));
    for read in &step.reads {
        let known = reading::names_to_read(read, variables)
            .into_iter()
            .fold(read.clone(), |read, name| read.replacing(name, None));
        lines.push(format!(
            "await expect({body}).toContainText({}, {{ useInnerText: true }});",
            pattern(&known.anywhere())
        ));
    }
    lines
}

use serde_json::json;

use super::*;

fn action(tool: &str, input: Value) -> Action {
    let call = ToolCall::new(tool, &input);
    let arguments = input.as_str().map_or_else(|| input.to_string(), str::to_owned);
    assert_eq!(ToolCall::from_arguments(tool, arguments.as_bytes()), call, "a transcript and a hook must agree");
    call.action
}

fn edits(tool: &str, input: Value) -> Vec<FileEdit> {
    match action(tool, input) {
        Action::Edit(edits) => edits,
        other => panic!("{tool} is {other:?}"),
    }
}

fn replacement(old: &str, new: &str) -> Replacement {
    Replacement { old: old.into(), new: new.into(), everywhere: false }
}

#[test]
fn every_harness_spells_the_same_edit() {
    for (tool, input) in [
        ("Edit", json!({ "file_path": "a", "old_string": "keep\nold\n", "new_string": "keep\nnew\n" })),
        ("replace", json!({ "file_path": "a", "old_string": "keep\nold\n", "new_string": "keep\nnew\n" })),
        ("edit", json!({ "filePath": "a", "oldString": "keep\nold\n", "newString": "keep\nnew\n" })),
        ("edit", json!({ "path": "a", "old_str": "keep\nold\n", "new_str": "keep\nnew\n" })),
        ("edit", json!({ "path": "a", "edits": [{ "oldText": "keep\nold\n", "newText": "keep\nnew\n" }] })),
        ("StrReplace", json!({ "path": "a", "old_string": "keep\nold\n", "new_string": "keep\nnew\n" })),
        ("apply_patch", json!("*** Begin Patch\n*** Update File: a\n@@\n keep\n-old\n+new\n*** End Patch")),
        (
            "apply_patch",
            json!({ "patchText": "*** Begin Patch\n*** Update File: a\n keep\n-old\n+new\n*** End Patch" }),
        ),
    ] {
        let [edit] = &edits(tool, input)[..] else { panic!("{tool} has one file") };
        assert_eq!((edit.path.as_str(), edit.kind), ("a", EditKind::Replace), "{tool}");
        assert_eq!(edit.replacements, [replacement("keep\nold\n", "keep\nnew\n")], "{tool}");
        assert!(edit.to_patch().ends_with(" keep\n-old\n+new\n"), "{tool}");
    }
}

#[test]
fn a_written_file_is_all_new() {
    for (tool, input) in [
        ("Write", json!({ "file_path": "a", "content": "one\n" })),
        ("Write", json!({ "path": "a", "contents": "one\n" })),
        ("str_replace_editor", json!({ "command": "create", "path": "a", "file_text": "one\n" })),
    ] {
        let edit = &edits(tool, input)[0];
        assert_eq!((edit.kind, edit.to_patch().as_str()), (EditKind::Write, "@@\n+one\n"));
    }
}

#[test]
fn a_patch_is_split_by_file_and_hunk() {
    let patch = "*** Begin Patch\n*** Add File: a\n+é\n*** Update File: b\n*** Move to: c\n@@ fn f\n-1\n\n+2\n@@\n-3\n\
                 *** End of File\n*** Delete File: d\n*** End Patch\n*** Add File: after\n";
    let call = ToolCall::new("apply_patch", &json!({ "command": patch }));
    assert_eq!(call.edited_paths().collect::<Vec<_>>(), ["a", "b", "c", "d"]);
    let [added, updated, deleted] = &edits("apply_patch", json!(patch))[..] else { panic!("three files") };
    assert_eq!(added.to_patch(), "*** Add File: a\n+é\n");
    assert_eq!(updated.replacements, [replacement("1\n\n", "\n2\n"), replacement("3\n", "")]);
    assert_eq!((deleted.kind, deleted.replacements.len()), (EditKind::Delete, 0));
}

#[test]
fn a_command_is_an_edit_only_if_it_does_nothing_but_apply_a_patch() {
    let patch = "*** Begin Patch\n*** Add File: a\n+1\n*** End Patch";
    let heredoc = format!("apply_patch <<'EOF'\n{patch}\nEOF\n");
    assert_eq!(edits("exec_command", json!({ "cmd": heredoc }))[0].path, "a");
    assert_eq!(edits("shell", json!({ "command": ["apply_patch", patch] }))[0].path, "a");
    assert_eq!(
        edits("shell", json!({ "command": ["bash", "-lc", format!("cd 'b c' && {heredoc}")] }))[0].path,
        "b c/a"
    );
    for command in [format!("cat <<EOF\n{patch}\nEOF"), format!("make && {heredoc}"), format!("{heredoc}make")] {
        assert_eq!(action("Bash", json!({ "command": command })), Action::Command(command));
    }
    assert_eq!(action("exec", json!(format!("await tools.apply_patch(`{patch}`)"))), Action::Other);
}

#[test]
fn a_command_is_one_line_however_it_was_given() {
    for (tool, input, line) in [
        ("exec_command", json!(["/bin/zsh", "-lc", "ls | wc"]), "ls | wc"),
        ("shell", json!({ "command": ["cat", "a b"] }), "cat 'a b'"),
        ("bash", json!("true"), "true"),
        ("mcp__terminal__run", json!({ "command": "ls" }), "ls"),
    ] {
        assert_eq!(action(tool, input), Action::Command(line.into()));
    }
}

#[test]
fn a_read_knows_its_lines() {
    for (tool, input) in [
        ("Read", json!({ "file_path": "a", "offset": 10, "limit": 5 })),
        ("read_file", json!({ "file_path": "a", "start_line": 10, "end_line": 14 })),
        ("read_file", json!({ "absolute_path": "a", "offset": 9, "limit": 5 })),
        ("view", json!({ "path": "a", "view_range": [10, 14] })),
    ] {
        let read = FileRead { path: "a".into(), first_line: Some(10), last_line: Some(14) };
        assert_eq!(action(tool, input), Action::Read(read));
    }
}

#[test]
fn plans_and_questions_have_one_shape() {
    let step = Step { id: None, text: Some("Test".into()), status: Some(StepStatus::InProgress) };
    for (tool, list, text) in
        [("TodoWrite", "todos", "content"), ("update_plan", "plan", "step"), ("write_todos", "todos", "description")]
    {
        let input = json!({ list: [{ text: "Test", "status": "in_progress" }] });
        assert_eq!(action(tool, input), Action::Plan(Plan::List(vec![step.clone()])));
    }
    let change = Step { id: Some("2".into()), text: None, status: Some(StepStatus::Completed) };
    let input = json!({ "taskId": "2", "status": "completed", "description": "More" });
    assert_eq!(action("TaskUpdate", input), Action::Plan(Plan::Changes(vec![change])));

    let questions = vec![Question { text: "Which?".into(), options: vec!["Teal".into()] }];
    for (tool, input, waits) in [
        ("AskUserQuestion", json!({ "questions": [{ "question": "Which?", "options": [{ "label": "Teal" }] }] }), true),
        ("ask_user", json!({ "question": "Which?", "choices": ["Teal"] }), true),
        ("request_user_input_async", json!({ "questions": [{ "title": "Which?", "options": ["Teal"] }] }), false),
    ] {
        assert_eq!(action(tool, input), Action::Ask { questions: questions.clone(), waits });
    }
}

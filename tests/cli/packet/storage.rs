//! Damage, deletion and crowds.

use super::*;

#[test]
fn any_altered_byte_is_invalid_and_hides_no_other_version() {
    let home = project();
    home.run("wb-packet freeze p src/main.rs").ok();
    let path = home.run("wb-packet freeze p src/auth.rs --task Fix").ok().field("path").remove(0);
    let whole = home.read(&path);
    for altered in [
        whole.replace("line 7", "[PURGED]"),
        whole.replace("Fix", "Fax"),
        whole.replace(r#""outside":false"#, r#""outside":true"#),
        whole[..whole.len() - 1].to_owned(),
        home.read(&home.run("wb-packet show p@1").field("path")[0]),
        String::new(),
    ] {
        assert_ne!(altered, whole);
        home.write(&path, altered);
        assert_eq!(home.run("wb-packet check p").exits(3).field("validity"), ["INVALID"]);
        for command in ["render", "show", "diff", "refresh"] {
            assert_eq!(home.run(&format!("wb-packet {command} p")).exits(3).stdout, "");
        }
    }
    assert_eq!(home.run("wb-packet list").ok().field("type"), ["packet", "problem"]);
    for check in ["wb-packet check", "wb-observe check"] {
        assert_eq!(home.run(&format!("wb-packet list | {check} -")).exits(3).field("validity"), ["CURRENT", "INVALID"]);
    }
    home.run("wb-packet check p@1").ok();
    assert_eq!(home.run("wb-packet freeze p src/auth.rs --task Fix").ok().field("version"), ["3"]);
}

#[test]
fn a_list_reads_no_bodies_and_a_damaged_equal_is_not_given_back() {
    let home = project();
    let path = home.run("wb-packet freeze p src/auth.rs").ok().field("path").remove(0);
    wb_test_support::schemas::assert_lines_valid(&home.read(&path));
    home.write(&path, home.read(&path).split_inclusive('\n').take(2).collect::<String>());
    assert_eq!(home.run("wb-packet list").ok().field("type"), ["packet"]);
    assert_eq!(home.run("wb-packet freeze p src/auth.rs").ok().field("version"), ["2"]);
}

#[test]
fn a_deleted_number_is_never_given_again() {
    let home = project();
    home.run("wb-packet freeze p --text 1 && wb-packet freeze p --text 2 && wb-packet freeze p --text 3").ok();
    assert_eq!(home.run("wb-packet rm p").ok().field("title"), ["p@3"]);
    assert_eq!(home.run("wb-packet rm p --all-versions").ok().field("title"), ["p@1", "p@2"]);
    home.run("wb-packet list p").exits(1);
    let fourth = home.run("wb-packet freeze p --text 4").ok().record();
    fs_err::remove_file(fourth["path"].as_str().unwrap()).unwrap();
    assert_eq!(home.run("wb-packet freeze p --text 5").ok().field("version"), ["5"]);
}

#[test]
fn twenty_freezes_at_once_get_twenty_versions() {
    let home = project();
    home.run("for n in $(seq 20); do wb-packet freeze p --text \"note $n\" > /dev/null & done; wait").ok();
    let list = home.run("wb-packet list").ok();
    assert_eq!(list.field("version"), (1..=20).map(|number| number.to_string()).collect::<Vec<_>>());
    assert_eq!(list.field("hash").into_iter().collect::<std::collections::HashSet<_>>().len(), 20);
    home.run("wb-packet list | wb-packet check -").ok();
}

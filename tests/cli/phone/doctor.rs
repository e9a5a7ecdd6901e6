use super::*;

/// The phone's findings, each as `id status message hint`.
fn findings(bench: &Bench) -> Vec<String> {
    let all = bench.home.run("wb doctor --with phone").records();
    let words =
        |finding: Value| ["id", "status", "message", "hint"].map(|key| finding[key].as_str().unwrap_or("").to_owned());
    all.into_iter().map(|finding| words(finding).join(" ")).filter(|line| line.starts_with("phone.")).collect()
}

#[track_caller]
pub fn assert_finds(bench: &Bench, opening: &str, words: &str) {
    let found = findings(bench);
    assert!(found.iter().any(|line| line.starts_with(opening) && line.contains(words)), "{found:#?}");
}

#[test]
fn the_doctor_names_each_fault_with_its_cure_and_touches_no_phone() {
    let bench = Bench::with(&["a", "b"]);
    assert_finds(&bench, "phone.adb PASS", "2 phones ready");
    assert_finds(&bench, "phone.scrcpy WARN", "install scrcpy");
    assert!(!bench.home.state().exists());

    bench.phones[1].state().link = "unauthorized".into();
    assert_finds(&bench, "phone.adb FAIL b is not ready", "Allow USB debugging");
    typing::install_scrcpy(&bench);
    assert_finds(&bench, "phone.scrcpy PASS", "types any text");
    for (version, status, words) in
        [("1.25", "WARN", "too old"), ("2.0", "WARN", "2.1 or later"), ("2.1", "PASS", "any text")]
    {
        bench.home.install_script("scrcpy", &format!("echo 'scrcpy {version}'"));
        assert_finds(&bench, &format!("phone.scrcpy {status} scrcpy {version}"), words);
    }
    bench.home.write(".local/state/wb/phone/open/torn.json", "{");
    assert_finds(&bench, "phone.tasks FAIL", "torn.json");
    bench.home.write_config("[phone]\ncapture = 'gif'\n");
    assert_finds(&bench, "phone.settings FAIL", "gif");
    assert!(bench.phone().state().calls.is_empty());
}

//! Files in the repository that come from the code. `UPDATE_GENERATED=1 cargo test` writes them anew.

use crate::repo_path;

#[track_caller]
pub fn assert_current(relative: &str, expected: &str) {
    let path = repo_path(relative);
    if fs_err::read_to_string(&path).is_ok_and(|committed| committed == expected) {
        return;
    }
    assert!(
        std::env::var_os("UPDATE_GENERATED").is_some(),
        "{relative} is out of date: run the tests with UPDATE_GENERATED=1"
    );
    fs_err::create_dir_all(path.parent().unwrap()).unwrap();
    fs_err::write(path, expected).unwrap();
}

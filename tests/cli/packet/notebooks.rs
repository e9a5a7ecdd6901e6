use serde_json::json;
use wb_test_support::Home;

/// A notebook with `data` in each place where one can hold an image.
fn notebook(data: &str) -> String {
    let images = json!({"image/png": data, "image/jpeg": [data, data], "image/svg+xml": ["<svg a=\"]\">\n", data]});
    let cells = json!([
        {"source": ["plot(tides)"], "outputs": [{"data": images, "metadata": {"image/png": {"width": 640}}}]},
        {"source": [format!("![map](data:image/gif;base64,{data}) and after")], "attachments": {"a": {"image/png": data}}},
    ]);
    serde_json::to_string_pretty(&json!({"cells": cells, "nbformat": 4})).unwrap()
}

#[test]
fn images_are_left_out_with_a_note_and_still_checked() {
    let home = Home::new();
    let original = notebook(&"QUJD".repeat(500));
    home.write("project/plots.ipynb", &original);
    home.write("project/plots.json", &original);
    home.git_init();
    let run = home.run("wb-packet freeze p plots.ipynb").ok();
    assert!(run.stderr.contains("left out 5 images in plots.ipynb"), "{run}");
    let rendered = home.run("wb-packet check p > /dev/null && wb-packet render p").ok().stdout;
    assert_eq!(rendered.matches("[image left out").count(), 5);
    assert!(!rendered.contains("QUJD") && ["plot(tides)", "640", "and after"].iter().all(|it| rendered.contains(it)));
    assert!(home.run("wb-packet freeze q plots.json > /dev/null && wb-packet render q").ok().stdout.contains("QUJD"));

    home.write("project/plots.ipynb", notebook(&"QUJD".repeat(501)));
    home.run("wb-packet check p").exits(1);
    let diff = home.run("wb-packet diff p").exits(1).stdout;
    assert!(diff.contains("image left out") && !diff.contains("QUJD"), "{diff}");
    let of_git = home.run("wb-observe git --diff | wb-packet freeze d - > /dev/null && wb-packet render d").ok().stdout;
    assert!(of_git.contains("image left out") && !of_git.contains("QUJD"), "{of_git}");
}

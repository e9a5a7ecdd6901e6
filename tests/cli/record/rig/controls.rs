use super::Desk;
use super::site::Site;

const FORM: &str = r#"
<label>Size <select id=size><option>Small<option>Large</select></label>
<div id=host></div>
<button id=go>Next</button>
<script>
const root = host.attachShadow({ mode: "open" });
root.innerHTML = "<label>Colour <input></label>";
go.onclick = () => did(`${size.value}-${root.querySelector("input").value}`);
</script>"#;

#[test]
#[ignore = "rig"]
fn a_select_and_a_field_in_a_shadow_root_replay() {
    let (desk, site) = (Desk::new(), Site::showing(FORM));
    let mut user = desk.start(&site.url);
    user.sees("size.focus() ?? true");
    user.types("L");
    user.click_on("root.querySelector('input')");
    user.types("ochre");
    user.click("#go");
    user.sees("document.querySelector('output').textContent");
    desk.stop();

    site.show(FORM);
    desk.replay("--var colour=teal --timeout 60s").ok();
    assert_eq!(site.deeds(), ["Large-teal"]);
}

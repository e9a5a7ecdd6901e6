use wb_test_support::rig::installed;

use super::Desk;
use super::site::Site;

const BUILDS: [&str; 11] =
    ["react", "angularjs", "backbone", "knockoutjs", "emberjs", "mithril", "ractive", "canjs", "spine", "dojo", "vue"];

/// Tells the server which items show and how many are left. It blocks, so the server knows before the replay does.
const WITNESS: &str = r"<script>{
let last;
const tell = () => {
  const state = document.body.innerText.match(/Oolong|买牛奶|\d(?=\s*items?\s+left)/g)?.join('-').replace('买牛奶', 'Milk');
  if (!state || state == last) return;
  const request = new XMLHttpRequest();
  request.open('GET', `/did/${last = state}`, false);
  request.send();
};
new MutationObserver(tell).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}</script>";

#[test]
#[ignore = "rig"]
fn a_flow_recorded_on_one_build_replays_on_the_others() {
    let (desk, site) = (Desk::new(), Site::showing(""));
    site.serve(installed("todomvc/node_modules/todomvc/examples"));
    let mut user = desk.start(&format!("{}vanillajs/index.html", site.url));
    user.click("#new-todo");
    user.types("Water the fern\rPhone Imogen\r");
    user.click("#todo-list .toggle");
    user.click("[href='#/active']");
    user.sees("document.querySelectorAll('#todo-list li').length == 1");
    desk.stop();

    let values = "--var what_needs_to_be_done=Oolong --var what_needs_to_be_done_2=买牛奶";
    for build in BUILDS {
        site.show(WITNESS);
        let run = desk.replay(&format!("{values} --url {}{build}/index.html --timeout 60s", site.url)).ok();
        let states = site.deeds();
        assert!(states.iter().any(|state| state == "Oolong-Milk-2"), "{build}: {states:?}\n{run}");
        assert_eq!(states.last().unwrap(), "Milk-1", "{build}: {states:?}\n{run}");
    }
}

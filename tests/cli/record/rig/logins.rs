use super::site::Site;
use super::{Desk, HEADLESS};

/// As it loads, it tells the server what the browser has brought along.
const APP: &str = r#"
<form onsubmit="enter(); return false">
  <label>Name <input id=who></label> <label>Password <input id=word type=password></label> <button>Sign in</button>
</form>
<script>
const brought = new XMLHttpRequest();
const names = [...document.cookie.match(/\w+(?==)/g) ?? [], ...Object.keys(localStorage)].sort();
brought.open("GET", `/did/brought-${names}-${localStorage.accessToken}`, false);
brought.send();
const enter = () => {
  document.cookie = "sid=0a1b2c3d";
  document.cookie = `remember=${btoa(word.value)}`;
  localStorage.accessToken = "9z8y7x6w";
  localStorage.idToken = `eyJhbGciOiJub25lIn0.${btoa(JSON.stringify({ sub: who.value }))}.c2ln`;
  localStorage.recentlyViewed = "Quarterly figures";
  location = "/inside";
};
</script>"#;

#[test]
#[ignore = "rig"]
fn a_login_is_kept_between_runs_unless_it_holds_typed_text() {
    let (desk, site) = (Desk::new(), Site::showing(APP));
    site.add_page("inside", "<h1>Welcome</h1>");
    let mut user = desk.start(&site.url);
    user.click("#who");
    user.types("zqxnamejv\tkwpsecretvb\r");
    user.has_loaded("/inside");
    // The login must be kept although its site has been left.
    user.goes_to(&format!("{}inside", site.url_at("localhost")));
    desk.stop();
    let canaries = ["zqxnamejv", "kwpsecretvb", "a3dwc2VjcmV0dmI", "eyJzdWIi", "Quarterly"];
    desk.assert_no_file_has(&canaries);

    let brought = |page: &str, flags: &str| {
        site.show(page);
        desk.replay(&format!("--timeout 60s {flags}")).ok();
        site.deeds()
    };
    desk.home.write_config(&format!("{HEADLESS}login_domains = ['127.0.0.1']"));
    let login = "--var name=zqxnamejv --var password=kwpsecretvb --allow credentials,login";
    assert_eq!(brought(APP, login), ["brought-accessToken,sid-9z8y7x6w"]);
    desk.assert_no_file_has(&canaries[..3]);
    let logout = format!("{APP}<script>localStorage.clear()</script>");
    let name = "--until 2 --var name=Ada";
    assert_eq!(brought(&logout, name), ["brought-accessToken,idToken,sid-9z8y7x6w"]);
    assert_eq!(brought(APP, name), ["brought-sid-undefined"]);
}

/// Each page swaps a token for another and leaves at once. Chromium announces most such changes, but not all.
const RELAY: &str = r#"<script>
const step = Number(location.search.slice(1));
onload = () => setTimeout(() => {
  if (step == 0) for (let n = 1; n <= 60; n++) localStorage[`oldToken${n}`] = "0a1b";
  else {
    localStorage.removeItem(`oldToken${step}`);
    localStorage[`newToken${step}`] = "2c3d";
  }
  location = step < 60 ? `/relay?${step + 1}` : "/inside";
});
</script>"#;

#[test]
#[ignore = "rig"]
fn a_login_or_logout_just_before_a_navigation_is_not_missed() {
    let (desk, site) = (Desk::new(), Site::showing("<a href=/relay?0>Go</a>"));
    site.add_page("relay", RELAY);
    site.add_page("inside", "<h1>Welcome</h1>");
    let mut user = desk.start(&site.url);
    user.click("a");
    user.has_loaded("/inside");
    desk.stop();

    let count = |age: &str| format!("Object.keys(localStorage).filter((key) => key.startsWith('{age}')).length");
    let brought = desk.start(&site.url).sees(&format!("[{}, {}]", count("old"), count("new")));
    assert_eq!(brought, serde_json::json!([0, 60]));
}

#[test]
#[ignore = "rig"]
fn keeping_a_login_asks_nothing_of_the_site_or_its_service_worker() {
    let page = "<script>localStorage.token = '0a1b'; navigator.serviceWorker.register('/worker.js')</script>";
    let worker = "onfetch = (event) => event.respondWith(fetch('/did/worker'))";
    let (desk, site) = (Desk::new(), Site::showing(""));
    site.add_page("app", page);
    site.serve(desk.home.write("site/worker.js", worker).parent().unwrap().to_owned());
    let mut user = desk.start(&format!("{}app", site.url));
    user.sees("navigator.serviceWorker.ready.then(({ active }) => active.state == 'activated')");
    desk.home.run("wb-record stop").ok();
    assert_eq!(site.deeds(), [""; 0]);
    assert!(fs_err::read_to_string(desk.home.state().join("record/logins.json")).unwrap().contains("0a1b"));
}

use wb_test_support::rig::installed;

use super::Desk;
use super::site::Site;

const PAGE: &str = r#"<link rel=stylesheet href=swagger-ui.css><div id=ui></div><script src=swagger-ui-bundle.js></script>
<script>
const lookUp = (summary) => ({ get: {
  summary,
  parameters: [{ name: "name", in: "path", required: true, schema: { type: "string" } }],
  responses: { 200: { description: "Found" } },
} });
SwaggerUIBundle({ dom_id: "\x23ui", validatorUrl: null, spec: {
  openapi: "3.0.0",
  info: { title: "Kennel", version: "1" },
  paths: { "/did/cat-{name}": lookUp("Find a cat"), "/did/dog-{name}": lookUp("Find a dog") },
  components: { securitySchemes: { basic: { type: "http", scheme: "basic" } } },
} });
</script>"#;

#[test]
#[ignore = "rig"]
fn a_swagger_flow_replays_and_stops_at_the_login() {
    let (desk, site) = (Desk::new(), Site::showing(""));
    site.serve(installed("swagger/node_modules/swagger-ui-dist"));
    site.add_page("docs", PAGE);
    let mut user = desk.start(&format!("{}docs", site.url));
    let mut click = |selector: &str, text: &str, then: &str| {
        user.sees(&format!("document.querySelector({selector:?})?.scrollIntoView({{ block: 'center' }}) ?? true"));
        user.click(selector);
        user.types(text);
        user.sees(&format!("document.querySelector({then:?}) != null"));
    };
    click("[id*=dog] .opblock-summary-control", "", ".try-out__btn");
    click(".try-out__btn", "", ".execute");
    click("input[placeholder=name]", "Biscuit", "input[value=Biscuit]");
    click(".execute", "", ".live-responses-table");
    click(".btn.authorize", "", "[name=username]");
    click("[name=username]", "zqxnamejv", "[name=password]");
    click("[name=password]", "kwpsecretvb", "[name=password]");
    click(".modal-btn.authorize", "", "[aria-label='Remove authorization']");
    let workflow = desk.stop().record();
    assert_eq!(site.deeds(), ["dog-Biscuit"]);
    desk.assert_no_file_has(&["Biscuit", "zqxnamejv", "kwpsecretvb"]);

    let stop = |flags: &str| {
        site.show("");
        let run = desk.replay(&format!("--var name=Rex --timeout 60s {flags}"));
        assert_eq!(site.deeds(), ["dog-Rex"], "{run}\n{workflow:#}");
        let last = run.exits(1).records().pop().unwrap();
        (last["gate"].as_u64().unwrap(), last["found"].as_str().unwrap().to_owned())
    };
    assert_eq!(stop(""), (6, "it needs --allow login".to_owned()));
    assert_eq!(stop("--allow login --var auth_basic_username=Ada"), (8, "it needs --allow credentials".to_owned()));
}

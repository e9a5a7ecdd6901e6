//! Every secret here is put together at run time, so that this file does not trip a scan itself.

use super::*;
use crate::mask;

fn fill(alphabet: &str, length: usize) -> String {
    alphabet.chars().cycle().take(length).collect()
}

fn mixed(length: usize) -> String {
    fill("q7Xb2KmR9tW4zH", length)
}

fn hex(length: usize) -> String {
    fill("3fa90c7be15d", length)
}

fn capitals(length: usize) -> String {
    fill("Q7XB2KM", length)
}

/// A start, what follows it, and the kind.
fn samples() -> Vec<(&'static str, String, &'static str)> {
    vec![
        ("AGE-SECRET-KEY-1", capitals(58), "age key"),
        ("eyJhbGciOiJIUzI1NiJ9.", format!("eyJzdWIiOiIxIn0.{}", mixed(43)), "JSON web token"),
        ("sk-ant-api03-", mixed(90), "Anthropic key"),
        ("sk-proj-", mixed(120), "OpenAI key"),
        ("sk-or-v1-", hex(64), "OpenRouter key"),
        ("sk-", mixed(48), "API key"),
        ("gsk_", mixed(52), "Groq key"),
        ("hf_", mixed(34), "Hugging Face token"),
        ("lsv2_pt_", format!("{}_{}", hex(32), hex(10)), "LangSmith key"),
        ("pcsk_", format!("{}_{}", mixed(6), mixed(63)), "Pinecone key"),
        ("API-", capitals(26), "Octopus Deploy key"),
        ("pnu_", mixed(36), "Prefect key"),
        ("EZAK", mixed(54), "EasyPost key"),
        ("shippo_live_", hex(40), "Shippo token"),
        ("rdme_", hex(70), "ReadMe key"),
        ("pplx-", mixed(48), "Perplexity key"),
        ("r8_", mixed(37), "Replicate token"),
        ("xai-", mixed(80), "xAI key"),
        ("AKIA", capitals(16), "AWS access key"),
        ("ABSK", mixed(128), "AWS Bedrock key"),
        ("LTAI", mixed(20), "Alibaba Cloud key"),
        ("k.T8Q~", mixed(34), "Azure client secret"),
        ("v1.0-", format!("{}-{}", hex(24), hex(146)), "Cloudflare key"),
        ("dapi", hex(32), "Databricks token"),
        ("dop_v1_", hex(64), "DigitalOcean token"),
        ("fm2_", mixed(140), "Fly.io token"),
        ("AIza", mixed(35), "Google API key"),
        ("GOCSPX-", mixed(28), "Google client secret"),
        ("ya29.", mixed(120), "Google OAuth token"),
        ("HRKU-AA", mixed(58), "Heroku key"),
        ("nfp_", mixed(36), "Netlify token"),
        ("sha256~", mixed(43), "OpenShift token"),
        ("pscale_pw_", mixed(43), "PlanetScale token"),
        ("pul-", hex(40), "Pulumi token"),
        ("sbp_", hex(40), "Supabase key"),
        ("tskey-auth-", format!("{}-{}", mixed(12), mixed(32)), "Tailscale key"),
        ("", format!("{}.atlasv1.{}", mixed(14), mixed(67)), "Terraform token"),
        ("A3-", [6, 11, 5, 5, 5].map(capitals).join("-"), "1Password key"),
        ("ops_eyJ", mixed(260), "1Password token"),
        ("dp.pt.", mixed(43), "Doppler token"),
        ("hvs.", mixed(95), "Vault token"),
        ("AKCp", mixed(69), "Artifactory key"),
        ("ATATT3", mixed(186), "Atlassian token"),
        ("CLOJARS_", hex(60), "Clojars token"),
        ("cio", mixed(32), "crates.io token"),
        ("dckr_pat_", mixed(27), "Docker token"),
        ("ghp_", mixed(36), "GitHub token"),
        ("github_pat_", mixed(82), "GitHub token"),
        ("glpat-", mixed(20), "GitLab token"),
        ("glrt-", format!("t1_{}.01{}", mixed(30), hex(7)), "GitLab token"),
        ("npm_", mixed(36), "npm token"),
        ("pypi-AgE", mixed(60), "PyPI token"),
        ("rubygems_", hex(48), "RubyGems key"),
        ("squ_", hex(40), "SonarQube token"),
        ("sgp_", hex(40), "Sourcegraph token"),
        ("xkeysib-", format!("{}-{}", hex(64), mixed(16)), "Brevo key"),
        ("discord.com/api/webhooks/", format!("{}/{}", fill("1234", 19), mixed(68)), "Discord webhook"),
        ("EAAM", mixed(180), "Facebook token"),
        ("", format!("{}-us14", hex(32)), "Mailchimp key"),
        ("key-", hex(32), "Mailgun key"),
        ("SG.", format!("{}.{}", mixed(22), mixed(43)), "SendGrid key"),
        ("xoxb-", format!("1234567890-{}", mixed(24)), "Slack token"),
        ("xapp-", format!("1-{}-1234567890123-{}", capitals(11), hex(64)), "Slack token"),
        ("hooks.slack.com/services/", [capitals(9), capitals(9), mixed(24)].join("/"), "Slack webhook"),
        ("webhook.office.com/webhookb2/", format!("{0}@{0}/IncomingWebhook/{0}", hex(36)), "Teams webhook"),
        ("1234567890:AA", mixed(33), "Telegram bot token"),
        ("SK", hex(32), "Twilio key"),
        ("shpat_", hex(32), "Shopify token"),
        ("sq0atp-", mixed(22), "Square token"),
        ("sk_live_", mixed(24), "Stripe key"),
        ("whsec_", mixed(32), "Stripe key"),
        ("p8e-", mixed(32), "Adobe client secret"),
        ("pat", format!("{}.{}", mixed(14), hex(64)), "Airtable token"),
        ("sl.", mixed(136), "Dropbox token"),
        ("dt0c01.", format!("{}.{}", capitals(24), capitals(64)), "Dynatrace token"),
        ("glsa_", format!("{}_{}", mixed(32), hex(8)), "Grafana token"),
        ("lin_api_", mixed(40), "Linear key"),
        ("sk.eyJ", format!("{}.{}", mixed(60), mixed(22)), "Mapbox token"),
        ("NRAK-", capitals(27), "New Relic key"),
        ("ntn_", mixed(46), "Notion token"),
        ("PMAK-", format!("{}-{}", hex(24), hex(34)), "Postman key"),
        ("sntryu_", hex(64), "Sentry token"),
    ]
}

#[test]
fn each_shape_is_masked_whole_whatever_stands_before_it() {
    for (start, rest, kind) in samples() {
        for before in ["", "token = ", "\"one\n", "x=", "\x1b[1m", "ok\x1b[01;31m\x1b[K"] {
            let text = format!("{before}{start}{rest} after");
            assert_eq!(mask(&text), format!("{before}[REDACTED {kind}] after"));
            assert_eq!(find(&text).len(), 1, "{kind}");
        }
        assert_eq!(find(&format!("{start}Q7")), [], "{kind}");
    }
    let untested = shapes::SHAPES.iter().filter(|shape| !samples().iter().any(|(_, _, kind)| *kind == shape.kind));
    assert!(untested.map(|shape| shape.kind).all(|kind| [keys::KIND, urls::KIND].contains(&kind)));
}

#[test]
fn a_token_is_found_after_an_escape_and_with_a_colour_inside_but_not_inside_a_word() {
    let rest = mixed(36);
    for before in [r"one\n", r"\u001b[1m", r"\033[38;5;2m", "%3D", r"\u003d", "潮"] {
        assert_eq!(mask(&format!("{before}ghp_{rest}")), format!("{before}[REDACTED GitHub token]"));
    }
    assert_eq!(mask(&format!("\x1b[31mghp_\x1b[m\x1b[K{rest}\x1b[0m")), "\x1b[31m[REDACTED GitHub token]\x1b[0m");
    assert_eq!(find(&format!("wordghp_{rest}")), []);
}

#[test]
fn both_halves_of_an_aws_key_are_found() {
    let (id, secret) = (format!("AKIA{}", capitals(16)), format!("{}/{}+", mixed(20), mixed(18)));
    for text in [
        format!("AWS_SECRET_ACCESS_KEY={secret}"),
        format!("[default]\naws_access_key_id = {id}\naws_secret_access_key = {secret}\n"),
        format!(r#"{{"SecretAccessKey": "{secret}"}}"#),
        format!("Access key ID,Secret access key\n{id},{secret}\n"),
        format!(r#"Credentials("{secret}", "{id}")"#),
    ] {
        assert!(find(&text).iter().any(|found| text[found.range.clone()] == secret), "{text}");
    }
    let beside_a_commit = format!("{id} {}", hex(40));
    assert_eq!(find(&beside_a_commit).len(), 1);
}

#[test]
fn no_line_of_a_key_is_left_however_it_is_quoted_or_cut() {
    let line = fill("k9Xb+2Qm", 64);
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE {}-----", "KEY"));
    for between in ["\n", "\\n", "\\n\" +\n        \"", "\n// ", "\n+", "\n    12\t"] {
        let der = format!("MIIEow{}{}", "IBAAK", &line[11..]);
        for lines in [
            vec![&*begin, &line, &line, "Zq8=", &end],
            vec![&begin, &line, &line],
            vec!["tail:", &line, &line, "Zq8=", &end],
            vec![&der, &line, "Zq8="],
        ] {
            let text = lines.join(between) + "\nafter";
            let masked = mask(&text);
            assert_eq!(find(&text).len(), 1, "{text}");
            assert!(!masked.contains("k9Xb") && !masked.contains("Zq8") && masked.ends_with("\nafter"), "{masked}");
            assert_eq!(find_all(&masked), []);
        }
    }

    let key = [&*begin, &line, &line, &line, &end].join("\n");
    let middle = begin.len() + 66..begin.len() + 130;
    assert_eq!(find_in_part(&key, middle.clone()), [Finding::certain(keys::KIND, 0..64)]);
    assert_eq!(find_in_part(&key.replace("RSA PRIVATE", "RSA  PUBLIC"), middle), []);
    assert_eq!(find_all(&format!("{line}\n{line}\n"))[0].certainty, Certainty::Likely);
}

#[test]
fn a_password_in_a_url_is_told_from_a_stand_in_and_from_a_path() {
    for (start, password, end) in [
        ("https://app:", "secret123", "@db/x"),
        ("https://a:", "hunter2", "@example.com/x"),
        ("https://:", "p@ss(w0rd", "@db/x"),
        ("https://a:", "Zq%7B9x%7D", "@10.0.0.1/x"),
        ("https://a:", "Zq9x", "@[::1]/x"),
        ("postgres://app:", "Kd9/vT/q2", "@db.internal/x"),
        ("amqp://app:", "42/vTq2", "@mq/x"),
        ("jdbc:mysql://db/x?user=a&password=", "Kd9vTq2", "&ssl=true"),
        ("jdbc:sqlserver://db;user=a;password=", "swordfish", ";encrypt=true"),
    ] {
        let text = [start, password, end].concat();
        assert_eq!(find(&text), [Finding::certain(urls::KIND, start.len()..start.len() + password.len())], "{text}");
    }
    for innocent in [
        "https://a:secret123@example.com/x",
        "https://a:{pw}@db https://a:YOUR_API_KEY@db postgres://u:${PW}@db pg://pg:****@db my://root:root@db",
        "https://host:80/x http://localhost:4873/@scope/name http://cdn:8080/react@18 file://C:/Users/a@b",
        "git://github.com:org/repo@v1 https://h/x?password={password} https://h/x?password=",
    ] {
        assert_eq!(find_all(innocent), []);
    }
}

#[test]
fn a_labelled_value_is_likely_and_is_masked_whole() {
    let (token, hash) = (mixed(24), hex(32));
    for (start, value, end) in [
        ("DB_PASSWORD=", "swordfish", "\n"),
        ("export PGPASSWORD='", "correct horse battery", "'"),
        ("DB_PASS=", "a&b;c,d#9", " ./run"),
        ("log in with password=", "swordfish", "."),
        ("  password: ", "hunter2", "\n"),
        (r#"{\"password\":\""#, "Tr0ub4dor&3", r#"\"}"#),
        ("const PASSWORD: &str = \"", "Summer2024!", "\";"),
        ("Server=db;User Id=sa;Password=", "swordfish", ";"),
        ("<password>", "swordfish", "</password>"),
        ("mysql --password ", "hunter22", " shop"),
        ("curl -s -u admin:", "hunter22", " https://h"),
        ("Authorization: Bearer ", &token, "\n"),
        ("-H 'authorization: Basic ", "YWRhOmh1bnRlcjI=", "'"),
        ("send it as bearer ", &token, "."),
        ("X-Api-Key: ", &hash, ""),
        ("\"clientSecret\": \"", &token, "\","),
        ("SECRET_KEY_BASE=", &hash, ""),
        ("DB_PASSWORD=", "my.pass(w)ord9", "\n"),
        ("DB_PASSWORD=", "pässwörd", "…"),
        ("Authorization: Bearer ", "opaque-thing-12345", "\n"),
        ("-H 'Cookie: ", &format!("theme=dark; sid={token}"), "'"),
        ("docker login -u ada -p ", "hunter22", " h.io"),
        ("redis-cli -a ", "hunter22", " ping"),
        ("The password is ", &token, "."),
        ("**API key:** `", &token, "`"),
        ("define('DB_PASSWORD', '", &token, "');"),
        ("password: |\n  ", &token, "\n"),
        ("define('DB_PASSWORD', '", "7xpYKyqnytQY", "');"),
        ("os.Setenv(\"DB_PASSWORD\", \"", "7xpYKyqnytQY", "\")"),
        ("password = os.getenv(\"DB_PASSWORD\", \"", "swordfish", "\")"),
        ("props.put(\"db.password\", \"", "Summer2024!", "\");"),
        ("config('DB_PASSWORD', default='", "hunter22", "')"),
        ("process.env.DB_PASSWORD || '", "hunter22", "';"),
        ("os.getenv(\"DB_PASSWORD\") or \"", "hunter22", "\""),
        ("POSTGRES_PASSWORD: ${PW:-", "7xpYKyqnytQY", "}"),
        ("password: \"${db.pw:", "hunter22", "}\""),
        ("run ${DB_PASSWORD:-", "hunter22", "}"),
        ("app:", "7xpYKyqnytQY", "@tcp(db:3306)/x"),
        ("DSN=app:", "hunter22", "@unix(/run/db)/x"),
        ("password: >-\n  ", "7xpYKyqnytQY", "\nport: 1"),
        ("- name: DB_PASSWORD\n  value: |\n    ", "hunter22\n    more", "\n- name: A"),
        ("数据库密码：", "hunter2", "。"),
        ("    POSTGRES_PASSWORD: ", "swordfish", "\n"),
        ("ENV DB_PASSWORD ", "sword_fish_9", "\n"),
        ("- name: DB_PASSWORD\n  value: ", "swordfish", "\n"),
        (r#"{"name": "API_TOKEN", "value": ""#, &token, r#""}"#),
        ("mysqldump -u root -p", "hunter22", " shop"),
        ("sshpass -p '", "hunter22", "' ssh h"),
        ("CREATE USER app IDENTIFIED BY '", "hunter22", "';"),
        ("ALTER ROLE app WITH LOGIN PASSWORD '", "hunter22", "';"),
        ("machine h.io\n  login ada\n  password ", "hunter22", "\n"),
        ("origin https://", &hash, "@git.internal/shop"),
        ("https://h/blob?sv=2024-01-01&sig=", &token, ""),
        ("apiVersion: v1\ndata:\n  url: ", "cG9zdGdyZXM6Ly9h", "\nkind: Secret\nmetadata:\n  name: shop-database"),
        ("MAILER_KEY=", &hash, ""),
        ("https://h/x?access_token=", &token, "&page=2"),
        ("\x1b[1mDB_PASSWORD\x1b[0m=", "hunter2", ""),
    ] {
        let text = [start, value, end].concat();
        let found: Vec<_> = find_all(&text).into_iter().map(|found| (found.certainty, &text[found.range])).collect();
        assert_eq!(found, [(Certainty::Likely, value)], "{text}");
        assert_eq!(find_all(&mask(&text)), [], "{text}");
    }
}

#[test]
fn ordinary_code_and_prose_are_no_secrets() {
    let text = r#"
        "-----BEGIN PRIVATE KEY-----" task-runner hvs.some_long_name_of_a_method_here
        DB_PASSWORD=$DB_PASSWORD API_KEY=${API_KEY} TOKEN=$(cat token) PASSWORD=<your password> SECRET=changeme
        API_KEY=your-api-key-here PASSWORD= PWD=/home/ada OLDPWD=/srv2 PASSWORD_FILE=/run/secrets/db1 max_tokens=40960000
        connect(password=password, token=next_token, secret=self.secret2, api_key=os.environ["KEY"])
        struct Login { password: String, token: Option<Token>, secret: Uint8Array, key: Ed25519KeyPair }
        let token = lexer.next_token(); if password == other1234 { Token::Utf8String }
        {"password": "Enter your password", "token": "keyword.operator", "key": "a1b2c3d4e5f6", "auth": "required"}
        Authorization: Bearer ${token}, or Authorization: Bearer <token>, or Bearer YOUR_TOKEN
        The refresh token: rotation happens hourly. The bearer receives it. Password: required. bypass=something1
        --- PASS: TestGetSessionByID2 (0.01s) env("DB_PASSWORD=" + secret2) socks://<user>:<password>@proxy-host
        docker run -u 1000:100000 --token-file a1b2c3d4e5
        the token is Base64UrlV2, see auth 3f9a2b1c4d; DB_PASSWORD=settings.db_password API_KEY=%API_KEY2%
        pub const ERROR_WRONG_PASSWORD: WIN32_ERROR = 1323; def sign(private_key: ed25519.Ed25519PrivateKey):
        mysql -u root -p shopping; docker run mysql:8 -p3306:3306; the password 'swordfish' is weak
        DB_PASSWORD: ${{ secrets.DB }}, DB_PASSWORD: string; ADMIN_PASSWORD: SecretStr
        getenv("DB_PASSWORD", "") get("password", "Enter it") columns("password", "last_login2") ["password", "sha256"]
        DB_PASSWORD=${PW:?required1} DB_PASSWORD=${PW:-$OTHER1} "%s:%s@tcp(%s)/x" user:password@tcp(db)/x
        password: >
          The one that you chose in step 2
        - name: DB_PASSWORD
          valueFrom: elsewhere
        apiVersion: v1
        kind: ConfigMap
        data:
          greeting: Welcome aboard
        apiVersion: v1
        kind: Secret
        data:
          url: {{ .Values.url | b64enc }}
    "#;
    assert_eq!(find_all(text).into_iter().map(|found| &text[found.range]).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_value_over_the_limit_is_cut_between_characters() {
    let text = format!("PASSWORD='a1{}'", "潮".repeat(LONGEST));
    assert!(
        mask(&format!("{text} {}", text.replace("a1", "a"))).starts_with("PASSWORD='[REDACTED labelled password]潮")
    );
}

#[test]
fn a_finding_has_its_line() {
    let text = format!("one\ntoken = ghp_{}\npostgres://app:{}@db/x", mixed(36), mixed(8));
    let found: Vec<_> = find(&text).iter().map(|finding| (finding.kind, finding.line)).collect();
    assert_eq!(found, [("GitHub token", 2), ("password in a URL", 3)]);
}

proptest::proptest! {
    #[test]
    fn any_text_can_be_masked(pieces in proptest::collection::vec(
        "password|@@ -1 @@|@tcp\\(|\\$\\{|:-|: >\n |[(,]|_KEY|token|密码|是|ä|cookie: |redis-cli |mysql -p|ENV |value:|kind: Secret|\ndata:\n |://|[=:\"'@/ \n\\\\潮]|\x1b\\[1m|ghp_|AKIA|Bearer |-----END PRIVATE KEY-----|[A-Z2-7]{16}|[a-zA-Z0-9]{1,70}",
        0..24,
    )) {
        let text = pieces.concat();
        let findings = find_all(&text);
        proptest::prop_assert!(findings.iter().all(|found| !found.range.is_empty() && text.get(found.range.clone()).is_some()));
        proptest::prop_assert_eq!(mask(&text) == text, findings.is_empty());
    }
}

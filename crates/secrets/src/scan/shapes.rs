//! What each kind of secret looks like.

use std::ops::Range;

use self::Rest::{AtLeast, Exactly, Own, Parts};
use super::values::{has_digit, is_made_up};
use super::{Finding, aws, is_base64, is_url_safe, keys, run, run_back, starts_a_word, urls};

/// One kind of secret.
pub struct Shape {
    pub kind: &'static str,
    /// It has one of these, of three bytes or more.
    pub starts: &'static [&'static str],
    rest: Rest,
}

type Alphabet = fn(&u8) -> bool;

/// What follows the start.
enum Rest {
    /// At least so many bytes of an alphabet.
    AtLeast(usize, Alphabet),
    Exactly(usize, Alphabet),
    /// Runs of letters, digits, `-` and `_`, each at least so long, with a dot between them.
    Parts(&'static [usize]),
    /// A rule that is given the text and the place of the start, and says where the secret lies.
    Own(fn(&[u8], Range<usize>) -> Option<Range<usize>>),
}

const fn shape(kind: &'static str, starts: &'static [&'static str], rest: Rest) -> Shape {
    Shape { kind, starts, rest }
}

const ALPHANUMERIC: Alphabet = u8::is_ascii_alphanumeric;
const HEX: Alphabet = u8::is_ascii_hexdigit;
const UPPER_OR_DIGIT: Alphabet = |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit();
const UPPER_DIGIT_OR_DASH: Alphabet = |byte| UPPER_OR_DIGIT(byte) || *byte == b'-';
const ANY_BASE64: Alphabet = |byte| is_base64(byte) || is_url_safe(byte);
const DOTTED: Alphabet = |byte| is_url_safe(byte) || *byte == b'.';
const PATH: Alphabet = |byte| is_url_safe(byte) || matches!(byte, b'/' | b'@');

const GITLAB: &[&str] = &[
    "glpat-",
    "gldt-",
    "glrt-",
    "glptt-",
    "glcbt-",
    "glft-",
    "glffct-",
    "glimt-",
    "glagent-",
    "gloas-",
    "glsoat-",
    "GR1348941",
];
const SLACK: &[&str] = &["xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxo-", "xoxp-", "xoxr-", "xoxs-", "xapp-1-"];
const SLACK_WEBHOOKS: &[&str] =
    &["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"];
const STRIPE: &[&str] = &["sk_live_", "rk_live_", "sk_test_", "rk_test_", "sk_prod_", "rk_prod_", "whsec_"];
/// `SK` and 32 hexadecimal digits. The first digit is listed, to make three bytes.
const TWILIO: &[&str] =
    &["SK0", "SK1", "SK2", "SK3", "SK4", "SK5", "SK6", "SK7", "SK8", "SK9", "SKa", "SKb", "SKc", "SKd", "SKe", "SKf"];

pub const SHAPES: &[Shape] = &[
    // Keys, and what any service may use.
    shape(keys::KIND, &["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"], Own(keys::beside_armour)),
    shape(
        keys::KIND,
        &["MII", "MIG", "MHcCAQEEI", "MC4CAQAwBQYDK2V", "b3BlbnNzaC1rZXktdjE"],
        Own(keys::without_armour),
    ),
    shape(keys::KIND, &["Private-Lines: "], Own(keys::in_putty_file)),
    shape("age key", &["AGE-SECRET-KEY-1"], Exactly(58, ALPHANUMERIC)),
    shape("JSON web token", &["eyJ"], Own(web_token)),
    shape(urls::KIND, &["://"], Own(urls::password)),
    // Models.
    shape("Anthropic key", &["sk-ant-"], AtLeast(24, is_url_safe)),
    shape("OpenAI key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], AtLeast(32, is_url_safe)),
    shape("OpenRouter key", &["sk-or-v1-"], AtLeast(32, ALPHANUMERIC)),
    shape("API key", &["sk-"], AtLeast(32, ALPHANUMERIC)),
    shape("Groq key", &["gsk_"], AtLeast(48, ALPHANUMERIC)),
    shape("Hugging Face token", &["hf_", "api_org_"], AtLeast(34, ALPHANUMERIC)),
    shape("LangSmith key", &["lsv2_pt_", "lsv2_sk_"], AtLeast(40, is_url_safe)),
    shape("Pinecone key", &["pcsk_"], AtLeast(60, is_url_safe)),
    shape("Perplexity key", &["pplx-"], AtLeast(40, ALPHANUMERIC)),
    shape("Replicate token", &["r8_"], Exactly(37, ALPHANUMERIC)),
    shape("xAI key", &["xai-"], AtLeast(64, ALPHANUMERIC)),
    // Clouds and hosts.
    shape(aws::KEY_ID, &["AKIA", "ASIA", "ABIA", "ACCA"], Exactly(16, UPPER_OR_DIGIT)),
    shape("AWS Bedrock key", &["ABSK", "bedrock-api-key-"], AtLeast(100, is_base64)),
    shape("Alibaba Cloud key", &["LTAI"], Exactly(20, ALPHANUMERIC)),
    shape("Azure client secret", &["7Q~", "8Q~"], Own(azure_client_secret)),
    shape("Cloudflare key", &["v1.0-"], AtLeast(160, is_url_safe)),
    shape("Databricks token", &["dapi"], Exactly(32, HEX)),
    shape("DigitalOcean token", &["dop_v1_", "doo_v1_", "dor_v1_"], AtLeast(64, ALPHANUMERIC)),
    shape("Fly.io token", &["fm1a_", "fm1r_", "fm2_"], AtLeast(100, ANY_BASE64)),
    shape("Fly.io token", &["fo1_"], Exactly(43, is_url_safe)),
    shape("Google API key", &["AIza"], Exactly(35, is_url_safe)),
    shape("Google client secret", &["GOCSPX-"], AtLeast(24, is_url_safe)),
    shape("Google OAuth token", &["ya29.", "1//0"], AtLeast(40, DOTTED)),
    shape("Heroku key", &["HRKU-"], AtLeast(36, is_url_safe)),
    shape("Netlify token", &["nfp_"], AtLeast(36, ALPHANUMERIC)),
    shape("Octopus Deploy key", &["API-"], Exactly(26, UPPER_OR_DIGIT)),
    shape("OpenShift token", &["sha256~"], Exactly(43, is_url_safe)),
    shape("PlanetScale token", &["pscale_tkn_", "pscale_pw_", "pscale_oauth_"], AtLeast(32, DOTTED)),
    shape("Prefect key", &["pnu_", "pnb_"], Exactly(36, ALPHANUMERIC)),
    shape("Pulumi token", &["pul-"], Exactly(40, HEX)),
    shape("Supabase key", &["sbp_"], AtLeast(40, ALPHANUMERIC)),
    shape("Supabase key", &["sb_secret_"], AtLeast(30, is_url_safe)),
    shape("Tailscale key", &["tskey-"], AtLeast(36, is_url_safe)),
    shape("Terraform token", &[".atlasv1."], Own(terraform_token)),
    // Stores of secrets.
    shape("1Password key", &["A3-"], AtLeast(36, UPPER_DIGIT_OR_DASH)),
    shape("1Password token", &["ops_eyJ"], AtLeast(100, ANY_BASE64)),
    shape("Doppler token", &["dp.pt.", "dp.st.", "dp.sa.", "dp.ct."], AtLeast(40, DOTTED)),
    shape("Vault token", &["hvs.", "hvb.", "hvr."], AtLeast(24, is_url_safe)),
    // Code and packages.
    shape("Artifactory key", &["AKCp"], Exactly(69, ALPHANUMERIC)),
    shape("Artifactory key", &["cmVmdGtu"], Exactly(56, ALPHANUMERIC)),
    shape("Atlassian token", &["ATATT3", "ATCTT3"], AtLeast(100, ANY_BASE64)),
    shape("Clojars token", &["CLOJARS_"], AtLeast(60, ALPHANUMERIC)),
    shape("crates.io token", &["cio"], Exactly(32, ALPHANUMERIC)),
    shape("Docker token", &["dckr_pat_", "dckr_oat_"], AtLeast(24, is_url_safe)),
    shape("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], AtLeast(36, ALPHANUMERIC)),
    shape("GitHub token", &["github_pat_"], AtLeast(60, is_url_safe)),
    shape("GitLab token", GITLAB, AtLeast(20, DOTTED)),
    shape("npm token", &["npm_"], AtLeast(36, ALPHANUMERIC)),
    shape("PyPI token", &["pypi-AgE"], AtLeast(50, is_url_safe)),
    shape("RubyGems key", &["rubygems_"], AtLeast(48, ALPHANUMERIC)),
    shape("SonarQube token", &["squ_", "sqp_", "sqa_"], Exactly(40, ALPHANUMERIC)),
    shape("Sourcegraph token", &["sgp_"], AtLeast(40, is_url_safe)),
    // Chat and mail.
    shape("Brevo key", &["xkeysib-"], AtLeast(64, is_url_safe)),
    shape("Discord webhook", &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"], AtLeast(64, PATH)),
    shape("Facebook token", &["EAAM", "EAAC"], AtLeast(100, ALPHANUMERIC)),
    shape("Mailchimp key", &["-us"], Own(mailchimp_key)),
    shape("Mailgun key", &["key-"], Own(mailgun_key)),
    shape("SendGrid key", &["SG."], Parts(&[20, 40])),
    shape("Slack token", SLACK, AtLeast(17, is_url_safe)),
    shape("Slack webhook", SLACK_WEBHOOKS, AtLeast(40, PATH)),
    shape("Teams webhook", &["webhook.office.com/webhookb2/"], AtLeast(100, PATH)),
    shape("Telegram bot token", &[":AA"], Own(telegram_token)),
    shape("Twilio key", TWILIO, Exactly(31, HEX)),
    // Payments and shops.
    shape("EasyPost key", &["EZAK", "EZTK"], Exactly(54, ALPHANUMERIC)),
    shape("Shippo token", &["shippo_live_", "shippo_test_"], Exactly(40, HEX)),
    shape("Shopify token", &["shpat_", "shpca_", "shppa_", "shpss_"], AtLeast(32, ALPHANUMERIC)),
    shape("Square token", &["sq0atp-", "sq0csp-"], AtLeast(22, is_url_safe)),
    shape("Stripe key", STRIPE, AtLeast(20, ALPHANUMERIC)),
    // Monitoring and office work.
    shape("Adobe client secret", &["p8e-"], Exactly(32, is_url_safe)),
    shape("Airtable token", &["pat"], Own(airtable_token)),
    shape("Dropbox token", &["sl."], AtLeast(130, DOTTED)),
    shape("Dynatrace token", &["dt0c01."], Parts(&[24, 64])),
    shape("Grafana token", &["glsa_", "glc_", "eyJrIjoi"], AtLeast(32, ANY_BASE64)),
    shape("Linear key", &["lin_api_", "lin_oauth_"], AtLeast(40, ALPHANUMERIC)),
    shape("Mapbox token", &["sk.eyJ"], Parts(&[20, 20])),
    shape("New Relic key", &["NRAK-", "NRII-"], AtLeast(27, is_url_safe)),
    shape("Notion token", &["ntn_"], AtLeast(40, ALPHANUMERIC)),
    shape("Postman key", &["PMAK-"], AtLeast(50, is_url_safe)),
    shape("ReadMe key", &["rdme_"], Exactly(70, ALPHANUMERIC)),
    shape("Sentry token", &["sntrys_", "sntryu_"], AtLeast(60, ANY_BASE64)),
];

impl Shape {
    /// The secret, if one of this shape has its start at `start`.
    pub fn secret_at(&self, text: &[u8], start: Range<usize>) -> Option<Finding> {
        let rest = &text[start.end..];
        let length = match self.rest {
            Own(rule) => return rule(text, start).map(|range| Finding::certain(self.kind, range)),
            _ if !starts_a_word(&text[..start.start]) => return None,
            AtLeast(least, fits) => Some(run_without_full_stop(rest, fits)).filter(|length| *length >= least)?,
            Exactly(length, fits) => has_exactly(rest, length, fits).then_some(length)?,
            Parts(least) => dotted_parts(rest, least)?,
        };
        let body = &rest[..length];
        (!is_made_up(body) && !is_words(body)).then(|| Finding::certain(self.kind, start.start..start.end + length))
    }
}

fn run_without_full_stop(bytes: &[u8], fits: Alphabet) -> usize {
    let length = run(bytes, fits);
    length - run_back(&bytes[..length], |byte| *byte == b'.')
}

fn has_exactly(bytes: &[u8], length: usize, fits: Alphabet) -> bool {
    let Some((body, after)) = bytes.split_at_checked(length) else { return false };
    body.iter().all(fits) && !after.first().is_some_and(|next| fits(next) || next.is_ascii_alphanumeric())
}

fn dotted_parts(bytes: &[u8], least: &[usize]) -> Option<usize> {
    let mut end = 0;
    for least in least {
        if end > 0 {
            end += bytes.get(end).filter(|byte| **byte == b'.').map(|_| 1)?;
        }
        end += Some(run(&bytes[end..], is_url_safe)).filter(|length| length >= least)?;
    }
    Some(end)
}

/// A name in code that happens to begin as a token does, such as `hvs.some_long_name_of_a_method`.
fn is_words(body: &[u8]) -> bool {
    let has_both_cases = body.iter().any(u8::is_ascii_uppercase) && body.iter().any(u8::is_ascii_lowercase);
    let separators = body.iter().filter(|byte| !byte.is_ascii_alphanumeric()).count();
    separators >= 2 && !has_both_cases && !has_digit(body)
}

/// Three parts, of which the second is JSON too.
fn web_token(text: &[u8], start: Range<usize>) -> Option<Range<usize>> {
    if !starts_a_word(&text[..start.start]) {
        return None;
    }
    let rest = &text[start.end..];
    let token = &rest[..dotted_parts(rest, &[10, 3, 20])?];
    let has_claims = token[run(token, is_url_safe)..].starts_with(b".eyJ");
    (has_claims && !is_made_up(token)).then_some(start.start..start.end + token.len())
}

/// A token whose mark stands inside it, with `before` and `after` bytes on either side.
fn around(text: &[u8], mark: Range<usize>, before: usize, after: usize) -> Option<Range<usize>> {
    let token = mark.start - before..mark.end + after;
    (!is_made_up(&text[token.clone()])).then_some(token)
}

fn azure_client_secret(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    let fits = |byte: &u8| DOTTED(byte) || *byte == b'~';
    let after = run(&text[mark.end..], fits);
    (run_back(&text[..mark.start], fits) >= 3 && (31..=35).contains(&after)).then(|| around(text, mark, 3, after))?
}

fn terraform_token(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    let after = run(&text[mark.end..], is_url_safe);
    (run_back(&text[..mark.start], ALPHANUMERIC) >= 14 && after >= 60).then(|| around(text, mark, 14, after))?
}

/// The bot's number, a colon and 35 characters.
fn telegram_token(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    let digits = run_back(&text[..mark.start], u8::is_ascii_digit);
    let after = run(&text[mark.end..], is_url_safe);
    ((6..=16).contains(&digits) && (32..=34).contains(&after)).then(|| around(text, mark, digits, after))?
}

/// 32 hexadecimal digits, and a data centre such as `-us14`.
fn mailchimp_key(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    let digits = run(&text[mark.end..], u8::is_ascii_digit);
    ((1..=2).contains(&digits) && run_back(&text[..mark.start], HEX) == 32).then(|| around(text, mark, 32, digits))?
}

/// `cache-key-` and a hash is none.
fn mailgun_key(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    let before = &text[..mark.start];
    let stands_alone = starts_a_word(before) && !matches!(before.last(), Some(b'-' | b'_' | b'/' | b'.'));
    (stands_alone && has_exactly(&text[mark.end..], 32, HEX)).then(|| around(text, mark, 0, 32))?
}

fn airtable_token(text: &[u8], mark: Range<usize>) -> Option<Range<usize>> {
    let rest = &text[mark.end..];
    let fits = rest.get(14) == Some(&b'.') && has_exactly(rest, 14, ALPHANUMERIC) && has_exactly(&rest[15..], 64, HEX);
    (fits && starts_a_word(&text[..mark.start])).then(|| around(text, mark, 0, 79))?
}

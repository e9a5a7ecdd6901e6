//! What the adb server and a phone send back.

use wb_phone::fuzzing as phone;

use crate::{pick, picking};

#[derive(Clone, Copy, PartialEq)]
enum Reply {
    Devices,
    Packets,
    MarkedOutput,
    Tree,
    Windows,
    RawFrame,
    Png,
    Log,
}

const REPLIES: &[Reply] = &[
    Reply::Devices,
    Reply::Packets,
    Reply::MarkedOutput,
    Reply::Tree,
    Reply::Windows,
    Reply::RawFrame,
    Reply::Png,
    Reply::Log,
];

pub fn check(input: &[u8]) {
    let Some((reply, bytes)) = pick(REPLIES, input) else { return };
    let text = String::from_utf8_lossy(bytes);
    match reply {
        Reply::Devices => devices(&text),
        Reply::Packets => packets(bytes),
        Reply::MarkedOutput => marked_output(bytes),
        Reply::Tree => tree(&text),
        Reply::Windows => windows(&text),
        Reply::RawFrame => frame(false, bytes),
        Reply::Png => frame(true, bytes),
        Reply::Log => log(&text),
    }
}

/// The short list, an empty line, and the long list.
fn devices(text: &str) {
    let (short, long) = text.split_once("\n\n").unwrap_or((text, ""));
    let listed = phone::devices(short, long);
    assert!(listed.is_sorted_by_key(|(serial, _)| serial));
    let mut rows: Vec<_> = listed.iter().map(|(serial, state)| format!("{serial}\t{state}")).collect();
    let mut expected: Vec<_> = short.lines().filter(|row| row.contains('\t')).collect();
    rows.sort();
    expected.sort_unstable();
    assert_eq!(rows, expected);
}

fn packet(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind][..], &(body.len() as u32).to_le_bytes(), body].concat()
}

fn packets(bytes: &[u8]) {
    if let Some((stdout, stderr, _)) = phone::shell(true, bytes) {
        assert!(stdout.len() + stderr.len() + packet(3, &[0]).len() <= bytes.len());
    }
    // The same bytes as a command's output, in packets that split them anywhere.
    let mut reply: Vec<_> = bytes.split_inclusive(|byte| byte % 7 == 0).flat_map(|part| packet(1, part)).collect();
    reply.extend([packet(2, b"warning"), packet(3, &[9])].concat());
    assert_eq!(phone::shell(true, &reply), Some((bytes.to_vec(), b"warning".to_vec(), 9)));
    assert_eq!(phone::shell(true, &reply[..reply.len() - 1]), None, "a cut reply passed for a finished command");
}

fn marked_output(bytes: &[u8]) {
    if let Some((stdout, ..)) = phone::shell(false, bytes) {
        assert!(bytes.strip_prefix(&stdout[..]).unwrap().starts_with(b"wb-exit:") && bytes.ends_with(b"\n"));
    }
    assert_eq!(phone::shell(false, &[bytes, b"wb-exit:9\n"].concat()), Some((bytes.to_vec(), Vec::new(), 9)));
}

fn tree(xml: &str) {
    let Ok(elements) = phone::elements(xml, [576, 1280], [1080, 2400]) else { return };
    assert!(elements.len() <= 200);
    for (element, number) in elements.iter().zip(1..) {
        let [left, top, right, bottom] = element.bounds;
        assert!(element.number == number && left < right && right <= 576 && top < bottom && bottom <= 1280);
        let longest = if element.tappable { 120 } else { 500 };
        assert!((1..=longest).contains(&element.label.chars().count()) && !element.label.contains('\n'), "{element:?}");
    }
}

fn windows(answer: &str) {
    let (foreground, status_bar) = phone::windows(answer, [1080, 2400]);
    // The name may be put into a command line for the phone.
    let is_plain = |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_'));
    assert!(foreground.iter().all(is_plain));
    assert!((0.0..=1.0).contains(&status_bar));
}

fn log(output: &str) {
    let (recent, crashes) = phone::log(output, 5, "org.shop");
    assert!(recent.lines().count() <= 5 && recent.len() <= 10_000);
    assert!(crashes.len() <= 2 && crashes.iter().all(|crash| crash.len() <= 5010));
    assert!(crashes.is_empty() || output.contains("org.shop"), "another app's crash is shown");
}

fn frame(is_png: bool, bytes: &[u8]) {
    let Ok(([width, height], jpeg)) = phone::picture(is_png, bytes) else { return };
    assert!(width.min(height) >= 1 && width.max(height) <= 1280);
    assert!(jpeg.starts_with(b"\xff\xd8") && jpeg.ends_with(b"\xff\xd9"));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let devices = "a (2)._tcp\tdevice\na\tno permissions\n\na (2)._tcp device model:Pixel_9 transport_id:2\n";
    let tree = r#"<?xml version='1.0'?><hierarchy><node clickable="true" class="a.Row" bounds="[0,0][1080,200]">
        <node text="Wi-Fi &amp; 潮&#10;"/><node checkable="true" checked="true"/><!-- <a> -->
        <node clickable="true" resource-id="app:id/help" bounds="[800,0][1200,200]"/></node>
        <node clickable="true" enabled="true" password="true" hint="h" bounds="[0,200][1080,400]"/></hierarchy>done"#;
    let windows = "mCurrentFocus=Window{4 u0 org.front/org.front.A}\nmFocusedApp=null\n\
        type=statusBars frame=[0,0][1080,63] visible=true\nPhysical size: 1080x2400\nOverride size: 720x1280\n\
        mViewports=[DisplayViewport{displayId=0, uniqueId='local:1'}, DisplayViewport{uniqueId='local:2'}]\n";
    let log = "--------- beginning of crash\n01-02 03:04:05.678  7  7 E Runtime: FATAL EXCEPTION: main\n\
        01-02 03:04:05.678  7  7 E Runtime: Process: org.shop:sync, PID: 7\n01-02 03:04:05.678  7  7 E Runtime:\n\
        01-02 03:04:06.000  9  9 F DEBUG: pid: 8, name: x  >>> org.shop <<<\nCaused by: password=sw0rdfish9\n";
    let mut seeds = vec![
        picking(REPLIES, Reply::Log, log),
        picking(REPLIES, Reply::Devices, devices),
        picking(REPLIES, Reply::Packets, [packet(1, b"hi"), packet(2, b"!"), packet(3, &[0])].concat()),
        picking(REPLIES, Reply::MarkedOutput, "hi\nwb-exit:0\r\n"),
        picking(REPLIES, Reply::Tree, tree),
        picking(REPLIES, Reply::Windows, windows),
    ];
    for (format, depth) in [(1, 4), (3, 3), (4, 2), (5, 4)] {
        let header = [2, 130, format, 1].map(u32::to_le_bytes);
        seeds.push(picking(REPLIES, Reply::RawFrame, [header.as_flattened(), &vec![9; 2 * 130 * depth]].concat()));
    }
    for colour in [png::ColorType::Rgba, png::ColorType::Grayscale] {
        let mut file = b"[Warning] Multiple displays\n".to_vec();
        let mut encoder = png::Encoder::new(&mut file, 3, 5);
        encoder.set_color(colour);
        encoder.write_header().unwrap().write_image_data(&vec![9; 15 * colour.samples()]).unwrap();
        seeds.push(picking(REPLIES, Reply::Png, file));
    }
    seeds
}

#[cfg(test)]
pub(crate) fn dump(xml: &str) -> Vec<u8> {
    picking(REPLIES, Reply::Tree, xml)
}

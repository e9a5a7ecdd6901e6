//! The labelled, tappable elements in a `uiautomator` dump.

use roxmltree::Node;
use wb_core::text::summary;

use crate::Element;
use crate::picture::Geometry;

const ELEMENT_LIMIT: usize = 200;
const LABEL_LIMIT: usize = 120;
const DEPTH_LIMIT: usize = 256;

/// The elements, with a note if some were left out. The dump can fail and still exit 0, so only its text tells.
pub(crate) fn parse(output: &str, geometry: Geometry) -> Result<(Vec<Element>, Option<String>), String> {
    const END: &str = "</hierarchy>";
    let Some(xml) = output.find("<hierarchy").and_then(|start| output.get(start..output.rfind(END)? + END.len()))
    else {
        return Err(match output.trim() {
            "" => "uiautomator gave nothing; another automation tool may be connected".to_owned(),
            cut if cut.contains("<hierarchy") => "the UI tree was cut short".to_owned(),
            attribute => format!("uiautomator says: {}", summary(attribute, 200)),
        });
    };
    // uiautomator writes no comments or declarations, and tags inside one would make `depth` miscount.
    if xml.contains("<!") || xml.contains("<?") {
        return Err("the UI tree is malformed: it holds a comment or a declaration".to_owned());
    }
    if depth(xml) > DEPTH_LIMIT {
        return Err(format!("the UI tree is more than {DEPTH_LIMIT} levels deep"));
    }
    let tree = roxmltree::Document::parse(xml).map_err(|error| format!("the UI tree is malformed: {error}"))?;
    let mut found = tree.descendants().filter(is_tappable).filter_map(|node| element(node, geometry));
    let listed = found.by_ref().take(ELEMENT_LIMIT);
    let elements = listed.zip(1..).map(|(element, number)| Element { number, ..element }).collect();
    let note = found.next().map(|_| format!("only the first {ELEMENT_LIMIT} elements are listed"));
    Ok((elements, note))
}

/// How deeply the tags nest. It is checked before parsing, because the parser recurses and could overflow the stack.
fn depth(xml: &str) -> usize {
    let mut level = 0_usize;
    let mut deepest = 0;
    for tag in xml.split('<').skip(1) {
        if tag.starts_with('/') {
            level = level.saturating_sub(1);
        } else if !closes_itself(tag) {
            level += 1;
        }
        deepest = deepest.max(level);
    }
    deepest
}

/// `tag` runs from after its `<` to the next one. It ends at the first `>` outside quotes.
fn closes_itself(tag: &str) -> bool {
    let mut quote = None;
    let end = tag.bytes().position(|byte| {
        match quote {
            None if byte == b'"' || byte == b'\'' => quote = Some(byte),
            Some(opening) if opening == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    });
    end.is_some_and(|end| tag[..end].ends_with('/'))
}

fn flag(node: &Node, name: &str) -> bool {
    node.attribute(name) == Some("true")
}

fn is_tappable(node: &Node) -> bool {
    flag(node, "clickable") && node.attribute("enabled") != Some("false")
}

fn element(node: Node, geometry: Geometry) -> Option<Element> {
    let bounds @ [left, top, right, bottom] = geometry.to_picture(bounds(node.attribute("bounds")?)?);
    // A row's label and switch are its children, but a button inside it is an element of its own.
    let belongs = |part: &Node| part.ancestors().find(is_tappable) == Some(node);
    let parts: Vec<_> = node.descendants().filter(belongs).collect();
    let mut labels: Vec<_> = parts.iter().filter_map(label_of).collect();
    labels.dedup();
    let label = match summary(&labels.join(", "), LABEL_LIMIT) {
        label if label.is_empty() => summary(node.attribute("resource-id")?.rsplit('/').next()?, LABEL_LIMIT),
        label => label,
    };
    (left < right && top < bottom && !label.is_empty()).then(|| Element {
        number: 0,
        label,
        kind: summary(node.attribute("class").and_then(|class| class.rsplit('.').next()).unwrap_or("View"), 40),
        bounds,
        checked: parts.iter().find(|part| flag(part, "checkable")).map(|part| flag(part, "checked")),
    })
}

fn label_of<'a>(node: &Node<'a, '_>) -> Option<&'a str> {
    let attribute = |name| node.attribute(name).map(str::trim).filter(|text| !text.is_empty());
    if flag(node, "password") {
        return attribute("content-desc").or(Some("password"));
    }
    attribute("text").or_else(|| attribute("content-desc")).or_else(|| attribute("hint"))
}

/// From `[left,top][right,bottom]`.
pub(super) fn bounds(text: &str) -> Option<[i32; 4]> {
    let numbers = text.split(['[', ']', ',']).filter(|part| !part.is_empty()).map(|part| part.parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Size;

    const HALF: Geometry =
        Geometry { picture: Size { width: 50, height: 50 }, screen: Size { width: 100, height: 100 } };

    #[test]
    fn a_row_is_named_by_its_children_and_a_password_by_nothing() {
        let xml = r#"<hierarchy><node clickable="true" class="a.Row" bounds="[0,0][100,20]">
            <node text="Wi-Fi &amp; more"/><node checkable="true" checked="true"/>
            <node clickable="true" content-desc="Help" bounds="[80,0][120,20]"/></node>
            <node clickable="true" password="true" text="hunter2" bounds="[0,20][100,40]"/>
            <node clickable="true" enabled="false" text="Off" bounds="[0,40][100,60]"/>
            <node clickable="true" text="Scrolled away" bounds="[0,100][100,120]"/>
            <node clickable="true" resource-id="" bounds="[0,60][100,80]"/></hierarchy>UI hierchary dumped to: /dev/tty"#;
        let (elements, _) = parse(xml, HALF).unwrap();
        let found: Vec<_> = elements.iter().map(|it| (it.number, it.label.as_str(), it.bounds, it.checked)).collect();
        let row = (1, "Wi-Fi & more", [0, 0, 50, 10], Some(true));
        assert_eq!(found, [row, (2, "Help", [40, 0, 50, 10], None), (3, "password", [0, 10, 50, 20], None)]);
    }

    #[test]
    fn huge_trees_are_bounded() {
        for (level, problem) in
            [("<node>", "deep"), ("<node>/>", "deep"), ("<node a='/>'>", "deep"), ("<node><!--</-->", "comment")]
        {
            let deep = format!("<hierarchy>{}</hierarchy>", level.repeat(100_000));
            assert!(parse(&deep, HALF).unwrap_err().contains(problem), "{level}");
        }
        let named = format!(r#"<node clickable="true" resource-id="a/{}" bounds="[0,0][9,9]"/>"#, "x&#10;".repeat(999));
        let label = parse(&format!("<hierarchy>{named}</hierarchy>"), HALF).unwrap().0.remove(0).label;
        assert!(label.chars().count() <= LABEL_LIMIT && !label.contains('\n'));
        let button = r#"<node clickable="true" text="it's > 1" bounds="[0,0][9,9]" />"#;
        let (elements, note) = parse(&format!("<hierarchy>{}</hierarchy>", button.repeat(300)), HALF).unwrap();
        assert!(elements.len() == ELEMENT_LIMIT && note.is_some());
    }
}

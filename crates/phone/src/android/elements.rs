//! Reads a `uiautomator` dump into the elements that an observation lists, and the views that actions search.

use roxmltree::Node;
use wb_core::text::summary;

use crate::Element;
use crate::picture::Geometry;

const ELEMENT_LIMIT: usize = 200;
const LABEL_LIMIT: usize = 120;
const PLAIN_TEXT_LIMIT: usize = 500;
const DEPTH_LIMIT: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct UiTree {
    /// The tappable ones come first.
    pub elements: Vec<Element>,
    /// Says so if some elements were left out.
    pub note: Option<String>,
    /// In the order of the dump.
    pub(super) views: Vec<View>,
}

/// One node that is on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct View {
    /// Its place in the dump.
    pub(super) node: u32,
    /// The place of the button, row or field that it is, or is a part of.
    pub(super) control: Option<u32>,
    /// Its number, if it is listed as an element.
    pub(super) number: Option<usize>,
    pub id: Option<String>,
    /// Its text, description and hint, each on one line.
    pub names: Vec<String>,
    pub bounds: [u32; 4],
    pub enabled: bool,
    pub focused: bool,
    pub scrolls: bool,
    pub field: Option<Field>,
}

/// What a text field holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Plain { text: String, is_hint: bool },
    Password { length: usize },
}

impl View {
    pub(super) fn is_control(&self) -> bool {
        self.control == Some(self.node)
    }
}

/// The dump can fail and still exit 0, so only its text tells.
pub(crate) fn parse(output: &str, geometry: Geometry) -> Result<UiTree, String> {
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
    let nodes = || tree.descendants().filter_map(|node| Some((node, visible_bounds(node, geometry)?)));
    let mut views: Vec<_> = nodes().map(|(node, bounds)| view(node, bounds)).collect();

    // Scripts rely on the numbers of the labelled, tappable elements, so all else follows those.
    let mut elements = Vec::new();
    for rank in [Rank::Tappable, Rank::UnlabelledField, Rank::ReadOnly] {
        for ((node, bounds), view) in nodes().zip(&mut views).filter(|(_, view)| view.number.is_none()) {
            let Some(label) = rank.label(node) else { continue };
            if elements.len() == ELEMENT_LIMIT {
                return Ok(UiTree {
                    elements,
                    note: Some(format!("only the first {ELEMENT_LIMIT} elements are listed")),
                    views,
                });
            }
            let number = elements.len() + 1;
            view.number = Some(number);
            elements.push(Element {
                number,
                label,
                kind: kind(node),
                bounds,
                id: view.id.as_deref().map(|id| summary(id, PLAIN_TEXT_LIMIT)),
                tappable: rank != Rank::ReadOnly,
                enabled: view.enabled,
                focused: parts(node).any(|part| flag(&part, "focused")),
                checked: parts(node).find(|part| flag(part, "checkable")).map(|part| flag(&part, "checked")),
                password: flag(&node, "password"),
            });
        }
    }
    Ok(UiTree { elements, note: None, views })
}

/// The groups in which elements are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    Tappable,
    UnlabelledField,
    ReadOnly,
}

impl Rank {
    /// The node's label, if it belongs to this group.
    fn label(self, node: Node) -> Option<String> {
        match self {
            Self::Tappable => is_tappable(&node).then(|| control_label(node))?,
            Self::UnlabelledField => {
                (is_field(&node) && is_enabled(&node)).then(|| control_label(node).unwrap_or_else(|| kind(node)))
            }
            Self::ReadOnly if is_control(&node) => control_label(node).or_else(|| is_field(&node).then(|| kind(node))),
            Self::ReadOnly => plain_label(node),
        }
    }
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

fn attribute<'a>(node: &Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attribute(name).map(str::trim).filter(|text| !text.is_empty())
}

fn is_enabled(node: &Node) -> bool {
    node.attribute("enabled") != Some("false")
}

fn is_tappable(node: &Node) -> bool {
    flag(node, "clickable") && is_enabled(node)
}

fn is_field(node: &Node) -> bool {
    node.attribute("class").is_some_and(is_field_class) || flag(node, "password")
}

pub(crate) fn is_field_class(class: &str) -> bool {
    ["EditText", "AutoComplete"].iter().any(|kind| class.contains(kind))
}

fn is_control(node: &Node) -> bool {
    flag(node, "clickable") || is_field(node)
}

fn kind(node: Node) -> String {
    let class = node.attribute("class").and_then(|class| class.rsplit('.').next());
    Some(summary(class.unwrap_or_default(), 40)).filter(|kind| !kind.is_empty()).unwrap_or_else(|| "View".to_owned())
}

fn visible_bounds(node: Node, geometry: Geometry) -> Option<[u32; 4]> {
    let bounds @ [left, top, right, bottom] = geometry.to_picture(bounds(node.attribute("bounds")?)?);
    (left < right && top < bottom).then_some(bounds)
}

fn view(node: Node, bounds: [u32; 4]) -> View {
    let control = node.ancestors().find(is_control);
    let field = || {
        let text = node.attribute("text").unwrap_or_default();
        if is_in_password(&node) {
            return Field::Password { length: text.chars().count() };
        }
        Field::Plain { text: text.to_owned(), is_hint: !text.is_empty() && node.attribute("hint") == Some(text) }
    };
    View {
        node: node.id().get(),
        control: control.map(|control| control.id().get()),
        number: None,
        id: attribute(&node, "resource-id").map(str::to_owned),
        names: names(&node).map(one_line).collect(),
        bounds,
        enabled: is_enabled(&node) && control.as_ref().is_none_or(is_enabled),
        focused: flag(&node, "focused"),
        scrolls: flag(&node, "scrollable"),
        field: is_field(&node).then(field),
    }
}

/// A row's label and switch are its children, but a button inside it is an element of its own.
fn parts<'a, 'input>(node: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    let most = if is_control(&node) { usize::MAX } else { 1 };
    let belongs =
        move |part: &Node| !part.ancestors().take_while(|above| *above != node).any(|above| is_tappable(&above));
    node.descendants().take(most).filter(belongs)
}

fn control_label(node: Node) -> Option<String> {
    let mut labels: Vec<_> = parts(node).filter_map(|part| label_of(&part)).collect();
    labels.dedup();
    let label = match summary(&labels.join(", "), LABEL_LIMIT) {
        label if label.is_empty() => summary(node.attribute("resource-id")?.rsplit('/').next()?, LABEL_LIMIT),
        label => label,
    };
    (!label.is_empty()).then_some(label)
}

/// Text that no control's label shows already, or a tick box that nothing makes tappable.
fn plain_label(node: Node) -> Option<String> {
    let control = node.ancestors().find(is_control);
    let Some(text) = label_of(&node) else {
        return (flag(&node, "checkable") && control.is_none()).then(|| kind(node));
    };
    let text = summary(text, PLAIN_TEXT_LIMIT);
    let is_shown = control.and_then(control_label).is_some_and(|label| label.contains(&text));
    (!is_shown && !text.is_empty()).then_some(text)
}

fn is_in_password(node: &Node) -> bool {
    node.ancestors().any(|above| flag(&above, "password"))
}

/// Its text, description and hint. This is the one place that keeps a password's text from being shown or matched.
fn names<'a>(node: &Node<'a, '_>) -> impl Iterator<Item = &'a str> + use<'a> {
    let [text, description, hint] = ["text", "content-desc", "hint"].map(|name| attribute(node, name));
    let is_hidden = text.is_some() && is_in_password(node);
    let names =
        if is_hidden { [None, description.filter(|_| description != text), hint] } else { [text, description, hint] };
    names.into_iter().flatten()
}

fn label_of<'a>(node: &Node<'a, '_>) -> Option<&'a str> {
    let name = names(node).next();
    if flag(node, "password") {
        return name.filter(|_| name == attribute(node, "content-desc")).or(Some("password"));
    }
    name
}

pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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
        let elements = parse(xml, HALF).unwrap().elements;
        let found: Vec<_> = elements.iter().map(|it| (it.number, it.label.as_str(), it.bounds, it.checked)).collect();
        let row = (1, "Wi-Fi & more", [0, 0, 50, 10], Some(true));
        let (help, password) = ((2, "Help", [40, 0, 50, 10], None), (3, "password", [0, 10, 50, 20], None));
        assert_eq!(found, [row, help, password, (4, "Off", [0, 20, 50, 30], None)]);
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
        let label = parse(&format!("<hierarchy>{named}</hierarchy>"), HALF).unwrap().elements.remove(0).label;
        assert!(label.chars().count() <= LABEL_LIMIT && !label.contains('\n'));
        let button = r#"<node clickable="true" text="it's > 1" bounds="[0,0][9,9]" />"#;
        let UiTree { elements, note, .. } =
            parse(&format!("<hierarchy>{}</hierarchy>", button.repeat(300)), HALF).unwrap();
        assert!(elements.len() == ELEMENT_LIMIT && note.is_some());
    }
}

//! macOS accessibility roles, as ARIA names them.

pub fn role(role: &str, subrole: &str) -> &'static str {
    match (role, subrole) {
        ("AXSearchField", _) | (_, "AXSearchField") => "searchbox",
        ("AXTextField" | "AXTextArea", _) => "textbox",
        ("AXComboBox" | "AXPopUpButton", _) => "combobox",
        ("AXMenuItem" | "AXMenuBarItem", _) => "menuitem",
        ("AXCheckBox", _) => "checkbox",
        ("AXRadioButton", _) => "radio",
        ("AXLink", _) => "link",
        ("AXButton" | "AXMenuButton", _) => "button",
        _ => "element",
    }
}

//! From a tree of widgets to the nodes that steps name: each with its label, its row and the section that it is in.

use super::geometry::Rect;
use super::platform::{Role, Widget, Window};
use super::view::View;
use crate::model::{Node, Place, Scene};

impl View {
    pub fn scene(&self, window: &Window) -> Scene {
        let nodes = (0..self.items.len()).filter_map(|index| self.node(index)).collect();
        Scene { place: self.place_of(window), nodes, ..Scene::default() }
    }

    pub fn place_of(&self, window: &Window) -> Place {
        let top = self.top_widgets().min_by_key(|top| self.widget(*top).bounds.distance(window.bounds));
        let page = self.find(|item| Some(item.top) == top && !item.widget.url.is_empty());
        let url = page.map(|page| self.widget(page).url.clone()).unwrap_or_default();
        Place { app: window.app.clone(), title: window.title.clone(), url, ..Place::default() }
    }

    pub fn node(&self, index: usize) -> Option<Node> {
        let item = &self.items[index];
        let widget = self.widget(index);
        let role = widget.role.aria()?;
        let is_decoration = matches!(widget.role, Role::Text | Role::Image)
            && (widget.name.trim().is_empty()
                || self.ancestors(index).any(|outer| self.is_captioned_by(outer, widget)));
        if is_decoration || item.visible.area() == 0 {
            return None;
        }
        let on_same_page = || self.items.iter().filter(|other| other.page == item.page).map(|other| &other.widget);
        let default = on_same_page().find(|other| other.is_default);
        let asks_password = on_same_page().any(|other| other.field.as_ref().is_some_and(|field| field.concealed));
        let submits = widget.field.is_some() || widget.role == Role::Button && (widget.is_default || default.is_none());
        Some(Node {
            handle: widget.handle.clone(),
            row: self.row(index),
            group: self.group(index),
            on: widget.on,
            disabled: widget.disabled,
            field: widget.field.clone(),
            submits: default.map(|button| button.name.trim().to_owned()).unwrap_or_default(),
            login: asks_password && submits,
            ..Node::new(role, self.label(index).trim())
        })
    }

    fn is_captioned_by(&self, control: usize, text: &Widget) -> bool {
        let control = self.widget(control);
        control.role.is_pressable() && (control.name.trim().is_empty() || control.name.trim() == text.name.trim())
    }

    /// Its own name, else the text inside it, else for a field the text that a person would read as its label.
    fn label(&self, index: usize) -> &str {
        let widget = self.widget(index);
        let is_text = |index: &usize| self.widget(*index).role == Role::Text && !self.widget(*index).name.is_empty();
        let text = if !widget.name.trim().is_empty() {
            Some(index)
        } else if widget.role.is_pressable() {
            self.descendants(index).find(is_text)
        } else if widget.field.as_ref().is_some_and(|field| !field.multiline) {
            // Only the nearest counts: a text beyond another control is that one's label.
            self.nearest_before(index).filter(is_text)
        } else {
            None
        };
        text.map_or("", |text| &self.widget(text).name)
    }

    /// The nearest control or text to a widget's left, or else the one just above it.
    fn nearest_before(&self, index: usize) -> Option<usize> {
        let own = self.widget(index).bounds;
        let others: Vec<(usize, Rect)> = self
            .descendants(self.items[index].top)
            .filter(|other| self.widget(*other).role.aria().is_some())
            .map(|other| (other, self.widget(other).bounds))
            .collect();
        let beside = others.iter().filter(|(_, other)| other.is_level_with(own) && other.right <= own.left);
        let above = others.iter().filter(|(_, other)| {
            (own.top - own.height()..=own.top).contains(&other.bottom) && (other.left - own.left).abs() <= own.height()
        });
        let nearest = beside.max_by_key(|(_, other)| other.right).or(above.max_by_key(|(_, other)| other.bottom));
        nearest.map(|(other, _)| *other)
    }

    /// The texts of a widget's row. A table may have no rows, only cells that are level with each other.
    fn row(&self, index: usize) -> Vec<String> {
        let holder = self.ancestors(index).find(|outer| matches!(self.widget(*outer).role, Role::Row | Role::Table));
        let Some(holder) = holder else { return Vec::new() };
        let is_row = self.widget(holder).role == Role::Row;
        let own = self.widget(index).bounds;
        (self.descendants(holder).map(|cell| self.widget(cell)))
            .filter(|cell| matches!(cell.role, Role::Text | Role::Cell) && (is_row || cell.bounds.is_level_with(own)))
            .map(|cell| cell.name.trim().to_owned())
            .filter(|text| !text.is_empty())
            .collect()
    }

    /// The name of the dialog, group, menu or tab that a widget is in.
    fn group(&self, index: usize) -> String {
        // A title changes with the document, so it counts only for the document itself, and to tell windows apart.
        let needs_title = self.label(index).is_empty()
            || self.top_widgets().filter(|top| self.widget(*top).role == Role::Window).count() > 1;
        let section = self.ancestors(index).map(|outer| self.widget(outer)).find(|outer| {
            let is_section = matches!(outer.role, Role::Dialog | Role::Group | Role::MenuItem | Role::Tab);
            !outer.name.trim().is_empty() && (is_section || outer.role == Role::Window && needs_title)
        });
        // Editors mark a title while there are unsaved changes.
        section.map(|section| section.name.replace(['*', '•'], "").trim().to_owned()).unwrap_or_default()
    }
}

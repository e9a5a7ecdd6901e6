//! What one process shows, as a tree of widgets, and what lies where in it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use wb_core::{Error, ErrorCode, Result};

use super::geometry::{Point, Rect};
use super::platform::{Desktop, Pid, Role, Widget, Window};

const MOST_WIDGETS: usize = 5000;
const CELL_SPACING: i64 = 4;
/// A list's border lies within its bounds, so a widget that shows less than this may not show at all.
const LEAST_CLICKABLE: i64 = 6;
const MOST_DEPTH: usize = 100;
const LONGEST_READ: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default)]
pub struct View {
    /// Each parent comes before its children.
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub widget: Widget,
    pub parent: Option<usize>,
    /// The top-level widget that it is in, or is.
    pub top: usize,
    /// The web page that it is in, else its top.
    pub page: usize,
    /// The part of it that is not scrolled out of sight.
    pub visible: Rect,
    /// It is an entry of a menu that has dropped down.
    pub in_menu: bool,
}

impl Item {
    /// Whether so much of it is scrolled out of sight that a click on the rest may miss it.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux clicks"))]
    pub fn is_barely_visible(&self) -> bool {
        let whole = self.widget.bounds;
        self.visible.height() < whole.height().min(LEAST_CLICKABLE)
            || self.visible.width() < whole.width().min(LEAST_CLICKABLE)
    }
}

impl View {
    /// Reads a level at a time, so that a system which can answer many questions at once gets them at once.
    pub fn read(desktop: &mut impl Desktop, pid: Pid) -> Result<Self> {
        let start = Instant::now();
        let top_widgets = desktop.top_widgets(pid)?;
        let mut widgets = HashMap::new();
        let mut level = top_widgets.clone();
        while !level.is_empty() {
            if widgets.len() + level.len() > MOST_WIDGETS || start.elapsed() > LONGEST_READ {
                // A partial reading could miss a second match for a target.
                return Err(Error::refused(ErrorCode::TooBig, "the app shows too much to be read in time"));
            }
            let found = desktop.describe(&level)?;
            level = found.iter().flat_map(|widget| widget.children.clone()).collect();
            widgets.extend(found.into_iter().map(|widget| (widget.handle.clone(), widget)));
            level.retain(|handle| !widgets.contains_key(handle));
        }
        let mut view = Self::default();
        for top in top_widgets {
            view.add_subtree(&top, None, None, &mut widgets);
        }
        Ok(view)
    }

    /// Moves a widget and its descendants from `rest` into the view. `clip` is the area that its scrolling ancestors show.
    fn add_subtree(
        &mut self,
        handle: &str,
        parent: Option<usize>,
        clip: Option<Rect>,
        rest: &mut HashMap<String, Widget>,
    ) {
        let Some(widget) = rest.remove(handle) else { return };
        let index = self.items.len();
        let in_menu =
            widget.role == Role::MenuItem && parent.is_none_or(|parent| self.widget(parent).role != Role::MenuBar);
        let header_bottom = parent.filter(|_| widget.role == Role::Cell).and_then(|table| self.header_bottom(table));
        let clip = clip.map(|clip| Rect { top: clip.top.max(header_bottom.unwrap_or(clip.top)), ..clip });
        // A menu has a window of its own, which may reach beyond its parent's.
        let visible = clip.filter(|_| !in_menu).map_or(widget.bounds, |clip| widget.bounds.within(clip));
        let clip = if parent.is_none() || widget.role == Role::Viewport { Some(visible) } else { clip };
        let top = parent.map_or(index, |parent| self.items[parent].top);
        let children = widget.children.clone();
        let page = parent.filter(|_| widget.url.is_empty()).map_or(index, |parent| self.items[parent].page);
        self.items.push(Item { widget, parent, top, page, visible, in_menu });
        if self.ancestors(index).count() < MOST_DEPTH {
            children.iter().for_each(|child| self.add_subtree(child, Some(index), clip, rest));
        }
    }

    /// Where a table's column headers end. They come before its cells, which scroll away beneath them.
    fn header_bottom(&self, table: usize) -> Option<i64> {
        let first = self.items.get(table + 1).filter(|first| first.parent == Some(table))?;
        (self.widget(table).role == Role::Table && first.widget.role == Role::Button)
            .then_some(first.widget.bounds.bottom)
    }

    pub fn widget(&self, index: usize) -> &Widget {
        &self.items[index].widget
    }

    pub fn find(&self, test: impl Fn(&Item) -> bool) -> Option<usize> {
        self.items.iter().position(test)
    }

    pub fn by_handle(&self, handle: &str) -> Option<usize> {
        self.find(|item| item.widget.handle == handle)
    }

    /// From its parent outwards.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.items[index].parent, |index| self.items[*index].parent)
    }

    pub fn descendants(&self, index: usize) -> impl Iterator<Item = usize> {
        (index + 1..self.items.len()).take_while(move |next| self.items[*next].parent >= Some(index))
    }

    pub fn top_widgets(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|index| self.items[*index].parent.is_none())
    }

    pub fn has_open_menu(&self) -> bool {
        self.items.iter().any(|item| item.in_menu)
    }

    /// Whether it is a menu's title or entry whose own menu has dropped down.
    pub fn has_open_submenu(&self, index: usize) -> bool {
        self.widget(index).role == Role::MenuItem && self.descendants(index).any(|inner| self.items[inner].in_menu)
    }

    /// Qt says that several widgets have the focus, and names the pane inside a field rather than the field.
    pub fn focus(&self) -> Option<usize> {
        let focused = (0..self.items.len()).filter(|index| self.widget(*index).focused);
        focused.map(|index| self.field_around(index)).max_by_key(|index| self.widget(*index).field.is_some())
    }

    pub fn field_around(&self, index: usize) -> usize {
        let parent = self.items[index].parent.filter(|_| self.widget(index).role == Role::Pane);
        parent.filter(|parent| self.widget(*parent).field.is_some()).unwrap_or(index)
    }

    /// Whether something is in another place than it was, as while a list is still scrolling.
    pub fn has_moved_since(&self, old: &Self) -> bool {
        let places: HashMap<_, _> = old.items.iter().map(|item| (&item.widget.handle, item.widget.bounds)).collect();
        self.items.iter().any(|item| places.get(&item.widget.handle).is_some_and(|was| *was != item.widget.bounds))
    }

    /// What a click at this point of this window lands on.
    pub fn hit(&self, window: &Window, point: Point) -> Option<usize> {
        let here = || (0..self.items.len()).rev().filter(|index| self.items[*index].visible.contains(point));
        if let Some(entry) = here().find(|index| self.items[*index].in_menu) {
            return Some(entry);
        }
        let top = here()
            .filter(|index| self.items[*index].parent.is_none())
            .min_by_key(|top| self.widget(*top).bounds.distance(window.bounds))?;
        let is_clickable = |role| !matches!(role, Role::Pane | Role::Viewport | Role::Group | Role::MenuBar);
        let inner = here().find(|index| self.items[*index].top == top && is_clickable(self.widget(*index).role))?;
        if self.widget(inner).role == Role::Table {
            return Some(self.cell_near(inner, point).unwrap_or(inner));
        }
        let owner = self.ancestors(inner).find(|outer| {
            let Widget { role, bounds, field, .. } = self.widget(*outer);
            bounds.contains(point) && (role.is_pressable() || *role == Role::Combobox && field.is_none())
        });
        Some(owner.filter(|_| self.widget(inner).field.is_none()).unwrap_or(inner))
    }

    /// A click in the spacing between two cells goes to the nearer one.
    fn cell_near(&self, table: usize, point: Point) -> Option<usize> {
        let cells = self.descendants(table).filter(|cell| self.widget(*cell).role == Role::Cell);
        let mut gaps: Vec<_> = cells.map(|cell| (self.items[cell].visible.gap_to(point), cell)).collect();
        gaps.sort_unstable();
        let &(gap, cell) = gaps.first()?;
        let is_tie = gaps.get(1).is_some_and(|(next, _)| *next == gap);
        (gap <= CELL_SPACING && !is_tie).then_some(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A list that is 100 high, with a header of 20, and cells of 20 that start at these heights.
    fn list(cell_tops: &[i32]) -> View {
        let widget = |role, top, height| Widget { role, bounds: Rect::new(0, top, 100, height), ..Widget::default() };
        let mut parts = vec![widget(Role::Button, 0, 20)];
        parts.extend(cell_tops.iter().map(|top| widget(Role::Cell, *top, 20)));
        let children: Vec<String> = (0..parts.len()).map(|number| number.to_string()).collect();
        let mut rest: HashMap<_, _> = children.iter().cloned().zip(parts).collect();
        rest.insert("table".to_owned(), Widget { children, ..widget(Role::Table, 0, 100) });
        let mut view = View::default();
        view.add_subtree("table", None, None, &mut rest);
        view
    }

    #[test]
    fn a_cell_at_the_edge_of_its_list_or_under_the_header_is_not_clicked() {
        let view = list(&[2, 22, 90, 99]);
        let is_barely_visible: Vec<bool> = view.items[2..].iter().map(Item::is_barely_visible).collect();
        assert_eq!(is_barely_visible, [true, false, false, true]);
        let hit = view.hit(&Window::default(), Point { x: 50, y: 12 }).unwrap();
        assert_eq!(view.widget(hit).role, Role::Button);
    }
}

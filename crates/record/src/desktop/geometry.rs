//! Places on the screen. They serve to tell what was clicked and where to click, and are never stored.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    /// Whether the two are so close that a move between them is a slip of the hand, not a drag.
    pub fn is_near(self, other: Self) -> bool {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)) <= 8
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    /// Toolkits put hidden things at the very end of the 32-bit range, so the sums need more room than that.
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        let (left, top) = (i64::from(x), i64::from(y));
        Self { left, top, right: left + i64::from(width), bottom: top + i64::from(height) }
    }

    pub fn width(self) -> i64 {
        (self.right - self.left).max(0)
    }

    pub fn height(self) -> i64 {
        (self.bottom - self.top).max(0)
    }

    pub fn area(self) -> i64 {
        self.width() * self.height()
    }

    pub fn centre(self) -> Point {
        Point { x: self.left.midpoint(self.right), y: self.top.midpoint(self.bottom) }
    }

    pub fn contains(self, point: Point) -> bool {
        (self.left..self.right).contains(&point.x) && (self.top..self.bottom).contains(&point.y)
    }

    #[cfg(target_os = "linux")]
    pub fn moved_by(self, Point { x, y }: Point) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The sum of the distances between matching edges. It pairs a top-level widget with its window, which differs
    /// from it only by the frame.
    pub fn distance(self, other: Self) -> i64 {
        let edges = |rect: Self| [rect.left, rect.top, rect.right, rect.bottom];
        edges(self).into_iter().zip(edges(other)).map(|(a, b)| (a - b).abs()).sum()
    }

    /// How far outside it the point is.
    pub fn gap_to(self, Point { x, y }: Point) -> i64 {
        [self.left - x, x + 1 - self.right, self.top - y, y + 1 - self.bottom].into_iter().fold(0, i64::max)
    }

    pub fn is_level_with(self, other: Self) -> bool {
        (other.top..other.bottom).contains(&self.centre().y)
    }
}

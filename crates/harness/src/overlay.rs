//! The harnesses that the overlay's files can name. That format fixes the list, so it does not grow with ours.

wb_core::string_enum! {
    pub enum Platform {
        Claude = "claude",
        Codex = "codex",
        Deepseek = "deepseek",
        Other = "other",
    }
}

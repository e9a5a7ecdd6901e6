pub use wb_source::secrets::Blocklist;

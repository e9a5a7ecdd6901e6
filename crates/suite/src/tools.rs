use wb_cli::Tool;

/// Every tool, in the order of the main job.
pub const TOOLS: &[Tool] = &[
    wb_history::TOOL,
    wb_observe::TOOL,
    wb_packet::TOOL,
    wb_dispatch::TOOL,
    wb_attention::TOOL,
    wb_thread::TOOL,
    wb_memory::TOOL,
    wb_phone::TOOL,
    wb_record::TOOL,
];

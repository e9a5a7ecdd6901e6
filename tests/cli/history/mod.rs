use wb_test_support::schemas;

#[test]
fn the_schemas_are_current() {
    schemas::assert_current(&(wb_history::TOOL.schemas)());
}

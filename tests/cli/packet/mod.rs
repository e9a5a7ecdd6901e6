//! wb-packet.

#[test]
fn the_schemas_are_current() {
    wb_test_support::schemas::assert_current(&(wb_packet::TOOL.schemas)());
}

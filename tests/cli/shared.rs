//! What holds for every tool.

use wb_test_support::schemas;

#[test]
fn the_shared_schemas_are_current() {
    schemas::assert_current(&wb_core::schemas());
    schemas::assert_current(&[wb_core::Schema::of::<wb_store::hook_failures::HookFailure>()]);
}

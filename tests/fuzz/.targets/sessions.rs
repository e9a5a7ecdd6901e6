#![no_main]

use wb_fuzz::sessions::{check, seeds};

libfuzzer_sys::fuzz_target!(init: wb_fuzz::plant(seeds()), |input: &[u8]| check(input));

#![no_main]

libfuzzer_sys::fuzz_target!(init: turnkeep::init_script_workers(), |input: &[u8]| turnkeep::fuzzing::results(input));

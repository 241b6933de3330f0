//! `param` lines are refused, or give parameters whose defaults fit them.

#![no_main]

use alhazen_shaders::user::UserShader;

libfuzzer_sys::fuzz_target!(|lines: &str| {
    let text = format!("{lines}\nvoid surface(State s, inout Surface m) {{}}\n");
    // Without a folder, it can include no file.
    let Ok(shader) = UserShader::compile("fuzz.glsl", &text, None) else { return };
    for param in shader.params() {
        param.default.iter().for_each(|value| param.check(shader.name(), value).unwrap());
        assert!(param.range.is_none_or(|[low, high]| low <= high), "{param}");
    }
});

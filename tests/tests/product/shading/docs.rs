//! The shaders in the manual.

use std::fs;
use std::path::Path;

use alhazen_shaders::user::{Stage, UserShader};

#[test]
fn every_shader_in_the_docs_compiles() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let mut stages = Vec::new();
    for page in fs::read_dir(docs).unwrap().map(|entry| entry.unwrap().path()) {
        if page.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```glsl").skip(1) {
            let (code, _) = block.split_once("```").expect("a block ends");
            if Stage::ALL
                .iter()
                .any(|stage| code.contains(&format!(" {stage}(")) && code.contains('{'))
            {
                let shader = UserShader::compile(&page.display().to_string(), code, None);
                stages.extend_from_slice(shader.unwrap_or_else(|error| panic!("{error}")).stages());
            }
        }
    }
    assert!(Stage::ALL.iter().all(|stage| stages.contains(stage)), "only {stages:?} have examples");
}

//! Scene files and shaders from any editor, in any folder, work like clean ones.

use alhazen::Scene;

use super::folder::{Folder, render, thumbnail};

const SCENE: &str = "\
[render]
fov = 40.0
exposure = 1.0
[environment]
intensity = 2.0
[[model]]
shape = 'sphere'
scale = [1.0, 2.0, 1.0]
material = { shader = 'lib/paint.glsl', params = { gain = 2.0, tint = [1.0, 0.0, 1.0] } }
";
const SHADER: &str = "\
#include \"half.glsl\"
param float gain = 1.0; // [0.0, 2.0] Éclat
param color tint = color(1.0);
void surface(State s, inout Surface m) { m.base_color = HALF * gain * tint; }
";
const INCLUDE: &str = "#pragma once\n#define HALF \\\n    0.5\n";

#[test]
fn line_ends_marks_accents_and_whole_numbers_change_nothing() {
    let folder = Folder::new();
    let picture = |place: &str, respell: &dyn Fn(&str) -> String| {
        let write = |name, text| {
            folder.write(
                &format!("{place}/{}", respell(name).trim_matches('\u{feff}')),
                respell(text),
            )
        };
        write("lib/paint.glsl", SHADER);
        write("lib/half.glsl", INCLUDE);
        render(Scene::load(write("scene.toml", SCENE), thumbnail()).unwrap())
    };
    let clean = picture("clean", &str::to_owned);
    let middle = clean[12 * 32 + 16];
    assert!(middle.x > 4.0 * middle.y, "the shader has not made it magenta: {middle}");
    let as_on_windows = |text: &str| {
        let text = text.replace("paint", "peinture dorée").replace("half", "moitié 1");
        format!("\u{feff}{}", text.replace('\n', "\r\n").replace(".0", ""))
    };
    assert!(picture("Mes scènes (été)", &as_on_windows) == clean);
}

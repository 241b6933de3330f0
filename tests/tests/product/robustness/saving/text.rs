//! What saving does to a file that someone wrote by hand.

use alhazen::Settings;
use alhazen_scene::*;
use glam::{DAffine3, dvec3};

use super::Session;
use crate::robustness::folder::Folder;

const BY_HAND: &str = r#"# The yard, at noon.

[camera]
look_from = [0, 1, 4]   # From the gate
fov = 35.0

[render]
# Too slow without this.
max-bounces = 4
spp   = 64

[environment]
source = 'sky.hdr'

[[model]]
shape = "box"   # A crate
rotation = [0, 270, 0]
material = { roughness = 0.50 }

[[material]]
match = "b*"
shader = "tint.glsl"
params = { mask = "mask.png" }

[[light]]
type = "spot"
position = [0, 4, 3]
look_at = [0, 0, 0]  # The crate

[[imager]]
shader = "contour"

# The end.
"#;

fn changed(text: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(text.into(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

#[test]
fn only_the_edited_keys_change() {
    let folder = Folder::new();
    let expected = changed(
        BY_HAND,
        &[
            ("[0, 1, 4] ", "[2, 1.5, 4] "),
            ("max-bounces = 4\nspp   = 64", "spp   = 128\nexposure = -0.3"),
            ("{ roughness = 0.50 }", "{ roughness = 0.50, metallic = 0.1 }\nscale = [1, 2, 1]"),
            ("[0, 4, 3]", "[1, 4, 3]"),
            ("[0, 0, 0]  #", "[1, 0, 0]  #"),
            ("\"contour\"\n", "\"contour\"\nparams = { interval = 0.7 }\n"),
        ],
    );
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let as_saved = |text: &str| format!("{mark}{}", text.replace('\n', line_end));
        let file = folder.write("yard.toml", as_saved(BY_HAND));
        let mut session = Session::open(&file, Settings::default());
        assert_eq!(session.save(&file), as_saved(BY_HAND));

        let settings = &mut session.scene.settings;
        (settings.look_from, settings.fov) = (Some(dvec3(2.0, 1.5, 4.0)), Some(35.0));
        (settings.spp, settings.max_bounces) = (Some(128), None);
        settings.exposure = Some(Exposure::Stops(-0.3));
        session.named("box", 0).get_mut::<ParentFromObject>().unwrap().0 *=
            DAffine3::from_scale(dvec3(1.0, 2.0, 1.0));
        session.named("light", 0).get_mut::<ParentFromObject>().unwrap().0.translation.x = 1.0;
        session.edit::<Material>(0).metallic = 0.1;
        let imager = session.all::<Imager>()[0];
        let mut shader = session.scene.world.get_mut::<Shader>(imager).unwrap();
        shader.params.insert("interval".into(), f64::from(0.7_f32).into());
        assert_eq!(session.save(&file), as_saved(&expected));
    }
}

#[test]
fn paths_hold_from_another_folder() {
    let folder = Folder::new();
    let mut session = Session::open(folder.write("yard.toml", BY_HAND), Settings::default());
    let moved = [
        ("'sky.hdr'", "\"../sky.hdr\""),
        ("\"tint.glsl", "\"../tint.glsl"),
        ("\"mask.png", "\"../mask.png"),
    ];
    assert_eq!(session.save(&folder.write("été 2/yard.toml", "")), changed(BY_HAND, &moved));
}

#[test]
fn what_is_set_is_saved_as_params_and_does_not_override_an_edit() {
    let folder = Folder::new();
    let file = folder.write("yard.toml", BY_HAND.replace("spp ", "set = ['gain=3']\nspp "));
    let set = Some(vec!["interval=0.5".parse().unwrap()]);
    let mut session = Session::open(&file, Settings { set, ..Settings::default() });
    let material = session.all::<Material>()[0];
    session
        .scene
        .world
        .get_mut::<Shader>(material)
        .unwrap()
        .params
        .insert("gain".into(), 2.0.into());
    assert!(!session.save(&file).contains("set"));
}

#[test]
fn one_of_several_cameras_is_not_overwritten() {
    let folder = Folder::new();
    let cameras = "[[camera]]\nlook_from = [0, 0, 1]\n\n[[camera]]\nlook_from = [0, 0, 2]\n";
    let file = folder.write("two.toml", cameras);
    let settings = Settings { look_from: Some(dvec3(0.0, 0.0, 3.0)), ..Settings::default() };
    let saved = Session::open(&file, settings).save(&file);
    assert_eq!(saved, format!("{cameras}\n[render]\nlook_from = [0, 0, 3]\n"));
}

#[test]
fn a_refused_save_harms_nothing() {
    let folder = Folder::new();
    let file = folder.write("yard.toml", BY_HAND);
    let mut session = Session::open(&file, Settings::default());
    let refuses = |session: &mut Session, name, why| {
        let before = folder.read(name);
        let message = session.try_save(&folder.path(name)).unwrap_err().to_string();
        assert!(message.contains(why), "{message}");
        assert_eq!(folder.read(name), before);
    };
    refuses(&mut session, "car.gltf", "ends in .toml");
    session.edit::<Material>(0).metallic = 2.0;
    refuses(&mut session, "yard.toml", "metallic = 2 }`: expected a number from 0 to 1");
    session.edit::<Material>(0).metallic = 1.0;
    folder.write("yard.toml", format!("{BY_HAND}# Written meanwhile.\n"));
    refuses(&mut session, "yard.toml", "changed since it was opened");
}

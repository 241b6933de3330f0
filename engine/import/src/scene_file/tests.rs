use alhazen_scene::{
    Imager, Light, Material, Mesh, MeshInstance, Shader, Size, Subdivide, Volume, WorldFromObject,
    new_world, update, world_bounds,
};
use glam::{DVec3, Vec3};

use super::*;

fn load(text: &str) -> Result<(World, SceneFile), SceneFileError> {
    let mut world = new_world();
    let file = load_scene_file(&mut world, Path::new("room.toml"), text, &Default::default())?;
    update(&mut world);
    Ok((world, file))
}

#[test]
fn faults_point_at_their_line() {
    for (text, expected) in [
        (
            "[camera]\nlook_form = [0, 1, 4]",
            "2: unknown key `look_form`; did you mean `look_from`?",
        ),
        ("\n[[models]]\nshape = 'box'", "2: unknown key `models`; did you mean `model`?"),
        ("[[model]]\nshape = 'spere'", "2: unknown value `spere`; did you mean `sphere`?"),
        ("[[material]]\ncolor = 1", "2: unknown key `color`; did you mean `base_color`?"),
        ("[[material]]\nmatch = '*'\nroughness = 50", "3: expected a number from 0 to 1"),
        ("[render]\nseed = 1\nspp = 0", "3: spp is 0, but must be from 1"),
        ("[render]\n\ntime-limit = nan", "3: time_limit is NaN"),
        ("[environment]\nintensity = -1", "2: intensity is -1"),
        ("[[camera]]\n[[camera]]\nfov = 200", "3: fov is 200"),
        ("[camera]\nlook_at = [0, 1,5, 4]", "2: "),
        ("[[model]]\nshape = 'box'\n[[model]]\nfile = 'absent.glb'", "4: there is no file"),
        ("[[model]]\nshape = 'box'\n[[model]]\nscale = 2", "3: a [[model]] needs"),
        ("[[light]]\ntype = 'point'\nsize = 2", "3: `size` is for area lights"),
        ("[render]\nlook_at = [0, 1,5, 4]", "2: "),
        ("[[material]]\nmatch = '*'\nparams = { a = 1 }", "3: `params` needs a `shader`"),
        (
            "[[imager]]\nshader = 'contur'",
            "2: there is no built-in shader \"contur\"; did you mean",
        ),
        (
            "[[imager]]\nshader = 'contour'\nparams.inc = 1",
            "3: contour.glsl has no parameter \"inc\"",
        ),
        (
            "[[imager]]\nshader = 'contour'\nparams.ink = true",
            "3: contour.glsl: parameter ink takes",
        ),
        ("[[imager]]\nshader = 'a'\n[imager.params]\ngain = inf", "4: expected finite"),
        ("[render]\nspp = ", "2: "),
        (" \n", "1: the file is empty"),
        ("[[model]]\nshape = 'box'\nnode = { scale = 2 }", "3: a [[model.node]] needs `match`"),
        ("[[model]]\nprops = 'attic'", "2: there are no props \"attic\""),
        (
            "[[light]]\ntype = 'spot'\nlook_at = [1, 0, 0]\nrotation = [0, 0, 0]",
            "4: `rotation` aims",
        ),
        ("[[light]]\nintensity = 2", "1: a [[light]] needs a `type`"),
    ] {
        let message = load(text).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(message.starts_with(&format!("room.toml:{expected}")), "{text:?} gave {message:?}");
    }
}

#[test]
fn signs_that_only_look_right_are_named() {
    for (line, expected) in [("name\u{a0}= 'a'", "no-break space"), ("name = “a”", "curly quotes")]
    {
        let problem = load(&format!("[camera]\n{line}")).err().unwrap().problem;
        assert!(problem.contains(expected), "{problem}");
    }
}

#[test]
fn settings_are_spelled_as_flags_or_as_toml() {
    let text = "\u{feff}[render]\r\nsize = [64, 32]\r\nmax-bounces = 2\r\n[environment]\r\nsource = [1, 0, 0]";
    let (_, file) = load(text).unwrap();
    let env = Some(EnvironmentSource::Constant(Vec3::X));
    let size = Some(Size::new(64, 32));
    assert_eq!(file.settings, Settings { size, max_bounces: Some(2), env, ..Settings::default() });
}

#[test]
fn shapes_share_a_mesh_and_their_own_material_has_the_last_word() {
    let (mut world, _) = load(
        "[[model]]\nshape = 'box'\nname = 'Seat left'\nmaterial = { roughness = 0.25 }
         [[model]]\nshape = 'box'\nname = 'Leg'
         [[material]]\nmatch = 'Seat*'\nroughness = 1\nmetallic = 1",
    )
    .unwrap();
    assert_eq!(world.query::<&Mesh>().iter(&world).count(), 1);
    let mut materials = world.query::<(&Name, &Material)>();
    let mut found: Vec<_> =
        materials.iter(&world).map(|(name, m)| (name.as_str(), m.metallic, m.roughness)).collect();
    found.sort_by_key(|material| material.0);
    assert_eq!(found, [("Leg", 0.0, 0.5), ("Seat left", 1.0, 0.25)]);
}

#[test]
fn a_model_is_scaled_then_turned_about_x_y_and_z_then_moved() {
    let text = "[[model]]\nshape = 'box'\nscale = [1, 2, 3]\nrotation = [90, 90, 0]\ntranslation = [10, 0, 0]";
    let bounds = world_bounds(&mut load(text).unwrap().0).unwrap();
    assert!(bounds.max.abs_diff_eq(DVec3::new(12.0, 3.0, 1.0), 1e-9), "{bounds:?}");
}

#[test]
fn lights_face_what_they_look_at() {
    let aim = "position = [0, 0, 2]\nlook_at = [5, 0, 2]";
    let text =
        format!("[[light]]\ntype = 'spot'\n{aim}\n[[light]]\ntype = 'area'\nsize = [4, 2]\n{aim}");
    let (mut world, _) = load(&text).unwrap();
    let spot = world.query_filtered::<&WorldFromObject, With<Light>>().single(&world).unwrap().0;
    assert_eq!(spot.transform_vector3(DVec3::NEG_Z), DVec3::X);
    let mut panels = world.query_filtered::<&WorldFromObject, With<MeshInstance>>();
    let panel = panels.single(&world).unwrap().0;
    assert_eq!(panel.transform_vector3(DVec3::NEG_Z), DVec3::X);
    assert_eq!(world_bounds(&mut world).unwrap().max, DVec3::new(0.0, 1.0, 4.0));
}

#[test]
fn a_file_named_twice_is_read_once() {
    let folder = tempfile::tempdir().unwrap();
    let triangle = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": "Paint", "doubleSided": true}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "corners.bin", "byteLength": 36}]}"#;
    std::fs::write(folder.path().join("triangle.gltf"), triangle).unwrap();
    std::fs::write(folder.path().join("corners.bin"), bytemuck::bytes_of(&Vec3::AXES)).unwrap();
    let text = "[[model]]\nfile = 'triangle.gltf'\nmaterial = { roughness = 0.5 }
                [[model]]\nfile = '.\\triangle.gltf'";
    let mut world = new_world();
    let file =
        load_scene_file(&mut world, &folder.path().join("two.toml"), text, &Default::default())
            .unwrap();
    assert_eq!((file.models.len(), world.query::<&Mesh>().iter(&world).count()), (1, 1));
    let mut instances = world.query::<&MeshInstance>();
    let roughness =
        |instance: &MeshInstance| world.get::<Material>(instance.materials[0]).unwrap().roughness;
    let mut found: Vec<f32> = instances.iter(&world).map(roughness).collect();
    found.sort_by(f32::total_cmp);
    assert_eq!(found, [0.5, 1.0]);
}

#[test]
fn shaders_reach_their_entities() {
    let (mut world, _) = load(
        "[[model]]\nshape = 'box'
         [[material]]\nmatch = 'box'\nshader = 'contour'\nparams = { interval = 4 }\nsubdivide = 2
         [[volume]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\nshader = 'plastic'
         [[imager]]\nshader = 'contour'\n[[imager]]\nshader = 'plastic'",
    )
    .unwrap();
    let on_material = world.query::<(&Shader, &Subdivide)>().single(&world).unwrap();
    assert_eq!(on_material, (&Shader::builtin("contour").with("interval", 4.0), &Subdivide(2)));
    let on_volume = world.query_filtered::<&Shader, With<Volume>>().single(&world).unwrap();
    assert_eq!(on_volume, &Shader::builtin("plastic"));
    let mut imagers = world.query::<(&Imager, &Shader)>();
    let last = imagers.iter(&world).max_by_key(|(imager, _)| imager.order).unwrap();
    assert_eq!(last.1, &Shader::builtin("plastic"));
}

//! Every kind of edit, in every kind of scene.

use alhazen::{BUILTIN_SCENES, Scene, Settings};
use alhazen_import::load_image;
use alhazen_scene::*;
use fastrand::Rng;
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3, dvec3};

use super::{Session, describe};
use crate::robustness::folder::{Folder, render, thumbnail};

const YARD: &str = "
model = [
    { file = 'car.gltf', rotation = [0, 180, 0], scale = [-1, -1, 1] },
    { file = 'car.gltf', variant = 'Racing', material.clearcoat = 1 },
    { shape = 'box', material = { shader = 'tint.glsl', params.gain = 2 } },
    { shape = 'box', matrix = [1, 0, 0, 1, 1, 0, 0, 0, 1], visible = false },
]
[[material]]
match = '*'
shader = 'tint.glsl'
[[light]]
type = 'directional'
position = [1, 2, 3]
[[light]]
type = 'spot'
position = [0, 4, 0]
look_at = [0, 0, 0]
[[light]]
type = 'area'
color = [1, 0.5, 0.25]
intensity = 3
[volume]
min = [0, 0, 0]
max = [1, 1, 1]
shader = 'cloud'
[imager]
shader = 'amplify'
";

fn edit_the_car(session: &mut Session) {
    session.named("Wheel", 1).get_mut::<ParentFromObject>().unwrap().0.translation.y = 0.5;
    session.edit::<Pose>(0).scale.y = 0.75;
    let unnamed = session.all::<MeshInstance>().into_iter();
    let unnamed = unnamed.filter(|&node| session.scene.world.get::<Name>(node).is_none()).min();
    session.scene.world.entity_mut(unnamed.unwrap()).insert(Hidden);
    session.edit::<Light>(0).intensity = 20.0;
    session.edit::<Material>(1).base_color.x = 0.7;
    select_variant(&mut session.scene.world, session.scene.models[0].root, Some("Racing"));
}

#[test]
fn an_edited_model_renders_the_same_from_its_scene_file() {
    let folder = Folder::new();
    let env = Some(EnvironmentSource::File(folder.path("sky.hdr")));
    let settings = Settings { env, env_rotation: Some(30.0), time: Some(0.4), ..thumbnail() };
    let unedited = render(Scene::load(folder.path("car.gltf"), settings.clone()).unwrap());
    let mut session = Session::open(folder.path("car.gltf"), settings);
    edit_the_car(&mut session);
    let file = folder.write("shots/car.toml", "");
    let expected = r#"[[model]]
file = "../car.gltf"
variant = "Racing"

[[model.node]]
match = "Body"
rotation = [0, 180, 0]
scale = [-1, 0.75, -1]

[[model.node]]
match = "Wheel"
index = 1
translation = [1, 0.5, 0]

[[model.node]]
index = 3
visible = false

[[model.node]]
match = "Lamp"
light = { intensity = 20 }

[environment]
source = "../sky.hdr"
rotation = 30

[render]
size = "32x24"
spp = 2
time = 0.4

[[material]]
match = "Paint"
index = 1
base_color = [0.7, 0, 1]
"#;
    assert_eq!(session.save(&file), expected);
    let saved = render(Scene::load(file, Settings::default()).unwrap());
    assert!(saved == render(session.scene) && saved != unedited);
}

fn random_transform(rng: &mut Rng, from: DAffine3) -> DAffine3 {
    let mut vector = || dvec3(rng.f64(), rng.f64(), rng.f64()) * 4.0 - 2.0;
    let (a, b) = (vector(), vector());
    match rng.u32(..6) {
        0 => DAffine3::from_translation(a) * from,
        1 => from * DAffine3::from_scale(a),
        2 => DAffine3::from_quat(DQuat::from_scaled_axis(a)) * from,
        3 => ParentFromObject::looking_at(a, b).0,
        4 => DAffine3::from_rotation_y(std::f64::consts::FRAC_PI_2) * from,
        _ => DAffine3::from_mat3(DMat3::from_cols(a, b, DVec3::Z)),
    }
}

fn edit_at_random(session: &mut Session, folder: &Folder, rng: &mut Rng) {
    let placed = rng.choice(session.all::<ParentFromObject>()).unwrap();
    let material = rng.choice(session.all::<Material>()).unwrap();
    let light = rng.choice(session.all::<Light>()).unwrap();
    let world = &mut session.scene.world;
    match rng.u32(..10) {
        0..=2 if world.get::<Pose>(placed).is_none() => {
            let mut transform = world.get_mut::<ParentFromObject>(placed).unwrap();
            transform.0 = random_transform(rng, transform.0);
        }
        0..=2 => {
            world.get_mut::<Pose>(placed).unwrap().rotation = DQuat::from_rotation_z(rng.f64())
        }
        3 => {
            if world.entity_mut(placed).take::<Hidden>().is_none() {
                world.entity_mut(placed).insert(Hidden);
            }
        }
        4 => {
            let mut material = world.get_mut::<Material>(material).unwrap();
            (material.base_color.w, material.anisotropy_rotation) = (rng.f32(), rng.f32());
            (material.emissive.y, material.emissive_strength) = (rng.f32(), 9.0 * rng.f32());
            material.attenuation_distance = rng.choice([0.3, f32::INFINITY]).unwrap();
            let modes =
                [AlphaMode::Opaque, AlphaMode::Blend, AlphaMode::Mask { cutoff: rng.f32() }];
            material.alpha_mode = rng.choice(modes).unwrap();
        }
        5 => {
            let spot =
                LightKind::Spot { inner_angle: 0.5 * rng.f32(), outer_angle: 0.5 + rng.f32() };
            let kind = rng.choice([spot, LightKind::Point, LightKind::Directional]).unwrap();
            let range = (kind != LightKind::Directional && rng.bool()).then_some(7.1);
            world.entity_mut(light).insert(Light {
                kind,
                color: Vec3::X,
                intensity: rng.f32(),
                range,
            });
        }
        6 => {
            let mask = ParamValue::Image(load_image(world, &folder.path("mask.png")).unwrap());
            let shader = Shader::new(ShaderSource::read(&folder.path("tint.glsl")).unwrap());
            let params = [("mask", mask), ("gain", rng.f64().into()), ("tint", Vec3::Y.into())];
            let (name, value) = rng.choice(params).unwrap();
            world.entity_mut(material).insert(shader.with(name, value));
        }
        7 => select_variant(world, session.scene.models[0].root, rng.bool().then_some("Racing")),
        8 => drop(world.entity_mut(material).take::<Shader>()),
        _ => session.edit::<Volume>(0).max.y = 1.0 + rng.f32(),
    }
}

#[test]
fn random_edits_survive_one_generation_after_another() {
    let folder = Folder::new();
    for seed in 0..4 {
        let (rng, mut file) = (&mut Rng::with_seed(seed), folder.write("yard.toml", YARD));
        for name in ["yard.toml", "a/b/yard.toml", "a/b/yard.toml"] {
            let mut session = Session::open(&file, Settings::default());
            (0..25).for_each(|_| edit_at_random(&mut session, &folder, rng));
            if file != folder.path(name) {
                file = folder.write(name, "");
            }
            session.save(&file);
        }
    }
}

#[test]
fn built_in_scenes_are_saved_with_their_props() {
    let folder = Folder::new();
    for builtin in BUILTIN_SCENES {
        let mut session = Session::open(builtin.name, Settings::default());
        assert_eq!(session.original.scene_file(), None);
        let last = *session.all::<MeshInstance>().last().unwrap();
        session.scene.world.get_mut::<ParentFromObject>(last).unwrap().0.translation.x += 0.25;
        session.edit::<Material>(0).roughness = 0.123;
        session.save(&folder.path("saved.toml"));
    }
}

#[test]
fn what_cannot_be_saved_is_told() {
    let folder = Folder::new();
    let settings = Settings { time: Some(0.5), ..Settings::default() };
    let mut session = Session::open(folder.path("car.gltf"), settings);
    session.edit::<Pose>(0).translation.z = 3.0;
    session.named("Wheel", 0).despawn();
    session.scene.world.spawn(Light::white(LightKind::Point, 1.0));
    let material = session.all::<Material>()[0];
    session.edit::<Material>(0).textures.insert(TextureSlot::Normal, Texture::new(material));
    session.named("Lamp", 0).remove::<Light>();
    let told = session.try_save(&folder.path("car.toml")).unwrap().join("\n");
    for part in [
        "node \"Body\": an edit of what its animation sets",
        "node \"Wheel\" was removed",
        "added to the scene",
        "material \"Paint\": a new mesh, parent, material or image",
        "node \"Lamp\": its color, intensity",
    ] {
        assert!(told.contains(part), "{part:?} is not in:\n{told}");
    }
}

#[test]
fn a_model_is_read_again_under_its_unsaved_edits() {
    let folder = Folder::new();
    let mut session = Session::open(folder.path("car.gltf"), thumbnail());
    edit_the_car(&mut session);
    update(&mut session.scene.world);
    let draft = session.original.draft(&session.scene.world, &session.scene.settings);
    let (scene, original) = draft.reload().unwrap();
    let mut reloaded = Session { scene, original };
    assert_eq!(describe(&mut reloaded.scene.world), describe(&mut session.scene.world));
    assert_eq!(reloaded.save(&folder.path("a.toml")), session.save(&folder.path("b.toml")));
}

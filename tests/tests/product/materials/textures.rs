//! How materials read images, and how edits reach the device.

use std::f32::consts::FRAC_PI_2;

use alhazen_render::materials::{self, Feature, Materials};
use alhazen_scene::{AlphaMode, Image, Material, Sampler, Texture, TextureSlot, Workflow, Wrap};
use alhazen_shaders::{KernelSource, ShaderStruct};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec2};

use super::Probe;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
struct Answer {
    base_color: Vec3,
    opacity: f32,
    emission: Vec3,
    roughness: f32,
    normal: Vec3,
    normal_from_behind: Vec3,
    anisotropy_direction: Vec3,
    extension_colors: [Vec3; 3],
    factors: [f32; 11],
}

const SLOTS: [TextureSlot; 4] = [
    TextureSlot::BaseColor,
    TextureSlot::MetallicRoughness,
    TextureSlot::Normal,
    TextureSlot::Emissive,
];

fn image(width: u32, values: impl IntoIterator<Item = u8>) -> Image {
    let texels: Vec<[u8; 4]> = values.into_iter().map(|value| [value; 4]).collect();
    Image { width, height: texels.len() as u32 / width, texels: texels.into() }
}

/// A material that has `texture` in every slot that the probe reads.
fn textured(texture: Texture) -> Material {
    Material {
        textures: SLOTS.map(|slot| (slot, texture)).into(),
        emissive: Vec3::ONE,
        alpha_mode: AlphaMode::Blend,
        ..Material::lambertian(Vec3::ONE)
    }
}

/// A probe, and a plain texture of `image`. All probes have the same flags, and so one kernel.
fn probe_with(image: Image) -> (Probe, Texture) {
    let source = KernelSource::text("texture_probe", include_str!("texture_probe.comp"));
    let mut probe = Probe::new(source);
    let texture = Texture::new(probe.world.spawn(image).id());
    probe.world.resource_mut::<Materials>().require(Feature::Clearcoat);
    for wrap in [Wrap::Mirror, Wrap::Clamp] {
        let sampler = Sampler { wrap_u: wrap, wrap_v: wrap, nearest: true };
        probe.set_material(textured(Texture { sampler, uv_set: 1, rotation: 1.0, ..texture }));
    }
    (probe, texture)
}

fn read(probe: &mut Probe, material: Material, uvs: &[Vec2]) -> Vec<Answer> {
    let index = probe.set_material(material);
    probe.ask(index, uvs)
}

/// Checks the linear value at each UV, in steps of 1/255.
#[track_caller]
fn assert_reads(probe: &mut Probe, texture: Texture, expected: &[(Vec2, f32)]) {
    let uvs: Vec<Vec2> = expected.iter().map(|&(uv, _)| uv).collect();
    for (answer, (uv, expected)) in read(probe, textured(texture), &uvs).iter().zip(expected) {
        let value = answer.roughness * 255.0;
        assert!((value - expected).abs() < 0.01, "{texture:?} at {uv}: {value}, not {expected}");
    }
}

#[test]
fn colors_are_srgb_and_data_is_linear() {
    let (mut probe, texture) = probe_with(image(256, 0..=255));
    let centers: Vec<Vec2> = (0..256).map(|x| vec2((x as f32 + 0.5) / 256.0, 0.5)).collect();
    let answers = read(&mut probe, textured(texture), &centers);
    for (value, answer) in answers.iter().enumerate() {
        let stored = value as f32 / 255.0;
        let decoded =
            if stored <= 0.04045 { stored / 12.92 } else { ((stored + 0.055) / 1.055).powf(2.4) };
        assert!(answer.base_color.abs_diff_eq(Vec3::splat(decoded), 1e-4), "{value}: {answer:?}");
        assert!(answer.emission.abs_diff_eq(answer.base_color, 1e-6), "{value}: {answer:?}");
        assert!((answer.opacity - stored).abs() < 1e-6, "{value}: {answer:?}");
    }
    assert_eq!((answers[0].base_color, answers[255].base_color), (Vec3::ZERO, Vec3::ONE));
    let Answer { base_color, roughness, .. } = answers[128];
    assert_eq!(format!("{:.3} {roughness:.3}", base_color.x), "0.216 0.502");
}

#[test]
fn colors_are_decoded_before_they_are_filtered() {
    let (mut probe, texture) = probe_with(image(2, [0, 255]));
    let answer = read(&mut probe, textured(texture), &[Vec2::splat(0.5)])[0];
    assert!(answer.base_color.abs_diff_eq(Vec3::splat(0.5), 1e-6), "{answer:?}");
}

#[test]
fn samplers_wrap_and_filter_on_each_axis() {
    let ramp = [0, 40, 80, 120];
    let positions = [0.0, 0.3, 1.125, -0.375, 2.875];
    for (wrap, nearest, values) in [
        (Wrap::Repeat, false, [60.0, 28.0, 0.0, 80.0, 120.0]),
        (Wrap::Mirror, false, [0.0, 28.0, 120.0, 40.0, 120.0]),
        (Wrap::Clamp, false, [0.0, 28.0, 120.0, 0.0, 120.0]),
        (Wrap::Repeat, true, [0.0, 40.0, 0.0, 80.0, 120.0]),
    ] {
        let across = Sampler { wrap_u: wrap, nearest, ..Sampler::default() };
        let down = Sampler { wrap_v: wrap, nearest, ..Sampler::default() };
        let (mut probe, row) = probe_with(image(4, ramp));
        let column = Texture::new(probe.world.spawn(image(1, ramp)).id());
        for (texture, sampler, axis) in [(row, across, Vec2::X), (column, down, Vec2::Y)] {
            let expected: Vec<_> = positions.iter().map(|&at| at * axis).zip(values).collect();
            assert_reads(&mut probe, Texture { sampler, ..texture }, &expected);
        }
    }
}

#[test]
fn transforms_scale_then_turn_then_shift() {
    let (mut probe, texture) = probe_with(image(4, 0..16));
    let (scale, offset) = (vec2(2.0, 1.0), vec2(0.125, 0.875));
    // A quarter turn counter-clockwise takes +u up the image, and +v to the right.
    let turned = Texture { scale, rotation: FRAC_PI_2, offset, ..texture };
    let expected = [(Vec2::ZERO, 12.0), (vec2(0.25, 0.0), 4.0), (vec2(0.0, 0.25), 13.0)];
    assert_reads(&mut probe, turned, &expected);
    assert_reads(&mut probe, Texture { uv_set: 1, ..texture }, &[(vec2(0.375, 0.125), 4.0)]);
}

#[test]
fn wild_uvs_stay_inside_the_image() {
    let (mut probe, texture) = probe_with(image(3, [77; 9]));
    let wild = [f32::NAN, f32::INFINITY, f32::MIN, 3e9, -1e-30].map(|u| (vec2(u, -u), 77.0));
    for wrap in [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp] {
        let sampler = Sampler { wrap_u: wrap, wrap_v: wrap, nearest: false };
        assert_reads(&mut probe, Texture { sampler, ..texture }, &wild);
    }
}

#[test]
fn masks_cut_at_their_cutoff() {
    let (mut probe, texture) = probe_with(image(4, [254, 254, 255, 255]));
    let mask = Material { alpha_mode: AlphaMode::Mask { cutoff: 1.0 }, ..textured(texture) };
    let answers = read(&mut probe, mask, &[vec2(0.21, 0.3), vec2(0.71, 0.3)]);
    assert_eq!([answers[0].opacity, answers[1].opacity], [0.0, 1.0]);
}

#[test]
fn normal_maps_scale_and_flip() {
    let texels = [[255, 0, 255, 255]].into();
    let (mut probe, texture) = probe_with(Image { width: 1, height: 1, texels });
    let material = Material { normal_scale: 0.5, ..textured(texture) };
    let answer = read(&mut probe, material, &[Vec2::ZERO])[0];
    assert!(answer.normal.abs_diff_eq(Vec3::new(0.5, -0.5, 1.0).normalize(), 1e-5), "{answer:?}");
    assert!(answer.normal_from_behind.abs_diff_eq(-answer.normal, 1e-6), "{answer:?}");
}

#[test]
fn every_slot_reads_the_channel_that_its_extension_names() {
    use TextureSlot::*;
    let [r, g, b, a] = [0.2, 0.4, 0.6, 0.8];
    let decoded = Vec3::new(0.0331, 0.1329, 0.3185);
    let texels = [[51, 102, 153, 204]].into();
    let (mut probe, texture) = probe_with(Image { width: 1, height: 1, texels });
    let legacy = Material {
        workflow: Workflow::SpecularGlossiness { specular: Vec3::ONE, glossiness: 0.5 },
        textures: [(SpecularGlossiness, texture)].into(),
        ..Material::default()
    };
    probe.set_material(legacy.clone());
    #[rustfmt::skip]
    let slots = [
        MetallicRoughness, Specular, SpecularColor, Transmission, DiffuseTransmission,
        DiffuseTransmissionColor, Clearcoat, ClearcoatRoughness, ClearcoatNormal, SheenColor,
        SheenRoughness, Anisotropy, Iridescence, IridescenceThickness,
    ];
    let material = Material {
        transmission: 1.0,
        diffuse_transmission: 1.0,
        clearcoat: 1.0,
        clearcoat_roughness: 1.0,
        sheen_color: Vec3::ONE,
        sheen_roughness: 1.0,
        anisotropy: 1.0,
        anisotropy_rotation: FRAC_PI_2,
        iridescence: 1.0,
        textures: slots.map(|slot| (slot, texture)).into(),
        ..Material::default()
    };

    let answer = read(&mut probe, material, &[Vec2::ZERO])[0];
    let signed = 2.0 * Vec3::new(r, g, b) - 1.0;
    let factors = [b, a, r, a, r, g, signed.normalize().x, a, b, r, 100.0 + 300.0 * g];
    let is_near = |(actual, expected): (&f32, f32)| (actual - expected).abs() < 1e-4;
    assert!(answer.factors.iter().zip(factors).all(is_near), "{answer:?}");
    assert!((answer.roughness - g).abs() < 1e-6, "{answer:?}");
    assert!(answer.extension_colors.iter().all(|c| c.abs_diff_eq(decoded, 2e-4)), "{answer:?}");
    let turned = signed.truncate().perp().normalize().extend(0.0);
    assert!(answer.anisotropy_direction.abs_diff_eq(turned, 1e-5), "{answer:?}");

    let answer = read(&mut probe, legacy, &[Vec2::ZERO])[0];
    assert!(answer.extension_colors[0].abs_diff_eq(decoded, 2e-4), "{answer:?}");
    assert!((answer.roughness - (1.0 - 0.5 * a)).abs() < 1e-6, "{answer:?}");
}

#[test]
fn a_clear_coat_dims_emission() {
    let (mut probe, texture) = probe_with(image(1, [255]));
    let answer =
        read(&mut probe, Material { clearcoat: 0.5, ..textured(texture) }, &[Vec2::ZERO])[0];
    assert!(answer.emission.abs_diff_eq(Vec3::splat(0.98), 1e-6), "{answer:?}");
}

#[test]
fn editing_or_removing_an_image_changes_its_materials() {
    let (mut probe, texture) = probe_with(image(1, [51]));
    let index = probe.set_material(textured(texture));
    let roughness =
        |probe: &mut Probe| probe.ask::<_, _, Answer>(index, &[Vec2::ZERO])[0].roughness;
    assert!(!materials::sync(&mut probe.world).unwrap());

    probe.world.entity_mut(texture.image).insert(image(8, [102; 64]));
    assert!(materials::sync(&mut probe.world).unwrap());
    assert!((roughness(&mut probe) - 0.4).abs() < 1e-6);

    probe.world.despawn(texture.image);
    assert!(materials::sync(&mut probe.world).unwrap());
    assert_eq!(roughness(&mut probe), 1.0);
}

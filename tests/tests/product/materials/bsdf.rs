//! The layered BSDF: its sampling, its energy, and values that the specification fixes.

use std::f32::consts::{FRAC_1_PI, PI};

use alhazen_scene::{Material, Workflow};
use alhazen_tests::chi_square;
use glam::{Vec2, Vec3};

use super::bsdf_probe::{Answer, Case, direction, new_probe};

const WHITE: Vec3 = Vec3::ONE;
const RUST: Vec3 = Vec3::new(0.7, 0.3, 0.1);

fn plastic(roughness: f32) -> Material {
    Material::plastic(WHITE, roughness)
}

fn metal(roughness: f32) -> Material {
    Material::metal(WHITE, roughness)
}

fn brushed(roughness: f32) -> Material {
    Material { anisotropy: 0.7, anisotropy_rotation: 0.3, ..metal(roughness) }
}

fn coated(roughness: f32) -> Material {
    Material { clearcoat: 1.0, clearcoat_roughness: roughness, ..plastic(roughness) }
}

fn velvet(roughness: f32) -> Material {
    Material { sheen_color: WHITE, sheen_roughness: roughness, ..plastic(roughness) }
}

fn paper(roughness: f32) -> Material {
    Material { diffuse_transmission: 0.4, ..plastic(roughness) }
}

fn pane(roughness: f32) -> Material {
    Material { transmission: 1.0, ..plastic(roughness) }
}

fn glass(roughness: f32) -> Material {
    Material { thickness: 1.0, ..pane(roughness) }
}

fn diamond(roughness: f32) -> Material {
    Material { ior: 2.42, ..glass(roughness) }
}

fn everything(roughness: f32) -> Material {
    Material {
        metallic: 0.3,
        transmission: 0.5,
        thickness: 1.0,
        diffuse_transmission: 0.3,
        sheen_color: WHITE * 0.5,
        sheen_roughness: roughness,
        ..coated(roughness)
    }
}

/// White materials, each with the sides from which it can be seen.
fn white_cases(roughness: f32, cos_theta: f32) -> Vec<Case> {
    let kinds: [(&str, fn(f32) -> Material); 10] = [
        ("plastic", plastic),
        ("metal", metal),
        ("brushed metal", brushed),
        ("clear coat", coated),
        ("sheen", velvet),
        ("diffuse transmission", paper),
        ("pane", pane),
        ("glass", glass),
        ("diamond", diamond),
        ("every layer", everything),
    ];
    let outside = kinds.map(|(name, kind)| Case::new(name, kind(roughness), cos_theta));
    let inside = outside.iter().filter(|case| case.material.is_solid()).cloned().map(Case::inside);
    inside.chain(outside.clone()).collect()
}

/// A Fibonacci lattice, which integrates far better than random points.
fn lattice() -> Vec<Vec2> {
    const COUNT: u32 = 6765;
    const STRIDE: u32 = 4181;
    let point = |i: u32| (Vec2::new(i as f32, (i * STRIDE % COUNT) as f32) + 0.5) / COUNT as f32;
    (0..COUNT).map(point).collect()
}

fn mean(answers: &[Answer], of: impl Fn(&Answer) -> Vec3) -> Vec3 {
    answers.iter().map(of).sum::<Vec3>() / answers.len() as f32
}

fn albedo(case: &Case) -> Vec3 {
    mean(&case.draw(&lattice()), |answer| answer.weight)
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.abs_diff_eq(expected, tolerance), "{actual}, not {expected}");
}

#[track_caller]
fn assert_all_white(cases: impl IntoIterator<Item = Case>, tolerance: f32) {
    let failures: Vec<String> = (cases.into_iter())
        .map(|case| (albedo(&case), case))
        .filter(|(albedo, _)| !albedo.abs_diff_eq(WHITE, tolerance))
        .map(|(albedo, case)| format!("{case}: {albedo:.4}"))
        .collect();
    assert!(failures.is_empty(), "not white:\n{}", failures.join("\n"));
}

fn chi_square_of(
    sampled: &Case,
    claimed: &Case,
    significance: f64,
) -> Result<(), chi_square::Rejection> {
    let answers = sampled.draw(&chi_square::random_pairs(50_000, 7));
    let samples: Vec<_> = answers.iter().map(Answer::rough_direction).collect();
    let pdf = |wi: &[Vec3]| claimed.evaluate(wi).iter().map(|answer| answer.pdf_solid).collect();
    chi_square::check(&samples, pdf, significance)
}

#[test]
fn every_lobe_follows_its_pdf() {
    let mut cases = white_cases(0.6, 0.8);
    cases.extend(white_cases(0.9, 0.15));
    cases.extend(white_cases(0.7, 0.5).into_iter().map(|case| case.tilted(-35.0)));
    let film = Material { iridescence: 1.0, ..Material::metal(RUST, 0.4) };
    cases.push(Case::new("iridescence", film, 0.6));
    cases.push(Case::new("smooth coat", Material { roughness: 0.5, ..coated(0.0) }, 0.3));
    for case in &cases {
        let verdict = chi_square_of(case, case, 0.01 / cases.len() as f64);
        verdict.unwrap_or_else(|rejection| panic!("{case}: {rejection:?}"));
    }
}

#[test]
fn a_wrong_pdf_is_rejected() {
    let [sampled, claimed] = [0.5, 0.53].map(|roughness| Case::new("metal", metal(roughness), 0.7));
    assert!(chi_square_of(&sampled, &claimed, 1e-6).is_err());
}

#[test]
fn white_stays_white_in_the_furnace() {
    let roughnesses = [0.0, 0.05, 0.15, 0.3, 0.55, 0.8, 1.0];
    // Glass reflects totally from a cosine of 0.745, and diamond from 0.911.
    let cosines = [1.0, 0.91, 0.745, 0.4, 0.15, 0.03];
    let views = roughnesses.into_iter().flat_map(|roughness| cosines.map(|cos| (roughness, cos)));
    assert_all_white(views.flat_map(|(roughness, cos)| white_cases(roughness, cos)), 0.015);
}

#[test]
fn tilted_normals_keep_the_energy() {
    for (degrees, cos_theta) in [(-20.0, 0.1), (-60.0, 0.6), (45.0, 0.9), (80.0, 0.3)] {
        let cases = [0.0, 0.4, 1.0].into_iter().flat_map(|r| white_cases(r, cos_theta));
        assert_all_white(cases.map(|case| case.tilted(degrees)), 0.02);
    }
}

/// A random value in [0, 1] that is often an end of it, where formulas break.
fn edgy(random: &mut fastrand::Rng) -> f32 {
    [0.0, 1.0, 1e-4, random.f32(), random.f32()][random.usize(..5)]
}

fn random_case(random: &mut fastrand::Rng) -> Case {
    let mut next = || edgy(random);
    let material = Material {
        metallic: next(),
        ior: [0.0, 1.0, 1.002, 1.5, 9.0][(next() * 4.9) as usize],
        specular: next(),
        specular_color: Vec3::new(next(), next(), 30.0 * next()),
        transmission: next(),
        thickness: next(),
        diffuse_transmission: next(),
        clearcoat: next(),
        clearcoat_roughness: next(),
        sheen_color: Vec3::new(next(), next(), next()),
        sheen_roughness: next(),
        anisotropy: next(),
        iridescence: next(),
        iridescence_ior: 1.0 + next(),
        iridescence_thickness_max: 1200.0 * next(),
        ..Material::plastic(Vec3::new(next(), next(), next()), next())
    };
    let from_inside = material.is_solid() && next() > 0.5;
    Case { from_inside, ..Case::new("random", material, next()) }.tilted(-90.0 * next())
}

#[test]
fn any_material_gives_sound_samples() {
    let mut random = fastrand::Rng::with_seed(11);
    let mut u = chi_square::random_pairs(250, 3);
    u.extend([Vec2::ZERO, Vec2::splat(1.0_f32.next_down()), Vec2::Y * 1.0_f32.next_down()]);
    for case in (0..600).map(|_| random_case(&mut random)) {
        for answer in case.draw(&u) {
            let sound = |v: Vec3| v.is_finite() && v.min_element() >= 0.0;
            let mut holds = sound(answer.weight) && sound(answer.straight);
            if answer.sampled_pdf_solid != 0.0 {
                holds &=
                    answer.wi.is_normalized() && answer.is_transmitted() == (answer.wi.z < 0.0);
            }
            if answer.rough_direction().is_some() {
                let tolerance = 1e-3 * (1.0 + answer.weight.max_element());
                holds &= answer.weight.abs_diff_eq(answer.value / answer.pdf_solid, tolerance);
            }
            assert!(holds, "{case}: {answer:?}\n{:?}", case.material);
        }
    }
}

#[test]
fn without_specular_a_surface_is_lambertian() {
    let case = Case::new("matte", Material::lambertian(RUST), 0.2);
    for answers in [case.draw(&lattice()), case.draw_with(&mut new_probe(), &lattice())] {
        for answer in answers {
            assert_near(answer.weight, RUST, 1e-6);
            assert_near(answer.value, RUST * answer.wi.z * FRAC_1_PI, 1e-6);
        }
    }
}

#[test]
fn a_punctual_light_follows_the_mapped_normal_and_does_not_leak() {
    let case = Case::new("matte", Material::lambertian(WHITE), 0.5).tilted(50.0);
    let lights = [0.9, 0.5, 0.1, -0.1].map(|cos_theta| direction(cos_theta, 1.0));
    for (light, answer) in lights.iter().zip(case.evaluate(&lights)) {
        let expected = if light.z > 0.0 { light.dot(case.normal) / PI } else { 0.0 };
        assert_near(answer.punctual_value, Vec3::splat(expected), 1e-5);
    }
}

#[test]
fn reflectance_at_normal_incidence_is_as_specified() {
    let black = Material::plastic(Vec3::ZERO, 0.0);
    let legacy = Workflow::SpecularGlossiness { specular: RUST, glossiness: 1.0 };
    let film = |iridescence_ior, thickness| Material {
        iridescence: 1.0,
        iridescence_ior,
        iridescence_thickness_max: thickness,
        ..black.clone()
    };
    for (material, expected) in [
        (black.clone(), WHITE * 0.04),
        (Material::metal(RUST, 0.0), RUST),
        (Material { ior: 2.0, ..black.clone() }, WHITE / 9.0),
        (Material { specular: 0.5, specular_color: RUST, ..black.clone() }, RUST * 0.02),
        (Material { ior: 0.0, specular_color: RUST, ..black.clone() }, RUST),
        (Material { workflow: legacy, ..black.clone() }, RUST),
        (Material { clearcoat: 0.5, specular: 0.0, ..black.clone() }, WHITE * 0.02),
        (film(1.3, 0.0), WHITE * 0.04),
    ] {
        assert_near(albedo(&Case::new("mirror", material, 1.0)), expected, 1e-4);
    }
    // A quarter wave of the geometric mean of the IORs is an anti-reflection coating.
    let ior = 1.5_f32.sqrt();
    assert!(albedo(&Case::new("coating", film(ior, 550.0 / 4.0 / ior), 1.0)).y < 0.001);
}

#[test]
fn anisotropy_stretches_the_highlight_along_its_direction() {
    let case = Case::new("brushed metal", brushed(0.2), 1.0);
    let lights = [0.3, 0.3 + PI / 2.0, -0.3].map(|phi| direction(0.8, phi));
    let values: Vec<f32> = case.evaluate(&lights).iter().map(|answer| answer.value.x).collect();
    assert!(values[0] > 100.0 * values[1] && values[0] > 10.0 * values[2], "{values:?}");
}

#[test]
fn smooth_glass_obeys_snell_and_fresnel() {
    // At Brewster's angle the refracted ray is at right angles to the reflected one.
    let (sin_theta, cos_theta) = 1.5_f32.atan().sin_cos();
    let answers = Case::new("glass", glass(0.0), cos_theta).draw(&lattice());
    for answer in &answers {
        let expected = if answer.is_transmitted() { -sin_theta } else { cos_theta };
        assert!(answer.is_delta() && (answer.wi.z - expected).abs() < 1e-5, "{answer:?}");
    }
    let reflectance = 0.5 * (1.25_f32 / 3.25).powi(2);
    assert_near(answers[0].straight, WHITE * (1.0 - reflectance), 1e-5);
    let trapped = Case::new("glass", glass(0.0), 0.7).inside().draw(&lattice());
    assert!(!trapped.iter().any(Answer::is_transmitted));
}

#[test]
fn a_shadow_ray_keeps_what_a_smooth_pane_transmits() {
    let layered = Material { base_color: RUST.extend(1.0), thickness: 0.0, ..everything(0.0) };
    let answers = Case::new("pane", layered, 0.4).draw(&lattice());
    let passes = |answer: &Answer| answer.is_delta() && answer.is_transmitted();
    let transmitted = mean(&answers, |answer| answer.weight * f32::from(passes(answer)));
    assert!(transmitted.x > 0.1);
    assert_near(answers[0].straight, transmitted, 1e-3);
}

#[test]
fn matched_media_have_no_interface() {
    for material in [glass(0.7), pane(0.7)] {
        let case = Case::new("air", Material { ior: 1.0, ..material }, 0.1);
        for answer in case.draw(&lattice()) {
            assert_near(answer.wi, -case.wo, 1e-6);
            assert_near(answer.weight, WHITE, 1e-6);
        }
    }
}

#[test]
fn wavelengths_average_to_white_and_blue_bends_most() {
    let flint = Material { dispersion: 20.0 / 32.0, ..glass(0.0) };
    let answers = Case::new("flint", flint, 1.0).draw(&lattice());
    assert_near(mean(&answers, |answer| answer.wavelength_weight), WHITE, 1e-3);
    let excess = mean(&answers, |answer| answer.wavelength_weight * (answer.dispersed_ior - 1.5));
    // Red and blue are near the lines C and F, whose IORs differ by (n - 1) / V.
    assert!(excess.x < excess.y && excess.y < excess.z, "{excess}");
    assert!(((excess.z - excess.x) / (0.5 / 32.0) - 1.0).abs() < 0.2, "{excess}");
}

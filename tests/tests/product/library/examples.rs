//! The crate's examples, at a small size.

#[path = "../../../../tools/examples/dataset.rs"]
#[expect(dead_code, reason = "its `main` only chooses the folder and the size")]
mod dataset;
#[path = "../../../../tools/examples/instances.rs"]
#[expect(dead_code, reason = "its `main` only chooses the file and the size")]
mod instances;

use std::fs;

use alhazen::{Aov, Settings, Size};
use glam::{UVec2, uvec2};
use serde_json::Value;

#[test]
fn the_spiral_shows_many_instances_in_both_its_colours() {
    let (size, aov) = (Some(Size(uvec2(96, 54))), Some(vec![Aov::Instance]));
    let mut picture =
        instances::render(Settings { size, aov, spp: Some(2), ..Settings::default() }).unwrap();
    let (_, mut ids) = picture.pass(Aov::Instance).unwrap().remove(0);
    ids.sort_by(f32::total_cmp);
    ids.dedup();
    assert!(ids.len() > 1000, "{} instances are seen", ids.len());
    let radiance = picture.radiance().unwrap();
    assert!(radiance.iter().filter(|pixel| pixel.x > 3.0 * pixel.z).count() > 200);
    assert!(radiance.iter().filter(|pixel| pixel.z > 3.0 * pixel.x).count() > 200);
}

#[test]
fn the_data_set_has_new_objects_in_each_picture_whose_labels_fit_their_masks() {
    let folder = tempfile::tempdir().unwrap();
    dataset::generate(folder.path(), 3, uvec2(64, 48)).unwrap();
    let mut masks = Vec::new();
    for index in 0..3 {
        let file = |extension| folder.path().join(format!("{index:04}.{extension}"));
        let picture = image::open(file("png")).unwrap().into_rgb8();
        let mask = image::open(file("mask.png")).unwrap().into_luma8();
        let labels: Vec<Value> = serde_json::from_slice(&fs::read(file("json")).unwrap()).unwrap();
        assert!((3..=6).contains(&labels.len()), "{labels:?}");
        for label in labels {
            let own = mask.enumerate_pixels().filter(|(.., id)| label["id"] == id.0[0]);
            let pixels: Vec<_> = own.map(|(x, y, _)| uvec2(x, y)).collect();
            let min: UVec2 = serde_json::from_value(label["box"]["min"].clone()).unwrap();
            assert_eq!(
                (Some(min), &label["pixels"]),
                (pixels.iter().copied().reduce(UVec2::min), &pixels.len().into())
            );
        }
        // The table and the studio are grey, so the colour in the picture is where the masks are.
        let colour = |on_objects: bool| {
            let chosen =
                picture.pixels().zip(mask.pixels()).filter(|(_, id)| (id.0[0] > 0) == on_objects);
            let chroma: Vec<_> = chosen
                .map(|(rgb, _)| {
                    f32::from(rgb.0.iter().max().unwrap() - rgb.0.iter().min().unwrap())
                })
                .collect();
            chroma.iter().sum::<f32>() / chroma.len() as f32
        };
        assert!(colour(true) > 8.0 * colour(false), "{} and {}", colour(true), colour(false));
        assert!(!masks.contains(&mask));
        masks.push(mask);
    }
}

//! Perspective and orthographic cameras.

use std::f32::consts::{FRAC_PI_4, PI};

use alhazen_scene::{Camera, CameraField, Field, Projection};
use glam::DVec4;

use super::asset::Asset;
use super::fault::{Result, find, label};
use super::fields::Fields;

pub const FIELDS: &[(&str, CameraField)] = &[
    ("/perspective/yfov", CameraField::FovY),
    ("/perspective/aspectRatio", CameraField::AspectRatio),
    ("/perspective/znear", CameraField::Near),
    ("/perspective/zfar", CameraField::Far),
    ("/orthographic/ymag", CameraField::HalfHeight),
    ("/orthographic/znear", CameraField::Near),
    ("/orthographic/zfar", CameraField::Far),
];

pub fn read(asset: &Asset, index: usize) -> Result<Camera> {
    let json = find("camera", &asset.json.cameras, index)?;
    let mut fields = Fields::new(json);
    let mut camera = Camera::perspective(FRAC_PI_4);
    let is_orthographic =
        json["type"].as_str().map_or(json["perspective"].is_null(), |kind| kind == "orthographic");
    let kind = if is_orthographic {
        read_orthographic(&mut fields, &mut camera);
        "orthographic"
    } else {
        read_perspective(&mut fields, &mut camera);
        "perspective"
    };
    fields.read(&format!("/{kind}/znear"), CameraField::Near, &mut camera);
    let far = format!("/{kind}/zfar");
    if fields.has_above(&far, camera.near) {
        fields.read(&far, CameraField::Far, &mut camera);
    }
    fields.report(asset, &label("camera", index, json["name"].as_str()));
    Ok(camera)
}

fn read_perspective(fields: &mut Fields, camera: &mut Camera) {
    const FOV: &str = "/perspective/yfov";
    const ASPECT: &str = "/perspective/aspectRatio";
    match fields.get(FOV).and_then(|fov| fov.as_f64()).map(|fov| fov as f32) {
        Some(radians) if radians > 0.0 && radians < PI => {
            fields.read(FOV, CameraField::FovY, camera)
        }
        // Early converters from COLLADA kept its unit.
        Some(degrees) if (PI..180.0).contains(&degrees) => {
            camera.projection = Projection::Perspective { fov_y: degrees.to_radians() };
            fields.repaired(FOV, "degrees");
        }
        _ => fields.repaired(FOV, "45 degrees"),
    }
    if fields.has_above(ASPECT, 0.0) {
        camera.aspect_ratio = Some(1.0);
        fields.read(ASPECT, CameraField::AspectRatio, camera);
    }
}

fn read_orthographic(fields: &mut Fields, camera: &mut Camera) {
    let [half_width, half_height] = ["/orthographic/xmag", "/orthographic/ymag"].map(|pointer| {
        let given = fields.get(pointer).and_then(|size| size.as_f64()).unwrap_or(0.0);
        let size = if given == 0.0 { 1.0 } else { given.abs() };
        if size != given {
            fields.repaired(pointer, &size.to_string());
        }
        size
    });
    camera.projection = Projection::Orthographic { half_height: 1.0 };
    camera.aspect_ratio = Some(1.0);
    CameraField::HalfHeight.replace(camera, DVec4::splat(half_height));
    CameraField::AspectRatio.replace(camera, DVec4::splat(half_width / half_height));
}

//! Carries out what the window asks for.

use std::path::{Path, PathBuf};
use std::{fs, mem};

use alhazen_scene::{Environment, Imager, MeshInstance, Settings};
use bevy_ecs::entity::EntityHashSet;
use glam::{UVec2, Vec2};

use super::Backstage;
use super::painter::Change;
use crate::staging::camera::placement;
use crate::staging::framing::Subject;
use crate::view::controls::{Address, Key, Target, Value};
use crate::view::file_name;
use crate::view::messages::{Purpose, Report, Request, Selection, Topic};
use crate::view::sight::Sight;
use crate::{Error, OutputCheck};

impl Backstage {
    pub(super) fn answer(&mut self, scene: u32, request: Request) {
        match request {
            Request::Open(path) => self.open(path),
            Request::Resize(size) => self.resize(size),
            Request::Profile(on) => self.loader.device.set_timing(on),
            _ if scene != self.loader.number => {}
            Request::Configure(settings) => self.configure(*settings),
            Request::Edit(target, value) => self.edit(target, value),
            Request::Select(selection) => self.select(selection),
            Request::Pick(at, purpose) => self.pick(at, purpose),
            Request::Frame(address) => self.frame(address),
            Request::SavePicture(file) => self.painter.pictures_to_save.push(file),
            Request::SaveScene(file) => self.save_scene(file),
        }
    }

    /// Writes the pictures that have been asked for, once the film is at its full size.
    pub(super) fn save_pictures(&mut self, is_last_chance: bool) {
        let Some(document) = &mut self.document else { return };
        if self.painter.pictures_to_save.is_empty()
            || !(is_last_chance || self.painter.has_picture())
        {
            return;
        }
        for file in mem::take(&mut self.painter.pictures_to_save) {
            self.reporter.busy(format!("Saving {}", file_name(&file)), 0.3);
            let inputs = Vec::from_iter(document.files.iter().cloned());
            let outcome = (OutputCheck::new(&inputs).admit(&file))
                .and_then(|()| self.painter.save(document, &file, &self.reporter));
            self.reporter.send(Report::Busy(None));
            if self.reporter.outcome(Topic::Saving, outcome).is_some() {
                self.reporter.note(format!("Saved {}", file.display()));
            }
        }
    }

    fn resize(&mut self, size: UVec2) {
        self.viewport = Some(size);
        self.start_loading();
        if let Some(document) = &mut self.document {
            document.viewport = size;
            if document.settings.size.is_none() {
                self.painter.restart(Change::View);
            }
        }
    }

    fn configure(&mut self, settings: Settings) {
        let Some(document) = &mut self.document else { return };
        let before = mem::replace(&mut document.settings, settings);
        let intensity = document.picture.world().resource::<Environment>().intensity;
        let change = Change::between(&before, &document.settings, intensity);
        // What can fail is tried at once. The camera, which moves all the time, waits for its frame.
        if change != Change::View && change != Change::ToneMap {
            if self.reporter.outcome(Topic::Settings, document.stage()).is_none() {
                self.reporter.send(Report::Reverted(Box::new(before.clone())));
                document.settings = before;
                return self.painter.restart(Change::Light);
            }
            if before.env != document.settings.env {
                self.watch_files();
            }
        }
        self.painter.restart(change);
    }

    fn edit(&mut self, target: Target, value: Value) {
        let Some(document) = &mut self.document else { return };
        let key = target.key.clone();
        let entity = document.edit(target, value);
        let world = document.picture.world();
        match entity.and_then(|entity| world.get::<Imager>(entity)) {
            Some(_) => self.painter.refinish(),
            None => self.painter.restart(Change::View),
        }
        match key {
            Key::Visible => self.reporter.send(Report::Outline(document.outline.rows(world))),
            Key::Variant => self.show_selection(),
            _ => {}
        }
    }

    fn select(&mut self, selection: Option<Selection>) {
        self.selection = selection;
        self.show_selection();
    }

    fn pick(&mut self, at: Vec2, purpose: Purpose) {
        let Some(document) = &mut self.document else { return };
        let picked = document.picture.renderer().pick(at);
        let Some(picked) = self.reporter.outcome(Topic::Picking, picked) else { return };
        let address = |entity| Some(document.outline.row(entity)?.address);
        match (purpose, picked) {
            (Purpose::Select, _) => {
                let selection = picked.and_then(|pick| {
                    Some(Selection {
                        address: address(pick.instance)?,
                        material: address(pick.material),
                    })
                });
                self.select(selection);
            }
            (_, Some(pick)) => self.reporter.send(Report::Picked(pick.position_world, purpose)),
            (_, None) => {}
        }
    }

    /// The camera keeps its direction. What has no extent, as a light, is only centred.
    fn frame(&mut self, address: Option<Address>) {
        let Some(document) = &mut self.document else { return };
        let chosen = address.and_then(|address| document.outline.entity(address));
        let family = chosen.iter().flat_map(|&entity| document.outline.family(entity));
        let mut members = EntityHashSet::from_iter(family);
        let world = document.picture.world_mut();
        for (entity, instance) in
            world.query::<(bevy_ecs::entity::Entity, &MeshInstance)>().iter(world)
        {
            if chosen.is_some_and(|material| instance.materials.contains(&material)) {
                members.insert(entity);
            }
        }
        let mut subject = Subject::default();
        subject.add_among(world, |entity| chosen.is_none() || members.contains(&entity));

        let (world, size) = (document.picture.world(), document.picture.size().as_dvec2());
        let sight = Sight::of(world);
        let back = sight.world_from_camera.z_axis;
        let framed = subject.frame_from(back, sight.fov().to_radians().into(), size.x / size.y);
        let centred = chosen
            .map(|entity| placement(world, entity).translation)
            .map(|at| (at + back * sight.position().distance(at).max(f64::from(f32::EPSILON)), at));
        if let Some((from, at)) = framed.or(centred) {
            self.reporter.send(Report::Framed { from, at });
        }
    }

    fn save_scene(&mut self, file: PathBuf) {
        self.reporter.busy(format!("Saving {}", file_name(&file)), 0.3);
        let outcome = self.write_scene(&file);
        self.reporter.send(Report::Busy(None));
        let left_out = self.reporter.outcome(Topic::Saving, outcome);
        if let Some(left_out) = &left_out {
            self.reporter.note(format!("Saved {}", file.display()));
            if !left_out.is_empty() {
                self.reporter.outcome(Topic::Saving, Err::<(), _>(left_out.join("\n")));
            }
        }
        self.reporter
            .send(Report::SceneSaved(left_out.map(|left_out| (file, left_out.is_empty()))));
    }

    /// Returns a sentence on each edit that a scene file cannot hold.
    fn write_scene(&mut self, file: &Path) -> Result<Vec<String>, Error> {
        let Some(document) = &mut self.document else { return Ok(Vec::new()) };
        let settings = document.exported();
        let left_out = document.original.draft(document.picture.world(), &settings).save(file)?;
        if document.is_own_file(file) {
            // From here on the file has the word, when it is edited and read again.
            document.edits.clear();
            document.loaded = settings;
            document.source.flags = Settings::default();
            self.loader.written = fs::read(file).ok();
        }
        Ok(left_out)
    }
}

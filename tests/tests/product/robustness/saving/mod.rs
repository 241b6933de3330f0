//! A saved scene loads as the world that was saved.

mod text;
mod worlds;

use std::path::Path;

use alhazen::saving::Original;
use alhazen::{Scene, Settings};
use alhazen_import::ImageFile;
use alhazen_scene::*;
use bevy_ecs::prelude::*;

/// A scene that is open for editing.
struct Session {
    scene: Scene,
    original: Original,
}

impl Session {
    fn open(path: impl AsRef<Path>, settings: Settings) -> Self {
        let (scene, original) = Original::load(path, settings).unwrap();
        Self { scene, original }
    }

    /// The entities that have a component, as they were spawned.
    fn all<C: Component>(&mut self) -> Vec<Entity> {
        with::<C>(&mut self.scene.world)
    }

    fn named(&mut self, name: &str, nth: usize) -> EntityWorldMut<'_> {
        let placed = self.all::<ParentFromObject>();
        let world = &mut self.scene.world;
        let is_called = |entity: &Entity| world.get::<Name>(*entity).is_some_and(|n| **n == *name);
        let entity = placed.into_iter().filter(is_called).nth(nth).unwrap();
        world.entity_mut(entity)
    }

    fn edit<C: Component<Mutability = bevy_ecs::component::Mutable>>(
        &mut self,
        nth: usize,
    ) -> Mut<'_, C> {
        let entity = self.all::<C>()[nth];
        self.scene.world.get_mut(entity).unwrap()
    }

    fn try_save(&mut self, file: &Path) -> Result<Vec<String>, alhazen::Error> {
        update(&mut self.scene.world);
        self.original.draft(&self.scene.world, &self.scene.settings).save(file)
    }

    /// Checks that the file gives the same world, and that saving it again changes nothing.
    #[track_caller]
    fn save(&mut self, file: &Path) -> String {
        let read = || std::fs::read_to_string(file).unwrap();
        assert_eq!(self.try_save(file).unwrap(), [""; 0], "in:\n{}", read());
        let text = read();
        let mut again = Self::open(file, Settings::default());
        let (saved, edited) = (describe(&mut again.scene.world), describe(&mut self.scene.world));
        assert_eq!(saved.len(), edited.len());
        for (saved, edited) in saved.iter().zip(&edited) {
            assert_eq!(saved, edited, "in:\n{text}");
        }
        for session in [self, &mut again] {
            session.try_save(file).unwrap();
            assert_eq!(read(), text);
        }
        text
    }
}

fn with<C: Component>(world: &mut World) -> Vec<Entity> {
    let mut all: Vec<_> = world.query_filtered::<Entity, With<C>>().iter(world).collect();
    all.sort_by_key(|entity| entity.index_u32());
    all
}

/// All that the renderer sees of each placed thing and each imager, with no entity's number in it.
fn describe(world: &mut World) -> Vec<String> {
    let things = [with::<WorldFromObject>(world), with::<Imager>(world)].concat();
    let file_name = |file: &Path| format!("{:?}", file.canonicalize().unwrap());
    let shader = |entity| {
        let Shader { source, params } = world.get(entity)?;
        let source = match source {
            ShaderSource::Builtin(name) => name.clone(),
            ShaderSource::Text { name, .. } => file_name(Path::new(name)),
        };
        let params = params.iter().map(|(name, value)| match *value {
            ParamValue::Image(image) => {
                (name, file_name(&world.get::<ImageFile>(image).unwrap().0))
            }
            ParamValue::Number(number) => (name, (number as f32).to_string()),
            ref other => (name, format!("{other:?}")),
        });
        Some((source, Vec::from_iter(params)))
    };
    let material = |&entity: &Entity| {
        let plain =
            Material { textures: [].into(), ..world.get::<Material>(entity).unwrap().clone() };
        (plain, world.get::<Subdivide>(entity), shader(entity))
    };
    let thing = |entity| {
        let numbers = world.get::<WorldFromObject>(entity).map(|placed| placed.0.to_cols_array());
        let placed = numbers.map(|all| all.map(|number| (number * 1e6 + 0.123).round() as i64));
        let worn = world.get::<MeshInstance>(entity).into_iter().flat_map(|of| &*of.materials);
        let worn: Vec<_> = worn.map(material).collect();
        let (shown, light) = (world.get::<Shown>(entity), world.get::<Light>(entity));
        format!(
            "{placed:?} {shown:?} {light:?} {:?} {:?} {worn:?}",
            world.get::<Volume>(entity),
            shader(entity)
        )
    };
    things.into_iter().map(thing).collect()
}

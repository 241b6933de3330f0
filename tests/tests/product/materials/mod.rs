//! Materials, textures and the BSDF, through probe kernels that include the GLSL that ships.

mod bsdf;
mod bsdf_probe;
mod textures;

use alhazen_gpu::{Bindings, Buffer, Kernel, Push, Threads};
use alhazen_render::materials::{self, Materials};
use alhazen_scene::Material;
use alhazen_shaders::{Defines, KernelSource, ShaderStruct};
use alhazen_tests::device;
use bevy_ecs::prelude::*;
use bytemuck::Pod;

/// A world with one material, and a kernel that answers questions about it.
struct Probe {
    world: World,
    material: Entity,
    source: KernelSource,
    compiled: Option<(Defines, Kernel)>,
}

#[derive(Bindings)]
struct ProbePass<C: ShaderStruct, Q: ShaderStruct, A: ShaderStruct> {
    setting: Push<C>,
    questions: Buffer<Q>,
    answers: Buffer<A>,
}

impl Probe {
    fn new(source: KernelSource) -> Self {
        let mut world = alhazen_scene::new_world();
        materials::install(&mut world, &device()).unwrap();
        // A bystander takes row 0, so that a wrong index shows.
        world.spawn(Material::lambertian(glam::Vec3::ZERO));
        materials::sync(&mut world).unwrap();
        let material = world.spawn_empty().id();
        Self { world, material, source, compiled: None }
    }

    /// Replaces the material, and returns its index.
    fn set_material(&mut self, material: Material) -> u32 {
        self.world.entity_mut(self.material).insert(material);
        assert!(materials::sync(&mut self.world).unwrap());
        self.world.resource::<Materials>().index(self.material).unwrap()
    }

    /// Runs a thread for each question. The kernel is compiled again only if its flags changed.
    fn ask<C, Q, A>(&mut self, setting: C, questions: &[Q]) -> Vec<A>
    where
        C: Pod + ShaderStruct,
        Q: Pod + ShaderStruct,
        A: Pod + ShaderStruct,
    {
        let device = device();
        let tables = self.world.resource::<Materials>();
        let mut defines = Defines::default();
        tables.define(&mut defines);
        self.compiled.take_if(|(compiled_with, _)| *compiled_with != defines);
        let (_, kernel) = self.compiled.get_or_insert_with(|| {
            let kernel = Kernel::new(&device, &self.source.clone().defines(&defines));
            (defines, kernel.unwrap_or_else(|error| panic!("{error}")))
        });
        let pass = ProbePass {
            setting: Push(setting),
            questions: Buffer::from_slice(&device, "questions", questions).unwrap(),
            answers: Buffer::new(&device, "answers", questions.len()).unwrap(),
        };
        kernel.run(&(&pass, tables), Threads::Count(questions.len() as u32)).unwrap();
        pass.answers.read(..).unwrap()
    }
}

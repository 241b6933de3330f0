//! Runs the light samplers on their own: the environment's if it is sampled, else the local one.

use alhazen_gpu::{Bindings, Buffer, Push};
use alhazen_render::Renderer;
use alhazen_shaders::{KernelSource, ShaderStruct};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct Receiver {
    pub position: Vec3,
    pub normal: Vec3,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable, ShaderStruct)]
struct Question {
    receiver: Receiver,
    /// Two random numbers, or a direction.
    given: Vec3,
}

/// An `IncidentLight`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct Answer {
    pub direction: Vec3,
    pub distance: f32,
    pub radiance: Vec3,
    pub pdf_solid: f32,
    pub punctual: u32,
}

#[derive(Bindings)]
struct Probe {
    questions: Buffer<Question>,
    answers: Buffer<Answer>,
    samples: Push<u32>,
}

/// The light that is sampled for each pair of random numbers.
pub fn sample(renderer: &mut Renderer, receiver: Receiver, pairs: &[Vec2]) -> Vec<Answer> {
    ask(
        renderer,
        true,
        pairs.iter().map(|pair| Question { receiver, given: pair.extend(0.0) }).collect(),
    )
}

/// What a ray finds in each direction, and the density with which it would have been sampled.
pub fn look(renderer: &mut Renderer, receiver: Receiver, directions: &[Vec3]) -> Vec<Answer> {
    ask(renderer, false, directions.iter().map(|&given| Question { receiver, given }).collect())
}

fn ask(renderer: &mut Renderer, samples: bool, questions: Vec<Question>) -> Vec<Answer> {
    let probe = Probe {
        answers: Buffer::new(renderer.device(), "answers", questions.len()).unwrap(),
        questions: Buffer::from_slice(renderer.device(), "questions", &questions).unwrap(),
        samples: Push(samples.into()),
    };
    let source = KernelSource::text("light probe", include_str!("probe.glsl"));
    renderer.probe(source, &probe, questions.len() as u32).unwrap();
    probe.answers.read(..).unwrap()
}

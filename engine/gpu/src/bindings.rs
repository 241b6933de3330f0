//! How Rust values meet a kernel's blocks: by name.

use std::any::TypeId;

use alhazen_shaders::{Layout, ShaderStruct};

use crate::acceleration::Structure;
use crate::memory::RawBuffer;
use crate::{Buffer, TopLevel};

/// Named buffers and push constants that kernels may use; usually derived.
///
/// A kernel takes what it needs and ignores the rest. Tuples, references and options of bindings
/// are bindings, and the first to have a name wins.
pub trait Bindings {
    /// What is offered under this name.
    fn find(&self, name: &str) -> Option<Resource<'_>>;
}

/// What can be a field of [`Bindings`]: a [`Buffer`], a [`Push`], a [`TopLevel`], or a reference
/// to or option of one.
pub trait Bindable {
    /// `None` offers nothing.
    fn resource(&self) -> Option<Resource<'_>>;
}

/// A value for the kernel's push constant block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Push<T>(pub T);

/// One binding, for when a struct is not worth writing: `Named("rays", &rays)`.
#[derive(Clone, Copy, Debug)]
pub struct Named<'a, B>(pub &'a str, pub B);

/// Anything bindable, with what is needed to check its type against the GLSL.
#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub(crate) contents: Contents<'a>,
    pub(crate) element: TypeId,
    pub(crate) layout: fn() -> Layout,
}

#[derive(Clone, Copy)]
pub(crate) enum Contents<'a> {
    /// With its size in bytes, without padding.
    Buffer(&'a RawBuffer, u64),
    Push(&'a [u8]),
    TopLevel(&'a Structure),
}

impl<'a> Resource<'a> {
    fn of<T: ShaderStruct>(contents: Contents<'a>) -> Option<Self> {
        Some(Self { contents, element: TypeId::of::<T>(), layout: T::layout })
    }
}

impl<T: ShaderStruct> Bindable for Buffer<T> {
    fn resource(&self) -> Option<Resource<'_>> {
        Resource::of::<T>(Contents::Buffer(&self.raw, (self.len().max(1) * size_of::<T>()) as u64))
    }
}

impl<T: ShaderStruct> Bindable for Push<T> {
    fn resource(&self) -> Option<Resource<'_>> {
        Resource::of::<T>(Contents::Push(bytemuck::bytes_of(&self.0)))
    }
}

impl Bindable for TopLevel {
    fn resource(&self) -> Option<Resource<'_>> {
        // To a kernel it is an address.
        Resource::of::<u64>(Contents::TopLevel(&self.structure))
    }
}

impl<B: Bindable + ?Sized> Bindable for &B {
    fn resource(&self) -> Option<Resource<'_>> {
        B::resource(self)
    }
}

impl<B: Bindable> Bindable for Option<B> {
    fn resource(&self) -> Option<Resource<'_>> {
        self.as_ref()?.resource()
    }
}

impl<B: Bindable> Bindings for Named<'_, B> {
    fn find(&self, name: &str) -> Option<Resource<'_>> {
        if name == self.0 { self.1.resource() } else { None }
    }
}

impl<B: Bindings + ?Sized> Bindings for &B {
    fn find(&self, name: &str) -> Option<Resource<'_>> {
        B::find(self, name)
    }
}

impl<B: Bindings> Bindings for Option<B> {
    fn find(&self, name: &str) -> Option<Resource<'_>> {
        self.as_ref()?.find(name)
    }
}

impl Bindings for () {
    fn find(&self, _: &str) -> Option<Resource<'_>> {
        None
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))*) => {
        $(impl<$($type: Bindings),+> Bindings for ($($type,)+) {
            fn find(&self, name: &str) -> Option<Resource<'_>> {
                None$(.or_else(|| self.$index.find(name)))+
            }
        })*
    };
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

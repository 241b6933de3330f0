//! Derive macros that tie alhazen's Rust structs to its GLSL.
//!
//! Use them through `alhazen_shaders::ShaderStruct` and `alhazen_gpu::Bindings`.

use proc_macro::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Field, Ident, Result, parse_macro_input};

/// Describes a `#[repr(C)]` struct, so that its GLSL twin can be generated and checked.
#[proc_macro_derive(ShaderStruct)]
pub fn derive_shader_struct(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    shader_struct(&input).unwrap_or_else(Error::into_compile_error).into()
}

/// Offers each field to kernels under its own name.
///
/// `#[bindings(flatten)]` offers a field's own bindings instead; `#[bindings(skip)]` hides it.
#[proc_macro_derive(Bindings, attributes(bindings))]
pub fn derive_bindings(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    bindings(&input).unwrap_or_else(Error::into_compile_error).into()
}

fn named_fields(input: &DeriveInput) -> Result<Vec<(&Ident, &Field)>> {
    let unsuitable = || Error::new_spanned(&input.ident, "expected a struct with named fields");
    let Data::Struct(data) = &input.data else { return Err(unsuitable()) };
    data.fields
        .iter()
        .map(|field| Ok((field.ident.as_ref().ok_or_else(unsuitable)?, field)))
        .collect()
}

fn shader_struct(input: &DeriveInput) -> Result<proc_macro2::TokenStream> {
    let name = &input.ident;
    let fields = named_fields(input)?.into_iter().map(|(ident, Field { ty, .. })| {
        let glsl_name = ident.unraw().to_string();
        quote! {
            ::alhazen_shaders::Field {
                name: #glsl_name.into(),
                offset: ::core::mem::offset_of!(Self, #ident),
                layout: <#ty as ::alhazen_shaders::ShaderStruct>::layout(),
            }
        }
    });
    Ok(quote! {
        impl ::alhazen_shaders::ShaderStruct for #name {
            fn layout() -> ::alhazen_shaders::Layout {
                ::alhazen_shaders::Layout::Struct {
                    name: stringify!(#name).into(),
                    fields: vec![#(#fields),*],
                }
            }

            fn constants() -> String {
                // The inherent function that `shader_constants!` writes wins over this trait's.
                #[allow(unused_imports)]
                use ::alhazen_shaders::NoConstants as _;
                Self::glsl_constants()
            }
        }
    })
}

fn bindings(input: &DeriveInput) -> Result<proc_macro2::TokenStream> {
    let (mut direct, mut flattened) = (Vec::new(), Vec::new());
    for (ident, field) in named_fields(input)? {
        let attribute = field.attrs.iter().find(|attribute| attribute.path().is_ident("bindings"));
        match attribute.map(|attribute| attribute.parse_args::<Ident>()).transpose()? {
            None => {
                let glsl_name = ident.unraw().to_string();
                direct.push(quote!(#glsl_name => ::alhazen_gpu::Bindable::resource(&self.#ident),));
            }
            Some(word) if word == "flatten" => flattened
                .push(quote!(.or_else(|| ::alhazen_gpu::Bindings::find(&self.#ident, name)))),
            Some(word) if word == "skip" => {}
            Some(word) => return Err(Error::new_spanned(word, "expected `flatten` or `skip`")),
        }
    }
    let name = &input.ident;
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    Ok(quote! {
        impl #impl_generics ::alhazen_gpu::Bindings for #name #type_generics #where_clause {
            fn find(&self, name: &str) -> Option<::alhazen_gpu::Resource<'_>> {
                let own = match name { #(#direct)* _ => None };
                own #(#flattened)*
            }
        }
    })
}

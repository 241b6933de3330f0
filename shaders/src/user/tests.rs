//! What a user is told about a shader. The GPU tests check what shaders do.

use std::fs;

use bytemuck::Zeroable;

use super::*;
use crate::KernelSource;

const SURFACE: &str = "void surface(State s, inout Surface m) {}";

fn compile(text: &str) -> Result<UserShader, ShaderError> {
    UserShader::compile("my shader.glsl", text, None)
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, impl std::error::Error>, expected: &[&str]) {
    let message = result.unwrap_err().to_string();
    for part in expected {
        assert!(message.contains(part), "{part:?} is not in:\n{message}");
    }
}

#[test]
fn every_builtin_compiles_and_explains_itself() {
    for Builtin { name, summary, .. } in builtins() {
        let shader = UserShader::builtin(&name).unwrap_or_else(|error| panic!("{error}"));
        assert!(summary.ends_with('.'), "{name} must start with a summary of one line");
        assert!(shader.params().iter().all(|param| !param.help.is_empty()), "{name} lacks help");
    }
    assert_says(UserShader::builtin("plastik"), &["did you mean plastic?"]);
}

#[test]
fn params_and_stages_are_reflected() {
    let shader = compile(
        "\u{feff}#version 450\r
        #define HALF 0.5\r
        const float K = 4.0;\r
        param float scale = 0.1;   // [0.01, 1e2] Größe\r
        param int count = -3;      // [a, b] is no range\r
        /* param float hidden = 1.0; */\r
        param bool on = true;\r
        param vec2 shift;\r
        param vec4 plane = vec4(1, 2, 3, K * HALF);\r
        param color color =\r
            2.0 * color(HALF, 0, 1); // Ink\r
        param image picture;       // [0, 1]\r
        color illuminate(const in State s, Surface, LightSample l) { return color; }\r
        float opacity(State s) { return image_data(picture, s.uv[0]).a; }",
    )
    .unwrap();
    assert_eq!(shader.stages(), [Stage::Opacity, Stage::Illuminate]);
    let declarations: Vec<_> = shader.params().iter().map(Param::to_string).collect();
    let expected = [
        "param float scale = 0.1; // [0.01, 100] Größe",
        "param int count = -3; // [a, b] is no range",
        "param bool on = true;",
        "param vec2 shift = vec2(0, 0);",
        "param vec4 plane = vec4(1, 2, 3, 2);",
        "param color color = color(1, 0, 2); // Ink",
        "param image picture; // [0, 1]",
    ];
    assert_eq!(declarations, expected);
    assert_eq!(shader.params()[0].range, Some([0.01, 100.0]));
}

#[test]
fn a_mistake_is_shown_on_the_users_own_line() {
    let cases = [
        ("float f() { return Missing; }", "'Missing' : undeclared identifier"),
        ("float f(float x) { return x; } float g() { return f(1, 2); }", "'f' : no matching"),
        ("float f() { return material_flags(0); }", "'material_flags' : no matching"),
        ("void light(LightState s, vec3 intensity) {}", "(LightState s, inout vec3 intensity)`"),
        ("param mat3 turn;", "a param cannot be a mat3; its types are float, int"),
        ("param float a = 1, b = 2;", "one at a time"),
        ("param float a = 1", "expected `param TYPE NAME = DEFAULT;`"),
        ("param float a = vec2(1);", "non-convertible"),
        ("param float a = 1.0 / 0.0;", "must be a finite constant"),
        ("param float a; param float b = a;", "must be constant"),
        ("param float a; param int a;", "there is already a param a"),
        ("param float opacity; float opacity(State s) { return opacity; }", "opacity names both"),
        ("float f() { return 1.0; } param float f;", "f names both"),
        ("float f() { return 1.0; } float f;", "f names both"),
        ("param image a = 1;", "an image has no default"),
        ("param float a; float list[] = float[](a);", "cannot use a param"),
        ("uniform float a;", "declare a `param`"),
        ("float f() { return 1.0;", "this { is never closed"),
        ("float f() { return (1.0; }", "this ( is never closed"),
        ("float f() { return 1.0); }", "this ) closes nothing"),
        ("#include \"other.glsl\"", "cannot include files"),
        ("#error not yet", "not yet"),
    ];
    for (line, expected) in cases {
        let result = compile(&format!("// A comment\n\n{line}\n{SURFACE}"));
        assert_says(result, &["my shader.glsl:3: error: ", expected, &format!("3 | {line}")]);
    }
}

#[test]
fn what_does_not_act_as_it_seems_to_gets_a_warning() {
    let cases = [
        ("float light(vec3 n) { return n.y; }", "m.roughness = light(s.normal);", ":1: this is an"),
        ("float volume(vec3 p) { return p.y; }", "", "the volume stage must be"),
        ("", "m.attenuation_color.r = m.attenuation_distance;", "attenuation_color is read-only"),
    ];
    for (helper, body, expected) in cases {
        let text = format!("{helper}\nvoid surface(State s, inout Surface m) {{ {body} }}");
        let shader = compile(&text).unwrap();
        assert_eq!(shader.stages(), [Stage::Surface]);
        let warnings = shader.warnings();
        assert!(matches!(warnings, [one] if one.contains(expected)), "{warnings:?}");
    }
}

#[test]
fn lines_are_counted_through_macros_and_comments() {
    let text = "#define TWICE(x) \\\n (2.0 * (x))\n/* Two\nlines */\n#if 0\nunused\n#endif\n\
                float opacity(State s) {\n    float x = TWICE(\n1.0);\n    return y;\n}";
    let result = UserShader::compile("größe \"1\".glsl", text, None);
    assert_says(result, &["größe ?1?.glsl:11: error: 'y'", "11 |     return y;"]);
}

#[test]
fn a_mistake_of_the_whole_shader_names_its_file() {
    let cases = [
        ("float opacity(vec3 p) { return p.y; }", "stage must be `float opacity(State s)`"),
        ("", "none of the stages:\n    void displace(inout Vertex v)"),
        ("float opacity(State s) { return pixel_at(ivec2(0)).alpha; }", "only an imager"),
        ("float opacity(State s) { return float(double(s.time) * 2.0lf); }", "no doubles"),
        ("float opacity(State s) { return opacity(s); }", "Recursion"),
    ];
    for (text, expected) in cases {
        assert_says(compile(text), &["my shader.glsl", expected]);
    }
}

#[test]
fn includes_are_relative_to_the_file_that_names_them() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path, text: &str| fs::write(folder.path().join(path), text).unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    write("lib/a.glsl", "#pragma once\n#include \"math.glsl\"\nparam float a = 1.0; // Of a");
    write("lib/math.glsl", "\u{feff}float one() { return 1.0; }");
    let includes = "#include \"lib/a.glsl\"\n#include \"lib/../lib/a.glsl\"\n";
    let compile =
        |rest| UserShader::compile("main.glsl", &format!("{includes}{rest}"), Some(folder.path()));

    let shader = compile("float opacity(State s) { return a * one(); }").unwrap();
    assert_eq!((&*shader.params()[0].help, shader.includes().len()), ("Of a", 2));
    assert_says(compile("float opacity(State s) { return b; }"), &["main.glsl:3: error: 'b'"]);
    assert_says(compile("#include \"absent.glsl\""), &["main.glsl:3: ", "cannot read"]);
    write("lib/math.glsl", "\nfloat one() { return two; }");
    assert_says(compile(SURFACE), &["lib/math.glsl:2: error: 'two'", "2 | float one()"]);
    write("lib/math.glsl", "#include \"math.glsl\"\n");
    assert_says(compile(SURFACE), &["includes itself"]);
}

#[test]
fn values_must_fit_and_never_change_the_source() {
    let shader = UserShader::builtin("contour").unwrap();
    let source_with = |name, value| {
        let mut table = ShaderTable::new(Zeroable::zeroed());
        table.add(&shader, [(name, value)])?;
        Ok::<_, ParamError>(table.splice(KernelSource::text("kernel", ""), &Stage::ALL))
    };
    let grey = source_with("ink", Value::Number(0.5)).unwrap();
    assert_eq!(grey, source_with("interval", Value::Number(7.0)).unwrap());

    let cases = [
        ("intervall", Value::Number(1.0), "did you mean interval?"),
        ("zzz", Value::Number(1.0), "there are: interval, width"),
        ("interval", Value::Bool(true), "interval takes a finite number, not true"),
        ("interval", Value::Number(1e300), "interval takes a finite number"),
        ("bold_every", Value::Number(1.5), "takes a whole number of 32 bits, not 1.5"),
        (
            "ink",
            Value::Vector(vec![1.0, 2.0]),
            "three finite numbers, or one for all, not [1.0, 2.0]",
        ),
    ];
    for (name, value, expected) in cases {
        assert_says(source_with(name, value), &["contour.glsl", expected]);
    }
}

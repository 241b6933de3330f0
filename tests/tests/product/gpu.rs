//! The Vulkan layer, and the meeting of Rust structs with GLSL.

use alhazen_gpu::{
    Bindings, Buffer, Device, DeviceInfo, DeviceKind, DeviceOptions, GpuError, Kernel, Named, Push,
    Threads,
};
use alhazen_shaders::shared::GroupCounts;
use alhazen_shaders::{Defines, KernelSource, ShaderStruct, shader_constants};
use alhazen_tests::{device, device_options};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
struct Inner {
    direction: Vec3,
    offset: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
struct Record {
    address: u64,
    inner: [Inner; 2],
    grid: [[f32; 3]; 2],
    size: UVec2,
    spare: [u32; 2],
}

shader_constants! {
    Record {
        /// Added to what the address points at.
        RECORD_BONUS: u32 = 7;
    }
}

/// Adds `step` to every element.
const ADD: &str = "
    layout(local_size_x = 64) in;
    layout(scalar) buffer Values { uint values[]; };
    layout(push_constant, scalar) uniform Push { uint step; };
    void main() {
        if (gl_GlobalInvocationID.x < values.length()) values[gl_GlobalInvocationID.x] += step;
    }";

#[derive(Bindings)]
struct Add<'a> {
    values: &'a Buffer<u32>,
    step: Push<u32>,
}

fn kernel(device: &Device, glsl: &str) -> Kernel {
    Kernel::new(device, &KernelSource::text("test.comp", glsl)).unwrap()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, GpuError>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{expected:?} is not in {message:?}");
}

#[test]
fn buffers_start_as_zeros_and_keep_what_is_written() {
    let device = device();
    let mut buffer = Buffer::<u32>::new(&device, "numbers", 0).unwrap();
    assert!(buffer.read(..).unwrap().is_empty());
    buffer.grow(3).unwrap();
    buffer.write(1, &[5, 6]).unwrap();
    buffer.grow(5).unwrap();
    assert_eq!(buffer.read(..).unwrap(), [0, 5, 6, 0, 0]);
    assert_eq!(buffer.read(2..=3).unwrap(), [6, 0]);
    assert_fails(buffer.write(4, &[1, 2]), "numbers has 5 elements, so 4..6 is out of range");
    assert_fails(buffer.read(0..6), "out of range");
}

#[test]
fn transfers_may_be_larger_than_the_staging_buffer() {
    let elements: Vec<[u32; 3]> = (0..3_000_001).map(|i| [i, !i, i ^ 0x5555]).collect();
    let buffer = Buffer::from_slice(&device(), "large", &elements).unwrap();
    assert!(buffer.read(1..).unwrap() == elements[1..]);
}

#[test]
fn a_struct_reads_the_same_in_every_way() {
    #[derive(Bindings)]
    struct Tables {
        table: Buffer<Record>,
        absent: Option<Buffer<u32>>,
    }
    #[derive(Bindings)]
    struct Pass<'a> {
        stored: &'a Buffer<Record>,
        constant: &'a Buffer<Record>,
        pushed: Push<Record>,
        copies: &'a Buffer<Record>,
        #[bindings(flatten)]
        tables: Tables,
    }
    let glsl = "
        #include <shared/Record.glsl>
        layout(buffer_reference, scalar) buffer Word { uint word; };
        layout(scalar) readonly buffer Stored { Record stored[]; };
        layout(scalar) uniform Constant { Record constant; };
        layout(push_constant, scalar) uniform Push { Record pushed; };
        layout(scalar) writeonly buffer Copies { Record copies[]; };
        layout(scalar) buffer Absent { uint absent[]; };
        uniform usamplerBuffer table;
        void declared_only();
        void main() {
            if (COPY == 0) return;
            copies[0] = stored[0];
            copies[1] = constant;
            copies[2] = pushed;
            copies[3] = fetch_Record(table, 1);
            Word(fetch_Record(table, 1).address).word += RECORD_BONUS;
        }";
    let device = device();
    let word = Buffer::from_slice(&device, "word", &[100_u32]).unwrap();
    let record = Record {
        address: word.address(),
        inner: [Inner { direction: Vec3::X, offset: -1 }, Inner { direction: Vec3::Z, offset: 2 }],
        grid: [[1.0, 2.0, 3.0], [4.0, 5.0, 6.5]],
        size: UVec2::new(8, 9),
        spare: [10, 11],
    };
    let mut defines = Defines::default();
    defines.flag("COPY", true);
    let source =
        KernelSource::text("copy", glsl).share::<Record>().share::<Inner>().defines(&defines);
    let one = Buffer::from_slice(&device, "one", &[record]).unwrap();
    let table = Buffer::from_slice(&device, "table", &[Record::zeroed(), record]).unwrap();
    let copies = Buffer::new(&device, "copies", 4).unwrap();
    let tables = Tables { table, absent: None };
    let pass = Pass { stored: &one, constant: &one, pushed: Push(record), copies: &copies, tables };
    Kernel::new(&device, &source).unwrap().run(&pass, Threads::Count(1)).unwrap();
    assert_eq!(copies.read(..).unwrap(), [record; 4]);
    assert_eq!(word.read(..).unwrap(), [100 + RECORD_BONUS]);
}

#[test]
fn commands_see_earlier_ones_and_outlive_their_objects() {
    let device = device();
    let add = kernel(&device, ADD);
    let size_queue = kernel(
        &device,
        "#include <shared/GroupCounts.glsl>
        layout(scalar) buffer Queues { GroupCounts queues[]; };
        void main() { queues[1] = GroupCounts(1, 1, 1); }",
    );
    let values = Buffer::<u32>::new(&device, "values", 100).unwrap();
    let queues = Buffer::<GroupCounts>::new(&device, "queues", 2).unwrap();
    add.warm(&Add { values: &values, step: Push(9) }).unwrap();
    assert_eq!(values.read(..).unwrap(), [0; 100]);

    let mut frame = device.record().unwrap();
    frame.fill(&values, 1);
    for step in 0..100 {
        // Each new buffer needs another descriptor set, and is dropped before the frame runs.
        let brief = Buffer::new(&device, "brief", 1).unwrap();
        frame.dispatch(&add, &Add { values: &brief, step: Push(1) }, Threads::Count(1)).unwrap();
        frame
            .dispatch(&add, &Add { values: &values, step: Push(step) }, Threads::Count(100))
            .unwrap();
    }
    frame.dispatch(&size_queue, &Named("queues", &queues), Threads::Count(1)).unwrap();
    frame
        .dispatch(&add, &Add { values: &values, step: Push(49) }, Threads::Queued(&queues, 1))
        .unwrap();
    drop((add, size_queue, queues));
    frame.submit().unwrap();
    assert_eq!(values.read(63..65).unwrap(), [5000, 4951]);
}

#[test]
fn a_binding_that_differs_from_its_glsl_is_refused() {
    let device = device();
    let items = Buffer::<Inner>::new(&device, "items", 1).unwrap();
    let cases = [
        ("int offset; vec3 direction;", "items[]", "has offset in GLSL where Rust has direction"),
        (
            "vec3 direction; uint offset;",
            "items[]",
            "items[].offset is uint in GLSL but int in Rust",
        ),
        ("vec3 direction; int offset; int more;", "items[]", "has 3 fields in GLSL but 2 in Rust"),
        ("vec3 direction; int offset;", "items[2]", "items needs 32 bytes, but has 16"),
    ];
    for (fields, member, expected) in cases {
        let glsl = format!(
            "struct S {{ {fields} }}; layout(scalar) buffer B {{ S {member}; }};
            void main() {{ items[0].direction.x = 1.0; }}"
        );
        assert_fails(kernel(&device, &glsl).warm(&Named("items", &items)), expected);
    }
    let padded = kernel(&device, "buffer B { vec3 points[]; }; void main() { points[0].x = 1.0; }");
    let points = Buffer::<Vec3>::new(&device, "points", 1).unwrap();
    assert_fails(
        padded.warm(&Named("points", &points)),
        "stride of 16 bytes in GLSL but 12 in Rust",
    );
    assert_fails(padded.warm(&()), "test.comp: it uses points, but no binding has that name");
}

#[test]
fn a_compile_error_shows_its_file_line_and_text() {
    let source = KernelSource::text("a.comp", "#include \"b.glsl\"\nvoid main() {}")
        .file("b.glsl", "// Fine\nfloat f() { return missing; }\n");
    let message = Kernel::new(&device(), &source).unwrap_err().to_string();
    assert!(message.starts_with("b.glsl:2: error: 'missing'"), "{message}");
    assert!(message.contains("2 | float f() { return missing; }"), "{message}");
}

#[test]
fn what_is_past_the_limits_is_refused() {
    let device = device();
    assert_fails(Buffer::<u32>::new(&device, "the film", 1 << 40), "the film needs 4096.0 GiB");

    let add = kernel(&device, ADD);
    let values = Buffer::new(&device, "values", 1).unwrap();
    let pass = Add { values: &values, step: Push(0) };
    let too_many = device.info().limits.max_group_count[1] + 1;
    let direct = add.run(&pass, Threads::Groups([0, too_many, 1]));
    assert_fails(direct, "maxComputeWorkGroupCount");
    // With no groups along x, even a device that minds the limit runs nothing.
    let queue =
        Buffer::from_slice(&device, "queue", &[GroupCounts { x: 0, y: too_many, z: 1 }]).unwrap();
    assert_fails(add.run(&pass, Threads::Queued(&queue, 0)), "maxComputeWorkGroupCount");
}

#[test]
fn under_validation_a_kernel_is_held_to_what_every_device_has() {
    let device = device();
    let compile = |glsl: String| Kernel::new(&device, &KernelSource::text("test.comp", glsl));
    let with_shared = |count: u32| {
        compile(format!(
            "struct S {{ mat2 m; vec3 v; int i; }}; shared S pool[{count}];
            void main() {{ pool[gl_LocalInvocationIndex].i = 1; }}"
        ))
    };
    with_shared(512).unwrap();
    assert_fails(with_shared(513), "shared memory in test.comp is 16416");
    assert_fails(compile("layout(local_size_x = 256) in; void main() {}".into()), "allows 128");
    let pushed = "layout(push_constant) uniform P { vec4 p[9]; }; void main() { vec4 x = p[8]; }";
    assert_fails(compile(pushed.into()), "maxPushConstantsSize");
}

#[test]
fn a_timed_device_counts_dispatches_and_frees_what_is_dropped() {
    let device = Device::open(&DeviceOptions { timing: true, ..device_options() }).unwrap();
    let add = kernel(&device, ADD);
    let values = Buffer::new(&device, "values", 1000).unwrap();
    let mut frame = device.record().unwrap();
    for _ in 0..300 {
        frame
            .dispatch(&add, &Add { values: &values, step: Push(1) }, Threads::Count(1000))
            .unwrap();
    }
    drop(values);
    assert!(device.memory_in_use() >= 4000);
    frame.submit().unwrap();
    assert_eq!(device.memory_in_use(), 0);

    let timings = device.take_timings();
    assert_eq!((timings.len(), &*timings[0].kernel, timings[0].dispatches), (1, "test.comp", 300));
    assert!(timings[0].seconds > 0.0);
    assert!(device.take_timings().is_empty());
    assert!(device.validation_messages().is_empty());
}

#[test]
fn a_validation_message_fails_the_next_submission() {
    let device = Device::open(&device_options()).unwrap();
    // The device is opened without shaderFloat64.
    let _ = Kernel::new(
        &device,
        &KernelSource::text("double", "buffer B { double x; }; void main() { x = 1.0lf; }"),
    );
    assert_fails(device.record().unwrap().submit(), "Float64");
}

#[test]
fn the_fastest_usable_device_is_chosen_unless_one_is_named() {
    let like_ours = |index, name: &str, kind, missing: &[&'static str]| DeviceInfo {
        index,
        name: name.into(),
        kind,
        missing: missing.to_vec(),
        ..device().info().clone()
    };
    let devices = [
        like_ours(0, "llvmpipe", DeviceKind::Cpu, &[]),
        like_ours(1, "Old Card", DeviceKind::Discrete, &["Vulkan 1.2"]),
        like_ours(2, "Radeon 780M", DeviceKind::Integrated, &[]),
    ];
    let choose = |selector| DeviceInfo::choose(&devices, selector).map(|device| device.index);
    for (selector, index) in [(None, 2), (Some("0"), 0), (Some("LLVM"), 0), (Some("780"), 2)] {
        assert_eq!(choose(selector).unwrap(), index, "{selector:?}");
    }
    assert_fails(choose(Some("old")), "Old Card lacks Vulkan 1.2");
    assert_fails(choose(Some("7")), "0 = llvmpipe, 1 = Old Card, 2 = Radeon 780M");
    assert_fails(DeviceInfo::choose(&[], None), "install your GPU's Vulkan driver");
}

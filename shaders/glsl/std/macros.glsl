// The library's macros. They are expanded when a user's shader is read, so kernels never see them.

// `normal`, tilted as if the surface were raised by `float height(State s)`, in metres. The height
// must follow from s.position, in any space; s.uv does not move with it.
//     m.normal = BUMP(s, m.normal, dents);
#define BUMP(s, normal, height)                                                          \
    bump_normal(s, normal,                                                               \
        (vec2(height(std_moved(s, s.tangent)), height(std_moved(s, s.bitangent))) - height(s)) \
            / bump_step(s))

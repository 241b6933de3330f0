// Measures how noisy each pixel of a band looks, for adaptive sampling.

#include "lib/display/noise.glsl"

layout(local_size_x = 64) in;

layout(push_constant, scalar) uniform Push { DisplayPass pass; };
layout(scalar) writeonly buffer Band { float band[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= pass.count) return;
    uint pixel = pass.first + index;
    band[index] = displayed_noise(pass, film_mean(pass, pixel), film_samples(pass, pixel));
}

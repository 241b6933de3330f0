// KHR_materials_dispersion. A path picks one wavelength where it first meets a dispersive solid.
#ifndef DISPERSION_GLSL
#define DISPERSION_GLSL

#include "lib/math.glsl"

// Cauchy's equation through the Fraunhofer lines F, d and C. `dispersion` is 20 / Abbe number.
float ior_at_wavelength(float ior, float dispersion, float wavelength_nm) {
    const float SPREAD = 1.0 / (486.13 * 486.13) - 1.0 / (656.27 * 656.27);
    float offset = (1.0 / square(wavelength_nm) - 1.0 / (587.56 * 587.56)) / SPREAD;
    return max(ior + (ior - 1.0) * dispersion / 20.0 * offset, 1.0);
}

struct Wavelength {
    float nm;
    vec3 weight; // Multiplies the path's throughput. Its mean over all wavelengths is white.
};

// Uniform from 420 to 660 nm. The channels hand over to each other in straight ramps, so they sum
// to 3 at every wavelength, the least noise that three channels allow. Blue, green and red are
// centred near the dominant wavelengths of the Rec. 709 primaries.
Wavelength sample_wavelength(float u) {
    float past_blue = clamp(4.0 * (u - 1.0 / 3.0) + 0.5, 0.0, 1.0);
    float red = clamp(4.0 * (u - 2.0 / 3.0) + 0.5, 0.0, 1.0);
    return Wavelength(mix(420.0, 660.0, u), 3.0 * vec3(red, past_blue - red, 1.0 - past_blue));
}

#endif

// Strengthens each pixel's dominant channel, and leaves greys alone.

param float amount = 0.6;     // [0, 4] How much of its lead over the next channel it gains
param bool keep_light = true; // Whether the pixel stays as bright as it was

void imager(inout Pixel p) {
    // Only the largest channel has a lead, and that is zero where two are level: no seam between hues.
    vec3 lead = max(p.color - max(p.color.gbr, p.color.brg), 0.0);
    vec3 amplified = p.color + max(amount, 0.0) * lead;
    if (keep_light) amplified *= luminance(p.color) / max(luminance(amplified), 1e-30);
    p.color = amplified;
}

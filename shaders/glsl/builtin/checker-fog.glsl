// Fog in a three-dimensional checkerboard of two colours.

param int squares = 4;                      // [1, 16] Along the box's shortest side
param float thickness = 3.0;                // [0, 20] Optical depth of one filled square
param color low = color(0.95, 0.45, 0.15);  // Colour of the even layers
param color high = color(0.2, 0.6, 0.95);   // Colour of the odd layers

void volume(VolumeState s, inout Medium m) {
    float square_side = min_component(s.size) / float(squares);
    ivec3 cell = ivec3(s.uvw * round(s.size / square_side));
    if (((cell.x + cell.y + cell.z) & 1) == 1) return;
    m.density = vec3(thickness / square_side);
    m.albedo = (cell.y & 1) == 0 ? low : high;
}

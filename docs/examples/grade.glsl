param float corners = 0.7;                      // [0, 1] How dark they get
param color shadows = color(0.0, 0.004, 0.012); // Lifts the blacks

void imager(inout Pixel p) {
    p.color *= 1.0 - corners * smoothstep(0.25, 0.75, length(p.uv - 0.5));
    p.color += shadows;
}

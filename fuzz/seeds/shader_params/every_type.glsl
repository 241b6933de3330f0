param float interval = 0.1; // [0.01, 1] Height between two lines
param int count = -3; // [-4, 4]
param bool on = true; // Whether
param vec2 a = vec2(1, 2), b;
param vec3 c = vec3(0.5) * 2.0;
param vec4 d;
param color ink = color(0.0); /// Colour of the lines
param image mask;

// A blend from one colour to another with height, in the object's space or the world's.

param color low = color(0.03, 0.05, 0.35); // Colour at the bottom and below
param color high = color(0.95, 0.3, 0.06); // Colour at the top and above
param float bottom = -0.8;                 // [-10, 10] Height at which the blend starts
param float top = 0.8;                     // [-10, 10] Height at which it ends
param bool world = false;                  // Measure in the world, so that the object moves through the colours

void surface(State s, inout Surface m) {
    float y = world ? s.position.y : transform_point(s, WORLD, OBJECT, s.position).y;
    float blend = top == bottom ? step(top, y) : clamp((y - bottom) / (top - bottom), 0.0, 1.0);

    // Square roots are about as the eye sees colours, so the blend looks even.
    color root = mix(sqrt(low), sqrt(high), blend);
    m.base_color = root * root;
}

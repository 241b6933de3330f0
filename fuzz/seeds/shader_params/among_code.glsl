#define TWICE(x) ((x) * 2.0)
const float base[2] = {1.0, 2e-3};
struct Pair { float a, b; };
#line 7
param float scale = TWICE(base[1]); /* [0, 1] */
float scaled(in Pair p) { return p.a * scale; }
float global = scale;

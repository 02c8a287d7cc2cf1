#include "diffuse.h"

float engine_diffuse(float cos_view, float cos_light, float albedo) {
    return cos_view > 0 && cos_light > 0 ? albedo / 3.14159265f : 0;
}

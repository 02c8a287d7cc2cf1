// A placeholder for your engine's library.
#ifndef ENGINE_DIFFUSE_H
#define ENGINE_DIFFUSE_H

float engine_diffuse(float cos_view, float cos_light, float albedo);

#endif

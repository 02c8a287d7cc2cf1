// PNG encoding of preview images.
#ifndef SC_REPORTS_FORMATS_PNG_H
#define SC_REPORTS_FORMATS_PNG_H

#include <glib.h>

// Encodes `rgb` (linear, row-major from the top row) as an sRGB PNG file. Non-finite pixels become
// magenta, and negative pixels cyan.
GBytes *png_encode_radiance(const float *rgb, unsigned width, unsigned height);

#endif

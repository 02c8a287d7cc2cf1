// The rotation with which isotropy is tested.
#ifndef SC_CHECKS_COMMON_ISOTROPY_H
#define SC_CHECKS_COMMON_ISOTROPY_H

// This angle is not a rational multiple of a full turn, so a continuous function that is invariant
// under it is invariant under every rotation.
constexpr double ISOTROPY_ROTATION_RADIANS = 1.2;

#endif

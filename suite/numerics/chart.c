// Construction of the chart for a view direction.
#include "suite/numerics/chart.h"

#include "suite/numerics/direction.h"

#include <math.h>

chart_t chart_create_for_view(vec3_t view, float side) {
    double phi = direction_get_phi(view);
    return (chart_t){view, (float)sin(direction_get_theta(view)), (float)cos(phi), (float)sin(phi),
                     side};
}

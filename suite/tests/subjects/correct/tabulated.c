// Lambert with an exact sampler of a piecewise-constant pdf, in ROWS bins of wi.z and COLUMNS bins
// of the azimuth. The table is a staircase, or with RANDOM_TABLE, white noise. With SHIFTED_PDF,
// sc_pdf reads the table half a row too high.
#include "../lobes.h"

// shadecheck: param exponent 1 10
float exponent;

#ifndef ROWS
#define ROWS 48
#endif
#ifndef COLUMNS
#define COLUMNS 1
#endif

// The marginal CDF over the rows, and the conditional CDF of each row.
static float row_cdf[ROWS + 1], column_cdfs[ROWS][COLUMNS + 1];

static float get_entry(int row, int column) {
#ifdef RANDOM_TABLE
    uint32_t hash = (uint32_t)(row * COLUMNS + column + 1) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    return 0.2f + powf((float)(hash >> 8) * 0x1p-24f, exponent);
#else
    return 0.2f + powf((row + 0.5f) / ROWS, exponent) * (1.5f + sinf(2 * PI * column / COLUMNS));
#endif
}

static void normalize_cdf(float *cdf, int count) {
    for (int i = 1; i <= count; i++)
        cdf[i] /= cdf[count];
}

void sc_setup(void) {
    for (int row = 0; row < ROWS; row++) {
        float *cdf = column_cdfs[row];
        for (int column = 0; column < COLUMNS; column++)
            cdf[column + 1] = cdf[column] + get_entry(row, column);
        row_cdf[row + 1] = row_cdf[row] + cdf[COLUMNS];
        normalize_cdf(cdf, COLUMNS);
    }
    normalize_cdf(row_cdf, ROWS);
}

// Returns the point of [0, 1] at which `cdf` reaches `u`, and stores its bin in `*index`.
static float invert_cdf(const float *cdf, int count, float u, int *index) {
    int low = 0;
    for (int high = count; high - low > 1;) {
        int middle = (low + high) / 2;
        *(u >= cdf[middle] ? &low : &high) = middle;
    }
    *index = low;
    return (low + (u - cdf[low]) / (cdf[low + 1] - cdf[low])) / count;
}

static float get_density(int row, int column) {
    return (row_cdf[row + 1] - row_cdf[row]) * ROWS *
           (column_cdfs[row][column + 1] - column_cdfs[row][column]) * COLUMNS / (2 * PI);
}

static int find_bin(float fraction, int count) {
    int index = (int)(fraction * count);
    return index < count ? index : count - 1;
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? 0.8f / PI : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return 0;
#ifdef SHIFTED_PDF
    wi.z += 0.5f / ROWS;
#endif
    float turn = COLUMNS > 1 ? atan2f(wi.y, wi.x) / (2 * PI) : 0;
    return get_density(find_bin(wi.z, ROWS), find_bin(turn < 0 ? turn + 1 : turn, COLUMNS));
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    int row, column;
    float z = invert_cdf(row_cdf, ROWS, u.x, &row),
          turn = invert_cdf(column_cdfs[row], COLUMNS, u.y, &column);
    sc_vec3 wi = around(vec(0, 0, 1), sqrtf(fmaxf(1 - z * z, 0)), z, turn);
    return scatter(wi, sc_eval(wo, wi).r, above(wo, wi) ? get_density(row, column) : 0);
}

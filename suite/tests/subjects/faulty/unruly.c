// A subject that crashes, hangs or otherwise misbehaves, as selected by `define FAULT=...`. It also
// gains energy, which the run must still report.
#include "../lobes.h"

#include <assert.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// shadecheck: param gloss 0 1
float gloss;

enum { NONE, CRASH, ASSERT, EXIT, HANG, PRINT, ROUND_UP, OWN_RANDOM, STALE, BAD_SETUP };
#ifndef FAULT
#define FAULT NONE
#endif

void sc_setup(void) {
    if (FAULT == BAD_SETUP && gloss == 1)
        abort();
    if (FAULT == ROUND_UP)
        fesetround(FE_UPWARD);
}

static void misbehave(void) {
    if (FAULT == CRASH)
        raise(SIGSEGV);
    if (FAULT == ASSERT)
        assert(gloss < 0 && "the light is too low");
    if (FAULT == EXIT)
        exit(0);
    while (FAULT == HANG)
        pause();
    if (FAULT == PRINT) {
        puts("{chatter");
        fputs("chatter\n", stderr);
    }
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    static float first_gloss = -1;
    static unsigned calls;
    first_gloss = first_gloss < 0 ? gloss : first_gloss;
    if (gloss > 0.9f && wo.z > 0.9f && wi.z < 0.1f)
        misbehave();
    float albedo = 1.1f + 0.1f * (FAULT == STALE ? first_gloss : gloss);
    if (FAULT == OWN_RANDOM)
        albedo += 1e-5f * (float)(calls++ % 7);
    return grey(above(wo, wi) ? albedo / PI : 0);
}

// Tests the properties that each quantity declares, and the `list` and `reference` commands.
#include "suite/tests/integral_assertions.h"

TestSuite(reference_registry, .timeout = SUITE_TIMEOUT_SECONDS);

#define FOR_EACH_QUANTITY(quantity)                                                                \
    for (size_t index = 0; ((quantity) = ref_quantity_number(index)); index++)

static double sample_parameter(const ref_parameter *p, ref_random *random) {
    double t = ref_uniform(random);
    double value = p->log ? p->low * pow(p->high / p->low, t) : p->low + t * (p->high - p->low);
    return p->optional ? p->absent : p->whole ? round(value) : value;
}

static ref_material sample_material(const ref_quantity *model, ref_random *random) {
    ref_material material = {model};
    for (size_t i = 0; model->parameters[i]; i++)
        material.p[i] = sample_parameter(model->parameters[i], random);
    return material;
}

Test(reference_registry, quantities_are_complete_listed_and_documented) {
    g_auto(command_result_t) list_run = run_shell("shadecheck list");
    g_autofree char *manual = nullptr;
    cr_assert(g_file_get_contents("docs/reference.md", &manual, nullptr, nullptr));
    const ref_quantity *quantity;
    FOR_EACH_QUANTITY(quantity) {
        cr_expect(quantity->summary && quantity->unit && quantity->source &&
                      ref_find(quantity->name) == quantity,
                  "%s", quantity->name);
        cr_expect_eq(quantity->role == REF_PLAIN, !quantity->at && quantity->value, "%s",
                     quantity->name);
        cr_expect_eq(quantity->role == REF_BRDF || quantity->role == REF_BTDF,
                     quantity->pdf && (quantity->direction || quantity->scatter), "%s",
                     quantity->name);
        cr_assert_null(quantity->parameters[REF_MAX_PARAMETERS - 1],
                       "%s has too many parameters for the terminating NULL", quantity->name);
        for (size_t i = 0; i < ref_parameter_count(quantity); i++) {
            const ref_parameter *p = quantity->parameters[i];
            cr_expect(p->min <= p->low && p->low <= p->preset && p->preset <= p->high &&
                          p->high <= p->max,
                      "%s %s", quantity->name, p->name);
        }
        g_autofree char *quoted_name = g_strdup_printf("`%s`", quantity->name);
        cr_expect(strstr(list_run.stdout_text, quantity->name) && strstr(manual, quoted_name), "%s",
                  quantity->name);
    }
    expect_contains(list_run.stdout_text,
                    "  fresnel_conductor cos_i eta k\n      reflectance of a conductor\n      "
                    "unit: 1; source: Fresnel's");
}

Test(reference_registry, models_satisfy_declared_properties) {
    const ref_quantity *quantity;
    ref_random random = create_random(4);
    FOR_EACH_QUANTITY(quantity) {
        if (!quantity->pdf || quantity->properties & REF_STOCHASTIC)
            continue;
        double asymmetry = 0, anisotropy = 0, min_value = 0;
        for (int setting = 0; setting < 4; setting++) {
            ref_material material = sample_material(quantity, &random);
            for (int i = 0; i < 300; i++) {
                ref_vec3 u = ref_uniform3(&random), wo = ref_uniform_sphere_sample(u.x, u.y);
                ref_scatter scatter = ref_sample(quantity, material.p, wo, ref_uniform3(&random));
                ref_vec3 wi =
                    scatter.pdf > 0 && !scatter.delta ? scatter.wi : ref_spherical(3 * u.z, 1);
                double f = evaluate_material(&material, wo, wi), scale = f + 1e-3;
                double reversed_value = evaluate_material(&material, wi, wo) *
                                        ref_compression(wo, wi, ref_material_eta(&material));
                double rotated_value =
                    evaluate_material(&material, ref_spherical(ref_theta(wo), ref_phi(wo) + 1),
                                      ref_spherical(ref_theta(wi), ref_phi(wi) + 1));
                asymmetry = fmax(asymmetry, fabs(f - reversed_value) / scale);
                anisotropy = fmax(anisotropy, fabs(f - rotated_value) / scale);
                min_value = fmin(min_value, fmin(f, scatter.weight));
            }
        }
        cr_expect_eq(min_value, 0, "%s", quantity->name);
        cr_expect_eq(asymmetry < 1e-9, !!(quantity->properties & REF_RECIPROCAL), "%s %g",
                     quantity->name, asymmetry);
        cr_expect(anisotropy < 1e-9 || !(quantity->properties & REF_ISOTROPIC), "%s %g",
                  quantity->name, anisotropy);
    }
}

Test(reference_registry, sampled_albedo_matches_quadrature) {
    const ref_quantity *quantity;
    FOR_EACH_QUANTITY(quantity) {
        ref_material material = {quantity};
        ref_presets(quantity, material.p);
        if (!quantity->pdf || quantity->properties & REF_STOCHASTIC ||
            quantity->at == quantity->pdf)
            continue;
        ref_vec3 wo = ref_spherical(1.1, 0.5);
        ref_estimate estimate = sample_albedo(material, wo);
        double albedo = approximate_albedo(material, wo);
        cr_expect_leq(fabs(estimate.value - albedo), MAX_STANDARD_ERRORS * estimate.error + 1e-4,
                      "%s", quantity->name);
        cr_expect(albedo < 1 + 1e-4 || !(quantity->properties & REF_CONSERVING), "%s",
                  quantity->name);
    }
}

Test(reference_registry, directional_quantities_are_finite_at_edge_cases) {
    const ref_vec3 edge_directions[] = {{0, 0, 1},     {0, 0, -1},     {1, 0, 0},
                                        {-1, 0, 0},    {1, 0, 1e-300}, {-1, 0, 1e-300},
                                        {1, 0, 1e-45}, {-1, 0, 1e-45}, {0, 1, -1e-45},
                                        {0.6, 0, 0.8}, {-0.6, 0, -0.8}};
    const size_t direction_count = G_N_ELEMENTS(edge_directions);
    const ref_quantity *quantity;
    FOR_EACH_QUANTITY(quantity) {
        for (unsigned corner = 0; quantity->at && corner < (quantity->rough ? 2 : 16); corner++) {
            ref_material material = {quantity};
            ref_presets(quantity, material.p);
            for (size_t i = 0; quantity->parameters[i]; i++)
                if (!quantity->parameters[i]->optional && !quantity->parameters[i]->whole)
                    material.p[i] = corner >> i & 1 ? quantity->parameters[i]->max
                                                    : quantity->parameters[i]->min;
            double sum = 0;
            for (size_t k = 0; k < direction_count * (quantity->rough ? 1 : direction_count); k++) {
                ref_vec3 wo = edge_directions[k % direction_count],
                         wi = edge_directions[k / direction_count];
                sum += ref_roughly(quantity, material.p, wo, wi);
                if (quantity->pdf)
                    sum += quantity->pdf(material.p, wo, wi) +
                           ref_sample(quantity, material.p, wo,
                                      ref_scale((double)(k / direction_count % 2) * (1 - 0x1p-53),
                                                (ref_vec3){1, 1, 1}))
                               .weight;
            }
            cr_expect(isfinite(sum), "%s at corner %u", quantity->name, corner);
        }
    }
}

// This test keeps GSL's default error handler, so any GSL error aborts it.
Test(reference_registry, domain_bounds_yield_finite_value_or_error) {
    const ref_quantity *quantity;
    ref_random random = create_random(5);
    FOR_EACH_QUANTITY(quantity) {
        for (int iteration = 0; iteration < (quantity->rough || quantity == REF(ltc_fit_ggx) ||
                                                     quantity == REF(brdf_layered)
                                                 ? 6
                                                 : 40);
             iteration++) {
            const char *names[2 * REF_MAX_PARAMETERS];
            double values[2 * REF_MAX_PARAMETERS], value = NAN;
            size_t argument_count = 0;
            const ref_parameter *const *parameter_lists[] = {quantity->parameters,
                                                             ref_direction_arguments(quantity)};
            for (int list_index = 0; list_index < 2; list_index++) {
                for (const ref_parameter *const *p = parameter_lists[list_index]; *p; p++) {
                    names[argument_count] = (*p)->name;
                    values[argument_count] = (double[]){
                        (*p)->min, (*p)->max, (*p)->preset}[(int)(3 * ref_uniform(&random))];
                    argument_count += !(*p)->optional;
                }
            }
            ref_error error = {""};
            bool succeeded = ref_query(quantity, argument_count, names, values, &value, &error);
            cr_expect(succeeded ? isfinite(value)
                                : quantity->objection && !strstr(error.text, "finite"),
                      "%s: %s", quantity->name, error.text);
        }
    }
}

Test(reference_registry, invalid_queries_are_rejected) {
    static const char *const CASES[][2] = {
        {"", "needs a quantity"},
        {"fresnel_dialectric cos_i=1", "fresnel_dielectric"},
        {"fresnel_r0", "eta is missing"},
        {"schlick", "arguments r0, cos_i are missing"},
        {"fresnel_r0 ior=1.5", "unknown argument 'ior'; it takes eta"},
        {"fresnel_r0 1.5", "ARG=X"},
        {"fresnel_r0 eta=nan", "nan"},
        {"fresnel_r0 eta=-1", "outside its domain"},
        {"fresnel_r0 eta=1 eta=2", "twice"},
        {"schlick cos_i=-0.5 r0=0.04", "outside its domain"},
        {"ndf_ggx theta=0 phi=0 alpha=0.1 alpha_x=0.2", "twice"},
        {"albedo_ggx_separable theta=0 alpha=1 r0=1 eta=2", "r0 or eta, not both"},
        {"albedo_ggx_separable theta=0 alpha=1 k=2", "k needs eta"},
        {"snell_angle theta_i=1.5 eta=0.5", "critical angle"},
        {"irradiance_sphere radius=2 distance=1 theta=0", "inside"},
        {"irradiance_polygon x0=0 y0=0 z0=1 x1=1 y1=0 z1=1 x2=0 y2=1 z2=1 x3=1 y3=1 z3=1", "cross"},
        {"irradiance_polygon x0=0 y0=0 z0=1 x1=1 y1=0 z1=1 x2=1 y2=1 z2=1 x3=0 y3=1 z3=1.5",
         "plane"},
        {"irradiance_polygon x0=0 y0=0 z0=1 x1=1 y1=0 z1=1 x2=1 y2=1 z2=1 x4=0 y4=1 z4=1", "gap"},
        {"ltc_density m00=1 m01=2 m02=0 m10=2 m11=4 m12=0 m20=0 m21=0 m22=1 theta=0 phi=0",
         "singular"},
        {"ltc_fit_ggx theta=0 alpha=1 row=0.5 column=0", "not an integer"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(command_result_t) run = run_shell("shadecheck reference %s", CASES[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, CASES[i][1]);
        cr_expect_str_empty(run.stdout_text);
    }
}

Test(reference_registry, queries_accept_bom_crlf_and_mixed_case) {
    write_file("queries",
               "\xef\xbb\xbf"
               "Fresnel_R0\tETA=3\r\n\r\n# half\n  schlick cos_i=1 r0=0.5 \nfresnel_r0\n");
    g_auto(command_result_t) run = run_shell("shadecheck reference - <$TMP/queries");
    expect_exit_status(run, 2);
    cr_expect_str_eq(run.stdout_text, "0.25\n0.5\n");
    expect_contains(run.stderr_text, "line 5: ");
}

Test(reference_registry, example_albedo_estimates_agree) {
    g_auto(command_result_t) run =
        run_shell("reference_example | sed -n 's/^albedo.*: //p' | uniq -c");
    expect_contains(run.stdout_text, " 2 0.");
}

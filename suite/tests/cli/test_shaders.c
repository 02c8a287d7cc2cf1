// Tests shader subjects: engine code, error locations, textures, precision and loop limits.
#include "suite/tests/harness.h"

TestSuite(shaders, .timeout = SUITE_TIMEOUT_SECONDS);

#define QUICK_OPTIONS " --effort quick --jobs 1 --json - "

static void expect_eval_output(const char *file_and_options, const char *expected_value) {
    g_auto(command_result_t) run =
        run_shell("cd $TMP; shadecheck eval %s --wo 0,0,1 --wi 0.6,0,0.8", file_and_options);
    expect_exit_status(run, 0);
    g_autofree char *expected_line = g_strdup_printf("sc_eval(wo, wi)        %s\n", expected_value);
    expect_contains(run.stdout_text, expected_line);
}

Test(shaders, fragment_shader_inputs_are_assignable) {
    write_file("lib/light.glsl",
               "#pragma once\r\nstruct Light { vec3 direction; float power; };\r\n"
               "#include \"../engine.frag\"\r\n");
    write_file(
        "engine.frag",
        "\xef\xbb\xbf// An engine.\n#version 450 core\n#include <light.glsl>\n#include "
        "<light.glsl>\n"
        "#ifdef ABSENT\n#include \"absent.glsl\"\nvoid f(int a) {\n#else\nvoid f() {\n#endif\n}\n"
        "layout(std140, binding = 0) uniform Scene { Light lights[2]; float unset; };\n"
        "uniform Material { layout(offset = 0) vec3 tint; } material;\n"
        "uniform float gain = 2.0, /* swept */ rho;\n"
        "layout(location = 0) flat in vec3 normal;\nin Data { smooth vec2 uv; } data;\n"
        "layout(location = 0) out vec4 color;\n"
        "void main() {\n"
        "    float facing = gl_FrontFacing ? dot(normal, lights[1].direction) : 0.0;\n"
        "    color = vec4(material.tint * gain * rho + unset + lights[0].power + data.uv.x, 1);\n"
        "    color.b = facing + length(dFdx(lights[1].direction)) + $extra;\n}\n");
    write_file(
        "a.glsl",
        "// shadecheck: path lib\n// shadecheck: param rho 0 1 default=0.25\n"
        "// shadecheck: replace $extra 0.0\n#include \"engine.frag\"\n"
        "#if 0\nfloat sc_pdf(vec3 wo, vec3 wi) { return 1.0; }\n#endif\n"
        "vec3 sc_eval(vec3 wo, vec3 wi) {\n"
        "    normal = vec3(0, 0, 1); lights[1].direction = wi; material.tint = vec3(1, 2, 3);\n"
        "    shader_main(); return color.rgb;\n}\n");
    expect_eval_output("a.glsl", "0.5 1 0.8");
}

Test(shaders, repeated_include_is_expanded_only_where_valid) {
    write_file("one.glsl", "float one() { return 1.0; }\n");
    write_file("template.glsl", "T twice(T x) { return 2.0 * x; }\n");
    write_file("step.glsl", "sum += one();\n");
    write_file("a.glsl", "#include \"one.glsl\"\n#include \"./one.glsl\"\n"
                         "#define T float\n#include \"template.glsl\"\n#undef T\n"
                         "#define T vec3\n#include \"template.glsl\"\n"
                         "vec3 sc_eval(vec3 wo, vec3 wi) { float sum = 0.0;\n"
                         "#include \"step.glsl\"\n#include \"step.glsl\"\n"
                         "return twice(vec3(twice(sum))); }\n");
    expect_eval_output("a.glsl", "8 8 8");
}

Test(shaders, include_ignores_letter_case_unless_exact_name_exists) {
    write_file("Library/Common.glsl", "const float ONE = 1.0;\n");
    write_file("Gain.glsl", "const float GAIN = 2.0;\n");
    write_file("exact/gain.glsl", "const float GAIN = 3.0;\n");
    write_file(
        "a.glsl",
        "// shadecheck: path exact\n#include \"library/common.glsl\"\n#include \"gain.glsl\"\n"
        "vec3 sc_eval(vec3 wo, vec3 wi) { return vec3(ONE * GAIN); }\n");
    expect_eval_output("a.glsl", "3 3 3");
}

Test(shaders, webgl_1_shader_runs_unmodified) {
    write_file(
        "a.frag",
        "#version 100\nprecision mediump float;\n// shadecheck: param rho = 0.5\n"
        "uniform float rho, table[3];\nvarying highp vec3 light;\n"
        "void main() { if (rho > 1.0) discard; gl_FragColor = vec4(light * rho + table[2], 1); }\n"
        "vec3 sc_eval(vec3 wo, vec3 wi) { light = wi; shader_main(); return gl_FragColor.rgb; }\n");
    expect_eval_output("a.frag", "0.3 0 0.4");
    expect_eval_output("a.frag --set rho=2", "0 0 0");
}

Test(shaders, hlsl_pixel_shader_constants_are_assignable) {
    write_file(
        "a.hlsl",
        "// shadecheck: param rho = 0.5\n// shadecheck: texture lut lut.raw 1x1 r8\n"
        "cbuffer Scene : register(b0) { float3 light : packoffset(c0); float rho; };\n"
        "struct Material { float gain; };\nConstantBuffer<Material> material : register(b1);\n"
        "uniform float unset[2];\nTexture2D<float4> lut : register(t0);\nSamplerState clamped;\n"
        "struct Pixel { float4 position : SV_Position; float2 uv : TEXCOORD0; };\n"
        "[earlydepthstencil] float4 main(Pixel p) : SV_Target {\n"
        "    return float4(light * rho * material.gain + unset[1], 1) * lut.Sample(clamped, "
        "p.uv).r; }\n"
        "float3 sc_eval(float3 wo, float3 wi) {\n"
        "    light = wi; material.gain = 2; return shader_main((Pixel)0).rgb; }\n");
    write_file("lut.raw", "\xff");
    expect_eval_output("a.hlsl", "0.6 0 0.8");
}

Test(shaders, errors_report_source_file_and_line) {
    write_file("lib.h", "/* two\r\nlines */\r\nfloat f() {\r\n    return undeclared;\r\n}\r\n");
    expect_subject_rejected("a.glsl", "#include \"lib.h\"\nfloat sc_eta() { return f(); }\n",
                            "lib.h:4: ");
    expect_subject_rejected("a.hlsl", "#include \"lib.h\"\nfloat sc_eta() { return f(); }\n",
                            "lib.h:4: ");
    expect_subject_rejected("b.glsl", "\n#include \"no.h\"\nfloat sc_eta() { return 1.0; }\n",
                            "b.glsl:2: ");
    expect_subject_rejected("c.glsl", "\n\nfloat sc_eval(vec3 a, vec3 b) { return 1.0; }\n",
                            "c.glsl:3: ");
    expect_subject_rejected("d.glsl",
                            "// shadecheck: param r 0 1\nfloat sc_eta() { return 1.0; }\n",
                            "the parameter r must be");
    expect_subject_rejected("e.glsl", "float sc_pfd(vec3 a, vec3 b) { return 1.0; }\n",
                            "close to the entry point sc_pdf");
    expect_subject_rejected("f.glsl", "uniform Cut { float a", "has no entry point");
    expect_subject_rejected("a.brdf", "analytic\n::begin shader\n# comment\noops;\n::end shader\n",
                            "a.brdf:4: ");
    expect_subject_rejected("b.brdf", "analytic\n::begin parameters\nfloat a 0 1\n",
                            "b.brdf:3: expected");
    expect_subject_rejected("c.brdf", "analytic\n::begin shader\n",
                            "truncated: expected '::end shader'");
}

Test(shaders, missing_tool_or_driver_error_reports_package) {
    g_auto(command_result_t) missing_tool_run =
        run_shell("PATH=/nowhere $SHADECHECK check suite/examples/starter.hlsl");
    expect_exit_status(missing_tool_run, 2);
    expect_contains(missing_tool_run.stderr_text, "glslang-tools");
    g_auto(command_result_t) missing_driver_run =
        run_shell("__EGL_VENDOR_LIBRARY_FILENAMES=$TMP/none.json shadecheck check "
                  "suite/examples/starter.glsl");
    expect_exit_status(missing_driver_run, 2);
    expect_contains(missing_driver_run.stderr_text, "libegl-mesa0");
}

// dlopen fails on an empty file, so one in LD_LIBRARY_PATH simulates a missing library.
Test(shaders, missing_library_is_an_error_only_for_shaders) {
    write_file("desktop.glsl", "#version 450\nfloat sc_eta() { return 1.5; }\n");
    write_file("es.glsl", "#version 300 es\nfloat sc_eta() { return 1.5; }\n");
    const struct {
        const char *libraries, *shader, *package;
    } cases[] = {{"libEGL.so.1", "desktop.glsl", "libegl1"},
                 {"libGL.so.1 libOpenGL.so.0", "desktop.glsl", "libopengl0"},
                 {"libGLESv2.so.2", "es.glsl", "libgles2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell(
            "mkdir $TMP/%zu; cd $TMP/%zu; touch %s; LD_LIBRARY_PATH=$PWD shadecheck check ../%s", i,
            i, cases[i].libraries, cases[i].shader);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i].package);
    }
    g_auto(command_result_t) adapter_run =
        run_shell("LD_LIBRARY_PATH=$TMP/0:$TMP/1:$TMP/2 shadecheck check suite/examples/starter.c "
                  "--only finite" QUICK_OPTIONS);
    expect_exit_status(adapter_run, 0);
}

Test(shaders, textures_use_linear_filter_edge_clamp_and_first_row_at_zero) {
    const char *const source =
        "uniform sampler2D lut;\n"
        "vec3 sc_eval(vec3 wo, vec3 wi) { return vec3(texture(lut, vec2(0.375, -1)).r,\n"
        "    texture(lut, vec2(0, 2)).r, texture(lut, vec2(1, 1)).r); }\n";
    expect_subject_rejected("a.glsl", source, "the texture 'lut', which is unbound");
    g_auto(command_result_t) setup_run = run_shell(
        "cd $TMP; $PYTHON -c \"import struct\n"
        "texels = struct.pack('<4e', 1, 3, 5, -0.5)\nopen('t.raw', 'wb').write(texels)\n"
        "header = b'DDS ' + struct.pack('<4I56x3I40x', 124, 7, 2, 2, 32, 4, 111)\n"
        "open('t.dds', 'wb').write(header + texels)\nopen('truncated.dds', 'wb').write(header + "
        "texels[:6])\"");
    expect_exit_status(setup_run, 0);
    expect_eval_output("a.glsl --declare 'texture lut t.dds'", "1.5 5 -0.5");
    expect_eval_output("a.glsl --declare 'texture lut t.raw 2x2 r16f nearest'", "1 5 -0.5");
    expect_eval_output("a.glsl --declare 'texture lut none'", "0 0 0");
    const char *const invalid_cases[][2] = {
        {"lut truncated.dds", "expected 8 bytes of texels for 2x2 r16f, got 6"},
        {"lut t.raw", "not a DDS file"},
        {"lut t.raw 99999x9 r8", "width and height from 1 to"},
        {"lut t.raw 2x2 r16g", "nearest is 'r16f'"},
        {"lot t.dds", "no sampler 'lot'"},
        {"lut t.raw 2x2", "expected 'texture"}};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid_cases); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check $TMP/a.glsl --declare 'texture %s'", invalid_cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, invalid_cases[i][1]);
    }
}

Test(shaders, png_loads_at_any_bit_depth_without_gamma) {
    write_file("a.glsl", "uniform sampler2D lut;\nvec3 sc_eval(vec3 wo, vec3 wi) {\n"
                         "    return vec3(texture(lut, vec2(0)).ba, texture(lut, vec2(1)).r); }\n");
    write_file(
        "make.py",
        "import struct, zlib\n"
        "def write_png(name, depth, color_type, rows, width=1):\n"
        "    chunks = [b'IHDR' + struct.pack('>2I5B', width, 2, depth, color_type, 0, 0, 0),\n"
        "              b'gAMA' + struct.pack('>I', 45455),\n"
        "              b'IDAT' + zlib.compress(bytes.fromhex(rows)), b'IEND']\n"
        "    open(name, 'wb').write(b'\\x89PNG\\r\\n\\x1a\\n' + b''.join(\n"
        "        struct.pack(f'>I{len(c)}sI', len(c) - 4, c, zlib.crc32(c)) for c in chunks))\n"
        "write_png('gray.png', 8, 0, '0033 0066')\n"
        "write_png('rgba16.png', 16, 6, '00 0000 0000 0001 9999 00 cccc 0000 0000 0000')\n"
        "write_png('wide.png', 8, 0, '00', 5000)\n");
    g_auto(command_result_t) setup_run =
        run_shell("cd $TMP; $PYTHON make.py && head -c 60 rgba16.png >truncated.png");
    expect_exit_status(setup_run, 0);
    expect_eval_output("a.glsl --declare 'texture lut gray.png nearest'", "0.2 1 0.4");
    expect_eval_output("a.glsl --declare 'texture lut rgba16.png nearest'",
                       "1.5259022e-05 0.6 0.8");
    const char *const invalid_cases[][2] = {{"truncated", "the file is truncated"},
                                            {"wide", "at most 4096"}};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid_cases); i++) {
        g_auto(command_result_t) run = run_shell(
            "shadecheck check $TMP/a.glsl --declare 'texture lut %s.png'", invalid_cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, invalid_cases[i][1]);
    }
}

// The peak of D, 1 / (pi alpha^2), exceeds the largest half, 65,504, for alpha < 0.0022.
Test(shaders, mediump_detects_overflow) {
    write_file("a.frag",
               "#version 300 es\nprecision mediump float;\n// shadecheck: param alpha = 0.002\n"
               "uniform float alpha;\nfloat sc_ndf(vec3 m) {\n"
               "    float k = alpha / max(dot(m.xy, m.xy) + alpha * alpha * m.z * m.z, 1e-6);\n"
               "    return k * k / 3.14159265;\n}\n");
    g_auto(command_result_t) highp_run =
        run_shell("shadecheck check $TMP/a.frag --only finite" QUICK_OPTIONS);
    expect_exit_status(highp_run, 0);
    expect_contains(highp_run.stdout_text, "ran on llvmpipe");
    g_auto(command_result_t) mediump_run =
        run_shell("shadecheck check $TMP/a.frag --only finite --precision mediump" QUICK_OPTIONS);
    expect_exit_status(mediump_run, 1);
    g_auto(command_result_t) rerun =
        run_shell("%s", get_json_string(get_check(&mediump_run, "finite"), "rerun"));
    expect_contains(rerun.stdout_text, "inf");
}

Test(shaders, infinite_loop_is_reported) {
    write_file("a.glsl", "vec3 sc_eval(vec3 wo, vec3 wi) {\n    float x = wo.z;\n"
                         "    while (wo.z == 1.0 && x > 0.0) x = x * 0.5 + 0.25;\n    return "
                         "vec3(x * wi.z * 0.1);\n}\n");
    g_auto(command_result_t) run =
        run_shell("shadecheck check $TMP/a.glsl --only runs" QUICK_OPTIONS);
    cr_expect_str_eq(get_check_status(&run, "runs"), "fail");
    expect_contains(run.stdout_text, "65,535 loop iterations");
    expect_contains(get_json_string(get_check(&run, "runs"), "rerun"), ",1 --wi");
    write_file("empty_loop.glsl", "float sc_ndf(vec3 m) { for (;;) {} return 1.0; }\n");
    write_file("empty_loop.hlsl", "float sc_ndf(float3 m) { while (true) {} return 1.0; }\n");
    g_auto(command_result_t) empty_loop_run =
        run_shell("for f in $TMP/empty_loop.*; do shadecheck eval $f --wo 0,0,1 --wi 0,0,1; "
                  "done | grep -c 'did not return'");
    cr_expect_str_eq(empty_loop_run.stdout_text, "2\n");
}

Test(shaders, approximate_builtins_cause_no_false_positive) {
    write_file(
        "a.glsl",
        "// shadecheck: param n 1 1000 log\n// shadecheck: claim isotropic\n"
        "// shadecheck: expect brdf_blinn_phong n=n\nuniform float n;\n"
        "vec3 sc_eval(vec3 wo, vec3 wi) {\n    if (wo.z <= 0.0 || wi.z <= 0.0) return vec3(0);\n"
        "    float theta = acos(min(normalize(wo + wi).z, 1.0));\n"
        "    return vec3((n + 2) * (n + 4) / (25.13274123 * (exp2(-n / 2) + n)) * "
        "pow(max(cos(theta), 0.0), n));\n}\n");
    g_auto(command_result_t) run = run_shell("shadecheck check $TMP/a.glsl" QUICK_OPTIONS);
    expect_exit_status(run, 0);
}

Test(shaders, brdf_explorer_parameters_are_swept) {
    write_file("a.brdf",
               "analytic\r\n# comment\r\n::begin shader\r\n  # not GLSL\r\n"
               "vec3 BRDF(vec3 L, vec3 V, vec3 N, vec3 X, vec3 Y) {\r\n"
               "    return tint * (twice ? 2 : 1) * rho / 3.14159265; }\r\n::end shader\r\n"
               "::begin parameters\r\nfloat\trho 0 .75 .5\r\nbool twice 0\r\ncolor tint .5 .5 "
               ".5\r\n::end parameters");
    g_auto(command_result_t) run =
        run_shell("shadecheck check $TMP/a.brdf --only energy-gain" QUICK_OPTIONS);
    cr_expect_float_eq(get_worst_value(&run, "energy-gain"), 0.5, 1e-3);
    cr_expect_eq(get_worst_parameter(&run, "energy-gain", "twice"), 1);
}

Test(shaders, include_directory_may_be_separate_argument) {
    write_file("a.glsl", "// shadecheck: cflags -I parts\n#include \"gray.glsl\"\n"
                         "vec3 sc_eval(vec3 wo, vec3 wi) { return GRAY; }\n");
    g_auto(command_result_t) run =
        run_shell("cd $TMP; mkdir parts; echo '#define GRAY vec3(0.25)' >parts/gray.glsl; "
                  "shadecheck eval a.glsl --wo 0,0,1 --wi 0,0,1");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "0.25");
}

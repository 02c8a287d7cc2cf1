// However a run ends, it must leave no process or partial file behind, and overwrite no input.
#include "suite/tests/harness.h"

#include <signal.h>
#include <sys/wait.h>

#define LAMBERT_SOURCE                                                                             \
    "#include <shadecheck.h>\n"                                                                    \
    "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return (sc_rgb){.1f, .1f, .1f}; }\n"

TestSuite(termination, .timeout = SUITE_TIMEOUT_SECONDS);

static void create_process_group(void *unused) {
    (void)unused;
    setpgid(0, 0);
    signal(SIGINT, SIG_DFL);
}

// Signals `command` and verifies the cleanup. The command must start a process that writes its pid
// to $TMP/pid and then hangs.
static void expect_cleanup_after_signal(const char *command, int signal_number) {
    write_file("work/out", "earlier");
    g_autofree char *script = g_strconcat("cd $TMP/work; export TMPDIR=$PWD PATH=$TMP/bin:$PATH "
                                          "SHADECHECK_CACHE=$PWD; chmod -fR +x ../bin; exec ",
                                          command, " >/dev/null", nullptr);
    GPid pid;
    cr_assert(g_spawn_async(nullptr, (char *[]){"/bin/sh", "-c", script, nullptr}, nullptr,
                            G_SPAWN_DO_NOT_REAP_CHILD, create_process_group, nullptr, &pid,
                            nullptr));
    g_auto(command_result_t) startup_run = run_shell("until [ -s $TMP/pid ]; do sleep 0.02; done");
    expect_exit_status(startup_run, 0);
    // A terminal sends SIGINT to the process group; kill(1) signals only the process.
    kill(signal_number == SIGINT ? -pid : pid, signal_number);
    int wait_status;
    waitpid(pid, &wait_status, 0);
    cr_expect(WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == signal_number, "%s", command);
    // Find surviving processes by their working directory, which they inherit from the command.
    g_auto(command_result_t) leftover_run = run_shell(
        "cd $TMP; list_leftovers() { ls -l /proc/*/cwd 2>&1 | grep -F $TMP/work; "
        "grep -s '^State:.[RS]' /proc/$(cat pid)/status; ls -A work | grep -v 'sc-.*[.]o$'; }; "
        "for i in $(seq 500); do [ \"$(list_leftovers)\" = out ] && break; sleep 0.02; done; "
        "list_leftovers; cat work/out; rm pid");
    cr_expect_str_eq(leftover_run.stdout_text, "out\nearlier", "signal %d to %s left\n%s",
                     signal_number, command, leftover_run.stdout_text);
}

static void expect_cleanup_after_each_signal(const char *command) {
    expect_cleanup_after_signal(command, SIGINT);
    expect_cleanup_after_signal(command, SIGTERM);
    expect_cleanup_after_signal(command, SIGKILL);
}

// Hangs in a child process, as a compiler driver would.
#define HANGING_TOOL_SCRIPT "#!/bin/sh\nsh -c 'echo $$ >$TMP/pid; exec sleep 200' &\nwait\n"

Test(termination, signal_terminates_compiler) {
    write_file("bin/hang", HANGING_TOOL_SCRIPT);
    write_file("a.c", LAMBERT_SOURCE);
    expect_cleanup_after_each_signal("env CC=hang shadecheck check ../a.c --json out");
}

Test(termination, signal_terminates_gnuplot) {
    write_file("bin/gnuplot", HANGING_TOOL_SCRIPT);
    expect_cleanup_after_each_signal(
        "shadecheck check lambert --only energy-gain --effort quick --plots .");
}

Test(termination, signal_terminates_timed_command) {
    write_file("bin/hang", HANGING_TOOL_SCRIPT);
    expect_cleanup_after_each_signal(
        "shadecheck bench nightly --command hang --history ../history --json out");
}

Test(termination, signal_terminates_wrapped_python) {
    write_file("bin/wrapper", "#!/bin/sh\n${REAL:-python3} \"$@\"\nexit\n");
    write_file("a.py", "import os\nwith open(os.environ['TMP'] + '/pid', 'w') as to:\n"
                       "    print(os.getpid(), file=to)\nwhile True:\n    pass\n");
    expect_cleanup_after_each_signal(
        "env REAL=\"$PYTHON\" PYTHON=wrapper shadecheck check ../a.py --json out");
}

Test(termination, signal_terminates_workers_of_every_command) {
    write_file("a.c", "#include <shadecheck.h>\n#include <stdio.h>\n#include <unistd.h>\n"
                      "// shadecheck: param alpha 0 1\nfloat alpha;\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
                      "    FILE *to = fopen(\"../pid\", \"wx\");\n"
                      "    if (to) fprintf(to, \"%d\", getpid()), fclose(to);\n"
                      "    for (;;) pause();\n}\n");
    const char *const commands[] = {"check ../a.c --json out",
                                    "table ltc ../a.c -o a.dds",
                                    "table merl ../a.c -o a.binary",
                                    "render ../a.c -o a.png",
                                    "compare ../a.c ggx --json out",
                                    "bench ../a.c --json out",
                                    "bench compare ../a.c ggx --json out",
                                    "bench nightly ../a.c --history ../history --html out"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *command =
            g_strconcat("shadecheck ", commands[i], " --timeout 200", nullptr);
        expect_cleanup_after_signal(command, (const int[]){SIGKILL, SIGINT, SIGTERM}[i % 3]);
    }
}

// The grandchild leaves the session, ignores SIGINT and SIGTERM, and is orphaned.
Test(termination, processes_forked_by_subject_are_killed) {
    write_file(
        "a.c",
        "#include <shadecheck.h>\n#include <signal.h>\n#include <stdio.h>\n"
        "#include <sys/wait.h>\n#include <unistd.h>\n"
        "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n    static int has_forked;\n"
        "    if (!has_forked++ && fork() == 0) {\n"
        "        setsid(), signal(SIGINT, SIG_IGN), signal(SIGTERM, SIG_IGN);\n"
        "        if (fork() == 0) sleep(200), _exit(0);\n"
        "        FILE *to = fopen(\"../pid\", \"wx\");\n"
        "        if (to) fprintf(to, \"%d\", getpid()), fclose(to);\n"
        "        _exit(0);\n    }\n"
        "    wait(0);\n    while (HANG) pause();\n    return (sc_rgb){0.1f, 0.1f, 0.1f};\n}\n");
    expect_cleanup_after_each_signal(
        "shadecheck check ../a.c --declare 'define HANG=1' --timeout 200");
    g_auto(command_result_t) run = run_shell("cd $TMP/work; shadecheck check ../a.c --declare "
                                             "'define HANG=0' --only finite --effort quick; "
                                             "status=$?; cd ..; test -s pid && ! ls -l /proc/*/cwd "
                                             "2>&1 | grep -F $TMP/work && exit $status");
    expect_exit_status(run, 0);
}

// A file size limit simulates a full disk. Unless SIGXFSZ is ignored, it kills the program during
// the write.
Test(termination, failed_write_preserves_existing_file) {
    const char *const cases[][2] = {
        {"check lambert --only finite --effort quick --json", "out"},
        {"report " STORED_DIRECTORY "result.json --junit", "out"},
        {"table albedo ggx --size 6 -o", "out.tsv"},
        {"render lambert --size 64 -o", "out.png"},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell(
            "mkdir $TMP/%zu; out=$TMP/%zu/%s; echo earlier >$out; "
            "(ulimit -c 0; ulimit -f 1; %s exec shadecheck %s $out); echo $? >&2; "
            "for i in $(seq 500); do ls $out.* >/dev/null 2>&1 || break; sleep 0.02; done; "
            "echo =$(cat $out $out.*)=",
            i, i, cases[i / 2][1], i % 2 ? "trap '' XFSZ;" : "", cases[i / 2][0]);
        expect_contains(run.stdout_text, "=earlier=");
        expect_contains(run.stderr_text, i % 2 ? "File too large\n2\n" : "153\n");
    }
}

Test(termination, truncated_plot_is_discarded) {
    write_file("gnuplot", "#!/bin/sh\nPATH=${PATH#*:} gnuplot \"$@\"; truncate -s 999 *.png\n");
    g_auto(command_result_t) run =
        run_shell("chmod +x $TMP/gnuplot; PATH=$TMP:$PATH shadecheck report " STORED_DIRECTORY
                  "result.json --plots $TMP/plots --plot-format png >&2; ls $TMP/plots");
    expect_contains(run.stderr_text, "left a plot unfinished");
    cr_expect_str_eq(run.stdout_text, "");
}

Test(termination, table_textures_are_replaced_together_and_reported) {
    g_auto(command_result_t) run =
        run_shell("cd $TMP; echo earlier >a.dds; chmod 640 a.dds; mkdir a_2.dds; "
                  "shadecheck table ltc ggx --size 2 -o a.dds; echo $? $(cat a.dds) *; "
                  "rmdir a_2.dds; shadecheck table ltc ggx --size 2 -o a.dds; "
                  "stat -c 'mode %%a' a.dds");
    expect_contains(run.stdout_text, "2 earlier a.dds a_2.dds\n");
    expect_contains(run.stdout_text, "are a.dds and a_2.dds");
    expect_contains(run.stdout_text, "mode 640");
}

Test(termination, output_cannot_overwrite_input) {
    write_file("a.c", "#include \"engine.h\"\n// shadecheck: param alpha 0 1\nfloat alpha;\n");
    write_file("engine.h", LAMBERT_SOURCE);
    write_file("a.glsl", "// shadecheck: texture t t_1.dds\nuniform sampler2D t;\n"
                         "vec3 sc_eval(vec3 wo, vec3 wi) { return vec3(0); }\n");
    g_auto(command_result_t) setup_run =
        run_shell("cp " STORED_DIRECTORY "result.json $TMP/saved; cd $TMP; ln -s a.c link; "
                  "shadecheck table ltc ggx --size 2 -o t_1.dds");
    expect_exit_status(setup_run, 0);
    const char *const commands[] = {
        "check a.c --only finite --effort quick --json link",
        "check a.c --only finite --effort quick --junit engine.h",
        "table albedo a.c --size 2 -o ./engine.h",
        "report saved --junit saved",
        "check lambert --only finite --baseline saved --junit saved",
        "table ltc ggx --judge t_1.dds -o t.dds",
        "check a.glsl --only isotropy --effort quick --jobs 1 --junit t_1.dds",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(command_result_t) run =
            run_shell("cd $TMP; before=$(cksum *); shadecheck %s; status=$?; "
                      "[ \"$(cksum *)\" = \"$before\" ] && exit $status",
                      commands[i]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, "it is an input of this run");
    }
}

Test(termination, result_and_table_can_be_updated_in_place) {
    write_file("a.c",
               "#include \"t.h\"\n// shadecheck: param alpha 0 1\nfloat alpha;\n" LAMBERT_SOURCE);
    g_auto(command_result_t) run =
        run_shell("cp " STORED_DIRECTORY "result.json $TMP/r.json; cd $TMP; "
                  "shadecheck report r.json --json r.json; test $? = 1 && "
                  "shadecheck table albedo ggx --size 2 -o t.h && "
                  "shadecheck table albedo a.c --size 2 -o t.h");
    expect_exit_status(run, 0);
}

Test(termination, unwritable_output_is_rejected_before_run) {
    const char *const commands[] = {"check none.c --html", "table albedo none.c -o",
                                    "compare none.c ggx --json", "bench none.c --json"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(command_result_t) run = run_shell("shadecheck %s $TMP/absent/out.tsv", commands[i]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, "cannot write");
    }
}

Test(termination, output_cannot_overwrite_header_after_build_failure) {
    write_file("a.h", "#error unfinished\n");
    write_file("a.c", "#include \"a.h\"\n");
    g_auto(command_result_t) run = run_shell("cd $TMP; shadecheck check a.c --junit a.h; cat a.h");
    cr_expect_str_eq(run.stdout_text, "#error unfinished\n");
    expect_contains(run.stderr_text, "a.h: it is an input of this run");
}

// The error for no.c is printed after the spill file is opened, which must not reuse descriptor 2.
Test(termination, closed_standard_streams_do_not_change_result) {
    g_auto(command_result_t) run =
        run_shell("set -- check " STORED_DIRECTORY "gain.c $(yes lambert | head -8) no.c "
                  "--only finite --effort quick --json; shadecheck $@ $TMP/open.json; "
                  "shadecheck $@ $TMP/closed.json <&- >&- 2>&-; "
                  "cmp $TMP/open.json $TMP/closed.json");
    expect_exit_status(run, 0);
}

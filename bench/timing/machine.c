// Reads the CPU model and cache size from /proc and /sys.
#include "bench/timing/machine.h"

#include "models/vector/isa.h"

#include <glib.h>

// Assumed if the kernel reports no level 3 cache. It only limits the sweep of batch sizes.
enum { DEFAULT_CACHE_KIB = 32 << 10 };

static char *get_cpuinfo_field(const char *cpuinfo, const char *name) {
    g_autofree char *pattern = g_strdup_printf("^%s\\s*: *(.*)$", name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    return g_regex_match(regex, cpuinfo, 0, &match) ? g_match_info_fetch(match, 1)
                                                    : g_strdup("unknown");
}

const char *machine_get_cpu_name(void) {
    g_autofree char *contents = nullptr;
    const char *cpuinfo =
        g_file_get_contents("/proc/cpuinfo", &contents, nullptr, nullptr) ? contents : "";
    // Virtual machines may report one name for several CPU generations, and Linux on Arm reports
    // only numbers, so the family and model are included. Stored histories match series by this
    // text.
    g_autofree char *name = get_cpuinfo_field(cpuinfo, "(?:model name|CPU implementer)");
    g_autofree char *family = get_cpuinfo_field(cpuinfo, "(?:cpu family|CPU architecture)");
    g_autofree char *model = get_cpuinfo_field(cpuinfo, "(?:model|CPU part)");
    g_autofree char *description = g_strdup_printf("%s (family %s, model %s)", name, family, model);
    return g_intern_string(description);
}

const char *machine_get_isa_name(void) {
    return sc_isa_name(sc_isa_current());
}

// Reads sysfs, because sysconf returns the sum over all chiplets of a package.
size_t machine_get_cache_size(void) {
    g_autofree char *size_kib_text = nullptr;
    g_file_get_contents("/sys/devices/system/cpu/cpu0/cache/index3/size", &size_kib_text, nullptr,
                        nullptr);
    return (size_t)(size_kib_text ? g_ascii_strtoull(size_kib_text, nullptr, 10)
                                  : DEFAULT_CACHE_KIB)
           << 10;
}

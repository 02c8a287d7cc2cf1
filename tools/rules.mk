# The build rules. The Makefile runs them from the project's root, after installing the packages.

IS_CLANG := $(findstring clang,$(shell $(CC) --version))
ifeq ($(shell [ "$$($(CC) -dumpversion | cut -d. -f1)" -ge $(if $(IS_CLANG),22,16) ] && echo yes),)
$(error shadecheck needs GCC 16 or Clang 22, or later, and $(CC) is version $(shell $(CC) -dumpversion). \
    Choose another, as in `make CC=gcc-16` or `make CC=clang-22`)
endif

CFLAGS ?= $(if $(SANITIZE),-O1 -g1,-O2 -g)
# Enumeration constants are used as integer constants, also in floating-point expressions.
CLANG_WARNINGS := -Wno-enum-float-conversion
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
    -Wformat=2 -Wundef -Wvla -Wno-missing-field-initializers $(if $(WERROR),-Werror) \
    $(if $(IS_CLANG),$(CLANG_WARNINGS))
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
PACKAGES := epoxy glib-2.0 gsl jansson libpng
packages = $(if $(PACKAGES),$(shell pkg-config $(1) $(PACKAGES)))

KERNELS := $(wildcard models/kernels/*.c)
PREPROCESSOR := -D_GNU_SOURCE -I. --embed-dir=. -Isuite/include -Imodels/include \
    $(patsubst -I%,-isystem %,$(call packages,--cflags)) \
    '-DSC_MODELS=$(foreach name,$(basename $(notdir $(KERNELS))),MODEL($(name)))'
COMPILE := -std=gnu23 -fno-math-errno $(WARNINGS) $(SANITIZERS) \
    $(PREPROCESSOR) $(CPPFLAGS) $(CFLAGS)
# With `fast`, Clang contracts different products in each unrolled copy of a kernel's body, so an
# item's result would depend on its index in the batch. `on` contracts within each expression,
# before unrolling.
CONTRACTION_FLAGS := -ffp-contract=$(if $(IS_CLANG),on,fast)
# GCC interleaves the vectors of FOR_EACH_SPAN only if it schedules before register allocation. Code
# sinking would separate some products from their sums, which changes contraction and rounding.
SCHEDULING_FLAGS := $(if $(IS_CLANG),, \
    -fschedule-insns -fsched-pressure --param=sched-pressure-algorithm=2 -fno-tree-sink)
MODEL_FLAGS := -fPIC -falign-functions=64 $(SCHEDULING_FLAGS)
LINK := $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed $(call packages,--libs) -ldl -lm

# Files that use the vector layer are compiled once per instruction set. models/vector/isa.c tests
# the CPU for the same features.
ISAS := $(if $(findstring aarch64,$(shell $(CC) -dumpmachine)),neon,sse2 avx2 avx512)
ISA_FLAGS_sse2 := -mno-avx
ISA_FLAGS_avx2 := -mavx2 -mfma -mno-avx512f
ISA_FLAGS_avx512 := -mavx2 -mfma -mavx512f -mavx512dq -mavx512vl -mavx512bw
# Tracking the scope of each inlined vector variable would triple the compilation time.
SIMD_FLAGS := $(CONTRACTION_FLAGS) $(if $(SANITIZE),-fno-sanitize-address-use-after-scope)
is_simd = $(filter models/kernels/% %_simd.c,$(1))
# Another build may supply the SIMD objects, which are the slowest to compile and run sanitized.
SIMD_BUILD ?= $(BUILD)
objects = $(foreach file,$(1),$(if $(call is_simd,$(file)), \
    $(foreach isa,$(ISAS),$(SIMD_BUILD)/obj/$(file:.c=.$(isa).o)),$(BUILD)/obj/$(file:.c=.o)))

MODELS := $(KERNELS) $(wildcard models/*.c models/vector/*.c)
sources = $(sort $(shell find $(1) -name '*.c'))
REFERENCE := $(wildcard reference/*.c) $(call sources,$(addprefix reference/,models integrals query))
CORE := $(MODELS) $(REFERENCE) $(call sources,reports $(addprefix suite/,platform numerics \
    declarations subjects probes runner checks run diagnosis analysis pipeline))
BENCH := $(wildcard bench/timing/*.c bench/history/*.c)
CLI := $(wildcard suite/cli/*.c)
TESTS := $(wildcard suite/tests/*.c suite/tests/unit/*.c suite/tests/cli/*.c)
ALL_C := $(shell find bench models reference reports suite -name '*.c' -o -name '*.cpp')
ALL_H := $(shell find bench models reference reports suite -name '*.h')
ALL_PYTHON := $(shell find bench suite tools -name '*.py')
TYPED_PYTHON := $(filter-out suite/tests/%,$(ALL_PYTHON)) $(filter suite/tests/reference/%,$(ALL_PYTHON))
LINTERS := $(BUILD)/linters

.PHONY: all test soak-timing lint format FORCE
.DELETE_ON_ERROR:
announce = @mkdir -p $(@D); echo '  $(1)  $(patsubst $(BUILD)/obj/%,%,$@)';

$(BUILD)/shadecheck: $(call objects,$(CLI) $(BENCH) $(CORE))
	$(call announce,LD) $(CC) $^ $(LINK) -o $@

# The area light examples read these tables. They depend only on the LTC sources, so that relinking
# the program does not refit them.
TABLES := build/tables/ggx_ltc.h
$(TABLES): $(wildcard suite/analysis/tables/ltc_table.c suite/numerics/ltc*.c) | $(BUILD)/shadecheck
	$(call announce,FIT) $(BUILD)/shadecheck table ltc ggx -o $(@:.h=_1.dds) -o $@ >/dev/null

$(BUILD)/shadecheck.1: $(BUILD)/shadecheck
	$(call announce,MAN) $< --manual >$@

# Everything that tools/install copies.
all: $(addprefix $(BUILD)/,shadecheck shadecheck.1 libreference.a libshadecheck_kernels.a) $(TABLES)

$(BUILD)/tests: $(call objects,$(TESTS) $(BENCH) $(CORE))
	$(call announce,LD) $(CC) $^ $(LINK) $(shell pkg-config --libs criterion) -o $@

# Needs neither GLib nor Criterion, so that it can be cross-compiled.
$(BUILD)/kernel_accuracy: $(call objects,$(wildcard suite/tests/kernels/*.c reference/*.c reference/models/*.c) $(MODELS))
	$(call announce,LD) $(CC) $^ $(SANITIZERS) $(LDFLAGS) -lm -o $@

# Only code that parses a file or processes its contents is instrumented; the other objects come
# from the PLAIN build. The fuzz targets replace the two source files that start other processes.
FUZZED := $(call sources,suite/tests/fuzz suite/platform suite/declarations suite/subjects reports \
    reference/query) $(wildcard bench/history/benchmark_run*.c) \
    $(addprefix bench/history/,dashboard.c regression_policy.c benchmark_summary.c trend.c) bench/timing/ratio.c \
    suite/runner/subject_open.c \
    suite/analysis/tables/ltc_read.c suite/analysis/query/reference_query.c suite/cli/reference.c
$(BUILD)/libplain.a: $(patsubst $(BUILD)/%,$(PLAIN)/%,$(call objects,$(filter-out $(FUZZED),$(BENCH) $(CORE))))
	$(call announce,AR) rm -f $@; $(AR) rcsTP $@ $^
$(BUILD)/fuzzer: $(call objects,$(filter-out reports/plots/gnuplot.c,$(FUZZED))) $(BUILD)/libplain.a
	$(call announce,LD) $(CC) $^ -fsanitize=fuzzer $(LINK) -o $@

# Position-independent, so that an adapter or a plugin can link it.
$(call objects,$(REFERENCE)): private COMPILE += -fPIC -fno-semantic-interposition
$(BUILD)/libreference.a: $(call objects,$(REFERENCE))
	$(call announce,AR) rm -f $@; $(AR) rcs $@ $^

$(BUILD)/reference_example: $(call objects,reference/examples/gold.c) $(BUILD)/libreference.a
	$(call announce,LD) $(CC) $^ $(SANITIZERS) $(LDFLAGS) $(shell pkg-config --libs gsl) -o $@

$(BUILD)/reference_speed: $(call objects,bench/scripts/reference_speed.c) $(BUILD)/libreference.a
	$(call announce,LD) $(CC) $^ $(LINK) -o $@

# The program embeds the models as a shared library, which `bench nightly` stores in its history.
MODEL_OBJECTS := $(call objects,$(MODELS))
LINK_MODELS = $(CC) $(MODEL_OBJECTS) -shared -s -Wl,-Bsymbolic $(SANITIZERS) $(LDFLAGS) -lm -o $@
$(MODEL_OBJECTS): private COMPILE += $(MODEL_FLAGS)
$(BUILD)/models.so: $(MODEL_OBJECTS)
	$(call announce,LD) $(LINK_MODELS)
MODEL_EMBEDDERS := $(call objects,bench/history/build_artifact.c) $(BUILD)/tidy/bench/history/build_artifact.c.ok
$(MODEL_EMBEDDERS): private EMBEDDED := --embed-dir=$(BUILD)
$(MODEL_EMBEDDERS): $(BUILD)/models.so

# The same code, linked at the hexadecimal address in the file's name.
$(BUILD)/shifted/%.so: $(MODEL_OBJECTS)
	$(call announce,LD) $(LINK_MODELS) -Wl,--section-start=.text=0x$*

$(BUILD)/timing_soak: $(call objects,$(wildcard bench/scripts/soak/*.c) $(BENCH) $(CORE))
	$(call announce,LD) $(CC) $^ $(LINK) -o $@

$(BUILD)/libshadecheck_kernels.a: $(MODEL_OBJECTS)
	$(call announce,AR) rm -f $@; $(AR) rcs $@ $^

# Built as a user would build it, with only the two public headers and the archive.
$(BUILD)/kernels_example: models/examples/albedo.c $(BUILD)/libshadecheck_kernels.a
	$(call announce,LD) $(CC) $(WARNINGS) $(SANITIZERS) -Imodels/include -Isuite/include $^ -o $@

$(BUILD)/atlas: $(call objects,$(wildcard suite/atlas/*.c) $(CORE))
	$(call announce,LD) $(CC) $^ $(LINK) -o $@

$(BUILD)/chi_square: $(call objects,bench/scripts/chi_square.c $(CORE))
	$(call announce,LD) $(CC) $^ $(LINK) -o $@

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	$(call announce,CC) $(CC) $(COMPILE) $(EMBEDDED) -MMD -MP -c $< -o $@

define isa_rule
$(BUILD)/obj/%.$(1).o: %.c $(BUILD)/flags
	$$(call announce,CC) $(CC) $$(COMPILE) $(ISA_FLAGS_$(1)) $(SIMD_FLAGS) -MMD -MP -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call isa_rule,$(isa))))

# The file is rewritten only when the flags change, which rebuilds everything.
$(BUILD)/flags: export FLAGS = $(CC) $(COMPILE) $(MODEL_FLAGS)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D); echo "$$FLAGS" | cmp -s - $@ || echo "$$FLAGS" >$@

# The list of checks is a flag of the files that can include check.h, so that adding a check does
# not rebuild the models.
CHECK_NAMES := $(filter-out check,$(basename $(notdir $(sort $(wildcard suite/checks/*.c)))))
CHECK_FLAGS := '-DSC_CHECKS=$(foreach name,$(CHECK_NAMES),CHECK($(name)))'
CHECK_USERS := $(call objects,$(call sources,bench $(addprefix suite/,checks run diagnosis analysis \
    pipeline cli atlas tests)))
$(CHECK_USERS): private COMPILE += $(CHECK_FLAGS)
$(CHECK_USERS): $(BUILD)/check_names
$(BUILD)/check_names: FORCE
	@mkdir -p $(@D); echo $(CHECK_NAMES) | cmp -s - $@ || echo $(CHECK_NAMES) >$@

# By default Criterion exits with 0 after a leak, and if the filter matches no test.
test: all $(addprefix $(BUILD)/,tests kernel_accuracy reference_example kernels_example)
	@ASAN_OPTIONS=abort_on_error=1:$$ASAN_OPTIONS UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 \
	    SHADECHECK=$(abspath $(BUILD)/shadecheck) \
	    SHADECHECK_CACHE=$(abspath $(BUILD))/cache \
	    $(BUILD)/tests $(if $(FILTER),--filter '$(FILTER)') --tap=$(BUILD)/tests.tap --full-stats
	@grep '^ok' $(BUILD)/tests.tap | grep -qv '# SKIP' || { echo 'No test ran.' >&2; exit 1; }

# Some of these addresses make the library exceed 2 MiB, which changes how Linux aligns it.
SHIFTED := $(patsubst %,$(BUILD)/shifted/%.so,10000 100040 1003c0 32980 111c40)
soak-timing: $(BUILD)/timing_soak $(SHIFTED)
	@SHADECHECK_CACHE=$(BUILD)/cache $< $(SOAK) $(SHIFTED)

format:
	@clang-format-22 -i $(ALL_C) $(ALL_H)

lint: $(BUILD)/python.ok $(patsubst %,$(BUILD)/tidy/%.ok,$(ALL_C))
	@clang-format-22 --dry-run -Werror $(ALL_C) $(ALL_H)

$(LINTERS)/bin/mypy:
	$(call announce,PIP) python3 -m venv $(LINTERS) && $(LINTERS)/bin/pip install -q ruff mypy

$(BUILD)/python.ok: $(ALL_PYTHON) ruff.toml $(LINTERS)/bin/mypy
	@$(LINTERS)/bin/ruff check -q --no-cache $(ALL_PYTHON)
	@$(LINTERS)/bin/mypy --cache-dir $(LINTERS)/cache --no-error-summary --ignore-missing-imports \
	    --disallow-untyped-defs $(TYPED_PYTHON)
	@touch $@

$(patsubst %,$(BUILD)/tidy/suite/%/area_light.c.ok,examples tests/faults): | $(TABLES)
# `make test-clang` compiles only shadecheck. clang-tidy applies Clang's warnings to the other
# programs.
OTHER_PROGRAMS := $(TESTS) $(wildcard bench/scripts/*.c bench/scripts/soak/*.c suite/atlas/*.c suite/tests/kernels/*.c)
$(patsubst %,$(BUILD)/tidy/%.ok,$(OTHER_PROGRAMS)): private PREPROCESSOR += $(WARNINGS) $(CLANG_WARNINGS) -Werror
$(BUILD)/tidy/%.ok: % .clang-tidy $(ALL_H)
	@mkdir -p $(@D); clang-tidy-22 --quiet $< --  $(if $(filter %.c,$<),-std=gnu23) $(PREPROCESSOR) \
	    $(CHECK_FLAGS) $(EMBEDDED) -isystem $(dir $(TABLES)) >$@.log 2>&1 || { cat $@.log; exit 1; }; touch $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

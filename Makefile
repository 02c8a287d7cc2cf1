# make                  builds build/shadecheck, its man page and both libraries
# make demo             checks one correct and one faulty example
# make report           writes the atlas of the built-in models; NO_TIMINGS=1 omits their speed
# make library          builds only the reference library, as build/libreference.a
# make kernels          builds only the SIMD library, as build/kernels/libshadecheck_kernels.a
#
# make install          installs into PREFIX (/usr/local), under DESTDIR; `make uninstall` reverses it
# make deb              writes the Debian package, and `make dist` the source archive, to build/
#
# make test             runs the tests; FILTER='suite/*' selects some, SANITIZE=1 adds ASan and UBSan
# make test-neon        cross-compiles the kernels for AArch64 with CROSS, and tests them under qemu
# make test-clang       builds a copy with Clang, including the examples of docs/contributing.md
# make test-browser     loads a report in headless Chromium
# make test-peers       checks three.js, MaterialX and Mitsuba against docs/findings.md
# make faults           checks the corpus of shipped faults, and prints the detection table
# make soak             checks the correct and the subtly faulty subjects with SEEDS seeds
# make fuzz             fuzzes each parser for LENGTH (300s, or a number of inputs); ONLY selects some
# make lint             runs clang-format, clang-tidy, ruff and mypy; `make format` applies the first
#
# make bench            runs the next four benchmarks
# make bench-check      times check, and sample-density against a chi-square test
# make bench-layered    times the check of a layered material with 30 parameters
# make bench-identify   times identify on five subjects
# make bench-ltc        times the LTC fit, and prints its errors; SHADECHECK_LTC adds a published table
# make bench-reference  times the slowest queries of the reference library
# make bench-subjects   times the check of a shader, a Python adapter and measurements
# make bench-reports    times the reports of a check, and the atlas
# make bench-everything times each command on each kind of subject; ONLY selects commands
# make bench-scale      times ten times the typical subjects, parameters, cases and history
# make bench-peers      times the kernels against ISPC and Mitsuba; ONLY selects kernels
# make nightly          times the models and the commands against the builds stored in HISTORY
# make soak-timing      counts false and missed timing regressions; SOAK='EQUAL SLOWED RUNS LOAD'
#
# Every target except `install` installs its missing packages, unless SHADECHECK_NO_INSTALL=1.

BUILD ?= build$(if $(SANITIZE),/sanitized)
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
SEEDS ?= 100
HISTORY ?= build/history
LENGTH ?= 300s
CROSS ?= clang-22 --target=aarch64-linux-gnu
SOAK ?= 200 20 20 0
export SHADECHECK_NO_INSTALL
# Debian's NumPy is installed for Debian's interpreter, which may not be the first on PATH.
test test-clang fuzz bench-everything bench-subjects: export PYTHON ?= $(shell python3 -c 'import numpy' 2>/dev/null && echo python3 || echo /usr/bin/python3)

# rules.mk queries the compiler and pkg-config while it is parsed, so it runs in a second make,
# after the packages are installed.
require_packages = @tools/install-packages $(1)
run_rules = @$(MAKE) --no-print-directory -f tools/rules.mk $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS)) BUILD=$(BUILD)

.PHONY: all demo test test-neon test-peers bench-subjects bench bench-reference library kernels soak nightly soak-timing faults lint format clean
.PHONY: bench-check bench-layered bench-identify bench-ltc
.PHONY: bench-everything bench-scale report test-browser bench-reports bench-peers test-clang install uninstall deb dist fuzz
.NOTPARALLEL:

all:
	$(call require_packages,build)
	$(call require_packages,plots) || echo 'Building without gnuplot; only plots need it.' >&2
	+$(run_rules) all

# An existing build is installed regardless of its flags, because sudo clears the environment.
install uninstall: export PREFIX := $(PREFIX)
install:
	+@$(MAKE) -sqf tools/rules.mk BUILD=$(BUILD) -o $(BUILD)/flags -o $(BUILD)/check_names all 2>/dev/null || \
	    $(MAKE) --no-print-directory all SHADECHECK_NO_INSTALL=1
	@tools/install install $(BUILD)

uninstall:
	@tools/install uninstall $(BUILD)

deb: all
	$(call require_packages,deb)
	@tools/debian/build $(BUILD) $(BUILD)

dist: NAME = shadecheck-$(file <VERSION)
dist:
	$(call require_packages,dist)
	@test -e .git || { echo 'make dist needs a git checkout.' >&2; exit 1; }
	@git diff --quiet HEAD || echo 'The archive omits uncommitted changes.' >&2
	@mkdir -p $(BUILD)
	git archive --prefix=$(NAME)/ -o $(BUILD)/$(NAME).tar.gz HEAD

demo: all
	$(call require_packages,plots)
	@echo; echo '$$ $(BUILD)/shadecheck check suite/examples/ggx.c'
	@SHADECHECK_CACHE=$(BUILD)/cache $(BUILD)/shadecheck check suite/examples/ggx.c
	@echo; echo '$$ $(BUILD)/shadecheck check suite/examples/plastic.c --html $(BUILD)/demo.html'
	@SHADECHECK_CACHE=$(BUILD)/cache $(BUILD)/shadecheck check suite/examples/plastic.c \
	    --html $(BUILD)/demo.html; test $$? = 1
	@echo; echo 'The second example is deliberately faulty. To check your own: $(BUILD)/shadecheck init my_brdf.c'
	@echo 'For the report on the second example, open $(BUILD)/demo.html'

report:
	$(call require_packages,build plots)
	+$(run_rules) $(BUILD)/shadecheck $(BUILD)/atlas
	@rm -rf $(BUILD)/report
	@$(if $(NO_TIMINGS),,$(BUILD)/shadecheck bench --plots $(BUILD)/report/timings)
	@$(BUILD)/atlas $(BUILD)/report $(if $(NO_TIMINGS),,$(BUILD)/report/timings/*.svg)
	@echo 'Open $(BUILD)/report/index.html'

test: export PATH := $(abspath build/cmake/cmake/data/bin):$(PATH)
test:
	$(call require_packages,build plots test bench subjects deb)
	@tools/install-cmake build/cmake
	+$(run_rules) test

test-neon:
	$(call require_packages,build cross)
	+$(run_rules)/neon CC='$(CROSS)' LDFLAGS=-static $(BUILD)/neon/kernel_accuracy
	qemu-aarch64 $(BUILD)/neon/kernel_accuracy

test-clang: all
	$(call require_packages,clang test subjects)
	@env -u MAKEFLAGS CC=clang-22 CFLAGS=-O0 WERROR=1 python3 -B suite/tests/docs/main.py $(BUILD) --building

bench-peers: all kernels
	$(call require_packages,peers)
	@bench/scripts/peers/run $(BUILD) $(ONLY)

kernels:
	+$(run_rules)/kernels PACKAGES= $(BUILD)/kernels/kernels_example

faults: all
	@suite/tests/faults/run $(BUILD)/shadecheck

test-peers: all
	$(call require_packages,subjects peers)
	@suite/tests/peers/run $(BUILD)

bench-subjects: all
	$(call require_packages,bench subjects)
	@bench/scripts/subject-speed $(BUILD)

fuzz: all
	$(call require_packages,subjects fuzz)
	+$(run_rules)/fuzz PLAIN=$(BUILD) CC=clang-22 SANITIZE=1 CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link' \
	    $(BUILD)/fuzz/fuzzer
	@suite/tests/fuzz/run $(BUILD) $(LENGTH) $(ONLY)

test-browser: all
	$(call require_packages,plots browser)
	@SHADECHECK_CACHE=$(BUILD)/cache suite/tests/browser $(BUILD)/shadecheck

soak: all
	@suite/tests/soak $(BUILD)/shadecheck $(SEEDS)

bench: bench-check bench-layered bench-identify bench-ltc

bench-check:
	$(call require_packages,build bench)
	+$(run_rules) $(BUILD)/shadecheck $(BUILD)/chi_square
	@bench/scripts/check-speed $(BUILD)

bench-layered: all
	$(call require_packages,bench)
	@bench/scripts/layered-material $(BUILD)

bench-identify: all
	$(call require_packages,bench)
	@bench/scripts/identify-speed $(BUILD)

bench-ltc: all
	$(call require_packages,bench)
	@bench/scripts/ltc-fit $(BUILD)

bench-everything: all
	$(call require_packages,plots bench subjects)
	@bench/scripts/everything $(BUILD) $(ONLY)

bench-scale: all
	$(call require_packages,plots bench scale)
	@bench/scripts/scale $(BUILD) $(ONLY)

bench-reference:
	$(call require_packages,build)
	+$(run_rules) $(BUILD)/reference_speed
	@$(BUILD)/reference_speed

bench-reports:
	$(call require_packages,build plots bench)
	+$(run_rules) $(BUILD)/shadecheck $(BUILD)/atlas
	@bench/scripts/report-speed $(BUILD)

library:
	$(call require_packages,build)
	+$(run_rules) $(BUILD)/reference_example

nightly: all
	$(call require_packages,plots bench)
	@bench/nightly $(BUILD)/shadecheck '$(HISTORY)' --html '$(HISTORY)/index.html' \
	    --markdown '$(HISTORY)/summary.md' --junit '$(HISTORY)/junit.xml' \
	    --export '$(HISTORY)/export.json'

soak-timing:
	$(call require_packages,build)
	+$(run_rules) $@ SOAK='$(SOAK)'

lint format:
	$(call require_packages,build test lint)
	+$(run_rules) $@

# Keeps the timing history, which cannot be regenerated.
clean:
	[ ! -d build ] || find build -mindepth 1 -maxdepth 1 ! -name history -exec rm -rf {} +

$(BUILD)/shadecheck: all

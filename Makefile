EXTENSION = masm
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" masm.control)

MODULE_big = masm
OBJS = $(patsubst %.c,%.o,$(sort $(wildcard src/*.c src/*/*.c src/*/*/*.c)))
DATA_built = masm--$(EXTVERSION).sql
REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=masm --encoding=UTF8 --no-locale
EXTRA_CLEAN = $(OBJS:.o=.d) build demo

PG_CPPFLAGS = -Isrc
PG_CFLAGS = -MMD -MP -fvisibility=hidden -Wno-declaration-after-statement
SHLIB_LINK = -lpcre2-8 -lz -lm

# Nothing here gains from being inlined by the server's JIT, and bitcode needs clang.
override with_llvm = no

PG_CONFIG ?= pg_config
export PG_CONFIG

# These goals install what is missing, so they must work before PGXS is there.
SCRIPT_GOALS = test demo psql bench study lint format fuzz coverage dist deb

ifneq ($(filter-out $(SCRIPT_GOALS),$(or $(MAKECMDGOALS),all)),)
override DATA = $(wildcard sql/upgrade/*.sql)
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)
-include $(OBJS:.o=.d)

$(DATA_built): $(sort $(wildcard sql/extension/*.sql))
	cat $^ > $@
endif

.PHONY: $(SCRIPT_GOALS)

test:
	@scripts/packages build test data
	@scripts/cluster test/run $(TESTS)

demo:
	@scripts/packages build demo
	@scripts/cluster scripts/demo $(if $(LOG),"$(LOG)")

psql:
	@scripts/cluster psql

bench:
	@scripts/packages build data
	@scripts/cluster -c shared_buffers=4GB test/bench/run $(TOPICS)

study:
	@scripts/packages build data
	@scripts/cluster scripts/study "$(DATA)"

lint:
	@scripts/lint

format:
	@scripts/lint --fix

fuzz:
	@scripts/variant fuzz scripts/cluster test/fuzz/run $(or $(INPUTS),50000) $(SEED)

coverage:
	@scripts/coverage

dist:
	git archive --format=zip --prefix=masm-$(EXTVERSION)/ -o masm-$(EXTVERSION).zip HEAD

deb:
	@scripts/deb

# Builds the programs of the tests into $(BUILT). Run it in the folder above.
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
FLAGS = -gdwarf-5 $(WARNINGS) -pthread -I.
CC = gcc
CXX = g++
C = -std=c11 $(FLAGS)
CPP = -std=c++20 $(FLAGS) -Wno-missing-field-initializers
TRACED_BY_GCC = -fsanitize-coverage=trace-pc
TRACED_BY_CLANG = -fsanitize-coverage=trace-pc,no-prune -fno-sanitize-link-runtime
PROFILED = -fprofile-instr-generate -fcoverage-mapping
SANITIZED = -fsanitize=address,undefined -fno-sanitize-recover=all

SOURCES = $(wildcard *.c)
LIBRARY = $(SOURCES:%.c=$(BUILT)/plain/%.o)
SANITIZED_LIBRARY = $(SOURCES:%.c=$(BUILT)/sanitized/%.o)
BAZAAR = examples/bazaar/adapter.c examples/bazaar/rules.c
INPUTS = $(filter %.c %.cpp %.o,$^)

PROGRAMS = $(addprefix $(BUILT)/,bazaar bank vault depot library_test bazaar_core bazaar_shared \
  $(foreach game,bazaar guild,$(game)_gcc $(game)_clang $(game)_profiled))

all: $(PROGRAMS)
$(PROGRAMS) $(LIBRARY) $(SANITIZED_LIBRARY): $(wildcard *.h tests/*.h examples/*/*.h) tests/Makefile

$(BUILT)/plain/%.o: %.c
	mkdir -p $(@D)
	$(CC) $(C) -O1 -c $< -o $@
$(BUILT)/sanitized/%.o: %.c
	mkdir -p $(@D)
	$(CC) $(C) $(SANITIZED) -c $< -o $@

$(BUILT)/bazaar: $(BAZAAR) $(SANITIZED_LIBRARY)
	$(CC) $(C) $(SANITIZED) $(TRACED_BY_GCC) $(INPUTS) -o $@
$(BUILT)/depot: tests/depot.c $(SANITIZED_LIBRARY)
	$(CC) $(C) $(SANITIZED) $(TRACED_BY_GCC) $(INPUTS) -o $@
$(BUILT)/bank: examples/bank/bank.c $(LIBRARY)
	$(CC) $(C) $(INPUTS) -o $@
$(BUILT)/vault $(BUILT)/library_test: $(BUILT)/%: tests/%.c $(LIBRARY)
	$(CC) $(C) -O1 $(INPUTS) -o $@
$(BUILT)/bazaar_core: $(BAZAAR) $(BUILT)/plain/cairn.o
	$(CC) $(C) $(INPUTS) -o $@

$(BUILT)/rules.so: examples/bazaar/rules.c examples/bazaar/rules.h cairn.h
	mkdir -p $(@D)
	$(CC) $(C) $(TRACED_BY_GCC) -fPIC -shared $< -o $@
$(BUILT)/bazaar_shared: examples/bazaar/adapter.c $(BUILT)/rules.so $(LIBRARY)
	$(CC) $(C) $(INPUTS) $(BUILT)/rules.so -o $@

# These two trace the library as well, as a build in one command does.
$(BUILT)/bazaar_gcc: $(BAZAAR) $(SOURCES)
	$(CC) $(C) $(TRACED_BY_GCC) $(INPUTS) -o $@
$(BUILT)/bazaar_clang: $(BAZAAR) $(SOURCES)
	clang $(C) $(TRACED_BY_CLANG) $(INPUTS) -o $@
$(BUILT)/bazaar_profiled: $(BAZAAR) $(LIBRARY)
	clang $(C) $(PROFILED) $(INPUTS) -o $@

$(BUILT)/guild_gcc: tests/guild.cpp $(SANITIZED_LIBRARY)
	$(CXX) $(CPP) $(TRACED_BY_GCC) -c $< -o $@.o
	$(CXX) $(SANITIZED) -pthread $@.o $(SANITIZED_LIBRARY) -o $@
$(BUILT)/guild_clang: tests/guild.cpp $(LIBRARY)
	clang++ $(CPP) $(TRACED_BY_CLANG) $(INPUTS) -o $@
$(BUILT)/guild_profiled: tests/guild.cpp $(LIBRARY)
	clang++ $(CPP) $(PROFILED) $(INPUTS) -o $@

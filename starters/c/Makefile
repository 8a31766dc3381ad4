SOURCES = adapter.c game.c

# With these flags cairn sees which lines of the game ran. The library is built without them.
COVERAGE = -O0 -gdwarf-5 -fsanitize-coverage=trace-pc
ifneq ($(findstring clang,$(shell $(CC) --version)),)
  COVERAGE := $(COVERAGE),no-prune -fno-sanitize-link-runtime
endif

LIBRARY = $(patsubst %.c,%.o,$(wildcard cairn/*.c))

adapter: $(SOURCES) $(wildcard *.h) $(LIBRARY)
	$(CC) $(COVERAGE) $(CFLAGS) -pthread -Icairn $(SOURCES) $(LIBRARY) -o $@

cairn/%.o: cairn/%.c $(wildcard cairn/*.h)
	$(CC) -O1 -g -pthread -c $< -o $@

test: adapter
ifeq ($(shell find replays -name '*.cairn' 2>/dev/null),)
	@echo "skipped: replays/ has no log yet. cairn accept puts a mended finding there."
else
	cairn replay replays --exec ./adapter
endif

.PHONY: test

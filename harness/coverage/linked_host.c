// Hosts the C library's coverage module for a game that is linked in. The linker takes that module only
// if the game was compiled to call it.
#define cairn_was_rejected cairn_was_rejected_in_a_served_run
#include "adapters/c/cairn.c"
#undef cairn_was_rejected

static bool tick_was_rejected;
static CairnReply linked_reply;

bool cairn_was_rejected(size_t part) { return part != CAIRN_NO_PART && tick_was_rejected; }

// The module's `getenv`. It asks before main, and a game that was built for coverage wants it.
char* cairn_linked_setting(const char* name) {
  static char yes[] = "1";
  return strcmp(name, "CAIRN_COVERAGE") == 0 ? yes : getenv(name);
}

bool cairn_linked_coverage_works(void) { return has_coverage(); }

static const char* as_json(void (*tell)(CairnReply*)) {
  cut(&linked_reply.text, 0);
  put(&linked_reply.text, "{");
  tell(&linked_reply);
  put(&linked_reply.text, "}");
  return linked_reply.text.bytes;
}

const char* cairn_linked_source(void) { return as_json(cairn_modules.coverage->tell_source); }

const char* cairn_linked_lines(bool all_were_rejected) {
  tick_was_rejected = all_were_rejected;
  const char* json = as_json(cairn_modules.coverage->tell_lines);
  cairn_modules.coverage->begin_part(0);
  return json;
}

// The game that the tests in this folder play: orders that wait in a queue, and a store that fails.
// Comments mark the lines that the tests look for.
#include <errno.h>
#include <locale.h>
#include <string.h>

#include "cairn_faults.h"

enum { MOST_ORDERS = 8 };

typedef struct {
  int64_t wait;
  CairnTicket ticket;
} Order;

typedef struct {
  int64_t rows, order_count;
  Order orders[MOST_ORDERS];
  double weight;
  const char* folder;
  FILE* file;
} Depot;

static const CairnField order_fields[] = {
    CAIRN_FIELD(Order, wait), CAIRN_STRUCT(Order, ticket, cairn_ticket_fields), {0}};
static const CairnField fields[] = {CAIRN_FIELD(Depot, rows),
                                    CAIRN_FIELD(Depot, order_count),
                                    CAIRN_STRUCTS(Depot, orders, order_fields),
                                    CAIRN_FIELD(Depot, weight),
                                    {0}};

static const char* mode = "";

static bool is(const char* text, const char* other) { return strcmp(text, other) == 0; }

static int add_row(Depot* depot) {
  ++depot->rows;
  fputs("row\n", stderr);
  return 0;
}

static FILE* open_file(const Depot* depot) {
  char path[4096];
  snprintf(path, sizeof path, "%s/rows", depot->folder);
  return fopen(path, "a");
}

static const char* start(void* state, const CairnStart* given) {
  Depot* depot = state;
  depot->folder = given->folder;
  depot->rows = given->restarts;
  fprintf(stderr, "start in %s\n", given->folder);
  cairn_made(given->tick, cairn_stack("row", depot->rows));
  return CAIRN_FALLIBLE(0, -1) == 0 ? NULL : "a call of start has failed";
}

static void release(void* state) {
  const Depot* depot = state;
  if (depot->file && !is(mode, "leaky")) fclose(depot->file);
  fputs("release\n", stderr);
}

static const char* order(void* state, CairnTick* tick, const CairnAction* action) {
  Depot* depot = state;
  depot->orders[depot->order_count++] = (Order){action->args[0].integer, cairn_ticket(tick)};
  return action->args[0].integer < 0 ? "negative" : NULL;
}

static const char* write_twice(void* state, CairnTick* tick, const CairnAction* action) {
  (void)action;
  cairn_made(tick, cairn_stack("row", 1));
  cairn_enter(tick, (CairnEntry){.made = CAIRN_GOODS(cairn_stack("row", 1)), .source = "pen"});
  errno = 0;
  if (CAIRN_FALLIBLE(add_row(state), -1) != 0) return errno == EIO ? "first" : "";  // first
  if (CAIRN_FALLIBLE(add_row(state), -1) != 0) return "second";                     // second
  return NULL;
}

static const char* open_and_write(void* state, CairnTick* tick, const CairnAction* action) {
  Depot* depot = state;
  depot->file = open_file(depot);
  return write_twice(state, tick, action);
}

static const char* weigh(void* state, CairnTick* tick, const CairnAction* action) {
  ((Depot*)state)->weight = action->args[0].real;
  cairn_emit(tick, "weighed", action->args);
  cairn_progress(tick, "\"weight\"", 0);
  cairn_progress(tick, "\"weight\"", action->args[0].real);
  return NULL;
}

static void end_of_tick(void* state, CairnTick* tick) {
  Depot* depot = state;
  for (int64_t i = depot->order_count - 1; i >= 0; --i) {
    if (depot->orders[i].wait-- > 0) continue;
    cairn_reject_queued(tick, depot->orders[i].ticket, "sold_out");
    depot->orders[i] = depot->orders[--depot->order_count];
  }
  if (is(mode, "autosave")) CAIRN_FALLIBLE(add_row(depot), -1);  // autosave
}

static void holdings(const void* state, CairnHoldings* held) {
  cairn_holder(held, "shelf");
  cairn_hold(held, cairn_stack("row", CAIRN_FALLIBLE(((const Depot*)state)->rows, -1)));
}

static void choices(const void* state, CairnChoices* offered) {
  const Depot* depot = state;
  for (int64_t i = 0; i < depot->order_count; ++i) {
    char label[24];
    snprintf(label, sizeof label, "order %d", (int)i);
    cairn_choice(offered, "weigh", cairn_text("label", label));
    cairn_choice(offered, "order", cairn_integer(is(mode, "misspelt") ? "wiat" : "wait", i));
    cairn_choice(offered, "weigh", cairn_real("weight", 0.5));
  }
}

static const CairnVerb verbs[] = {
    {"order", order, {{"wait", .min = 0, .max = 3}}},
    {.name = "write", .play = write_twice},
    {.name = "open", .play = open_and_write},
    {"weigh", weigh, {{"weight", .kind = CAIRN_REAL}, {"label", .kind = CAIRN_NAME}}},
    {0}};

static void own_loop(void* state, CairnTick* tick) {
  for (;;) {
    const CairnAction* action = cairn_next_action();
    const char* reason = (is(action->verb, "order") ? order : write_twice)(state, tick, action);
    if (reason) cairn_reject_action(reason);
  }
}

#ifndef _WIN32
static void play_live(const CairnGame* game) {
  CairnRun* run = cairn_run_start(game, (CairnStart){.seed = 1}, cairn_recorder_open(1, 1 << 20));
  const CairnAction actions[] = {{1, .verb = "unheard_of"},
                                 {1, "order", {{.integer = 1}}},
                                 {2, "order", {{.integer = 0}}},
                                 {1, .verb = "write"}};
  const char* rejections[4];
  cairn_run_step(run, actions, 4, rejections);
  for (int i = 0; i < 4; ++i) fprintf(stderr, "action %s\n", rejections[i] ? rejections[i] : "ok");
  cairn_run_step(run, NULL, 0, NULL);
  cairn_run_stop(run);
}
#else
static void play_live(const CairnGame* game) { (void)game; }
#endif

int main(int count, char** words) {
  if (count > 1) mode = words[1];
  setlocale(LC_ALL, "");
  const CairnGame game = {"depot",
                          sizeof(Depot),
                          start,
                          verbs,
                          fields,
                          holdings,
                          .ledger = true,
                          .end_of_tick = end_of_tick,
                          .release = release,
                          .choices = choices,
                          .restart = true,
                          .durable_holders = CAIRN_NAMES("shelf*"),
                          .atomic = CAIRN_NAMES("write")};
  if (is(mode, "live")) {
    play_live(&game);
  } else {
    is(mode, "loop") ? cairn_serve_loop(&game, own_loop) : cairn_serve(&game);
  }
}

// The bank: three accounts in a journal on disk, which must stay right whatever fails or stops.
//
// `--bug split` pays in two writes, `--bug retry` sends wages again after an error, and
// `--fresh --bug buffered` does not flush its writes.
#include <string.h>

#include "cairn_faults.h"

enum { ACCOUNTS = 3, OPENING_COINS = 40, WAGE = 5, MOST_AMOUNT = 50 };

static const char* bug = "";

static bool has_bug(const char* name) { return strcmp(bug, name) == 0; }

// The store. Each record of its journal changes any of the accounts at once.

typedef struct {
  int64_t coins[ACCOUNTS + 1];
} Record;

typedef struct {
  FILE* journal;
  Record totals;
} Store;

static void count_in(Store* store, const Record* change) {
  for (int i = 1; i <= ACCOUNTS; ++i) store->totals.coins[i] += change->coins[i];
}

static const char* open_store(void* state, const CairnStart* given) {
  Store* store = state;
  char path[4096];
  snprintf(path, sizeof path, "%s/journal", given->folder);
  store->journal = fopen(path, "a+b");
  if (!store->journal) return "cannot open the journal";
  for (int i = 1; i <= ACCOUNTS; ++i) store->totals.coins[i] = OPENING_COINS;
  rewind(store->journal);
  for (Record each; fread(&each, sizeof each, 1, store->journal) == 1;) count_in(store, &each);
  return NULL;
}

static void close_store(void* state) { fclose(((Store*)state)->journal); }

static bool append(Store* store, int64_t account, int64_t coins, int64_t other, int64_t others) {
  Record change = {0};
  change.coins[account] += coins;
  change.coins[other] += others;
  if (fwrite(&change, sizeof change, 1, store->journal) != 1) return false;
  if (!has_bug("buffered") && fflush(store->journal) != 0) return false;
  count_in(store, &change);
  return true;
}

// From here on, each call of it is a fault point.
#define append(...) CAIRN_FALLIBLE(append(__VA_ARGS__), false)

// The rules

static bool is_account(int64_t number) { return number >= 1 && number <= ACCOUNTS; }

static const char* transfer(void* state, CairnTick* tick, const CairnAction* action) {
  (void)tick;
  Store* store = state;
  const int64_t from = action->player, to = action->args[0].integer;
  const int64_t amount = action->args[1].integer;
  if (!is_account(from) || !is_account(to) || from == to) return "no_such_account";
  if (amount < 1 || amount > MOST_AMOUNT) return "bad_amount";
  if (amount > store->totals.coins[from]) return "too_poor";
  if (!has_bug("split")) return append(store, from, -amount, to, amount) ? NULL : "failed";
  if (!append(store, from, -amount, 0, 0)) return "failed";
  return append(store, to, amount, 0, 0) ? NULL : "failed";
}

static const char* earn(void* state, CairnTick* tick, const CairnAction* action) {
  if (!is_account(action->player)) return "no_such_account";
  bool is_paid = append(state, action->player, WAGE, 0, 0);
  if (!is_paid && has_bug("retry")) is_paid = append(state, action->player, WAGE, 0, 0);
  if (!is_paid) return "failed";
  const CairnGoods* wage = CAIRN_GOODS(cairn_stack("coin", WAGE));
  cairn_enter(tick, (CairnEntry){.made = wage, .source = "work", .renews = true});
  return NULL;
}

static void holdings(const void* state, CairnHoldings* held) {
  for (int i = 1; i <= ACCOUNTS; ++i) {
    cairn_holder(held, "account %d", i);
    cairn_hold(held, cairn_stack("coin", ((const Store*)state)->totals.coins[i]));
  }
}

int main(int count, char** words) {
  static const CairnVerb verbs[] = {
      {"transfer",
       transfer,
       {{"to", .min = 1, .max = ACCOUNTS}, {"amount", .min = 1, .max = MOST_AMOUNT}}},
      {.name = "earn", .play = earn},
      {0}};
  CairnGame game = {.name = "bank",
                    .state_size = sizeof(Store),
                    .start = open_store,
                    .release = close_store,
                    .verbs = verbs,
                    .holdings = holdings,
                    .ledger = true,
                    .players = CAIRN_PLAYERS(1, 2, 3),
                    .restart = true,
                    .durable = true};
  for (int i = 1; i < count; ++i) {
    if (strcmp(words[i], "--fresh") == 0) game.fresh_process = true;
    if (strcmp(words[i - 1], "--bug") == 0) bug = words[i];
  }
  cairn_serve(&game);
}

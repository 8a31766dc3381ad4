// The game as cairn sees it. Edit this to fit yours: cairn/cairn.h has all that can be declared.
#include "cairn.h"
#include "game.h"

typedef struct {
  CairnDice dice;
  Game game;
} State;

// All that play changes. From this list cairn saves, loads and hashes the state.
static const CairnField game_fields[] = {CAIRN_ARRAY(Game, purses), CAIRN_FIELD(Game, chest), {0}};
static const CairnField fields[] = {
    CAIRN_FIELD(State, dice), CAIRN_STRUCT(State, game, game_fields), {0}};

// The state comes zeroed. All chance must follow from the seed.
static const char* start(void* state, const CairnStart* given) {
  ((State*)state)->dice = given->seed;
  return NULL;
}

static bool is_player(const CairnAction* action) {
  return action->player >= 1 && action->player <= PLAYERS;
}

// A verb gives NULL, or its reason to reject the action. It tells the ledger of all goods that it
// makes or spends, and of none that only move.
static const char* play_dig(void* state, CairnTick* tick, const CairnAction* action) {
  State* now = state;
  if (!is_player(action)) return "no_such_player";
  const int coins = 1 + CAIRN_BELOW(&now->dice, 6);
  const char* refusal = dig(&now->game, (int)action->player - 1, coins);
  if (!refusal) cairn_made(tick, cairn_stack("coin", coins));
  return refusal;
}

static const char* play_deposit(void* state, CairnTick* tick, const CairnAction* action) {
  (void)tick;
  if (!is_player(action)) return "no_such_player";
  return deposit(&((State*)state)->game, (int)action->player - 1, action->args[0].integer);
}

static const char* play_withdraw(void* state, CairnTick* tick, const CairnAction* action) {
  (void)tick;
  if (!is_player(action)) return "no_such_player";
  return withdraw(&((State*)state)->game, (int)action->player - 1, action->args[0].integer);
}

// cairn tries values outside these ranges too.
static const CairnVerb verbs[] = {{.name = "dig", .play = play_dig},
                                  {"deposit", play_deposit, {{"coins", .min = 1, .max = 9}}},
                                  {"withdraw", play_withdraw, {{"coins", .min = 1, .max = 9}}},
                                  {0}};

// Every place where goods can be, also an empty one.
static void holdings(const void* state, CairnHoldings* held) {
  const Game* game = &((const State*)state)->game;
  for (int player = 1; player <= PLAYERS; ++player) {
    cairn_holder(held, "player %d", player);
    cairn_hold(held, cairn_stack("coin", game->purses[player - 1]));
  }
  cairn_holder(held, "chest");
  cairn_hold(held, cairn_stack("coin", game->chest));
}

int main(void) {
  cairn_serve(&(CairnGame){.name = "starter",
                           .state_size = sizeof(State),
                           .start = start,
                           .verbs = verbs,
                           .fields = fields,
                           .holdings = holdings,
                           .ledger = true,
                           .players = CAIRN_PLAYERS(1, 2)});
}

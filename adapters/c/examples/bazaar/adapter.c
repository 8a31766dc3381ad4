// The bazaar as cairn sees it.
#include <string.h>

#include "rules.h"

static const CairnField sword_fields[] = {CAIRN_FIELD(Sword, id), CAIRN_FIELD(Sword, damage), {0}};
static const CairnField trader_fields[] = {CAIRN_FIELD(Trader, gold),
                                           CAIRN_FIELD(Trader, ore),
                                           CAIRN_FIELD(Trader, gems),
                                           CAIRN_FIELD(Trader, stall_ore),
                                           CAIRN_FIELD(Trader, stall_price),
                                           CAIRN_FIELD(Trader, sword_count),
                                           CAIRN_STRUCTS(Trader, swords, sword_fields),
                                           {0}};
static const CairnField bazaar_fields[] = {CAIRN_FIELD(Bazaar, dice),
                                           CAIRN_FIELD(Bazaar, ticks),
                                           CAIRN_FIELD(Bazaar, forged),
                                           CAIRN_STRUCTS(Bazaar, traders, trader_fields),
                                           {0}};

static const CairnVerb verbs[] = {
    {.name = "mine", .play = mine},
    {"buy", buy, {{"ore", .min = 1, .max = 5}}},
    {.name = "forge", .play = forge},
    {"sell", sell, {{"item", .kind = CAIRN_ID}}},
    {"offer", offer, {{"ore", .min = 1, .max = 5}, {"price", .min = 0, .max = 20}}},
    {"accept", accept_offer, {{"seller", .min = 1, .max = TRADERS}}},
    {0}};

static void holdings(const void* state, CairnHoldings* held) {
  const Bazaar* bazaar = state;
  for (int player = 1; player <= TRADERS; ++player) {
    const Trader* trader = &bazaar->traders[player - 1];
    cairn_holder(held, "player %d", player);
    cairn_hold(held, cairn_stack("gold", trader->gold));
    cairn_hold(held, cairn_stack("ore", trader->ore));
    cairn_hold(held, cairn_stack("gem", trader->gems));
    for (int i = 0; i < trader->sword_count; ++i) cairn_hold(held, sword_goods(trader->swords[i]));
    cairn_holder(held, "stall %d", player);
    cairn_hold(held, cairn_stack("ore", trader->stall_ore));
  }
}

static void suggest(const void* state, CairnDice* dice, int players, CairnReply* reply) {
  const uint32_t player = 1 + (uint32_t)cairn_below(dice, players) % TRADERS;
  const Trader* trader = &((const Bazaar*)state)->traders[player - 1];
  CairnAction moves[] = {{player, .verb = "mine"},
                         {player, .verb = "forge"},
                         {player, "offer", {{.integer = 1}, {.integer = 3}}},
                         {player, "accept", {{.integer = 1 + cairn_below(dice, TRADERS)}}},
                         {player, "buy", {{.integer = 1}}}};
  if (trader->sword_count > 0) {
    moves[4] = (CairnAction){player, "sell", {{.integer = trader->swords[0].id}}};
  }
  cairn_suggest_tick(reply, &moves[cairn_below(dice, 5)], 1);
}

static bool finished(const void* state) { return ((const Bazaar*)state)->ticks >= CLOSING_TICK; }

int main(int count, char** words) {
  if (count == 3 && strcmp(words[1], "--bug") == 0) bug = words[2];
  cairn_serve(&(CairnGame){.name = "bazaar",
                           .state_size = sizeof(Bazaar),
                           .start = start,
                           .verbs = verbs,
                           .fields = bazaar_fields,
                           .holdings = holdings,
                           .ledger = true,
                           .suggest = suggest,
                           .end_of_tick = end_of_tick,
                           .finished = finished,
                           .loot_events = CAIRN_NAMES("forged", "sold"),
                           .checks = CAIRN_NAMES("bags_fit"),
                           .situations = CAIRN_NAMES("traded"),
                           .odds = "{\"vein\":{\"ore\":1,\"gem\":0.25}}"});
}

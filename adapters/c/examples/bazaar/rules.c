#include "rules.h"

#include <string.h>

const char* bug = "";

CairnGoods sword_goods(Sword sword) {
  CairnGoods goods = cairn_thing("sword", sword.id);
  goods.rolls[0] = cairn_integer("damage", sword.damage);
  return goods;
}

static Trader* trader(Bazaar* bazaar, int64_t player) {
  return player >= 1 && player <= TRADERS ? &bazaar->traders[player - 1] : NULL;
}

const char* start(void* state, const CairnStart* given) {
  Bazaar* bazaar = state;
  bazaar->dice = given->seed;
  for (int i = 0; i < TRADERS; ++i) bazaar->traders[i].gold = 20;
  return NULL;
}

const char* mine(void* state, CairnTick* tick, const CairnAction* action) {
  Bazaar* bazaar = state;
  Trader* miner = trader(bazaar, action->player);
  if (!miner) return "no_such_trader";
  const int ore = 1 + CAIRN_BELOW(&bazaar->dice, 3);
  const int gems = CAIRN_BELOW(&bazaar->dice, 4) == 0;
  miner->ore += ore;
  miner->gems += gems;
  const CairnGoods* found = CAIRN_GOODS(cairn_stack("ore", ore), cairn_stack("gem", gems));
  cairn_enter(tick, (CairnEntry){.made = found, .source = "vein", .table = "vein", .renews = true});
  return NULL;
}

const char* buy(void* state, CairnTick* tick, const CairnAction* action) {
  Trader* buyer = trader(state, action->player);
  const int64_t ore = action->args[0].integer;
  if (!buyer || ore < 1 || ore > buyer->gold / ORE_PRICE) return "cannot_pay";
  buyer->gold -= (int)ore * ORE_PRICE;
  buyer->ore += (int)ore;
  cairn_enter(tick, (CairnEntry){.spent = CAIRN_GOODS(cairn_stack("gold", ore * ORE_PRICE)),
                                 .made = CAIRN_GOODS(cairn_stack("ore", ore))});
  return NULL;
}

const char* forge(void* state, CairnTick* tick, const CairnAction* action) {
  Bazaar* bazaar = state;
  Trader* smith = trader(bazaar, action->player);
  if (!smith || smith->ore < ORE_PER_SWORD || smith->sword_count == BAG_SWORDS) {
    return "cannot_forge";
  }
  const Sword sword = {++bazaar->forged, 5 + CAIRN_BELOW(&bazaar->dice, 8)};
  smith->ore -= ORE_PER_SWORD;
  smith->swords[smith->sword_count++] = sword;
  cairn_enter(tick, (CairnEntry){.spent = CAIRN_GOODS(cairn_stack("ore", ORE_PER_SWORD)),
                                 .made = CAIRN_GOODS(sword_goods(sword)),
                                 .varies = true});
  cairn_emit(tick, "forged",
             CAIRN_VALUES(cairn_integer("player", action->player), cairn_integer("id", sword.id),
                          cairn_integer("damage", sword.damage)));
  return NULL;
}

const char* sell(void* state, CairnTick* tick, const CairnAction* action) {
  Trader* seller = trader(state, action->player);
  for (int i = 0; seller && i < seller->sword_count; ++i) {
    const Sword sword = seller->swords[i];
    if (sword.id != action->args[0].integer) continue;
    const int gold = (sword.damage * 3 + (strcmp(bug, "rounding") == 0)) / 2;
    for (--seller->sword_count; i < seller->sword_count; ++i) {
      seller->swords[i] = seller->swords[i + 1];
    }
    seller->gold += gold;
    cairn_enter(tick, (CairnEntry){.spent = CAIRN_GOODS(sword_goods(sword)),
                                   .made = CAIRN_GOODS(cairn_stack("gold", gold))});
    cairn_emit(tick, "sold",
               CAIRN_VALUES(cairn_integer("player", action->player), cairn_integer("id", sword.id),
                            cairn_integer("gold", gold)));
    return NULL;
  }
  return "not_held";
}

const char* offer(void* state, CairnTick* tick, const CairnAction* action) {
  (void)tick;
  Trader* seller = trader(state, action->player);
  const int64_t ore = action->args[0].integer, price = action->args[1].integer;
  if (!seller || seller->stall_ore > 0 || ore < 1 || ore > seller->ore || price < 0 || price > 99) {
    return "cannot_offer";
  }
  seller->ore -= (int)ore;
  seller->stall_ore = (int)ore;
  seller->stall_price = (int)price;
  return NULL;
}

const char* accept_offer(void* state, CairnTick* tick, const CairnAction* action) {
  Trader *buyer = trader(state, action->player), *owner = trader(state, action->args[0].integer);
  if (!buyer || !owner || owner->stall_ore == 0 || buyer->gold < owner->stall_price) {
    return "cannot_accept";
  }
  buyer->gold -= owner->stall_price;
  owner->gold += owner->stall_price;
  buyer->ore += owner->stall_ore;
  if (strcmp(bug, "dupe") != 0) owner->stall_ore = 0;
  cairn_sometimes(tick, buyer != owner, "traded");
  return NULL;
}

void end_of_tick(void* state, CairnTick* tick) {
  Bazaar* bazaar = state;
  ++bazaar->ticks;
  for (int i = 0; i < TRADERS; ++i) {
    const int swords = bazaar->traders[i].sword_count;
    cairn_always(tick, swords <= BAG_SWORDS, "bags_fit", "%d swords", swords);
  }
  cairn_progress(tick, "forged", bazaar->forged);
}

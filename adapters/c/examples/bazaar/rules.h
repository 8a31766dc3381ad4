// The bazaar: four traders mine ore, forge and sell swords, and trade ore at their stalls.
#ifndef BAZAAR_RULES_H
#define BAZAAR_RULES_H

#include "cairn.h"

enum { TRADERS = 4, BAG_SWORDS = 4, ORE_PER_SWORD = 3, ORE_PRICE = 7, CLOSING_TICK = 300 };

typedef struct {
  int id, damage;
} Sword;

typedef struct {
  int gold, ore, gems, stall_ore, stall_price, sword_count;
  Sword swords[BAG_SWORDS];
} Trader;

typedef struct {
  CairnDice dice;
  int ticks, forged;
  Trader traders[TRADERS];
} Bazaar;

extern const char* bug;

CairnGoods sword_goods(Sword sword);
const char* start(void* state, const CairnStart* given);
void end_of_tick(void* state, CairnTick* tick);

typedef const char* Verb(void* state, CairnTick* tick, const CairnAction* action);
Verb mine, buy, forge, sell, offer, accept_offer;

#endif

#include "game.h"

#include <stddef.h>

const char* dig(Game* game, int player, int64_t coins) {
  game->purses[player] += coins;
  return NULL;
}

const char* deposit(Game* game, int player, int64_t coins) {
  if (coins < 1 || coins > game->purses[player]) return "cannot_pay";
  game->purses[player] -= coins;
  game->chest += coins;
  return NULL;
}

const char* withdraw(Game* game, int player, int64_t coins) {
  if (coins < 0 || coins > game->chest) return "not_in_chest";
  const int64_t taken = coins == EVERYTHING ? game->chest : coins;
  game->purses[player] += taken;
  // coins = taken;  // MEND
  game->chest -= coins;
  return NULL;
}

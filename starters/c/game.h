// Two players dig for coins, and keep them in a chest that they share.
#ifndef GAME_H
#define GAME_H

#include <stdint.h>

enum { PLAYERS = 2, EVERYTHING = 0 };

typedef struct {
  int64_t purses[PLAYERS], chest;
} Game;

// Players count from 0. Each gives NULL, or why it cannot be done.
const char* dig(Game* game, int player, int64_t coins);
const char* deposit(Game* game, int player, int64_t coins);
const char* withdraw(Game* game, int player, int64_t coins);

#endif

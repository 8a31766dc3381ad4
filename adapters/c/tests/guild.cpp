// A game in C++, with what makes its coverage hard: templates, lambdas, exceptions and a header.
#include <algorithm>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include "cairn_faults.h"
#include "guild_rates.h"

namespace {

enum class Rank { novice, master };

struct Purse {
  CairnDice dice;
  int coins;
  Rank rank;
  float tax;
  unsigned char marks[2];
};

template <class Number>
Number at_least(Number number, Number least) {
  if (number < least) {
    return least;
  }
  return number;
}

class Guild {
 public:
  Purse purse{};

  void pay(int64_t coins) {
    if (coins > purse.coins) {
      throw std::range_error("too poor");
    }
    purse.coins -= static_cast<int>(coins);
  }

  bool admit(const std::string& word) {
    const auto is_the_same = [&](const std::string& other) { return other == word; };
    if (std::any_of(heard.begin(), heard.end(), is_the_same)) {
      return false;
    }
    heard.push_back(word);
    if (word == "open sesame") {
      purse.rank = Rank::master;  // master
    }
    return true;
  }

 private:
  std::vector<std::string> heard;
};

const char* start(void* state, const CairnStart* given) {
  (new (state) Guild)->purse.dice = given->seed;
  return nullptr;
}

const char* work(void* state, CairnTick* tick, const CairnAction*) {
  Purse& purse = static_cast<Guild*>(state)->purse;
  const int coins = at_least(CAIRN_BELOW(&purse.dice, 6), LEAST_WAGE);
  purse.coins += CAIRN_FALLIBLE(coins, 0);
  const CairnGoods* wage = CAIRN_GOODS(cairn_stack("coin", coins));
  cairn_enter(tick, {.made = wage, .source = "work", .renews = true});
  return nullptr;
}

const char* pay(void* state, CairnTick* tick, const CairnAction* action) {
  const int64_t coins = at_least<int64_t>(action->args[0].integer, 1);
  try {
    static_cast<Guild*>(state)->pay(coins);
  } catch (const std::range_error&) {
    return "too_poor";  // caught
  }
  cairn_spent(tick, cairn_stack("coin", coins));
  cairn_emit(tick, "paid", CAIRN_VALUES(cairn_integer("coins", coins)));
  return nullptr;
}

const char* say(void* state, CairnTick*, const CairnAction* action) {
  switch (action->args[0].text[0]) {
    case '\0':
      return "mute";
    case '?':
      return "no_questions";
    default:
      break;
  }
  return static_cast<Guild*>(state)->admit(action->args[0].text) ? nullptr : "heard_before";
}

void holdings(const void* state, CairnHoldings* held) {
  cairn_holder(held, "player 1");
  cairn_hold(held, cairn_stack("coin", static_cast<const Guild*>(state)->purse.coins));
}

const CairnField fields[] = {CAIRN_FIELD(Purse, dice),  CAIRN_FIELD(Purse, coins),
                             CAIRN_FIELD(Purse, rank),  CAIRN_FIELD(Purse, tax),
                             CAIRN_ARRAY(Purse, marks), {}};
const CairnVerb verbs[] = {
    {.name = "work", .play = work},
    {.name = "pay", .play = pay, .args = {{.name = "coins", .min = 1, .max = 9}}},
    {.name = "say", .play = say, .args = {{.name = "word", .kind = CAIRN_NAME}}},
    {}};

const CairnGame game = {.name = "guild",
                        .state_size = sizeof(Guild),
                        .start = start,
                        .verbs = verbs,
                        .fields = fields,
                        .holdings = holdings,
                        .ledger = true,
                        .release = [](void* state) { static_cast<Guild*>(state)->~Guild(); },
                        .loot_events = CAIRN_NAMES("paid"),
                        .players = CAIRN_PLAYERS(1, 2)};

}  // namespace

int main() { cairn_serve(&game); }

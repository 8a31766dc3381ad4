#include "games/mine/planner.hpp"

#include "sim/mine/game.hpp"

namespace cairn::mine {
namespace {

enum class Aim {
  slay_and_take,
  slay,
  take,
  buy,
  buy_and_sell,
  sell,
  sell_junk,
  wear,
  take_off,
  drink,
  raw,
  echo,
  count
};

void pursue(Aim aim, PlannedRun& planned, FuzzRandom& random) {
  const auto& run = dynamic_cast<const MineRun&>(planned.run());
  const Pack& pack = run.pack();
  const auto place_in = [&](const Stacks& stacks) {
    return random.between(1, static_cast<int>(stacks.size()) + 1);
  };
  const int slot = place_in(*run.state().bag);
  const int amount = random.below(12);
  if ((aim == Aim::slay || aim == Aim::slay_and_take) && pack.tables.size() > 0) {
    planned.add(make_action(Do::slay, random.pick(pack.tables).id, amount / 4, amount, amount));
  }
  if (aim == Aim::slay_and_take) planned.add(make_action(Do::take));
  if (aim == Aim::take) planned.add(make_action(Do::take, place_in(*run.state().floor)));
  if ((aim == Aim::buy || aim == Aim::buy_and_sell) && !pack.shop.empty())
    planned.add(make_action(Do::buy, random.pick(pack.shop)));
  if (aim == Aim::sell || aim == Aim::buy_and_sell) planned.add(make_action(Do::sell, slot));
  if (aim == Aim::sell_junk) planned.add(make_action(Do::sell_junk));
  if (aim == Aim::wear) planned.add(make_action(Do::equip, slot));
  if (aim == Aim::take_off)
    planned.add(make_action(Do::unequip, random.pick({"weapon", "armor", "ring"})));
  if (aim == Aim::drink) planned.add(make_action(Do::drink, slot));
  if (aim == Aim::echo) add_echo(planned, 2, random);
  if (aim == Aim::raw)
    planned.add(raw_action(planned, static_cast<std::uint32_t>(amount % 8), 1, random));
}

class MinePlanner final : public Planner {
 public:
  std::uint32_t intent_kinds(const GameInfo& /*info*/) const override {
    return static_cast<std::uint32_t>(Aim::count);
  }

  void perform(const Plan& plan, PlannedRun& planned) const override {
    for (const Intent& intent : plan.intents) {
      FuzzRandom random(intent.seed);
      for (std::uint32_t times = 0; times <= intent.who % 6; ++times) {
        pursue(static_cast<Aim>(intent.kind), planned, random);
        if (!random.one_in(8) && !planned.tick()) return;
      }
    }
    planned.tick();
  }

  // The number of items beyond the first, and the largest count in a drop.
  std::vector<std::uint32_t> knob_limits() const override { return {8, 6}; }

  Files make_pack(const WorldPlan& world) const override {
    constexpr std::array<std::array<const char*, 3>, 9> items{
        {{"potions.txt", "tonic", "|heal|9"},
         {"misc.txt", "ore", ""},
         {"rings.txt", "band", "|maxHp:10"},
         {"weapons.txt", "pick", "|accuracy:5"},
         {"misc.txt", "gold", ""},
         {"armors.txt", "robe", "|maxMana:4, maxHp:-7"},
         {"potions.txt", "ether", "|mana|3"},
         {"weapons.txt", "axe", "|accuracy:9"},
         {"rings.txt", "curse", "|maxHp:-40, maxMana:-20"}}};
    FuzzRandom random(world.seed);
    Files pack{{"loot.txt", "foe|none|3|0|0\n"}, {"xp.txt", "0|0|20|55\n"}};
    for (std::size_t i = 0; i <= world.knobs.at(0); ++i) {
      const auto& [file, id, rest] = items.at(i);
      const bool weapon = std::string_view(file) == "weapons.txt";
      pack[file] += fmt::format("{0}|{0}|{1}{2}{3}\n", id, weapon ? "slash|1|2|" : "",
                                random.below(16), rest);
      const int weight = random.between(1, 5);
      pack["loot.txt"] +=
          fmt::format("foe|{}|{}|1|{}\n", id, weight, random.one_in(2) ? 1 : 1 + world.knobs.at(1));
    }
    return pack;
  }

  Value make_setup(const Game& /*game*/, Seed seed) const override {
    FuzzRandom random(~seed);
    return Object{{"gold", random.pick({15, 100, 1'000})},
                  {"slots", random.pick({1, 2, 3, 10})},
                  {"stack_limit", random.pick({0, 1, 2, 5})},
                  {"luck", random.pick({0, 0, 2, 500})},
                  {"auto_equip", random.one_in(2)}};
  }
};

}  // namespace

const Planner& planner() {
  static const MinePlanner mine_planner;
  return mine_planner;
}

}  // namespace cairn::mine

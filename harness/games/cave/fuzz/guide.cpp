#include "harness/games/cave/fuzz/guide.hpp"

#include "harness/games/cave/fuzz/troupe.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn::cave {
namespace {

constexpr int near_enough = 9 * pixel;

const std::vector<Player>& players_in(const Run& run) {
  return dynamic_cast<const CaveRun&>(run).state().players;
}

// One who goes alone where a party went needs to last. The shrinker takes it away if they do not.
std::string sturdy_loadout(const loot::Pack& pack) {
  const auto gear = std::find_if(pack.items.begin(), pack.items.end(),
                                 [](const loot::ItemDef& item) { return is_gear(item.slot); });
  if (gear == pack.items.end()) return "";
  return to_json(List{Object{
      {"def_id", gear->id}, {"name", gear->name}, {"base", Object{{"max_health", 10'000}}}}});
}

void bring(Troupe& troupe, std::vector<Troupe::Errand> errands, const std::string& loadout = "") {
  for (const Troupe::Errand& errand : errands) {
    if (find_by(troupe.state().players, &Player::id, errand.player) != nullptr) continue;
    troupe.act(errand.player, Do::join);
    troupe.performance().queued().back().set_text(0, loadout);
  }
  troupe.tick();
  std::erase_if(errands, [&](const Troupe::Errand& errand) {
    return troupe.inside(errand.player) == nullptr;
  });
  troupe.walk(errands);
}

class CaveGuide final : public Guide {
 public:
  bool is_travel(const Action& action) const override {
    const auto verb = static_cast<Do>(action.verb);
    return verb == Do::move || (verb == Do::join && action.texts.empty());
  }

  void catch_up(Performance& performance, const Run& ahead) const override {
    Troupe troupe(performance);
    std::vector<Troupe::Errand> errands;
    for (const Player& player : players_in(ahead)) {
      if (player.inside()) errands.push_back({player.id, player.position, near_enough});
    }
    bring(troupe, errands);
    for (const Player& player : players_in(ahead)) {
      if (player.inside() && player.direction != Point{})
        troupe.act(player.id, Do::move, player.direction.x, player.direction.y);
    }
  }

  void stand_in(Performance& performance, std::uint32_t player, const Run& ahead,
                std::uint32_t role) const override {
    const Player* model = find_by(players_in(ahead), &Player::id, static_cast<PlayerId>(role));
    if (model == nullptr) return;
    // One who stands by a pile is there for it, and anywhere within its reach will do.
    Troupe::Errand errand{static_cast<PlayerId>(player), model->position, near_enough};
    for (const Pile& pile : *dynamic_cast<const CaveRun&>(ahead).state().piles) {
      if (within(pile.position, model->position, pickup_reach))
        errand = {errand.player, pile.position, pickup_reach};
    }
    Troupe troupe(performance);
    bring(troupe, {errand}, sturdy_loadout(troupe.run().world().loot));
  }
};

}  // namespace

const Guide& guide() {
  static const CaveGuide cave_guide;
  return cave_guide;
}

}  // namespace cairn::cave

#include "games/cave/fuzz/path_shrinker.hpp"

#include "games/cave/fuzz/scripted_players.hpp"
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

void bring(ScriptedPlayers& party, std::vector<ScriptedPlayers::Errand> errands,
           const std::string& loadout = "") {
  for (const ScriptedPlayers::Errand& errand : errands) {
    if (find_by(party.state().players, &Player::id, errand.player) != nullptr) continue;
    party.act(errand.player, Do::join);
    party.planned().queued().back().set_text(0, loadout);
  }
  party.tick();
  std::erase_if(errands, [&](const ScriptedPlayers::Errand& errand) {
    return party.inside(errand.player) == nullptr;
  });
  party.walk(errands);
}

class CavePathShrinker final : public PathShrinker {
 public:
  bool is_travel(const Action& action) const override {
    const auto verb = static_cast<Do>(action.verb);
    return verb == Do::move || (verb == Do::join && action.texts.empty());
  }

  void catch_up(PlannedRun& planned, const Run& ahead) const override {
    ScriptedPlayers party(planned);
    std::vector<ScriptedPlayers::Errand> errands;
    for (const Player& player : players_in(ahead)) {
      if (player.inside()) errands.push_back({player.id, player.position, near_enough});
    }
    bring(party, errands);
    for (const Player& player : players_in(ahead)) {
      if (player.inside() && player.direction != Point{})
        party.act(player.id, Do::move, player.direction.x, player.direction.y);
    }
  }

  void stand_in(PlannedRun& planned, std::uint32_t player, const Run& ahead,
                std::uint32_t role) const override {
    const Player* model = find_by(players_in(ahead), &Player::id, static_cast<PlayerId>(role));
    if (model == nullptr) return;
    // One who stands by a pile is there for it, and anywhere within its reach will do.
    ScriptedPlayers::Errand errand{static_cast<PlayerId>(player), model->position, near_enough};
    for (const Pile& pile : *dynamic_cast<const CaveRun&>(ahead).state().piles) {
      if (within(pile.position, model->position, pickup_reach))
        errand = {errand.player, pile.position, pickup_reach};
    }
    ScriptedPlayers party(planned);
    bring(party, {errand}, sturdy_loadout(party.run().world().loot));
  }
};

}  // namespace

const PathShrinker& path_shrinker() {
  static const CavePathShrinker shrinker;
  return shrinker;
}

}  // namespace cairn::cave

#include "games/cave/tables.hpp"

#include "games/cave/affix_odds.hpp"
#include "sim/cave/game.hpp"
#include "sim/core/text.hpp"

namespace cairn::cave {
namespace {

constexpr std::string_view make_prefix = "make:";

// Other keys are let be: the setup may be that of an outside game with a pack in this format.
loot::Dialect dialect_in(const Conditions& conditions) {
  return dialect_of(Object{{"dialect", conditions.setup["dialect"]}});
}

std::vector<std::int64_t> weights_of_rarities(const loot::ItemDef& item, std::int64_t boost) {
  if (item.unique) return {0, 0, 0, 0, 1};
  if (!is_gear(item.slot)) return {1, 0, 0, 0, 0};
  return {700, 220 * boost, 70 * boost, 10 * boost, 0};
}

void add_made(const std::vector<loot::Rolled>& items, std::vector<Made>& made) {
  for (const loot::Rolled& item : items)
    made.push_back({item.definition, item.quantity, static_cast<std::size_t>(item.rarity),
                    item.affixes.size()});
}

class PlanRoller {
 public:
  PlanRoller(const loot::Pack& pack, const RollPlan& plan, const Conditions& conditions)
      : pack_(pack), plan_(plan), dialect_(dialect_of(conditions.setup)) {
    for (const std::string& step : plan.steps)
      sources_.push_back({place_of(step), conditions.level, conditions.boost});
  }

  template <class Sink>
  void operator()(Seed seed, const Sink& sink) {
    loot::RollerState state{Pcg::seeded(seed), {}};
    Draws draws;
    loot::Roller roller(pack_, dialect_, state, plan_.explain ? &draws : nullptr);
    for (std::int64_t time = 0; time < plan_.times; ++time) {
      for (std::size_t i = 0; i < sources_.size(); ++i) {
        draws.clear();
        rolled_.clear();
        plan_.steps[i].starts_with(make_prefix)
            ? roller.make_starter_gear(sources_[i].table, sources_[i].level, rolled_)
            : roller.drop(sources_[i], rolled_);
        sink(plan_.steps[i], rolled_, draws);
      }
    }
  }

 private:
  std::size_t place_of(std::string_view step) const {
    if (!step.starts_with(make_prefix)) return pack_.tables.require("table", step);
    const std::size_t place = pack_.items.require("item", step.substr(make_prefix.size()));
    if (pack_.items[place].unique) fail("{}: a unique cannot be starter gear", quote(step));
    return place;
  }

  const loot::Pack& pack_;
  RollPlan plan_;
  loot::Dialect dialect_;
  std::vector<loot::Source> sources_;  // For starter gear, the item stands in for the table.
  std::vector<loot::Rolled> rolled_;
};

class Tables final : public LootTables {
 public:
  explicit Tables(World world) : world_(std::move(world)) {}

  int seed_bits() const override { return 64; }
  bool has_boosts() const override { return true; }
  bool is_gift(std::string_view from) const override { return from == "starter_kit"; }

  Model model(const Conditions& conditions) const override {
    Model model;
    model.rarities = all_names<loot::Rarity>();
    model.nested_table_drops_whole = dialect_in(conditions) == loot::Dialect::go;
    for (const loot::ItemDef& item : pack().items) {
      model.items.add({item.id, item.value, item.min_level, item.unique,
                       weights_of_rarities(item, conditions.boost)});
    }
    for (const loot::Table& table : pack().tables) {
      std::vector<Model::Row> rows;
      for (const loot::Entry& entry : table.entries)
        rows.push_back(model_row(entry, conditions.level));
      model.tables.add({table.id, table.rolls, std::move(rows)});
    }
    return model;
  }

  Sampler sampler(std::size_t table, const Conditions& conditions) const override {
    const loot::Source source{table, conditions.level, conditions.boost};
    return [this, source, dialect = dialect_in(conditions), items = std::vector<loot::Rolled>()](
               Seed seed, std::vector<Made>& made) mutable {
      loot::RollerState state{Pcg::seeded(seed), {}};
      items.clear();
      loot::Roller(pack(), dialect, state).drop(source, items);
      add_made(items, made);
    };
  }

  RunRoller roller(const RollPlan& plan, const Conditions& conditions) const override {
    return [this, roll = PlanRoller(pack(), plan, conditions)](Seed seed,
                                                               const DropSink& sink) mutable {
      roll(seed, [&](const std::string& step, const auto& rolled, const Draws& draws) {
        List items;
        for (const loot::Rolled& item : rolled) items.push_back(to_value(to_item(item, pack())));
        sink(step, items, draws);
      });
    };
  }

  QuickRoller quick_roller(const RollPlan& plan, const Conditions& conditions) const override {
    return [roll = PlanRoller(pack(), plan, conditions), made = std::vector<Made>()](
               Seed seed, const MadeSink& sink) mutable {
      roll(seed, [&](const std::string& /*step*/, const auto& rolled, const Draws& /*draws*/) {
        made.clear();
        add_made(rolled, made);
        sink(made);
      });
    };
  }

  std::vector<double> affix_counts(const Made& like, int level) const override {
    return affix_count_odds(pack(), pack().items[like.item], static_cast<loot::Rarity>(like.rarity),
                            level);
  }

  std::optional<int> boost_of(std::string_view source) const override {
    const SourceDef* kind = world_.enemies.find(source) != nullptr ? world_.enemies.find(source)
                                                                   : world_.chests.find(source);
    return kind != nullptr ? std::optional(kind->rarity_boost) : std::nullopt;
  }

 private:
  const loot::Pack& pack() const { return world_.loot; }

  Model::Row model_row(const loot::Entry& entry, int level) const {
    if (entry.kind == loot::Entry::Kind::nothing) return {entry.weight};
    if (entry.kind == loot::Entry::Kind::table) return {entry.weight, {}, entry.target};
    return {pack().items[entry.target].min_level <= level ? entry.weight : 0,
            entry.target,
            {},
            entry.quantity.value_or(Range{1, 1})};
  }

  World world_;
};

}  // namespace

std::unique_ptr<LootTables> make_tables(const Files& pack, Problems& problems) {
  return std::make_unique<Tables>(read_world(pack, problems));
}

}  // namespace cairn::cave

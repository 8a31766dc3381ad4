// A run in which a leader, and perhaps an escort, play as thorough players would. So it comes to
// what takes a long way, a fight, or a chain of gathering, crafting and keys.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

class Gathering {
 public:
  Gathering(const Context& context, Territory& territory);

  void run();

 private:
  struct Option {
    Action action;
    Feature sort = 0;
  };
  // What came of one action, for the leader.
  struct Effect {
    bool accepted = false;
    Feature outcome = 0;
    bool is_local = false;
    bool leads_away = false;
    bool yields = false;                        // Anyone's goods moved.
    bool spends = false;                        // By the ledger.
    std::map<Feature, std::uint64_t> gained{};  // By kind, what was held before.
    std::set<Feature> lost{};
  };
  struct Visits {
    int barren = 0;  // In a row.
    Feature wealth = 0;
    Feature looks = 0;    // Of a body.
    bool may_pay = true;  // It has, or has refused something that other cells do not.
  };
  struct Goal {
    Cell cell;
    std::optional<Body> body{};
  };

  // Where to go, in gathering.cpp.
  Goal choose_goal(bool wants_the_new);
  bool is_unexplored(Cell cell) const;
  double pull_of(Cell cell, double distance) const;
  double pull_of(const Body& body) const;
  bool walk_to(Goal& goal, bool stops_on_the_way);
  void close_in();
  void learn_clocks();
  bool work_with_the_escort();
  Cell here();
  Point own_point();
  std::vector<Body> bodies();
  std::optional<Body> body_named(Feature name);

  // What to try there, in options.cpp. True if anything was kept.
  bool work();
  std::vector<Option> options(std::uint32_t player, bool is_richer);
  void add_options(std::vector<Option>& all, std::uint32_t player, const Sort& sort,
                   bool has_business);
  List things_to_try(bool has_business);
  std::size_t skip_the_rejected(std::span<const Option> options,
                                std::vector<std::pair<Option, Effect>>& refusals);
  Effect act(const Option& option);
  void note_goods(const std::map<Feature, std::uint64_t>& before, const Option& option,
                  Effect& effect);

  // What to keep, in keeping.cpp.
  void choose_ambitions();
  std::uint64_t appetite_for(Feature product) const;
  bool is_wanted(const Option& option, const Effect& effect);
  bool carry_out(const Option& option, std::vector<std::pair<Option, Effect>>& refusals);
  bool has_changed(const std::optional<Body>& now);
  bool wait_for_it(const Option& option);
  void keep(const Option& option, const Effect& effect);
  bool make_room_for(const Option& option, const Effect& refusal);
  std::optional<Feature> shed_something();
  bool is_useful(Feature kind) const;  // It has been spent on something.
  Feature deed_here(const Option& option);
  void settle();
  void undo(Tick ticks);

  std::map<Feature, std::uint64_t> hand() const;
  Feature wealth() const;
  std::size_t stacks() const;
  // A choice that is the same throughout this run.
  std::uint32_t whim(Feature about, std::uint32_t below) const {
    return combine(whims_, about) % below;
  }

  const Context& context_;
  Executor& executor_;
  Rates& rates_;
  FuzzRandom& random_;
  Territory& territory_;
  Gait* gait_;  // Without one, the whole game is one cell.
  std::optional<Walker> walker_;
  std::uint64_t whims_;
  std::vector<std::uint32_t> party_;  // The leader first.
  Tick settled_ = 0;                  // All that came later may be undone.
  std::int64_t until_ = 0;            // In steps.
  int empty_cells_ = 0;               // New ones in a row that gave nothing.
  std::optional<Body> body_;          // That is being worked on.
  std::map<Cell, Visits> visits_;
  std::map<Feature, Visits> meetings_;  // By body.
  std::set<Feature> ambitions_;         // If there are any, it pays for no other known kinds.
  std::set<Feature> unwanted_;          // Kinds that it has shed.
  std::set<Feature> done_;
  std::set<Feature> clocks_;          // Traits of bodies that change by themselves.
  std::set<Feature> showing_wounds_;  // Families of bodies.
  bool hoards_ = false;        // It never makes room, and so comes everywhere with a full bag.
  std::set<Feature> wealths_;  // That it has had.
  Feature wealth_at_last_search_ = 0;
  std::uint32_t deeds_ = 0;  // That gained nothing, and so may have opened something.
  std::size_t most_stacks_ = 0;
};

}  // namespace cairn::explore

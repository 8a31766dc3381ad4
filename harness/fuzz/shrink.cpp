#include "harness/fuzz/shrink.hpp"

#include <cmath>
#include <set>

#include "harness/fuzz/plan.hpp"

#include "sim/core/json.hpp"

namespace cairn {
namespace {

// A changed run may need a little longer to fail than the one that it came from.
constexpr Tick spare_ticks = 100;
constexpr Tick least_detour_ticks = 24;

class Shrinker {
 public:
  Shrinker(const Case& found, const Where& where, const Crew& crew, const Deadline& deadline)
      : found_(found),
        where_(where),
        crew_(crew_for_shrinking(crew, found.failure)),
        deadline_(deadline),
        best_(found.script) {}

  Case run(const Crew& patient_crew) {
    const Guide* guide = planner_for(found_.subject.kit()).guide();
    for (auto before = best_.size(); !deadline_.passed(); before = best_.size()) {
      if (guide != nullptr) retrace(*guide, /*alone=*/true);
      remove_players();
      if (guide != nullptr) remove_detours(*guide);
      if (guide != nullptr) retrace(*guide, /*alone=*/false);
      remove_actions();
      remove_time(/*keep_actions=*/false);
      remove_time(/*keep_actions=*/true);
      act_earlier();
      remove_pairs();
      simplify_arguments();
      if (best_.size() == before) break;
    }
    for (int tries = 0; tries < most_captures; ++tries) {
      const auto shrunk = capture(
          trial([&](Performance& run) { best_.follow(run, 0, best_.ticks); }), patient_crew);
      if (shrunk && same_failure(shrunk->failure, found_.failure)) return *shrunk;
    }
    return found_;
  }

 private:
  Trial trial(std::function<void(Performance&)> perform) const {
    return {found_.subject,          found_.start, std::move(perform), found_.deep,
            found_.failure.property, where_};
  }

  Tick with_spare(Tick ticks) const { return found_.deep ? ticks : ticks + spare_ticks; }

  bool try_script(TracedScript script) {
    if (deadline_.passed()) return false;
    const auto failure = try_in_worker(
        trial([&](Performance& run) { script.follow(run, 0, with_spare(script.ticks)); }), crew_);
    if (!failure || !same_failure(*failure, found_.failure)) return false;
    if (!found_.deep) script.ticks = failure->tick + 1;
    std::erase_if(script.cues, [&](const TracedCue& cue) { return cue.tick >= script.ticks; });
    if (script.size() > best_.size()) return false;
    best_ = std::move(script);
    return true;
  }

  void remove_players() {
    std::set<std::uint32_t, std::greater<>> players;
    for (const TracedCue& cue : best_.cues) players.insert(cue.action.player);
    for (const std::uint32_t player : players) {
      TracedScript others = best_;
      std::erase_if(others.cues, [&](const TracedCue& cue) { return cue.action.player == player; });
      if (others.cues.size() < best_.cues.size()) try_script(others);
    }
  }

  // Takes the actions that some other way of playing comes to, if they are fewer.
  bool try_way(std::function<void(Performance&)> perform) {
    if (deadline_.passed()) return false;
    const Trial other_way = trial(std::move(perform));
    const auto failure = try_in_worker(other_way, crew_);
    const auto found = failure && same_failure(*failure, found_.failure) ? capture(other_way, crew_)
                                                                         : std::nullopt;
    return found && found->script.cues.size() < best_.cues.size() && try_script(found->script);
  }

  // Where each step depends on all before it, no action can simply go. A guide can instead bring
  // the players to the same places by a shorter way.
  void remove_detours(const Guide& guide) {
    remove_chunks([&] { return best_.ticks; }, least_detour_ticks, deadline_,
                  [&](Tick begin, Tick end) {
                    const auto within = [&](const TracedCue& cue) {
                      return cue.tick >= begin && cue.tick < end;
                    };
                    if (std::count_if(best_.cues.begin(), best_.cues.end(), within) < 4) return;
                    try_way([&](Performance& run) {
                      const Tick rejoin = std::min(end, best_.ticks - 1);
                      Performance original(found_.subject, found_.start, where_);
                      best_.follow(original, 0, rejoin);
                      best_.follow(run, 0, begin);
                      guide.catch_up(run, original.driver().run());
                      best_.follow(run, rejoin, with_spare(best_.ticks));
                    });
                  });
  }

  // Does only some of the deeds, each after walking straight to its place; `alone`, by one player.
  void retrace(const Guide& guide, bool alone) {
    const TracedScript model = best_;
    std::vector<TracedCue> deeds = model.cues;
    std::erase_if(deeds, [&](const TracedCue& cue) { return guide.is_travel(cue.action); });
    const auto doing = [&](const std::vector<TracedCue>& some) {
      return [&, some](Performance& run) {
        Performance original(found_.subject, found_.start, where_);
        for (const TracedCue& cue : some) {
          model.follow(original, original.driver().ticks(), cue.tick);
          const std::uint32_t player = alone && cue.action.player != 0 ? 1 : cue.action.player;
          guide.stand_in(run, player, original.driver().run(), cue.action.player);
          run.add(cue.action_for(run));
          run.queued().back().player = player;
          run.tick();
        }
      };
    };
    // Any one deed with the last, which showed the failure; and then all but some.
    for (std::size_t i = 0; i + 1 < deeds.size(); ++i) try_way(doing({deeds[i], deeds.back()}));
    remove_chunks([&] { return std::ssize(deeds); }, 1, deadline_,
                  [&](std::int64_t begin, std::int64_t end) {
                    if (try_way(doing(without(deeds, begin, end))))
                      deeds = without(deeds, begin, end);
                  });
    try_way(doing(deeds));
  }

  // Gives an action the arguments of its player's next of the kind, which then goes: a turn taken
  // early often comes to the same, by sliding along a wall.
  void act_earlier() {
    for (std::size_t cue = 0; cue < best_.cues.size() && !deadline_.passed();) {
      TracedScript script = best_;
      const auto first = script.cues.begin() + static_cast<std::ptrdiff_t>(cue);
      const auto next = std::find_if(first + 1, script.cues.end(), [&](const TracedCue& each) {
        return each.action.player == first->action.player && each.action.verb == first->action.verb;
      });
      const bool has_next = next != script.cues.end();
      if (has_next) {
        *first = {first->tick, next->action, next->origins};
        script.cues.erase(next);
      }
      if (!has_next || !try_script(script)) ++cue;
    }
  }

  void remove_actions() {
    remove_chunks([&] { return std::ssize(best_.cues); }, 1, deadline_,
                  [&](std::int64_t begin, std::int64_t end) {
                    try_script({without(best_.cues, begin, end), best_.ticks});
                  });
  }

  void remove_time(bool keep_actions) {
    // Tick by tick, a long run would take all the time that there is.
    remove_chunks(
        [&] { return best_.ticks; }, 1 + best_.ticks / 256, deadline_,
        [&](Tick begin, Tick end) { try_script(best_.without_time(begin, end, keep_actions)); });
  }

  // Such as a step aside and the step back. Any two may go, with or without the time between them.
  void remove_pairs() {
    constexpr std::int64_t few = 24;
    for (std::int64_t second = std::ssize(best_.cues) - 1;
         second > 0 && std::ssize(best_.cues) <= few; --second) {
      for (std::int64_t first = second - 1; first >= 0 && second < std::ssize(best_.cues);
           --first) {
        const Tick begin = best_.cues[static_cast<std::size_t>(first)].tick;
        const Tick end = best_.cues[static_cast<std::size_t>(second)].tick;
        const TracedScript apart{without(without(best_.cues, second, second + 1), first, first + 1),
                                 best_.ticks};
        if (try_script(apart) || (end > begin && try_script(best_.without_time(begin, end, false))))
          break;
      }
    }
  }

  void simplify_arguments() {
    for (std::size_t cue = 0; cue < best_.cues.size() && !deadline_.passed(); ++cue) {
      const std::vector<Argument>& arguments =
          found_.subject.info().verbs[best_.cues[cue].action.verb].args;
      for (std::size_t place = 0; place < arguments.size() && cue < best_.cues.size(); ++place) {
        arguments[place].is_text() ? simplify_text(cue, place, arguments[place])
                                   : simplify_number(cue, place, arguments[place]);
      }
    }
  }

  void simplify_number(std::size_t cue, std::size_t place, const Argument& argument) {
    const std::int64_t number = best_.cues[cue].action.numbers.at(place);
    const std::int64_t rounded =
        std::bit_cast<std::int64_t>(std::round(best_.cues[cue].action.real(place)));
    // Half of a signed amount is a shorter step, which is no easier to read.
    const std::int64_t half =
        argument.kind == ArgumentKind::integer && argument.min >= 0 ? number / 2 : number;
    for (const std::int64_t simpler :
         {std::int64_t{0}, argument.kind == ArgumentKind::real ? rounded : half}) {
      if (simpler == number) continue;
      TracedScript script = best_;
      script.cues[cue].action.numbers.at(place) = simpler;
      if (place < script.cues[cue].origins.size()) script.cues[cue].origins[place] = 0;
      if (try_script(script)) return;
    }
  }

  void simplify_text(std::size_t cue, std::size_t place, const Argument& argument) {
    const std::string text(best_.cues[cue].action.text(place));
    const auto try_text = [&](std::string simpler) {
      if (cue >= best_.cues.size()) return false;
      TracedScript script = best_;
      script.cues[cue].action.set_text(place, std::move(simpler));
      return try_script(script);
    };
    if (text.empty() || try_text("") || argument.kind != ArgumentKind::json) return;
    List elements = parse_json(text, argument.name).list();
    remove_chunks([&] { return std::ssize(elements); }, 1, deadline_,
                  [&](std::int64_t begin, std::int64_t end) {
                    if (try_text(to_json(without(elements, begin, end))))
                      elements = without(elements, begin, end);
                  });
  }

  const Case& found_;
  const Where& where_;
  Crew crew_;
  const Deadline& deadline_;
  TracedScript best_;
};

}  // namespace

std::optional<Case> examine(const Script& plain, const Subject& subject, const Start& start,
                            const Where& where, const Crew& crew) {
  TracedScript script{{}, plain.ticks};
  for (const Cue& cue : plain.cues) script.cues.push_back({cue.tick, cue.action});
  const auto perform = [&](Performance& run) { script.follow(run, 0, script.ticks); };
  return capture({subject, start, perform, where.empty(), "", where}, crew);
}

Case shrink(const Case& found, const Where& where, const Crew& crew, const Deadline& deadline) {
  return Shrinker(found, where, crew, deadline).run(crew);
}

Crew crew_for_shrinking(const Crew& crew, const Violation& failure) {
  return {1, failure.property == "hang" ? std::min(crew.timeout_s, 0.1) : crew.timeout_s};
}

}  // namespace cairn

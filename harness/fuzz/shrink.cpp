#include "harness/fuzz/shrink.hpp"

#include <cmath>
#include <set>

#include "harness/fuzz/plan.hpp"
#include "harness/replay/determinism.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

// A changed run may need a little longer to fail than the one that it came from.
constexpr Tick spare_ticks = 100;
constexpr Tick least_detour_ticks = 24;

// Plays the ticks from `begin` to `end`, with each id replaced by today's of the same origin.
void follow(const TracedScript& script, Tick begin, Tick end, Performance& performance) {
  performance.lift_limits();
  auto cue = std::find_if(script.cues.begin(), script.cues.end(),
                          [&](const TracedCue& each) { return each.tick >= begin; });
  for (Tick tick = begin; tick < end && !performance.over(); ++tick) {
    for (; cue != script.cues.end() && cue->tick == tick; ++cue) {
      Action action = cue->action;
      for (std::size_t place = 0; place < cue->origins.size(); ++place) {
        if (const auto id = performance.origins().id_from(cue->origins[place]))
          action.numbers.at(place) = *id;
      }
      performance.add(std::move(action));
    }
    performance.tick();
  }
}

// Without the ticks from `begin` to `end`. Their actions go too, or else all fall in one tick.
TracedScript without_time(TracedScript script, Tick begin, Tick end, bool keep_actions) {
  if (!keep_actions)
    std::erase_if(script.cues,
                  [&](const TracedCue& cue) { return cue.tick >= begin && cue.tick < end; });
  for (TracedCue& cue : script.cues) cue.tick -= std::clamp(cue.tick, begin, end) - begin;
  script.ticks =
      std::max(script.ticks - (end - begin), script.cues.empty() ? 1 : script.cues.back().tick + 1);
  return script;
}

auto size_of(const TracedScript& script) { return std::pair(script.cues.size(), script.ticks); }

class Shrinker {
 public:
  Shrinker(const Case& found, const Where& where, const Crew& crew, const Deadline& deadline)
      : found_(found),
        where_(where),
        crew_(crew_for_shrinking(crew, found.failure)),
        deadline_(deadline),
        best_(found.script) {}

  Case run(const Crew& patient_crew) {
    for (auto before = size_of(best_); !deadline_.passed(); before = size_of(best_)) {
      remove_players();
      remove_detours();
      remove_actions();
      remove_time(/*keep_actions=*/false);
      remove_time(/*keep_actions=*/true);
      remove_pairs();
      simplify_arguments();
      if (size_of(best_) == before) break;
    }
    // A failure that comes by chance may need a few tries to show itself again.
    for (int tries = 0; tries < 8; ++tries) {
      const auto shrunk = capture(
          trial([&](Performance& run) { follow(best_, 0, best_.ticks, run); }), patient_crew);
      if (shrunk && same_failure(shrunk->failure, found_.failure)) return *shrunk;
    }
    return found_;
  }

 private:
  Trial trial(std::function<void(Performance&)> perform) const {
    const std::string& property = found_.failure.property;
    return {found_.subject,
            found_.start,
            std::move(perform),
            found_.deep,
            is_determinism_property(property) ? property : "",
            where_};
  }

  Tick with_spare(Tick ticks) const { return found_.deep ? ticks : ticks + spare_ticks; }

  bool try_script(TracedScript script) {
    if (deadline_.passed()) return false;
    const auto failure = try_in_worker(
        trial([&](Performance& run) { follow(script, 0, with_spare(script.ticks), run); }), crew_);
    if (!failure || !same_failure(*failure, found_.failure)) return false;
    if (!found_.deep) script.ticks = failure->tick + 1;
    std::erase_if(script.cues, [&](const TracedCue& cue) { return cue.tick >= script.ticks; });
    if (size_of(script) > size_of(best_)) return false;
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

  // Where each step depends on all before it, no action can simply go. A planner can instead bring
  // the players to the same places by a shorter way.
  void remove_detours() {
    const Planner& planner = planner_for(found_.subject.kit());
    if (!planner.can_catch_up()) return;
    remove_chunks([&] { return best_.ticks; }, least_detour_ticks, deadline_,
                  [&](Tick begin, Tick end) {
                    const auto within = [&](const TracedCue& cue) {
                      return cue.tick >= begin && cue.tick < end;
                    };
                    if (std::count_if(best_.cues.begin(), best_.cues.end(), within) < 4) return;
                    const Trial shortcut = trial([&](Performance& run) {
                      Performance original(found_.subject, found_.start, where_);
                      follow(best_, 0, std::min(end, best_.ticks - 1), original);
                      follow(best_, 0, begin, run);
                      planner.catch_up(run, original.driver().run());
                      follow(best_, std::min(end, best_.ticks - 1), with_spare(best_.ticks), run);
                    });
                    const auto failure = try_in_worker(shortcut, crew_);
                    if (!failure || !same_failure(*failure, found_.failure)) return;
                    const auto shorter = capture(shortcut, crew_);
                    if (shorter && shorter->script.cues.size() < best_.cues.size())
                      try_script(shorter->script);
                  });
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
        [&](Tick begin, Tick end) { try_script(without_time(best_, begin, end, keep_actions)); });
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
        if (try_script(apart) ||
            (end > begin && try_script(without_time(best_, begin, end, false))))
          break;
      }
    }
  }

  void simplify_arguments() {
    for (std::size_t cue = 0; cue < best_.cues.size(); ++cue) {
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
  const auto perform = [&](Performance& run) { follow(script, 0, script.ticks, run); };
  return capture({subject, start, perform, where.empty(), "", where}, crew);
}

Case shrink(const Case& found, const Where& where, const Crew& crew, const Deadline& deadline) {
  return Shrinker(found, where, crew, deadline).run(crew);
}

Crew crew_for_shrinking(const Crew& crew, const Violation& failure) {
  return {1, failure.property == "hang" ? std::min(crew.timeout_s, 0.1) : crew.timeout_s};
}

}  // namespace cairn

// Finds the short way again, where no one change keeps the failure.
#include <set>

#include "harness/shrink/shrinker.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {

namespace {

constexpr std::size_t most_actions_to_add_up = 24;
constexpr std::size_t most_rows_to_merge = 4;
constexpr std::size_t least_actions = 7;
constexpr std::size_t most_kinds_of_action = 24;
constexpr int tries = 300;
constexpr Tick most_ticks = 160;

// Some of them once, twice or three times, in their order but for a few, and then the last.
Script mix_of(const std::vector<TimedAction>& distinct, const TimedAction& last,
              FuzzRandom& random) {
  Script mix;
  const int share = random.between(2, 5);
  for (const TimedAction& timed : distinct) {
    for (int times = random.below(6) < share ? random.pick({1, 1, 1, 2, 3}) : 0; times > 0; --times)
      mix.actions.push_back(timed);
  }
  for (int moves = random.below(3); moves > 0 && !mix.actions.empty(); --moves) {
    mix.actions.insert(mix.actions.begin() + random.below(static_cast<int>(mix.actions.size())),
                       random.pick(distinct));
  }
  mix.actions.push_back(last);
  for (TimedAction& timed : mix.actions) timed.tick = mix.ticks++;
  return mix;
}

Script with_rows_merged(const Script& script, const Action& action, std::size_t place,
                        std::int64_t amount) {
  Script merged{{}, script.ticks};
  for (bool is_in_a_row = false; const TimedAction& timed : script.actions) {
    const bool follows_one = std::exchange(is_in_a_row, timed.action == action);
    if (!is_in_a_row || !follows_one) merged.actions.push_back(timed);
    if (is_in_a_row) merged.actions.back().action.numbers.at(place) = amount;
  }
  return merged;
}

}  // namespace

// Each row of one action becomes that action once, with the amount of the longest row. The rounds
// of a loop must stay alike, so no row can go first.
void Shrinker::merge_repeats() {
  std::vector<std::pair<Action, std::int64_t>> rows;
  for (auto row = best_.actions.begin(); row != best_.actions.end();) {
    const Action& action = row->action;
    const auto end = std::find_if(row, best_.actions.end(),
                                  [&](const TimedAction& timed) { return timed.action != action; });
    if (end - row > 1 && action.verb < own_verbs(game_.info()))
      rows.emplace_back(action, end - row);
    row = end;
  }
  std::ranges::stable_sort(rows, std::greater<>(), &std::pair<Action, std::int64_t>::second);
  rows.resize(std::min(rows.size(), most_rows_to_merge));
  for (const auto& [action, times] : rows) {
    const std::vector<Argument>& arguments = game_.info().verbs[action.verb].args;
    for (std::size_t place = 0; place < arguments.size(); ++place) {
      const std::int64_t amount = action.numbers.at(place);
      if (arguments[place].kind != ArgumentKind::integer || amount < 1 ||
          amount > INT64_MAX / times)
        continue;
      if (try_script(with_rows_merged(best_, action, place, amount * times))) return;
      // The last may be the one too many.
      Script merged = with_rows_merged(best_, action, place, amount * (times - 1));
      merged.actions.push_back(best_.actions.back());
      if (best_.actions.back().action == action && try_script(merged)) return;
    }
  }
}

// An action goes, and its player's next of that verb takes its amount too.
void Shrinker::add_up_amounts() {
  if (best_.actions.size() > most_actions_to_add_up) return;
  for (std::size_t index = 0; index < best_.actions.size() && !stopped_; ++index) {
    Script shorter = best_;
    const Action gone = best_.actions[index].action;
    const auto later =
        shorter.actions.erase(shorter.actions.begin() + static_cast<std::ptrdiff_t>(index));
    const auto next = std::find_if(later, shorter.actions.end(), [&](const TimedAction& each) {
      return each.action.player == gone.player && each.action.verb == gone.verb;
    });
    if (next == shorter.actions.end() || gone.verb >= own_verbs(game_.info())) continue;
    const std::vector<Argument>& arguments = game_.info().verbs[gone.verb].args;
    for (std::size_t place = 0; place < arguments.size(); ++place) {
      const std::int64_t more = gone.numbers.at(place);
      std::int64_t& amount = next->action.numbers.at(place);
      if (arguments[place].kind != ArgumentKind::integer || more < 1 ||
          more > arguments[place].max || amount > arguments[place].max - more)
        continue;
      amount += more;
      if (try_script(shorter)) return;
      amount -= more;
    }
  }
}

// What is bought, moved and sold in one amount can only be made less in all those actions at once.
void Shrinker::lower_together() {
  if (best_.actions.size() > most_actions_to_add_up) return;
  const auto each_number = [&](Script& script, const auto& visit) {
    for (TimedAction& timed : script.actions) {
      if (timed.action.verb >= own_verbs(game_.info())) continue;
      for (std::size_t place = 0;
           const Argument& argument : game_.info().verbs[timed.action.verb].args) {
        if (argument.kind == ArgumentKind::integer) visit(argument, timed.action.numbers.at(place));
        ++place;
      }
    }
  };
  std::map<std::pair<std::string, std::int64_t>, int> times;  // By name and value.
  each_number(best_, [&](const Argument& argument, std::int64_t number) {
    if (number > 1) ++times[{argument.name, number}];
  });
  for (const auto& [amount, count] : times) {
    if (count < 2) continue;
    Script lower = best_;
    each_number(lower, [&amount = amount](const Argument& argument, std::int64_t& number) {
      if (amount == std::pair(argument.name, number)) number = 1;
    });
    try_script(lower);
  }
}

// Half an amount may do only once the verb that has earned the whole is gone too.
void Shrinker::spend_less() {
  if (best_.actions.size() > most_actions_to_add_up) return;
  const Script whole = best_;
  for (std::size_t index = 0; index < whole.actions.size() && !stopped_; ++index) {
    const Action& spending = whole.actions[index].action;
    if (spending.verb >= own_verbs(game_.info())) continue;
    std::set<std::uint32_t> earlier_verbs;
    for (const TimedAction& timed : std::span(whole.actions).first(index))
      earlier_verbs.insert(timed.action.verb);
    earlier_verbs.erase(spending.verb);
    const std::vector<Argument>& arguments = game_.info().verbs[spending.verb].args;
    for (std::size_t place = 0; place < arguments.size(); ++place) {
      if (arguments[place].kind != ArgumentKind::integer || spending.numbers.at(place) < 4)
        continue;
      for (const std::uint32_t verb : earlier_verbs) {
        Script cheaper = whole;
        cheaper.actions[index].action.numbers.at(place) /= 2;
        std::erase_if(cheaper.actions,
                      [&](const TimedAction& timed) { return timed.action.verb == verb; });
        if (try_script(cheaper)) return;
      }
    }
  }
}

// Amounts often have to go down together: what is gathered, moved and then paid.
void Shrinker::recombine() {
  if (best_.actions.size() < least_actions || best_.ticks > most_ticks || found_.deep) return;
  std::vector<TimedAction> distinct;
  for (const TimedAction& timed : best_.actions) {
    if (find_by(distinct, &TimedAction::action, timed.action) == nullptr) distinct.push_back(timed);
  }
  FuzzRandom random(best_.actions.size());
  for (int left = tries; left > 0 && distinct.size() <= most_kinds_of_action && !stopped_; --left) {
    const Script mix = mix_of(distinct, best_.actions.back(), random);
    if (try_play([&](TestRun& run) { run.follow(mix, 0, with_spare(mix.ticks)); },
                 {best_.actions.size() - 1, Session::no_limit}))
      return;
  }
}

}  // namespace cairn

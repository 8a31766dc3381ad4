#include "harness/checks/casting.hpp"
#include "harness/process/child_process.hpp"

#include <set>

#include "harness/run/session.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

using Numbers = std::vector<std::uint32_t>;

constexpr std::size_t most_of_a_sort = 128;
constexpr std::size_t most_unproven = 64;
constexpr int audition_rounds = 3;
constexpr std::array<std::uint32_t, 2> sure_strangers{30'011, 30'013};

void add_numbers(Numbers& list, const Numbers& more, std::size_t most = most_of_a_sort) {
  for (const std::uint32_t number : more) {
    if (list.size() < most && !contains(list, number)) list.push_back(number);
  }
}

void gather_numbers(const Value& tree, Numbers& numbers) {
  if (const auto whole = tree.whole(); whole > 0 && whole <= UINT32_MAX)
    add_numbers(numbers, {static_cast<std::uint32_t>(*whole)});
  for (const Value& element : tree.list()) gather_numbers(element, numbers);
  for (const auto& [key, member] : tree.members()) {
    add_numbers(numbers, numbers_in(key));
    gather_numbers(member, numbers);
  }
}

struct Candidates {
  Numbers named{};  // By holders such as "player 7".
  Numbers in_holders{};
  Numbers proven{};  // The game took an action from them that it took from no stranger.
  CAIRN_FIELDS(named, in_holders, proven)
};

Candidates read_names(const Holdings& holdings) {
  std::set<std::uint32_t> named;
  std::set<std::uint32_t> others;
  for (const Holding& holding : holdings) {
    if (const auto player = player_named_by(holding.holder)) named.insert(*player);
    for (const std::uint32_t number : numbers_in(holding.holder)) others.insert(number);
  }
  Candidates candidates{{named.begin(), named.end()}};
  add_numbers(candidates.in_holders, {others.begin(), others.end()}, 4 * most_of_a_sort);
  return candidates;
}

Numbers numbers_worth_trying(const Candidates& candidates, const GameInfo& info,
                             const Value& state) {
  Numbers in_verbs;
  for (const Verb& verb : std::span(info.verbs).first(own_verbs(info))) {
    for (const Argument& argument : verb.args)
      gather_numbers(List{argument.min, argument.max}, in_verbs);
  }
  Numbers in_state;
  gather_numbers(state, in_state);
  Numbers all;
  add_numbers(all, candidates.named);
  for (const Numbers& more :
       {Cast().players, candidates.in_holders, in_verbs, in_state, Numbers{0}})
    add_numbers(all, more, SIZE_MAX);
  std::erase_if(all, [](std::uint32_t number) { return contains(sure_strangers, number); });
  return all;
}

// In each tick all try one action, between two strangers, since one may use up what another needs.
Numbers audition(Session& session, const GameInfo& info, const Numbers& numbers) {
  FuzzRandom random(0);
  std::map<std::uint32_t, std::set<std::uint32_t>> accepted;  // By verb.
  for (std::uint32_t turn = 0; turn < audition_rounds * own_verbs(info); ++turn) {
    const auto verb = turn % own_verbs(info);
    std::vector<Action> actions(numbers.size() + 2, uniform_action(info, verb, 0, random));
    actions.front().player = sure_strangers.front();
    actions.back().player = sure_strangers.back();
    for (std::size_t i = 0; i < numbers.size(); ++i) actions[i + 1].player = numbers[i];
    if (session.driver().run().finished()) break;
    session.step(actions);
    for (std::uint32_t i = 0; i < actions.size(); ++i) {
      if (!std::ranges::binary_search(session.driver().events().rejected(), i))
        accepted[verb].insert(actions[i].player);
    }
  }
  const std::size_t open_to_all = std::erase_if(accepted, [](const auto& each) {
    return each.second.contains(sure_strangers.front()) ||
           each.second.contains(sure_strangers.back());
  });
  const bool may_take_anyone = open_to_all > accepted.size();
  Numbers proven = numbers;
  std::erase_if(proven, [&](std::uint32_t number) {
    return std::ranges::none_of(accepted,
                                [&](const auto& each) { return each.second.contains(number); });
  });
  // Those that it took may only have been lucky.
  if (may_take_anyone && !proven.empty()) add_numbers(proven, Cast().players, SIZE_MAX);
  return proven;
}

// In many games 0 is the server, so it never leads.
Cast with_zero_last(Cast cast) {
  std::stable_partition(cast.players.begin(), cast.players.end(),
                        [](std::uint32_t player) { return player != 0; });
  return cast;
}

Cast cast_of(const Candidates& candidates) {
  const Numbers low = Cast().players;
  Numbers players = candidates.named;
  add_numbers(players, candidates.proven, SIZE_MAX);
  if (players == Numbers{0} && candidates.named.empty()) players.clear();
  const bool is_known = !players.empty();
  // Some may act only in their turn, or hold nothing yet.
  if (!is_known || std::ranges::min(players) <= low.back()) add_numbers(players, low, SIZE_MAX);
  if (!is_known) add_numbers(players, candidates.in_holders, most_unproven);
  if (!contains(candidates.named, 0U)) std::erase(players, 0U);
  Cast cast{players, {std::ranges::max(players) + 1}};
  if (!contains(players, 0U)) add_numbers(cast.strangers, {0});
  return with_zero_last(std::move(cast));
}

}  // namespace

Cast find_cast(const LoadedGame& game, const Value& setup, const WorkerOptions& workers) {
  if (!game.info().players.empty()) return with_zero_last({game.info().players, {}});
  if (game.kit().planner != nullptr) return {};  // It knows its players.
  // Whatever goes wrong here will go wrong in a run too, and be reported there.
  const JobResult job = run_job(workers, [&](const SendMessage& send) {
    ChildProcess::forgo_coverage();
    Session session(game.rules(), {0, setup, game.info().rules, false, /*needs_hashes=*/false},
                    Detail::loot, /*passes_holdings_on=*/true);
    Candidates candidates = read_names(session.driver().holdings());
    send(candidates);
    candidates.proven =
        audition(session, game.info(),
                 numbers_worth_trying(candidates, game.info(), session.driver().save()));
    send(candidates);
  });
  return job.messages.empty() ? Cast() : cast_of(job.messages.back().as<Candidates>());
}

}  // namespace cairn

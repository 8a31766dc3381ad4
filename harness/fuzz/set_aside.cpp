#include "harness/fuzz/set_aside.hpp"

#include <filesystem>

#include "harness/replay/playback.hpp"
#include "harness/shrink/gist.hpp"
#include "recorder/io/files.hpp"

namespace cairn {
namespace {

bool holds_a_log(const std::string& folder) {
  std::error_code ignored;
  using Walk = std::filesystem::recursive_directory_iterator;
  return std::any_of(
      Walk(folder, std::filesystem::directory_options::follow_directory_symlink, ignored), Walk(),
      [](const auto& entry) { return entry.path().extension() == ".cairn"; });
}

// The place of a crash moves with each edit of the source, so that is taken from today's play.
SetAside try_again(LogReader& log, Games& games) {
  const LoadedGame game = games.game_of(log.header(), log.name());
  const TestCase test = read_test_case(log, game);
  if (!log.ending().sound())
    fail("{}: {} {}", log.name(), name_of(log.ending().condition), log.ending().reason);
  const Guard guard = guard_of(log.header(), log.name(), game.kit()).value_or(Guard());
  SetAside aside{log.name(), guard.cause};
  const auto result = put_to_the_test(guard, log.header(), game, test, games.workers());
  if (!result || !result->failure) return aside;
  Counterexample today = Counterexample::of(test.pack, test.start, *result, {.known = guard.past});
  if (guard.cause.symptom) {
    aside.still_fails = explains(guard.cause, today.whole_cause());
    return aside;
  }
  // A fault of determinism may go by several names.
  const std::string& property = guard.cause.property;
  if (is_determinism_check(property) && today.deep) return {log.name(), guard.cause, true};
  if (!property.empty() && property != today.failure.property) return aside;
  keep_to_the_gist(game.kit(), today, games.workers());
  return {log.name(), today.whole_cause(), true};
}

}  // namespace

std::vector<SetAside> read_set_aside(const std::string& folder, const std::string& game,
                                     Games& games) {
  std::vector<SetAside> all;
  if (std::error_code ignored;
      folder.empty() || (std::filesystem::is_directory(folder, ignored) && !holds_a_log(folder)))
    return all;
  for (const std::string& file : expand_folders(std::array{folder}, ".cairn")) {
    if (LogReader log(file); log.header().info.game == game) all.push_back(try_again(log, games));
  }
  return all;
}

std::vector<Cause> causes_of(const std::vector<SetAside>& findings) {
  std::vector<Cause> causes;
  for (const SetAside& known : findings) {
    if (known.still_fails) causes.push_back(known.cause);
  }
  return causes;
}

}  // namespace cairn

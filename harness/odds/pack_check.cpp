#include "harness/odds/pack_check.hpp"

#include "harness/odds/chosen_tables.hpp"
#include "recorder/driver.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

// Empty if the game starts.
std::string why_no_start(const Kit& game, const Files& pack, const WorkerOptions& workers) {
  const JobResult end = run_job(workers, [&](const SendMessage& send) {
    try {
      const LoadedGame loaded(game, pack);
      const Driver driver(loaded.rules(), {0, Object{}, loaded.info().rules}, Detail::loot);
    } catch (const Error& refusal) {
      send(std::string(refusal.what()));
    }
  });
  end.throw_error();
  if (end.failure) return to_text(*end.failure);
  return end.messages.empty() ? "" : end.messages.front().as<std::string>();
}

}  // namespace

Problems check_whole_pack(const Games& games, const Kit& game, const Files& pack,
                          const std::string& folder) {
  if (pack.empty() && game.is_child)
    fail("nothing to check: the game {} must offer a `pack` in its hello, or --data must hold one",
         quote(game.name));
  if (pack.empty())
    fail("{}: nothing to check: it has no file of a pack for {} ({}); see --game", folder,
         game.name, join(game.pack_files, ", "));
  const Kit* reader = pack_reader(games, game, pack);
  Problems problems = reader != nullptr ? check_pack(*reader, pack, folder) : Problems(folder);
  if (!game.is_child || !problems.errors().empty()) return problems;
  if (const std::string why = why_no_start(game, pack, games.workers()); !why.empty())
    problems.error({"", "", "", "no run starts with this pack: " + why});
  return problems;
}

}  // namespace cairn

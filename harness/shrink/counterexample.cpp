#include "harness/shrink/counterexample.hpp"
#include "harness/report/describe.hpp"
#include "recorder/recording.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

void record_until(const LoadedGame& game, const Counterexample& found,
                  std::optional<Tick> fatal_tick, OutputFile& file) {
  const auto& [pack, start, script] = found.test;
  Header header =
      make_header(game.info(), pack, start.seed, with_defaults(game.kit(), start.setup));
  header.info.rules = start.rules;
  header.deep = found.deep;
  header.note =
      fmt::format("{}: {}", found.failure.property, split(found.failure.detail, '\n').front());
  Recording recording(header, [&](std::string_view frame) { file.write(frame); });
  if (fatal_tick != 0) {  // There, it may be the start of the run that is fatal.
    Session session(game.rules(), header.start());
    session.watch([&](const Step& step) { recording.add(step.actions, session.driver()); });
    ScriptActor actor(script);
    session.play(actor, fatal_tick.value_or(Session::no_limit));
    if (!fatal_tick) return recording.finish(session.driver());
  }
  std::vector<Action> last;
  for (const TimedAction& timed : script.actions) {
    if (timed.tick == fatal_tick) last.push_back(timed.action);
  }
  recording.finish_before_crash(last);
}

}  // namespace

Lines to_lines(const Counterexample& found, const GameInfo& info) {
  constexpr std::size_t most_actions = 12;
  const std::span<const TimedAction> actions = found.test.script.actions;
  Lines lines;
  if (actions.size() > most_actions)
    lines.push_back({"first", counted(std::ssize(actions) - std::int64_t{most_actions}, "action")});
  for (const TimedAction& timed : actions.last(std::min(actions.size(), most_actions)))
    lines.push_back({fmt::format("tick {}", timed.tick), describe(timed.action, info.verbs)});
  const bool has_last_action = !actions.empty() && actions.back().tick == found.failure.tick;
  add_lines(lines, found.failure,
            has_last_action
                ? found.failure.property + ": "
                : fmt::format("{} at tick {}: ", found.failure.property, found.failure.tick));
  return lines;
}

void write_log(const Kit& kit, const Counterexample& found, const std::string& path,
               Overwrite overwrite, WorkerOptions workers) {
  if (found.against != nullptr) {
    const Counterexample theirs{found.against->version_of(found.test), found.failure};
    return write_log(found.against->kit(), theirs, path, overwrite, workers);
  }
  const LoadedGame game(kit, found.test.pack);
  workers.deadline.reset();
  std::optional<Tick> fatal_tick;
  if (!found.deep && (found.failure.property == "crash" || found.failure.property == "hang"))
    fatal_tick = found.failure.tick;
  for (int signalled = 0;;) {
    OutputFile file(path, overwrite);
    const JobResult job = run_job(
        workers, [&](const SendMessage& /*send*/) { record_until(game, found, fatal_tick, file); });
    if (!job.error && !job.failure) return file.commit();
    // `timeout` signals the command and then its whole group, which the worker is in.
    if (Interruption::asked() && signalled++ < 3) continue;
    job.throw_error();
    if (fatal_tick && job.failure->tick >= *fatal_tick)
      fail("{}: cannot record it: {}", path, to_text(*job.failure));
    fatal_tick = job.failure->tick;
  }
}

}  // namespace cairn

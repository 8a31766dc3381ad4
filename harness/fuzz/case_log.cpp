#include "harness/fuzz/case_log.hpp"

#include "harness/replay/record.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

Header header_of(const Case& found) {
  Header header = new_header(found.subject, found.start.seed, found.start.setup);
  header.info.rules = found.start.rules;
  header.deep = found.deep;
  header.note =
      fmt::format("{}: {}", found.failure.property, split(found.failure.detail, '\n').front());
  return header;
}

void record(const Case& found, std::optional<Tick> fatal_tick, OutputFile& file) {
  const ByteSink sink = [&](std::string_view frame) { file.write(frame); };
  std::optional<Recording> recording;
  if (fatal_tick != 0) recording.emplace(found.subject.game(), header_of(found), sink);
  found.script.plain().each_tick([&](Tick tick, std::span<const Action> actions) {
    if (tick != fatal_tick) return recording->step(actions).answered;
    if (recording) {
      recording->finish_before_crash(actions);
    } else {  // It may be the start of the run that is fatal.
      LogWriter writer(sink, header_of(found), Packing::small);
      writer.write_ahead({0, {actions.begin(), actions.end()}});
      writer.finish(stop::crashed);
    }
    return false;
  });
  if (!fatal_tick) recording->finish();
}

}  // namespace

void write_case(const Case& found, const std::string& path, Overwrite overwrite, const Crew& crew) {
  std::optional<Tick> fatal_tick;
  if (!found.deep && (found.failure.property == "crash" || found.failure.property == "hang"))
    fatal_tick = found.failure.tick;
  for (;;) {
    OutputFile file(path, overwrite);
    const JobEnd end =
        run_job(crew, [&](const Tell& /*tell*/) { record(found, fatal_tick, file); });
    end.throw_error();
    if (!end.death) return file.commit();
    if (fatal_tick && end.death->tick >= *fatal_tick)
      fail("{}: cannot record it: {}", path, to_text(*end.death));
    fatal_tick = end.death->tick;
  }
}

}  // namespace cairn

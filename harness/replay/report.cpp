#include "harness/replay/report.hpp"

#include <fmt/core.h>

#include "harness/replay/describe.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn {

void Report::add(const std::string& label, const std::vector<std::string>& texts) {
  constexpr std::size_t most = 14;
  for (std::size_t i = 0; i < std::min(texts.size(), most); ++i) add(label, texts[i]);
  if (texts.size() > most) add(label, fmt::format("and {} more", texts.size() - most));
}

void Report::add(const LootChange& change, const std::string& before, const std::string& after) {
  add(before, change.before ? describe(*change.before) : "no such event");
  add(after, change.after ? describe(*change.after) : "no such event");
  add("differs", change.fields);
}

void Report::name_origin(const Header& header) {
  game = header.info.game;
  seed = header.seed;
  pack = fingerprint(header.pack);
  setup = header.setup;
}

void Report::conclude(Verdict found, Tick tick, const GameInfo& info, std::string_view why) {
  verdict = found;
  first_tick = tick;
  summary = fmt::format("{} at {}: {}", name_of(found), describe_tick(tick, info), why);
}

std::string to_text(const Lines& lines) {
  std::string text;
  for (const Line& line : lines)
    text += fmt::format("  {:<9} {}\n", line.label, printable(line.text));
  return text;
}

std::string to_text(const Report& report) {
  Lines lines;
  if (is_finding(report.verdict))
    lines.push_back({"run", describe_origin(report.game, report.seed, report.pack, report.setup)});
  lines.insert(lines.end(), report.lines.begin(), report.lines.end());
  auto end = !lines.empty() && lines.back().label == "next" ? lines.end() - 1 : lines.end();
  for (const auto& [check, why] : report.skipped)
    end = lines.insert(end, {"skipped", fmt::format("{}: {}", check, why)}) + 1;
  const bool named = report.summary.starts_with(report.file + ':');
  return printable(named ? report.summary : fmt::format("{}: {}", report.file, report.summary)) +
         '\n' + to_text(lines);
}

}  // namespace cairn

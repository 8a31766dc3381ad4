#include "harness/coverage/coverage.hpp"

#include <filesystem>
#include <set>

#include "recorder/heartbeat.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_functions_listed = 8;

using RanByFile = std::map<std::string, std::map<std::int64_t, Ran>>;

RanByFile lines_in(const Firsts& firsts) {
  RanByFile ran;
  for (const auto& [key, how] :
       {std::pair(ran_rejected_key, Ran::rejected), {ran_key, Ran::accepted}}) {
    const auto names = firsts.by_what().find(key);
    if (names == firsts.by_what().end()) continue;
    for (const auto& [name, when] : names->second) {
      const std::size_t colon = name.rfind(':');
      ran[name.substr(0, colon)][parse_integer<std::int64_t>(name.substr(colon + 1)).value()] = how;
    }
  }
  return ran;
}

std::string text_if_readable(const std::string& path) try {
  return std::filesystem::is_regular_file(path) ? read_text_file(path, 4 * limits::mebibyte) : "";
} catch (const std::exception&) {
  return "";
}

bool mentions_goods(std::string_view text, std::span<const std::string> kinds) {
  const std::string small = lowercase(text);
  const auto has = [&](std::string_view word) {
    return small.find(lowercase(word)) != std::string::npos;
  };
  return std::ranges::any_of(std::array{"made(", "spent(", "goods", ".enter("}, has) ||
         std::ranges::any_of(kinds,
                             [&](const std::string& kind) { return kind.size() > 2 && has(kind); });
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  return text;
}

}  // namespace

bool SourceFile::has_run(const SourceFunction& function) const {
  const auto first = lines.find(function.first);
  return first == lines.end() || first->second != Ran::never;
}

std::string SourceFile::short_path() const {
  const std::string relative =
      std::filesystem::path(path).lexically_relative(std::filesystem::current_path());
  return relative.empty() || relative.starts_with("..") ? path : relative;
}

std::optional<Coverage> Coverage::of(const Kit& kit, const Firsts& firsts,
                                     const WorkerOptions& workers) {
  if (!kit.source) return std::nullopt;
  RanByFile ran = lines_in(firsts);
  std::vector<std::string> paths;
  for (const auto& each : ran) paths.push_back(each.first);
  const JobResult job = run_job(workers, [&](const SendMessage& send) {
    send(in_game(
        0, [&] { return kit.source(paths); }, Activity::starting));
  });
  job.throw_error();
  if (job.failure) fail("the game did not answer `source`, so {}", to_text(*job.failure));
  const auto reply = job.messages.at(0).as<Value>();
  Coverage coverage;
  for (const Node& node : Node(reply, "the reply to source")["files"].list()) {
    SourceFile& file = coverage.files.emplace_back(SourceFile{node["path"].text()});
    for (const Value& line : node.value()["lines"].list())
      file.lines[line.integer()] = ran[file.path][line.integer()];
    read_into(file.functions, node["functions"], Absent::keeps_default);
    // A game on another machine must not choose which of our files a report shows.
    if (!kit.has_one_process) file.text = text_if_readable(file.path);
  }
  std::ranges::sort(coverage.files, {}, &SourceFile::path);
  return coverage;
}

std::int64_t Coverage::count(Ran how) const {
  std::int64_t sum = 0;
  for (const SourceFile& file : files)
    sum += std::ranges::count_if(file.lines, [&](const auto& line) { return line.second == how; });
  return sum;
}

std::vector<IdleFunction> Coverage::never_ran(std::span<const std::string> kinds) const {
  std::vector<IdleFunction> idle;
  for (const SourceFile& file : files) {
    const std::vector<std::string_view> lines = split(file.text, '\n');
    for (const SourceFunction& function : file.functions) {
      if (file.has_run(function)) continue;
      bool touches_goods = false;
      for (std::int64_t line = std::max<std::int64_t>(function.line, 1);
           line <= std::min(function.last, std::ssize(lines)); ++line)
        touches_goods =
            touches_goods || mentions_goods(lines[static_cast<std::size_t>(line - 1)], kinds);
      idle.push_back({function.name, file.short_path(), function.line, touches_goods});
    }
  }
  std::ranges::stable_sort(idle, std::greater<>(), &IdleFunction::touches_goods);
  return idle;
}

Lines Coverage::to_lines(std::span<const std::string> kinds) const {
  const std::int64_t ran = count(Ran::accepted) + count(Ran::rejected);
  Lines lines{
      {"code", fmt::format("{} of {} ran, {} of them only in rejected actions", ran,
                           counted(ran + count(Ran::never), "line"), count(Ran::rejected))}};
  const std::vector<IdleFunction> idle = never_ran(kinds);
  for (const auto& [name, path, line, touches_goods] :
       std::span(idle).first(std::min(idle.size(), most_functions_listed)))
    lines.push_back({"never ran", fmt::format("{} ({}:{}){}", name, path, line,
                                              touches_goods ? ", which touches goods" : "")});
  if (idle.size() > most_functions_listed)
    lines.push_back({"never ran", fmt::format("and {} more", idle.size() - most_functions_listed)});
  return lines;
}

Value Coverage::to_json(std::span<const std::string> kinds) const {
  return Object{{"lines", count(Ran::accepted) + count(Ran::rejected) + count(Ran::never)},
                {"accepted", count(Ran::accepted)},
                {"rejected", count(Ran::rejected)},
                {"never_ran", to_value(never_ran(kinds))}};
}

std::string Coverage::to_lcov() const {
  std::string text;
  for (const SourceFile& file : files) {
    text += fmt::format("TN:\nSF:{}\n", on_one_line(file.path));
    std::set<std::string> names;
    std::size_t functions_hit = 0;
    for (const SourceFunction& function : file.functions) {
      // LCOV knows a function by its name alone, which ends at a comma.
      std::string name = on_one_line(function.name);
      std::ranges::replace(name, ',', ';');
      while (!names.insert(name).second) name += fmt::format("@{}", function.line);
      text +=
          fmt::format("FN:{0},{1}\nFNDA:{2:d},{1}\n", function.line, name, file.has_run(function));
      functions_hit += file.has_run(function) ? 1 : 0;
    }
    text += fmt::format("FNF:{}\nFNH:{}\n", names.size(), functions_hit);
    for (const auto& [line, how] : file.lines)
      text += fmt::format("DA:{},{:d}\n", line, how != Ran::never);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(),
                        std::ranges::count_if(file.lines, [](const auto& line) {
                          return line.second != Ran::never;
                        }));
  }
  return text;
}

std::string why_no_coverage(const Kit& kit) {
  if (!kit.coverage_needs.empty()) return kit.coverage_needs;
  return kit.has_one_process ? "start the game with CAIRN_COVERAGE=1, if its library has coverage"
                             : "the game gives none; your language's own tool can measure it, "
                               "since cairn lets the game exit normally";
}

}  // namespace cairn

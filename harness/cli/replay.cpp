#include <set>

#include "harness/cli/commands.hpp"
#include "harness/replay/junit.hpp"
#include "harness/replay/verify.hpp"
#include "harness/work/merge.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/hash.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

std::vector<std::string> required_checks(const std::vector<std::string>& lists) {
  const std::vector<std::string_view> known{"state", "invariants", "restore"};
  std::vector<std::string> checks;
  for (const std::string& list : lists) {
    for (const std::string_view check : split(list, ',')) {
      if (!contains(known, trim(check))) fail("--require: {}", unknown_name("check", check, known));
      checks.emplace_back(trim(check));
    }
  }
  return checks;
}

// Prints each result as it comes, so that memory does not grow with the number of logs.
class Results {
 public:
  Results(std::vector<std::string> required, bool json, bool keep_cases)
      : required_(std::move(required)), json_(json), keep_cases_(keep_cases) {}

  void add(Report report) {
    const Exit exit = judge(report);
    exit_ = worse(exit_, exit);
    if (json_) print_data((count_ == 0 ? "\n" : ",\n") + to_json(to_value(report)));
    ++count_;
    ++verdicts_[report.updated ? "updated" : std::string(name_of(report.verdict))];
    if (keep_cases_) {
      const auto outcome = exit == Exit::ok        ? TestCase::Outcome::passed
                           : exit == Exit::finding ? TestCase::Outcome::failure
                                                   : TestCase::Outcome::error;
      cases.push_back({report.file, outcome, report.summary,
                       exit == Exit::ok && report.skipped.empty() ? "" : to_text(report)});
    }
    if (!json_) print_report(std::move(report), exit);
  }

  Exit close() const {
    std::vector<std::string> counts;
    for (const auto& [verdict, count] : verdicts_)
      counts.push_back(fmt::format("{} {}", count, verdict));
    if (json_) print_data(fmt::format("\n],\"exit_code\":{}}}\n", static_cast<int>(exit_)));
    if (!json_ && count_ > 1)
      print_line(fmt::format("{}: {}", counted(count_, "log"), join(counts, ", ")));
    return exit_;
  }

  std::vector<TestCase> cases;

 private:
  Exit judge(Report& report) const {
    if (is_finding(report.verdict) || report.refused) return Exit::finding;
    Exit exit = report.verdict == Verdict::match        ? Exit::ok
                : report.verdict == Verdict::unreadable ? Exit::cannot
                                                        : Exit::damaged;
    for (const std::string& check : required_) {
      if (!report.skipped.contains(check)) continue;
      report.add("required",
                 fmt::format("{}, which was skipped{}", check,
                             check == "state" ? "; `--update state` accepts today's hashes" : ""));
      exit = Exit::cannot;
    }
    return exit;
  }

  // A change of the pack is told once, not for every log.
  void print_report(Report report, Exit exit) {
    std::erase_if(report.lines, [&](const Line& line) {
      return line.label == "changed" && !changes_told_.insert(line.text).second;
    });
    const std::string text = to_text(report);
    if (report.verdict == Verdict::unreadable) return message(trim(text));
    const std::size_t headline = text.find('\n');
    print(text.substr(0, headline), exit == Exit::ok        ? Colour::none
                                    : exit == Exit::finding ? Colour::red
                                                            : Colour::yellow);
    print(text.substr(headline));
  }

  std::vector<std::string> required_;
  bool json_;
  bool keep_cases_;
  Exit exit_ = Exit::ok;
  std::int64_t count_ = 0;
  std::map<std::string, std::int64_t> verdicts_;
  std::set<std::string> changes_told_;
};

// Of the first log that has one. Standard input cannot be read twice.
std::string game_of(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    try {
      if (can_reread(file)) return LogReader(file).header().info.game;
    } catch (const Error&) {
      continue;  // Its replay will report it.
    }
  }
  return "";
}

// With logs of several games, the pack is for the one whose files it has.
const Kit& kit_for_data(Games& games, const RunChoice& choice,
                        const std::vector<std::string>& files) {
  const Kit& likely = games.kit(choice.game.empty() ? game_of(files) : choice.game);
  const auto fits = [&](const Kit& kit) {
    return !read_pack_folder(choice.data, kit.pack_files).empty();
  };
  const auto other = std::find_if(games.built_in().begin(), games.built_in().end(), fits);
  return !choice.game.empty() || fits(likely) || other == games.built_in().end() ? likely : *other;
}

}  // namespace

Exit replay(Flags& flags, const Kits& kits) {
  std::vector<std::string> paths;
  std::vector<std::string> required;
  Verification how;
  RunChoice choice;
  std::string against;
  std::string junit;
  Shard shard;
  bool no_invariants = false;
  bool json = false;
  flags.many("PATH", "", "Logs, and folders of them", paths);
  flags.require("PATH");
  flags.flag("--no-invariants", no_invariants, "Only compare");
  flags.flag("--deep", how.deep, "Add the fuzzer's determinism checks");
  flags.many("--require", "state,invariants,restore", "Fail if one of these checks must be skipped",
             required);
  declare_pack(flags, choice);
  flags.one("--update", "state|loot", "Accept today's hashes, or today's loot too",
            [&](const std::string& text) {
              const Value word = text;
              how.update = static_cast<Update>(
                  1 + Node(word, "--update").one_of("update", {"state", "loot"}));
            });
  flags.flag("--force", how.force, "Update even if actions are newly rejected");
  flags.text("--against", "'COMMAND'", "Step this build and that one in lockstep", against);
  flags.exclude("--update", {"--against"});
  declare_junit(flags, junit);
  GamesOptions options(flags, kits, /*parallel=*/true);
  declare_shard(flags, shard);
  declare_json(flags, json);
  flags.parse();
  how.invariants = !no_invariants;
  required = required_checks(required);
  if (no_invariants && contains(required, "invariants"))
    fail("--no-invariants skips what --require asks for");
  how.deep = how.deep || contains(required, "restore");

  const std::vector<std::string> files = expand_folders(paths, ".cairn");
  Games& games = options.games();
  Games other_build(kits, against, games.crew());
  // A command that does not work is told once, and is no verdict on any log.
  if (!options.command().empty()) games.kit(game_of(files));
  if (!against.empty()) other_build.kit(game_of(files));
  if (!against.empty()) how.against = &other_build;
  std::optional<Subject> other_data;
  if (!choice.data.empty())
    how.other_data =
        &other_data.emplace(load_subject(kit_for_data(games, choice, files), choice.data));
  const auto is_of_another_game = [&](const std::string& file) {
    const std::string game = game_of({file});
    return !game.empty() && game != other_data->info().game;
  };
  if (other_data && std::all_of(files.begin(), files.end(), is_of_another_game))
    fail("{}: nothing to check: it is a pack for {}, and no log is of that game", choice.data,
         quote(other_data->info().game));
  how.data_folder = choice.data;
  std::optional<OutputFile> junit_file;
  if (!junit.empty()) junit_file.emplace(junit, Overwrite::yes);

  Results results(required, json, junit_file.has_value());
  const List parameters{std::to_string(hash_of(files)),
                        how.invariants,
                        how.deep,
                        to_value(required),
                        how.update,
                        how.force,
                        against,
                        options.command(),
                        other_data ? fingerprint(other_data->pack()) : ""};
  if (json) print_json_opening(report_opening("replay", parameters, shard), "results");
  const std::size_t count = shard.share_of(files.size());
  run_jobs(
      count, games.crew(),
      [&](std::size_t job, const Tell& tell) { verify(files[shard.unit(job)], games, how, tell); },
      [&](std::size_t job, const JobEnd& end) {
        results.add(report_from(files[shard.unit(job)], end, games));
        show_progress(static_cast<double>(job + 1) / static_cast<double>(count),
                      fmt::format("{} of {} logs", job + 1, count));
        return true;
      });
  const Exit exit = results.close();
  if (junit_file) junit_file->write(to_junit("cairn replay", results.cases));
  if (junit_file) junit_file->commit();
  return exit;
}

}  // namespace cairn::cli

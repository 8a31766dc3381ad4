#include "harness/conform/conformance.hpp"

#include "harness/checks/casting.hpp"
#include "harness/checks/crash_cause.hpp"
#include "harness/checks/run_tests.hpp"
#include "harness/conform/probes.hpp"
#include "harness/remote/remote_kit.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::size_t most_shown_bytes = 600;

// The last request and its reply. A worker that dies leaves the request in its journal.
struct Transcript {
  void hear(std::string_view line, bool is_reply) {
    (is_reply ? reply : request) = abridge(line, most_shown_bytes);
    if (is_reply && request.starts_with(R"({"op":"step")") &&
        line.find(R"("events")") != std::string_view::npos)
      step_replies.emplace_back(line);
    if (is_reply) return;
    reply.clear();
    clear_journal();
    add_to_journal(request);
  }

  std::string request;
  std::string reply;
  std::vector<std::string> step_replies;
};

void add_offers(Conformance& report, const Greeting& greeting, const Edge& edge,
                bool gives_hashes) {
  const GameInfo& info = greeting.info;
  const auto add = [&](bool has, std::string name, std::string unlocks) {
    (has ? report.offered : report.could_offer).push_back({std::move(name), std::move(unlocks)});
  };
  const auto add_ability = [&](const std::string& name, std::string unlocks) {
    add(greeting.is_able_to(name), name, std::move(unlocks));
  };
  add(true, "verbs", "recording, fuzzing for crashes, hangs and nondeterminism, and shrinking");
  add_ability(
      "holdings",
      "identical-loot replay, item stories, and checks for doubled, changed and negative goods");
  add_ability("ledger",
              "checks for minted and lost goods, sources that give twice, and gain loops");
  add(!info.odds.empty(), "odds", "a test of drops against their stated chances");
  add_ability(
      "save",
      "a far faster and deeper explorer, `inspect --at`, and the field in which two states differ");
  add(gives_hashes, "hash", "the first tick at which a state differs, before any loot does");
  add(!info.loot_events.empty(), "events",
      "your \"loot_events\" stored, compared and searched with --where");
  add_ability("check", "your own invariants, found and shrunk");
  add(!greeting.situations.empty(), "situations",
      "a report of the risky moments that fuzzing never reached");
  add_ability("suggest", "`record --bots`, and your bot as a move of the explorer's");
  add(edge.fallible, "fallible", "failed calls of your store, and with `concurrent` races");
  add(edge.restart, "restart", "checks for goods that a crash of the server gains or loses");
  add_ability("coverage", "the lines that never ran, and a search that aims at them");
  add_ability("world", "fuzzing under varied setups and packs");
  add_ability("observe", "parity of all that a client sees");
  add_ability("draw", "a picture of each tick in the viewer");
  add_ability("environment", "proof that a changed clock, time zone or locale reached your game");
  add_ability("trace", "the file and line of the first draw that differs");
}

class Examiner {
 public:
  Examiner(const Launch& launch, const std::string& game, const WorkerOptions& workers)
      : launch_(launch), game_(game), workers_(with_a_journal(workers)) {}

  Conformance try_everything(const std::optional<Files>& pack, const KnownCauses& known) {
    const auto hello =
        attempt("hello", "answer hello with a declaration, on one line, and flush it", [&] {
          // A library offers coverage only when it is asked for.
          Launch covered = launch_;
          covered.cover = "";
          Link link(covered, game_, workers_, listener_);
          read_greeting(link.greet());
          return Outcome{link.greet(), 1};
        });
    if (!hello) return skip_the_rest(all_probes(), "hello");
    const Greeting greeting = read_greeting(*hello);
    report_.game = greeting.info.game;
    known_ = known(report_.game);
    const std::array kits{remote_kit(launch_, game_, workers_, listener_),
                          remote_kit(launch_, game_, workers_, listener_)};
    const LoadedGame game(kits[0], pack.value_or(greeting.pack));
    const LoadedGame twin(kits[1], game.pack());
    const Cast cast = find_cast(game, Object{}, workers_);
    bool gives_hashes = false;
    for (std::span<const Probe> rest = all_probes(); !rest.empty(); rest = rest.subspan(1)) {
      const Probe& probe = rest.front();
      if (!probe.ability.empty() && !greeting.is_able_to(probe.ability)) continue;
      if (probe.name == "fresh_runs" && launch_.relay) {
        record_skip(report_.checks, {"fresh_runs", "cairn cannot start the game", "add --exec"});
        continue;
      }
      std::optional<Value> hashes;
      do {
        hashes = attempt(probe.name, probe.remedy, [&] {
          Link link(launch_, game_, workers_, listener_);
          const std::int64_t judged = probe.make(
              {greeting, link, game, twin, transcript_.step_replies, cast, avoided_, known_});
          return Outcome{std::ranges::any_of(transcript_.step_replies,
                                             [](const std::string& reply) {
                                               return reply.find(R"("hash")") != std::string::npos;
                                             }) ||
                             greeting.is_able_to("hash_by_save"),
                         judged};
        });
      } while (!hashes && can_avoid_the_crash(game.rules().info()));
      if (!hashes && find_by(report_.faults, &AdapterFault::check, probe.name) == nullptr)
        record_skip(report_.checks,
                    {std::string(probe.name), "the game crashed", "mend that first"});
      if (!hashes && probe.is_a_ground) return skip_the_rest(rest.subspan(1), probe.name);
      gives_hashes = gives_hashes || (hashes && hashes->flag());
    }
    add_offers(report_, greeting, game.rules().edge(), gives_hashes);
    return report_;
  }

 private:
  struct Outcome {
    Value result{};
    std::int64_t judged = 0;
    std::optional<AdapterFault> fault{};
    std::optional<Doubt> doubt{};
    bool crashed = false;
    CAIRN_FIELDS(result, judged, fault, doubt, crashed)
  };

  // In a worker. Nothing if it has found a fault.
  std::optional<Value> attempt(std::string_view check, std::string_view remedy,
                               const std::function<Outcome()>& work) {
    const JobResult job = run_job(workers_, [&](const SendMessage& send) {
      const auto tell = [&](const std::exception& error, const std::string& own_remedy = "") {
        send(Outcome{.fault = AdapterFault{"", error.what(), transcript_.request, transcript_.reply,
                                           own_remedy},
                     .crashed = std::string_view(error.what()).starts_with("the game says")});
      };
      try {
        const Busy busy(Activity::playing);
        send(work());
      } catch (const Doubt& doubt) {
        send(Outcome{.doubt = doubt});
      } catch (const Diagnosis& diagnosis) {
        tell(diagnosis, diagnosis.remedy);
      } catch (const Error& error) {
        tell(error);
      } catch (const SimFailure& failure) {
        if (transcript_.reply.empty()) throw;  // The supervisor has its last words.
        tell(failure);
      }
    });
    job.throw_error();
    Outcome outcome =
        job.failure
            ? Outcome{.fault = AdapterFault{"", to_text(*job.failure), job.failure->journal},
                      .crashed = !job.failure->hung}
            : job.messages.at(0).as<Outcome>();
    if (const auto& doubt = outcome.doubt) {
      record_skip(report_.checks, {std::string(check), doubt->reason, doubt->remedy});
      report_.untested = report_.untested || doubt->is_grave;
      return outcome.result;
    }
    if (!outcome.fault) {
      record_held(report_.checks, check, outcome.judged);
      return outcome.result;
    }
    AdapterFault& fault = *outcome.fault;
    const bool has_crashed = outcome.crashed && fault.request.starts_with(R"({"op":"step")");
    fatal_step_ = has_crashed ? fault.request : "";
    if (has_crashed &&
        is_known(job.failure.value_or(WorkerFailure{.cause = fault.detail, .errors = ""})))
      return std::nullopt;
    // A probe that only plays is not to blame for what the game does with an action.
    const bool only_plays = check == "repeatability" || check == "rejections";
    fault.check = has_crashed && only_plays ? "steps" : check;
    if (has_crashed)
      fault.remedy =
          "this is a crash of the game, which `cairn fuzz` will shrink; an action that cannot be "
          "done gets a `reject` event";
    if (fault.remedy.empty()) fault.remedy = remedy;
    record_failure(report_.checks, fault.check, std::string(split(fault.detail, '\n').front()));
    report_.faults.push_back(std::move(fault));
    return std::nullopt;
  }

  bool is_known(const WorkerFailure& crash) const {
    return std::ranges::any_of(known_, [cause = Cause{"crash", crash_cause(crash)}](
                                           const Cause& each) { return explains(each, cause); });
  }

  // From here on, the verbs of the step that has crashed are left out.
  bool can_avoid_the_crash(const GameInfo& info) {
    const std::size_t known = avoided_.size();
    for (std::uint32_t verb = 0; verb < info.verbs.size(); ++verb) {
      const std::string& name = info.verbs[verb].name;
      if (fatal_step_.find(R"("do":)" + to_json(name)) != std::string::npos &&
          avoided_.insert(verb).second)
        report_.left_out.push_back(name);
    }
    return avoided_.size() > known;
  }

  Conformance skip_the_rest(std::span<const Probe> probes, std::string_view ground) {
    report_.untested = report_.untested || report_.faults.empty();
    const std::string reason =
        fmt::format("{} failed", report_.faults.empty() ? ground : report_.faults.back().check);
    for (const Probe& probe : probes)
      record_skip(report_.checks, {std::string(probe.name), reason, "mend that first"});
    return report_;
  }

  const Launch& launch_;
  const std::string& game_;
  WorkerOptions workers_;
  Transcript transcript_;
  Link::Listener listener_ = [this](std::string_view line, bool is_reply) {
    transcript_.hear(line, is_reply);
  };
  Conformance report_;
  std::set<std::uint32_t> avoided_;
  std::vector<Cause> known_;
  std::string fatal_step_;  // The request, if the last attempt has ended in a crash.
};

}  // namespace

Conformance check_conformance(const Launch& launch, const std::string& game,
                              const std::optional<Files>& pack, const WorkerOptions& workers,
                              const KnownCauses& known) {
  return Examiner(launch, game, workers).try_everything(pack, known);
}

}  // namespace cairn

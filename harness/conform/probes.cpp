#include "harness/conform/probes.hpp"

#include <list>

#include "harness/checks/test_run.hpp"
#include "harness/compare/state_shape.hpp"
#include "recorder/cleanup/scratch.hpp"
#include "sim/core/difference.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr Tick ticks_per_run = 60;
constexpr Seed runs = 4;
constexpr int steps_sent_ahead = 50;

Start start_of(const LoadedGame& game, Seed nth) {
  return {(nth + 1) * 0x9E3779B97F4A7C15U >> static_cast<unsigned>(64 - game.info().seed_bits),
          Object{}, game.info().rules};
}

// With `edges`, many actions are out of range or by nobody.
void play_at_random(TestRun& run, const Adapter& adapter, Seed seed, bool edges,
                    Actor* bots = nullptr) {
  const Cast& cast = adapter.cast;
  FuzzRandom random(seed);
  const GameInfo& info = run.info();
  if (const Verb* join = info.hosting && bots == nullptr
                             ? find_by(info.verbs, &Verb::name, info.hosting->join)
                             : nullptr)
    run.add({cast.leader(), static_cast<std::uint32_t>(join - info.verbs.data())});
  const std::array usual_players{cast.leader(), cast.leader(),
                                 cast.second().value_or(cast.leader())};
  while (!run.over()) {
    if (bots != nullptr) bots->act(run.ticks(), run.run(), run.last_events(), run.queued());
    for (int count = random.below(3); count > 0; --count) {
      const auto verb = static_cast<std::uint32_t>(random.below(static_cast<int>(own_verbs(info))));
      const std::uint32_t player =
          edges && random.one_in(3) ? random.pick(cast.everyone()) : random.pick(usual_players);
      const bool has_ids =
          find_by(info.verbs[verb].args, &Argument::kind, ArgumentKind::id) != nullptr;
      run.add(edges || has_ids ? raw_action(run, verb, player, random)
                               : uniform_action(info, verb, player, random));
    }
    std::erase_if(run.queued(), [&](const Action& action) {
      return adapter.avoided_verbs.contains(action.verb);
    });
    run.tick();
  }
}

bool looks_like_a_random_id(const std::optional<Value>& value) {
  constexpr std::size_t least_letters = 8;
  const std::string text = value ? to_text(*value) : "";
  return text.size() >= least_letters && text.find_first_of("0123456789") != std::string::npos &&
         text.find_first_of(" .{[") == std::string::npos;
}

// Plays the run twice more, and names the first field in which the replies or the states differ.
void diagnose_a_difference(const Adapter& adapter, const PlayedRun& played, Tick tick) {
  std::array<Value, 2> plays;
  for (Value& play : plays) {
    Session session(played.game.rules(), played.start);
    ScriptActor script(played.script);
    session.play(script, tick + 1);
    play = parse_json(adapter.step_replies.back(), "the reply to step");
    play.set("hash", {});
    const Value state = session.driver().save();
    play.set("state", played.game.info().opaque.empty() ? state : state["state"]);
  }
  const std::vector<Difference> found =
      differences(plays[0], plays[1], {played.game.info().opaque, 1});
  if (found.empty()) return;
  const Difference& first = found.front();
  const std::string fault =
      fmt::format("two plays of one seed differ at tick {}, in {}", tick, to_text(first));
  const std::string field = field_of(first.path);
  if (looks_like_a_random_id(first.left) && looks_like_a_random_id(first.right))
    throw Diagnosis(
        fault,
        fmt::format(
            R"(if that is a random id, list {} as "opaque"; if it is a time, take it from the ticks)",
            quote(field.substr(field.rfind('.') + 1))));
  throw Error(fault);
}

// Plays some runs, and then has each played again in the way that is to be tried. It gives the
// ticks that had anything to compare.
Tick compare_plays(const Adapter& adapter,
                   const std::function<std::optional<Violation>(const PlayedRun&)>& play_again) {
  Tick compared = 0;
  for (Seed nth = 0; nth < runs; ++nth) {
    const Start start = start_of(adapter.game, nth);
    const Goal goal{DeterminismOptions{}, Invariants::none, {}, ticks_per_run};
    adapter.step_replies.clear();
    TestRun run(adapter.game, start, goal);
    Trace trace;
    run.session().watch([&](const Step& /*step*/) { trace.add(run.session().driver()); });
    play_at_random(run, adapter, nth, nth >= runs / 2);
    const std::vector<std::string> first = adapter.step_replies;
    const PlayedRun played{adapter.game, start, run.script(), trace};
    if (auto differs = play_again(played)) {
      diagnose_a_difference(adapter, played, differs->tick);
      if (!differs->notes.is_null()) explain_difference(played, *differs);
      fail("{} at tick {}\nthe first time, the reply was {}", differs->detail, differs->tick,
           abridge(first.at(static_cast<std::size_t>(differs->tick)), 400));
    }
    compared += trace.telling_ticks();
  }
  return compared;
}

std::int64_t check_determinism(const Adapter& adapter, const std::string& property) {
  Checks checks;
  compare_plays(adapter, [&](const PlayedRun& played) {
    return check_determinism_here(played, {property, /*thorough=*/true}, checks);
  });
  const CheckResult& check = *find_by(checks, &CheckResult::name, property);
  if (check.status == CheckStatus::skipped && !check.idle) throw Doubt{check.reason, check.remedy};
  return check.judged;
}

struct Played {
  std::int64_t accepted = 0;
  Checks checks{};

  std::int64_t judged_by(std::string_view name) const {
    return find_by(checks, &CheckResult::name, name)->judged;
  }
};

Played play_runs(const Adapter& adapter, Invariants invariants, bool edges) {
  Played played;
  for (Seed nth = 0; nth < runs; ++nth) {
    const Start start = start_of(adapter.game, nth);
    const Goal goal{.invariants = invariants, .most_ticks = ticks_per_run, .known = adapter.known};
    TestRun run(adapter.game, start, goal);
    play_at_random(run, adapter, nth, edges,
                   nth % 2 == 0 ? nullptr : adapter.game.bots(nth, 2).get());
    const TestResult counts = run.finish();
    if (counts.failure && std::ranges::none_of(adapter.known, [&](const Cause& known) {
          return is_the_gist_of(known, counts.whole_cause());
        }))
      fail("{}: {}", counts.failure->property, counts.failure->detail);
    for (const auto& [verb, times] : counts.events.accepted) played.accepted += times;
    record(played.checks, counts.checks);
  }
  return played;
}

// The key of some goods in this reply that holds what look like goods too.
std::optional<std::string> key_with_goods(const Value& reply) {
  std::optional<std::string> found;
  const std::function<void(const Value&)> look_at = [&](const Value& list) {
    for (const Value& goods : list.list()) {
      for (const auto& [key, value] : goods.members()) {
        const Value& inner = value.list().empty() ? value : value.list().front();
        if (key == "contents") look_at(value);
        if (key != "contents" && key != "rolls" && inner.find("kind") != nullptr) found = key;
      }
    }
  };
  for (const char* part : {"holdings", "holdings_changed"}) {
    for (const Member& holder : reply[part].members()) look_at(holder.value);
  }
  return found;
}

Value start_request(const Adapter& adapter) {
  static std::list<ScratchFolder> folders;
  Value request = Object{{"op", "start"},
                         {"seed", "1"},
                         {"setup", Object{}},
                         {"rules", adapter.greeting.info.rules},
                         {"pack", to_value(adapter.game.pack())}};
  if (adapter.greeting.edge.is_declared() && adapter.link.shares_our_files())
    request.set("folder", folders.emplace_back().path());
  return request;
}

void expect(const Value& reply, std::string_view key) {
  if (reply.find(key) == nullptr) fail("the reply has no \"{}\"", key);
}

std::int64_t framing(const Adapter& adapter) {
  Link& link = adapter.link;
  link.begin_run(false);
  Value start = start_request(adapter);
  start.set("unheard_of", std::string(200'000, 'x'));
  link.ask(start);
  bool refused = false;
  try {
    link.ask(Object{{"op", "unheard_of"}});
  } catch (const Error&) {
    refused = true;
  }
  if (!refused) fail("an unknown op was not answered with an error");
  for (int i = 0; i < steps_sent_ahead; ++i)
    link.send(Object{{"op", "step"}, {"actions", List{}}, {"unheard_of", List{"é\n\""}}});
  for (int i = 0; i < steps_sent_ahead; ++i) expect(link.receive().last(), "events");
  // One reply too many would come in the place of this.
  const Value hello = Object{{"op", "hello"}, {"protocol", 1}};
  if (link.ask(hello).find("protocol") == nullptr) fail("some request got more than one reply");
  return steps_sent_ahead;
}

std::int64_t steps(const Adapter& adapter) {
  const std::int64_t accepted = play_runs(adapter, Invariants::none, /*edges=*/false).accepted;
  if (accepted > 0) return accepted;
  throw Doubt{"no action was accepted",
              R"(declare the "players", and the values that the verbs take)", /*is_grave=*/true};
}

std::int64_t rejections(const Adapter& adapter) {
  play_runs(adapter, Invariants::none, /*edges=*/true);
  return check_determinism(adapter, "same_without_rejects");
}

std::int64_t repeatability(const Adapter& adapter) {
  return check_determinism(adapter, "same_again");
}

std::int64_t fresh_runs(const Adapter& adapter) {
  trace_of(adapter.twin, start_of(adapter.twin, runs), {{}, 1});
  Checks unused;
  return compare_plays(adapter, [&](const PlayedRun& played) {
    return Replaying({adapter.twin, played.start, played.script, played.trace}, false, unused)
        .finish("played in a process that had other runs before");
  });
}

std::int64_t save_and_load(const Adapter& adapter) {
  const Session session(adapter.game.rules(), start_of(adapter.game, 0));
  if (session.driver().save().is_null() && session.driver().distant()->unsaved().empty())
    fail("the reply has no \"state\"");
  return check_determinism(adapter, "same_after_restore");
}

std::int64_t holdings(const Adapter& adapter) {
  const auto look_for_hidden_goods = [](const Value& reply) {
    if (const auto key = key_with_goods(reply))
      throw Doubt{fmt::format("the key {} seems to hold goods, which are not counted", quote(*key)),
                  R"(call it "contents")"};
  };
  adapter.link.begin_run(adapter.greeting.fresh_process);
  look_for_hidden_goods(adapter.link.ask(start_request(adapter)));
  const auto look_at_steps = [&] {
    for (const std::string& reply : adapter.step_replies)
      look_for_hidden_goods(parse_json(reply, "the reply to step"));
  };
  // Goods that are put there seem to vanish.
  try {
    const Played played = play_runs(adapter, Invariants::of_goods, /*edges=*/false);
    look_at_steps();
    return played.judged_by("sound_counts");
  } catch (const Error&) {
    look_at_steps();
    throw;
  }
}

std::int64_t own_checks(const Adapter& adapter) {
  return play_runs(adapter, Invariants::all, /*edges=*/false).judged_by("invariants");
}

std::int64_t environment(const Adapter& adapter) {
  adapter.link.greet();
  const Value reply = adapter.link.ask(Object{{"op", "environment"}});
  for (const char* key : {"now", "utc_offset"}) Node(reply, "the reply")[key].real();
  return 1;
}

std::int64_t observe(const Adapter& adapter) {
  Checks unused;
  std::int64_t views = 0;
  const std::uint32_t player = adapter.cast.leader();
  compare_plays(adapter, [&](const PlayedRun& played) {
    Replaying replaying(played, false, unused);
    replaying.session.watch([&](const Step& step) {
      if (step.actions.empty() || !step.accepted(0) || step.actions[0].player != player) return;
      if (replaying.session.driver().observe(player).get<Object>() == nullptr)
        fail("the reply's \"view\" is no object");
      ++views;
    });
    return replaying.finish("played with views asked for");
  });
  return views;
}

std::int64_t drawings(const Adapter& adapter) {
  Checks unused;
  return compare_plays(adapter, [&](const PlayedRun& played) {
    Replaying replaying(played, false, unused);
    replaying.session.watch([&](const Step& step) { adapter.game.kit().draw(step.run); });
    return replaying.finish("played with drawings asked for");
  });
}

// The same question must get the same answer.
Value ask_twice(const Adapter& adapter, const Value& request) {
  std::array<Value, 2> replies;
  for (Value& reply : replies) {
    adapter.link.begin_run(adapter.greeting.fresh_process);
    adapter.link.ask(start_request(adapter));
    reply = adapter.link.ask(request);
  }
  if (replies[0] != replies[1] && adapter.greeting.info.opaque.empty())
    fail("the first time, the reply was {}", abridge(to_json(replies[0]), 400));
  return replies[0];
}

std::int64_t suggest(const Adapter& adapter) {
  expect(ask_twice(adapter, Object{{"op", "suggest"}, {"random", "7"}, {"players", 1}}), "ticks");
  return check_determinism(adapter, "same_with_suggestions");
}

std::int64_t plan(const Adapter& adapter) {
  read_suggestion(ask_twice(adapter, Object{{"op", "plan"}, {"random", "7"}, {"players", 1}}),
                  adapter.greeting.info, OpaqueIds(adapter.greeting.info));
  return 1;
}

std::int64_t world(const Adapter& adapter) {
  ask_twice(adapter, Object{{"op", "world"}, {"random", "7"}});
  for (Seed nth = 0; nth < runs; ++nth) {
    const World made = adapter.game.kit().world(nth);
    const LoadedGame game(adapter.game.kit(), made.pack.value_or(adapter.game.pack()));
    trace_of(game, {nth, made.setup, game.info().rules}, {{}, 1});
  }
  return runs;
}

// A request may ask for more, or for less, but that changes nothing of the run.
Tick play_asking(const Adapter& adapter, const std::function<void(Start&)>& ask) {
  Checks unused;
  return compare_plays(adapter, [&](const PlayedRun& played) {
    Start start = played.start;
    ask(start);
    return Replaying({played.game, start, played.script, played.trace}, false, unused)
        .finish("played with that key in its requests");
  });
}

std::int64_t trace(const Adapter& adapter) {
  return play_asking(adapter, [](Start& start) { start.trace = true; });
}

std::int64_t skip_hash(const Adapter& adapter) {
  return play_asking(adapter, [](Start& start) { start.needs_hashes = false; });
}

constexpr std::array probes{
    Probe{"framing", "", framing,
          "answer each line of any length with one line, flush it, pass over unknown keys, give an "
          "unknown op an \"error\", and print no other JSON",
          /*is_a_ground=*/true},
    Probe{"steps", "", steps,
          "answer each step with its \"events\"; an action that cannot be done gets a `reject` "
          "event",
          /*is_a_ground=*/true},
    Probe{"repeatability", "", repeatability,
          "draw only from the seed, read no clock, and let `start` reset everything; list random "
          "ids as \"opaque\"",
          /*is_a_ground=*/true},
    Probe{
        "rejections", "", rejections,
        "a rejected action must change nothing, so reject it before anything is changed or drawn; "
        "if the game does change something, report the action as accepted"},
    Probe{"fresh_runs", "", fresh_runs,
          "keep nothing from one run to the next, or declare \"fresh_process\"; do not iterate "
          "over what is ordered by hash or address"},
    Probe{"save_and_load", "save", save_and_load,
          "save all of the state, the generator too, in JSON that keeps 64-bit numbers whole"},
    Probe{"holdings", "holdings", holdings,
          "list each thing once, and enter all that is made or spent in the ledger; if you do, "
          "this is a bug of the game's, which `cairn fuzz` will shrink"},
    Probe{"check", "check", own_checks,
          "this may be a bug of the game's, which `cairn fuzz` will shrink"},
    Probe{"environment", "environment", environment,
          "answer with \"now\" and \"utc_offset\", in seconds, even before a start"},
    Probe{"observe", "observe", observe, "answer with a \"view\", and leave the state as it is"},
    Probe{"draw", "draw", drawings,
          "answer with a \"drawing\" that has a \"width\", a \"height\" and \"shapes\", and leave "
          "the "
          "state as it is"},
    Probe{"suggest", "suggest", suggest, "draw only from \"random\", and leave the state as it is"},
    Probe{"plan", "plan", plan, "answer with \"ticks\" that follow from \"random\" and the start"},
    Probe{"world", "world", world,
          "answer with a \"setup\" or a \"pack\" that follows from \"random\", and that `start` "
          "accepts"},
    Probe{"trace", "trace", trace, "list the draws, and draw no others for it"},
    Probe{"skip_hash", "skip_hash", skip_hash, "leave out the hash, and nothing else"}};

}  // namespace

std::span<const Probe> all_probes() { return probes; }

}  // namespace cairn

#include "harness/remote/link.hpp"

#include <unistd.h>

#include "harness/child/child.hpp"
#include "harness/process/firsts.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

std::string why_not_json(std::string_view line, const Problems& problems) {
  if (problems.errors().empty()) return quote(line) + " is no JSON object";
  const Problem& problem = problems.errors().front();
  const auto mentions = [&](std::string_view text) {
    return problem.cause.find(text) != std::string::npos;
  };
  const bool not_finite = mentions("invalid ") && (line.find("Infinity") != std::string::npos ||
                                                   line.find("NaN") != std::string::npos);
  return fmt::format("{}: {}{}", quote(line), to_text(problem),
                     mentions("surrogate")
                         ? "; a string holds half of a UTF-16 pair, so it is not Unicode text"
                     : not_finite ? "; JSON has no Infinity or NaN, so send them as strings"
                                  : "");
}

bool may_be_a_greeting(std::string_view line) {
  return trim(line) == "{}" ||
         std::ranges::any_of(
             std::array{R"("protocol")", R"("game")", R"("verbs")", R"("error":)"},
             [&](std::string_view key) { return line.find(key) != std::string_view::npos; });
}

}  // namespace

const Value& Link::greet() {
  disown_if_inherited();
  if (child_) return greeting_;
  const Busy busy(Activity::starting);
  Value hello = Object{{"op", "hello"}, {"protocol", protocol_version}};
  if (!game_.empty()) hello.set("game", game_);
  // A game that connects may yet crash on what an earlier worker has sent ahead, and come back.
  for (bool is_first_try = true; !child_; is_first_try = false) {
    child_ = std::make_unique<ChildProcess>(launch_);
    child_->is_known_to_exit = lets_children_exit;
    child_->has_a_core_of_its_own = 2 * workers_.jobs <= usable_cores();
    std::tie(owner_, open_requests_, has_run_) = std::tuple(getpid(), 0, false);
    try {
      greeting_ = ask(hello);
    } catch (const SimFailure&) {
      if (!launch_.relay || !child_->has_died()) throw;
      child_.reset();
      if (!is_first_try) fail("the game has dropped the line, and has not connected again");
    }
  }
  if (launch_.address && !knows_the_token(greeting_))
    fail("the game does not have the token in CAIRN_TOKEN");
  return greeting_;
}

void Link::begin_run(bool fresh) {
  disown_if_inherited();
  try {
    if (child_) skip_replies();
  } catch (const SimFailure&) {
    child_.reset();  // In a tick that was sent ahead, and was no part of the last run.
  }
  if (child_ && fresh && has_run_ && lets_children_exit) child_->let_exit();
  if (child_ && ((fresh && has_run_) || child_->has_died())) child_.reset();
  greet();
  has_run_ = true;
}

void Link::send(std::string_view op, std::string_view line) {
  // The save for a hash is a part of its step.
  if (listener_ && op != "hash") listener_(line, /*is_reply=*/false);
  child_->send(line);
  if (last_op_ != op) last_op_ = op;
  ++open_requests_;
}

const JsonLines& Link::receive(Sort sort) {
  // In a worker, it is the supervisor that keeps the time.
  std::optional<double> timeout_s;
  if (current_heartbeat == nullptr)
    timeout_s =
        last_op_ == "hello" || last_op_ == "start" ? workers_.start_timeout_s : workers_.timeout_s;
  std::string_view line = child_->receive(timeout_s);
  // A logger may write JSON before the game can turn it elsewhere.
  while (last_op_ == "hello" && !has_run_ && !launch_.address && !may_be_a_greeting(line)) {
    child_->pass_over(line);
    line = child_->receive(timeout_s);
  }
  if (listener_) listener_(line, /*is_reply=*/true);
  --open_requests_;
  const Busy busy(Activity::own_work);
  Problems problems;
  JsonLines& replies = replies_.at(static_cast<std::size_t>(sort));
  const Value& reply = replies.read(line, problems);
  if (reply.get<Object>() == nullptr)
    throw SimFailure("the child answered nonsense: " + why_not_json(line, problems));
  if (launch_.cover) each_line_that_ran(reply, Firsts::note);
  // Go writes an empty string where there is no error.
  if (!reply["error"].is_null() && reply["error"] != Value(""))
    fail("the game says: {}", to_text(reply["error"]));
  return replies;
}

void Link::skip_replies() {
  for (; open_requests_ > 0; --open_requests_) {
    const std::string_view line = child_->receive();
    // A game tells each line of its code only once.
    if (Problems unused; launch_.cover && line.find(R"("ran)") != std::string_view::npos)
      each_line_that_ran(parse_json(line, "", unused).value_or(Value()), Firsts::note);
  }
}

const Value& Link::ask(const Value& request) {
  skip_replies();
  send(request);
  return receive().last();
}

// After a fork, the child is still the parent's.
void Link::disown_if_inherited() {
  if (owner_ != getpid()) static_cast<void>(child_.release());
}

}  // namespace cairn

#include "harness/replay/guarding.hpp"

#include "harness/report/describe.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn {

void Guarding::hear(const Step& step, const TickRecord& recorded, const GameInfo& info) {
  if (step.actions.empty()) return;
  actions_ += std::ssize(step.actions);
  std::ranges::move(std::exchange(newly_rejected_last_, {}), std::back_inserter(newly_rejected_));
  // A fix may leave a fault nothing to strike.
  const auto is_a_fault = [&](const Action& action) { return action.verb >= own_verbs(info); };
  if (!std::ranges::all_of(step.actions, is_a_fault))
    accepts_one_last_ = step.events.rejected().size() < step.actions.size();
  for (const Event& event : step.events.list()) {
    if (event.kind != "reject") continue;
    const Rejection& now = rejections_.emplace_back(
        Rejection{step.tick, static_cast<std::uint32_t>(event.fields["index"].integer()),
                  without_numbers(event.fields["reason"].text())});
    const std::string action = describe(step.actions[now.place], info.verbs);
    if (!contains(recorded.rejected, now.place) && !is_a_fault(step.actions[now.place]))
      newly_rejected_last_.push_back(
          fmt::format("`{}` is now rejected as {}", action, quote(now.reason)));
    for (const Rejection& was : guard_.rejections) {
      if (!other_reason_ && std::tie(was.tick, was.place) == std::tie(now.tick, now.place) &&
          was.reason != now.reason)
        other_reason_ = {"rejections",
                         fmt::format("`{}` is rejected as {}, and no longer as {}", action,
                                     quote(now.reason), quote(was.reason)),
                         step.tick};
    }
  }
}

std::optional<Skip> Guarding::unseen_by(const Checks& checks, bool must_judge) const {
  const CheckResult* check = find_by(checks, &CheckResult::name, guard_.check());
  // A game need not declare the names of its own.
  if (check == nullptr && !must_judge && !is_a_check(guard_.check()))
    check = find_by(checks, &CheckResult::name, "invariants");
  if (check == nullptr || !check->attempted)
    return Skip{"guard", fmt::format("it is a test of {}, which is not checked", guard_.check()),
                "give the flags and the offers with which it was found"};
  if (check->status == CheckStatus::skipped && (must_judge || !check->idle))
    return Skip{"guard",
                fmt::format("it is a test of {}, which is skipped: {}", check->name, check->reason),
                check->remedy};
  return std::nullopt;
}

std::optional<Skip> Guarding::blindness(const Checks& checks) const {
  return guard_.accepted ? unseen_by(checks, guard_.is_judged) : std::nullopt;
}

Acceptance Guarding::acceptance(const Checks& checks, const Verification& how,
                                std::optional<std::string> data) const {
  Acceptance result{guard_};
  Guard& guard = result.guard;
  guard.accepted = true;
  guard.plays_todays_data = data.has_value();
  if (data) guard.data = std::move(data);
  guard.is_judged = !unseen_by(checks, /*must_judge=*/true);
  guard.rejections = rejections_;
  result.is_due = to_value(guard) != to_value(guard_);
  const bool is_all_rejected = std::ssize(rejections_) == actions_;
  // A loop that no longer pays may leave too little for its last round.
  const bool is_cut_off = !newly_rejected_.empty() && !accepts_one_last_ &&
                          (is_all_rejected || guard.cause.property != "no_gain_loop");
  if (const auto unseen =
          unseen_by(checks, guard_.is_judged || is_determinism_check(guard.check())))
    result.objection = fmt::format("{}; {}", unseen->reason, unseen->remedy);
  if (is_cut_off && !how.fix_is_earlier)
    result.objection = fmt::format(
        "{}, so the run no longer comes to the bug, which may be alive. If that rejection is the "
        "fix, use `cairn accept --fix-is-earlier`",
        newly_rejected_.front());
  return result;
}

}  // namespace cairn

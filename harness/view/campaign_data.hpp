// All that the page of a campaign shows. types.d.ts describes it.
#pragma once

#include <set>

#include "harness/fuzz/fuzz_report.hpp"
#include "harness/remote/games.hpp"

namespace cairn {

class CampaignHistory {
 public:
  // Notes what the campaign has reached since the last call.
  void hear(const FuzzReport& so_far);
  // Replays the log of each finding, for a page of its own.
  Value data(const FuzzReport& report, const LoadedGame& game, Games& games,
             const SuggestedFlags& flags) const;

 private:
  void note(const FuzzReport& so_far, std::string_view what, const std::string& name);

  Deadline clock_{0};
  double seconds_ = 0;
  std::set<std::pair<std::string_view, std::string>> known_;
  List milestones_;
};

}  // namespace cairn

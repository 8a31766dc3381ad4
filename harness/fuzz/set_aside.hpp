// The findings of --known, whose causes are counted and fail no campaign.
#pragma once

#include "harness/checks/cause.hpp"
#include "harness/remote/games.hpp"

namespace cairn {

struct SetAside {
  std::string log;
  Cause cause;
  bool still_fails = false;  // Otherwise it sets nothing aside.
};

// Plays each log of that game below the folder, if one is named. Throws Error for one that cannot
// be read.
std::vector<SetAside> read_set_aside(const std::string& folder, const std::string& game,
                                     Games& games);

// Of those that still fail.
std::vector<Cause> causes_of(const std::vector<SetAside>& findings);

}  // namespace cairn

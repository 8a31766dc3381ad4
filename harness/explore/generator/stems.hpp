// The stems of the words in a name or a reason. Authors tend to use the same ones for a rejection
// and for what lifts it: "not_docked" and `dock`, "no boat" and `craft boat`.
#pragma once

#include <boost/container/static_vector.hpp>

#include "harness/explore/features.hpp"

namespace cairn::explore {

using Stems = boost::container::static_vector<Feature, 6>;

// Of its first words, in any case and with any separators.
Stems stems_in(std::string_view text);
int count_shared(const Stems& some, const Stems& others);

}  // namespace cairn::explore

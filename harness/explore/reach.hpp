// How far the explorer got, for people. Parts add up to the same in any order.
#pragma once

#include "sim/core/fields.hpp"

namespace cairn {

struct Reach {
  // Numbers in reasons and sources are written as N. Each list keeps only its first in the
  // alphabet.
  std::map<std::string, std::vector<std::string>> rejections{};  // Verb -> reasons.
  std::vector<std::string> kinds{};
  std::vector<std::string> sources{};
  std::map<std::string, double> progress{};  // The highest of each.
  std::int64_t last_new_run = 0;       // The last that showed a feature which was new in all eras.
  std::vector<std::string> holders{};  // At the start of a run.
  std::vector<std::string> touched_holders{};
  std::map<std::string, bool> moves_goods{};  // By verb: it ever did, in a tick of its own.
  CAIRN_FIELDS(rejections, kinds, sources, progress, last_new_run, holders, touched_holders,
               moves_goods)

  std::vector<std::string> untouched_holders() const;
  void note_holder(const std::string& holder, bool is_touched);

  void note_rejection(const std::string& verb, const std::string& reason);
  void note_kind(const std::string& kind);
  void note_source(const std::string& source);
  void note_progress(const std::string& name, double value);
  void add(const Reach& part);
};

}  // namespace cairn
